#include "Compilations.h"

#include "ResultCache.h"
#include "Workers.h"
#include "gpu-tidy/findings/Merge.h"
#include "gpu-tidy/support/Files.h"

namespace clang::gputidy {
namespace {

std::vector<std::string> keyOf(const Compilation &compilation) {
  std::vector<std::string> key = toolchainKeyOf(compilation.unit->command);
  key.push_back(Archive::pack(compilation.unit->report.files));
  for (const KernelRequest &kernel : compilation.kernels)
    key.push_back(kernel.symbol + Archive::pack(kernel.launches));
  for (const Report *report : compilation.fixes)
    key.push_back(report->fixFile + Archive::pack(report->fix->edits));
  return key;
}

std::string compile(const Compilation &compilation, const RunOptions &options) {
  const Unit &unit = *compilation.unit;
  std::optional<CachedResult> cached;
  if (!options.cacheFolder.empty())
    cached.emplace(unit, options, keyOf(compilation));
  if (auto known = cached ? cached->load<std::vector<KernelBuild>>() : std::nullopt)
    return Archive::pack(std::move(*known));
  Overlay overlay;
  for (const auto &[file, edits] : editsOf(compilation.fixes))
    if (auto text = llvm::expectedToOptional(readFile(file));
        text && edits.back().span.end <= text->size())
      overlay[file] = applyEdits(*text, edits);
  Lookups lookups;
  std::string bytes = Archive::pack(
      compileForResources({unit.command, overlay, unit.userFiles(), options.cacheFolder},
                          compilation.kernels, lookups));
  // A compiler that gave up has not said what it would have read.
  if (cached && !lookups.opened.empty())
    cached->store(bytes, unit.report.files, lookups);
  return bytes;
}

bool isLostToClang(const KernelBuild &build) { return build.failure.starts_with("Clang "); }

} // namespace

void compileAll(llvm::MutableArrayRef<Compilation> compilations, llvm::StringRef activity,
                const RunOptions &options) {
  runInWorkers(
      compilations.size(), {options.jobs, options.timeLimit, options.isQuiet ? "" : activity},
      [&](size_t index) { return compile(compilations[index], options); },
      [&](size_t index, llvm::Expected<std::string> bytes) {
        Compilation &whole = compilations[index];
        if (llvm::Error error = unpackResult(std::move(bytes), whole.builds))
          whole.builds.assign(whole.kernels.size(), {.failure = llvm::toString(std::move(error))});
      });
  // One kernel that Clang refuses, or crashes on, should not take the others along.
  std::vector<Compilation> halves;
  std::vector<KernelBuild *> places;
  for (Compilation &whole : compilations)
    if (size_t count = whole.kernels.size(); count > 1 && llvm::all_of(whole.builds, isLostToClang))
      for (auto [begin, size] :
           {std::pair(0UL, count / 2), std::pair(count / 2, count - (count / 2))}) {
        halves.push_back(
            {whole.unit, llvm::ArrayRef(whole.kernels).slice(begin, size), whole.fixes});
        places.push_back(&whole.builds[begin]);
      }
  if (!halves.empty())
    compileAll(halves, activity, options);
  for (auto [half, place] : llvm::zip(halves, places))
    llvm::move(half.builds, place);
}

} // namespace clang::gputidy
