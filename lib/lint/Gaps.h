#pragma once

#include "ParseTrust.h"
#include "UserCode.h"

namespace clang::gputidy {

/// The device code that one translation unit holds and did not show.
std::vector<Gap> findGaps(const LintRequest &request, UserCode &code, ParseTrust &trust,
                          Program &program, Places &places);

/// The undefined macros that left code out, and that by their names any build for a GPU defines.
std::vector<std::string> findUnsetSwitches(const LintRequest &request);

} // namespace clang::gputidy
