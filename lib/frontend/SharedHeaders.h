#pragma once

#include "HeaderLog.h"
#include "Opening.h"
#include "Prelude.h"

namespace clang::gputidy {

/// An opening, precompiled on top of the SDK's headers and of shorter openings.
struct SharedHeaders {
  /// One for each precompiled header above the SDK's, from the lowest. None if the opening has an
  /// error, or leaves behind a state that Clang does not precompile.
  std::vector<HeaderLog> layers;
  FileStamp sdk;
  std::vector<std::string> options;
  Dependencies dependencies;
  Footprint footprint;
  /// The file of each of the opening's includes that was found.
  std::vector<std::string> included;
  std::vector<std::string> missingIncludes;
  /// The next value of `__COUNTER__`.
  std::uint32_t counter = 0;
  bool hasCycle = false;

  /// Nothing when the disk refuses them. `below` is a shorter opening of the same source, or null.
  static std::optional<SharedHeaders> build(const Command &command, const Overlay &overlay,
                                            const Opening &opening, const Prelude &prelude,
                                            const SharedHeaders *below, StringRef cacheFolder);

  bool isCurrent(const Prelude &prelude, const Overlay &overlay) const;
  Foundation foundation() const { return {layers.back().header.path, options}; }
  /// For a parse that starts from them, once it has a preprocessor.
  void resumeIn(Preprocessor &preprocessor, ParseLog &log) const;
};

void transfer(Archive &archive, SharedHeaders &it);

} // namespace clang::gputidy
