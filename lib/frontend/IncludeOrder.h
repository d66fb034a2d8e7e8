#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace clang::gputidy {

/// For a header of the C or C++ library or of the SDK, which mean the same in any order: its place
/// in the one order that they are precompiled in. Costly ones lead, so most files share those.
std::optional<unsigned> rankOfHeader(llvm::StringRef name);

} // namespace clang::gputidy
