#include "ResultCache.h"

#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/options/ConfigFile.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace clang::gputidy {
namespace {

/// The user's own files count by their contents, which a checkout or a `touch` leaves as they are.
struct UserFile {
  std::string name;
  ParsedFile parsed;

  bool isCurrent() const {
    auto text = llvm::expectedToOptional(readFile(name));
    return text && llvm::xxh3_64bits(*text) == parsed.hash && canonicalPath(name) == parsed.path;
  }
};

struct Entry {
  std::vector<UserFile> userFiles;
  std::vector<FileStamp> otherPaths;
  std::vector<std::string> folders;
  std::string bytes;

  bool isCurrent() const {
    return std::ranges::all_of(userFiles, &UserFile::isCurrent) &&
           std::ranges::all_of(otherPaths, &FileStamp::isCurrent) &&
           llvm::all_of(folders, [](auto &it) { return llvm::sys::fs::is_directory(it); });
  }
};

void transfer(Archive &archive, UserFile &it) { archive(it.name, it.parsed); }

void transfer(Archive &archive, Entry &it) {
  archive(it.userFiles, it.otherPaths, it.folders, it.bytes);
}

} // namespace

CachedResult::CachedResult(const Unit &unit, const RunOptions &options,
                           llvm::ArrayRef<std::string> work) {
  // These act on the results, after the cache.
  Config config = *unit.config;
  config.baseline.clear();
  config.offloadArchs.clear();
  config.isStrict = false;
  std::vector<std::string> key = {
      unit.command.file, toYaml(config),
      // Messages name files relative to it.
      absolutePath("."), options.listsLoops() ? "loops" : "", options.dumpsFacts ? "facts" : "",
      options.compiles() ? "kernels" : "", options.listsResources ? "resources" : "",
      unit.command.mayBeCuda ? "cuda" : ""};
  llvm::append_range(key, work);
  llvm::append_range(key, unit.namedHeaders);
  llvm::append_range(key, sdkArguments(unit.command));
  llvm::append_range(key, userArguments(unit.command));
  llvm::append_range(key, searchPathVariables());
  path = cachePath(options.cacheFolder, key, ".result");
}

std::string CachedResult::loadBytes() const {
  auto entry = Archive::unpack<Entry>(readCacheEntry(path).value_or(""));
  return entry && entry->isCurrent() ? std::move(entry->bytes) : "";
}

void CachedResult::store(std::string bytes, llvm::ArrayRef<ParsedFile> userFiles,
                         const Lookups &lookups) const {
  std::map<llvm::StringRef, const ParsedFile *> parsed;
  for (const ParsedFile &file : userFiles)
    parsed[file.path] = &file;
  Entry entry{.folders = {lookups.folders.begin(), lookups.folders.end()},
              .bytes = std::move(bytes)};
  for (const auto &[name, stamp] : lookups.stamps) {
    // The precompiled SDK may be pruned. What it was made from is listed too.
    if (llvm::sys::path::parent_path(name) == llvm::sys::path::parent_path(path) &&
        llvm::StringRef(name).ends_with(".pch"))
      continue;
    auto own = lookups.opened.contains(name) ? parsed.find(canonicalPath(name)) : parsed.end();
    if (own == parsed.end())
      entry.otherPaths.push_back(stamp);
    else
      entry.userFiles.push_back({name, *own->second});
  }
  writeCacheEntry(path, Archive::pack(std::move(entry)));
}

} // namespace clang::gputidy
