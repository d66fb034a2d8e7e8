#pragma once

#include "gpu-tidy/support/Archive.h"

#include "llvm/ADT/ArrayRef.h"

#include <cstdint>
#include <map>
#include <set>

namespace clang::gputidy {

/// Enough about a path to tell later whether it has changed, appeared or gone.
struct FileStamp {
  std::string path;
  /// All 0 for a path that does not exist.
  std::uint64_t size = 0;
  std::uint64_t changed = 0;
  std::uint64_t identity = 0;

  bool operator==(const FileStamp &) const = default;

  static FileStamp of(llvm::StringRef path);
  bool isCurrent() const { return *this == of(path); }
};

inline void transfer(Archive &archive, FileStamp &it) {
  archive(it.path, it.size, it.changed, it.identity);
}

/// The paths that some work depended on, as they were when it first looked.
struct Lookups {
  std::map<std::string, FileStamp> stamps;
  /// Those of `stamps` that were opened.
  std::set<std::string> opened;
  /// These only have to stay folders.
  std::set<std::string> folders;

  const FileStamp &note(const std::string &path);
  /// Notes that, and not what is in it.
  bool isFolder(const std::string &path);
};

/// In the XDG cache folder; "" when the user has none.
std::string defaultCacheFolder();

/// The file in `folder` for an entry with this key. Other builds of the program get other files.
std::string cachePath(llvm::StringRef folder, llvm::ArrayRef<std::string> key,
                      llvm::StringRef suffix);

bool isCachePath(llvm::StringRef path);

/// Nothing when the entry is absent or damaged.
std::optional<std::string> readCacheEntry(llvm::StringRef path);

/// A cache that cannot be written only costs time, so failure is no error.
bool writeCacheEntry(llvm::StringRef path, llvm::StringRef contents);

/// Removes the entries used longest ago until the folder is within the limit.
void pruneCache(llvm::StringRef folder, std::uint64_t mostBytes);

} // namespace clang::gputidy
