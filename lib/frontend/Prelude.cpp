#include "Prelude.h"

#include "Compiler.h"
#include "gpu-tidy/frontend/BuiltinHeaders.h"
#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"

namespace clang::gputidy {

namespace {

struct Manifest {
  /// Of the header itself. Empty when the SDK does not compile without errors.
  std::optional<FileStamp> header;
  std::vector<FileStamp> inputs;
  Footprint footprint;
  std::vector<std::string> spentIncludes;

  bool isCurrent() const {
    return (!header || header->isCurrent()) && std::ranges::all_of(inputs, &FileStamp::isCurrent);
  }
};

void transfer(Archive &archive, Manifest &it) {
  archive(it.header, it.inputs, it.footprint, it.spentIncludes);
}

std::optional<Manifest> build(const Command &command, ArrayRef<std::string> options,
                              StringRef folder) {
  ParseLog log;
  std::vector<std::string> arguments = options;
  arguments.emplace_back("-fpch-instantiate-templates");
  auto compiler = llvm::expectedToOptional(
      createCompiler(command, arguments, joinPath(builtinFolder(), "gpu-tidy/rehearsal.h"), log));
  if (!compiler)
    return std::nullopt;
  PrecompileAction action;
  bool isSound = action.runOn(**compiler);
  Manifest manifest{.footprint = std::move(action.footprint),
                    .spentIncludes = std::move(action.spentIncludes)};
  // A folder's stamp changes when a header appears in it, which may hide one further on.
  for (const auto &entry : (*compiler)->getHeaderSearchOpts().UserEntries)
    action.files.insert(entry.Path);
  llvm::transform(action.files, std::back_inserter(manifest.inputs), FileStamp::of);
  if (!isSound)
    return manifest;
  manifest.header = action.saveIn(folder);
  return manifest.header ? std::optional(std::move(manifest)) : std::nullopt;
}

std::optional<Manifest> obtain(const Command &command, ArrayRef<std::string> options,
                               StringRef folder) {
  std::vector<std::string> key = sdkArguments(command);
  llvm::append_range(key, options);
  llvm::append_range(key, searchPathVariables());
  std::string path = cachePath(folder, key, ".manifest");
  std::optional<Manifest> manifest;
  auto load = [&] {
    manifest = Archive::unpack<Manifest>(readCacheEntry(path).value_or(""));
    if (manifest && !manifest->isCurrent())
      manifest.reset();
    return manifest.has_value();
  };
  if (!load())
    buildAlone(path, [&] {
      if (load())
        return;
      if (manifest = build(command, options, folder); manifest)
        writeCacheEntry(path, Archive::pack(*manifest));
    });
  return manifest;
}

} // namespace

std::vector<std::string> ownOptionsOf(const Command &command) {
  Command withoutIncludes = command;
  withoutIncludes.flags.forcedIncludes.clear();
  std::vector<std::string> all = userArguments(withoutIncludes);
  llvm::erase_if(all, [&, sdks = sdkArguments(command)](const std::string &option) {
    StringRef name = StringRef(option).drop_front(2).split('=').first;
    return (llvm::is_contained(sdks, option) || llvm::is_contained(sdks, option + "=1")) &&
           llvm::count_if(command.flags.macros, [&](StringRef it) {
             return it.drop_front(2).split('=').first == name;
           }) == 1;
  });
  return all;
}

std::optional<Prelude> precompiledPrelude(const Command &command, StringRef cacheFolder,
                                          Lookups &lookups) {
  if (cacheFolder.empty())
    return std::nullopt;
  std::vector<std::string> all = ownOptionsOf(command);
  // Most options cannot reach the SDK, and leaving them out lets projects share one header.
  std::vector<std::string> relevant;
  // This one always does, so a header without it would be built for nothing.
  llvm::copy_if(all, std::back_inserter(relevant),
                [](StringRef it) { return it.drop_front(2).split('=').first == "NDEBUG"; });
  while (auto manifest = obtain(command, relevant, cacheFolder)) {
    for (const FileStamp &input : manifest->inputs)
      lookups.stamps.try_emplace(input.path, input);
    std::vector<std::string> more;
    llvm::copy_if(all, std::back_inserter(more), [&](const std::string &option) {
      return llvm::is_contained(relevant, option) ||
             manifest->footprint.isChangedBy(option, lookups);
    });
    if (more != relevant) {
      relevant = std::move(more);
      continue;
    }
    // The user's own headers have to be parsed, to be linted and fixed.
    if (!manifest->header ||
        llvm::any_of(relevant, [](StringRef it) { return startsWithAny(it, {"-I", "-iquote"}); }))
      break;
    Prelude prelude{{manifest->header->path, sdkArguments(command)},
                    std::move(manifest->footprint),
                    std::move(manifest->spentIncludes)};
    llvm::append_range(prelude.options, relevant);
    llvm::copy_if(command.flags.macros, std::back_inserter(prelude.options),
                  [&](const std::string &it) { return !llvm::is_contained(all, it); });
    return prelude;
  }
  return std::nullopt;
}

} // namespace clang::gputidy
