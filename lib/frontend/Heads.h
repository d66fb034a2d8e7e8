#pragma once

#include "gpu-tidy/frontend/Command.h"
#include "gpu-tidy/support/Dependencies.h"

#include <map>

namespace clang::gputidy {

struct Include {
  /// As it is written.
  std::string name;
  bool isAngled = false;
  /// As a directive anywhere could write it: `<name>` or `"/path"`.
  std::string spelling;
  /// Empty unless it lies in one of the project's folders.
  std::string path;
  /// It is found there, and is not the system's.
  bool isOwn = false;
  /// See `rankOfHeader`.
  std::optional<unsigned> rank;
};

/// The directives at the top of a file, up to the first that could change what an include means.
struct Head {
  std::string guard;
  bool hasPragmaOnce = false;
  /// Each run of those whose order means nothing is sorted.
  std::vector<Include> includes;
};

/// Reads the head of each file once, and finds its includes as Clang would.
class Heads {
public:
  Heads(const Command &command, const Overlay &overlay) : command(command), overlay(overlay) {}

  const Head &of(const std::string &file);
  /// Including it a second time does nothing.
  bool isReadOnce(const Include &include);

private:
  std::string find(StringRef name, StringRef kind) const;
  bool mayBeSystems(StringRef path) const;
  void resolve(Include &include, StringRef includer) const;

  const Command &command;
  const Overlay &overlay;
  std::map<std::string, Head> known;
};

} // namespace clang::gputidy
