#pragma once

#include "gpu-tidy/support/Cache.h"

namespace clang::gputidy {

/// Text to parse in place of what is on disk, by canonical path.
using Overlay = std::map<std::string, std::string>;

struct ParsedFile {
  /// Canonical.
  std::string path;
  std::uint64_t hash = 0;
};

/// All that a parse found on the disk, to tell later whether it would come out the same.
struct Dependencies {
  /// The user's own files count by their contents, which a checkout or a `touch` leaves as they
  /// are.
  struct UserFile {
    std::string name;
    ParsedFile parsed;
  };
  std::vector<UserFile> userFiles;
  std::vector<FileStamp> otherPaths;
  std::vector<std::string> folders;

  static Dependencies of(const Lookups &lookups, llvm::ArrayRef<ParsedFile> userFiles);
  bool isCurrent(const Overlay &overlay = {}) const;
  /// For a parse that builds on this one.
  void addTo(Lookups &lookups) const;
};

void transfer(Archive &archive, ParsedFile &it);
void transfer(Archive &archive, Dependencies &it);

} // namespace clang::gputidy
