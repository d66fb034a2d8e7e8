#include "gpu-tidy/support/Cache.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <sys/stat.h>

namespace clang::gputidy {

using llvm::StringRef;

/// LLVM prunes only the files that have it.
constexpr StringRef Prefix = "llvmcache-";

static std::string digest(StringRef bytes) {
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::utohexstr(hash.high64, true, 16) + llvm::utohexstr(hash.low64, true, 16);
}

FileStamp FileStamp::of(StringRef path) {
  FileStamp stamp{path.str()};
  // Unlike the modification time, the change time cannot be set back, as package managers do.
  if (struct stat status{}; stat(stamp.path.c_str(), &status) == 0) {
    stamp.size = status.st_size;
    stamp.changed = (status.st_ctim.tv_sec * 1'000'000'000ULL) + status.st_ctim.tv_nsec;
    stamp.identity = status.st_ino;
  }
  return stamp;
}

const FileStamp &Lookups::note(const std::string &path) {
  auto [entry, isNew] = stamps.try_emplace(path);
  if (isNew)
    entry->second = FileStamp::of(path);
  return entry->second;
}

bool Lookups::isFolder(const std::string &path) {
  if (auto known = stamps.find(path); known != stamps.end() && known->second.identity == 0)
    return false;
  if (folders.contains(path))
    return true;
  if (!llvm::sys::fs::is_directory(path)) {
    note(path);
    return false;
  }
  folders.insert(path);
  return true;
}

std::string defaultCacheFolder() {
  llvm::SmallString<128> usual;
  return llvm::sys::path::cache_directory(usual) ? absolutePath(joinPath(usual, "gpu-tidy")) : "";
}

std::string cachePath(StringRef folder, llvm::ArrayRef<std::string> key, StringRef suffix) {
  static const std::string build = Archive::pack(FileStamp::of(programPath()));
  return joinPath(folder, Prefix + digest(build + Archive::pack(key.vec())) + suffix);
}

bool isCachePath(StringRef path) { return llvm::sys::path::filename(path).starts_with(Prefix); }

std::optional<std::string> readCacheEntry(StringRef path) {
  std::string bytes = llvm::expectedToOptional(readFile(path)).value_or("");
  auto [checksum, contents] = StringRef(bytes).split('\n');
  return checksum == digest(contents) ? std::optional(contents.str()) : std::nullopt;
}

bool writeCacheEntry(StringRef path, StringRef contents) {
  return !llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path)) &&
         !llvm::errorToBool(replaceFile(path, digest(contents) + "\n" + contents.str()));
}

void pruneCache(StringRef folder, std::uint64_t mostBytes) {
  llvm::CachePruningPolicy policy;
  // A large cache has many entries to look at, and what a moment adds is little beside it.
  policy.Interval = std::chrono::seconds(mostBytes >> 28);
  policy.MaxSizeBytes = std::max<std::uint64_t>(mostBytes, 1);
  policy.MaxSizePercentageOfAvailableSpace = 0;
  llvm::pruneCache(folder, policy);
}

} // namespace clang::gputidy
