#include "ResultCache.h"

#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"

namespace clang::gputidy {
namespace {

struct Entry {
  Dependencies dependencies;
  std::string bytes;
};

void transfer(Archive &archive, Entry &it) { archive(it.dependencies, it.bytes); }

std::string keyOf(const Config &config) {
  // A new field breaks this line. Targets, baselines, strictness and colours act after the cache.
  const auto &[checks, errors, headers, otherHeaders, style, targets, baseline, isStrict, least,
               colours, last, first, options, exclusions] = config;
  std::vector<std::string> words = {checks,
                                    errors,
                                    headers,
                                    otherHeaders,
                                    style,
                                    Archive::pack(least),
                                    Archive::pack(last),
                                    Archive::pack(first)};
  for (const auto &[name, value] : options)
    words.push_back(name + "=" + std::to_string(value));
  for (const auto &[folder, pattern] : exclusions)
    words.push_back(folder + '\0' + pattern);
  return Archive::pack(words);
}

} // namespace

CachedResult::CachedResult(const Unit &unit, const RunOptions &options,
                           llvm::ArrayRef<std::string> work) {
  std::vector<std::string> key = {
      unit.command.file, keyOf(*unit.config),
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
  return entry && entry->dependencies.isCurrent() ? std::move(entry->bytes) : "";
}

void CachedResult::store(std::string bytes, llvm::ArrayRef<ParsedFile> userFiles,
                         const Lookups &lookups) const {
  writeCacheEntry(path,
                  Archive::pack(Entry{Dependencies::of(lookups, userFiles), std::move(bytes)}));
}

} // namespace clang::gputidy
