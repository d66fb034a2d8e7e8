#pragma once

#include "Unit.h"

#include <deque>

namespace clang::gputidy {

/// The gaps that no unit of the run closes, each once, in the order of files and lines.
/// `mayBeIncluded` holds the project's headers that the text of its files includes.
std::vector<Gap> gapsOf(const std::deque<Unit> &units, const std::set<std::string> &mayBeIncluded,
                        SourceScanner &scanner);

} // namespace clang::gputidy
