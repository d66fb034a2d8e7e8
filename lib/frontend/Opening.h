#pragma once

#include "gpu-tidy/frontend/Command.h"
#include "gpu-tidy/support/Dependencies.h"

namespace clang::gputidy {

/// Includes that a source starts with, so that reading them first of all changes nothing.
struct Opening {
  /// Each as a directive anywhere could write it: `<name>` or `"/path"`.
  std::vector<std::string> includes;
  /// The includes that it stands for, as they are written.
  std::vector<std::string> names;
  /// The source and the headers that lead to that one, by canonical path, and their include guards.
  /// It only holds if the includes meet none of these.
  std::vector<std::string> openFiles;
  std::vector<std::string> guards;
  /// None is the project's, so other projects may start alike.
  bool isOfLibraries = false;
  /// It leaves out includes that its first one repeats, which holds unless headers include each
  /// other.
  bool isShortened = false;
};

/// From the shortest to the longest. A header's own opening comes before the header, since sources
/// with different first headers often meet there. `spent` names the includes that do nothing.
std::vector<Opening> openingsOf(const Command &command, const Overlay &overlay,
                                llvm::ArrayRef<std::string> spent);

} // namespace clang::gputidy
