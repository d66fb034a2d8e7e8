#pragma once

#include "gpu-tidy/findings/Place.h"

#include "llvm/ADT/StringRef.h"

namespace clang::gputidy {

/// Device code that a run did not really see, though no function was skipped.
struct Gap {
  enum class Kind : std::uint8_t {
    LostLaunch,
    Uninstantiated,
    MissingLibrary,
    InactiveCode,
    NoIncluder,
  };

  Kind kind = Kind::LostLaunch;
  Place place;
  /// The kernel's name; "" for a gap that is about its whole file.
  std::string subject;
  /// What was not seen, and what to do about it.
  std::string reason;
};

/// Such as "lost-launch".
llvm::StringRef nameOf(Gap::Kind kind);

void transfer(Archive &archive, Gap &it);

} // namespace clang::gputidy
