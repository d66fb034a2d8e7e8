#pragma once

#include "gpu-tidy/support/ParseLog.h"

namespace clang::gputidy {

/// An error of the parse, followed by what the user can do about it, if there is something.
std::string withAdvice(const std::string &problem, const ParseLog &log);

/// "Not found: a.h, b.h. Give the include folders with ...".
std::string adviceOnIncludes(const ParseLog &log);

} // namespace clang::gputidy
