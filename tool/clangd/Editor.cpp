#include "Editor.h"
#include "gpu-tidy/frontend/Installation.h"

#include "gpu-tidy/frontend/BuiltinHeaders.h"
#include "gpu-tidy/frontend/CommandSource.h"
#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/options/ConfigSource.h"
#include "gpu-tidy/support/Cache.h"
#include "gpu-tidy/support/Files.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {
namespace {

namespace fs = llvm::sys::fs;

/// The Language Server Protocol's severities.
enum Level : std::uint8_t { Error = 1, Warning = 2, Hint = 4 };

bool writeBuiltinHeaders(StringRef folder, const Command &command) {
  return llvm::all_of(builtinHeadersFor(command), [&](const BuiltinHeader &header) {
    std::string path = joinPath(folder, header.name);
    return llvm::expectedToOptional(readFile(path)) == header.text ||
           (!fs::create_directories(llvm::sys::path::parent_path(path)) &&
            !llvm::errorToBool(replaceFile(path, header.text)));
  });
}

/// clangd reads only real files, and an editor can then show the headers as well.
std::string builtinFolderOnDisk(const Command &command) {
  if (!bundleFolder().empty() && command.torchHeaders.empty())
    return joinPath(bundleFolder(), builtinFolder());
  // The checks know the SDK's functions by this folder's name.
  static const std::string folder = [] {
    std::string cached =
        joinPath(defaultCacheFolder(), "include-" GPU_TIDY_VERSION + builtinFolder());
    if (!defaultCacheFolder().empty() && writeBuiltinHeaders(cached, {}))
      return cached;
    SmallString<128> temporary;
    if (fs::createUniqueDirectory("gpu-tidy-include", temporary) ||
        !writeBuiltinHeaders(joinPath(temporary, builtinFolder()), {}))
      llvm::errs() << "gpu-clangd: cannot write the built-in headers to " << cached << '\n';
    return joinPath(temporary, builtinFolder());
  }();
  if (!command.torchHeaders.empty())
    writeBuiltinHeaders(folder, command);
  return folder;
}

std::string pathOf(StringRef uri) {
  uri.consume_front("file://");
  std::string path;
  while (!uri.empty()) {
    std::string byte;
    bool isEscape = uri.starts_with("%") && llvm::tryGetFromHex(uri.substr(1, 2), byte);
    path += isEscape ? byte : uri.take_front().str();
    uri = uri.substr(isEscape ? 3 : 1);
  }
  return canonicalPath(path);
}

} // namespace

Editor &editor() {
  static Editor instance;
  return instance;
}

Host &host() { return editor(); }

void Editor::setHeaderErrors(StringRef file, std::vector<HeaderError> errors) {
  std::scoped_lock lock(mutex);
  headerErrors[canonicalPath(file)] = std::move(errors);
}

void Editor::addEarlierErrors(StringRef file, SourceManager &sources, ParseLog &log) {
  std::scoped_lock lock(mutex);
  for (const HeaderError &error : headerErrors[file.str()])
    if (OptionalFileEntryRef header = sources.getFileManager().getOptionalFileRef(error.file))
      if (FileID id = sources.translateFile(*header); id.isValid())
        log.errors.push_back({sources.getComposedLoc(id, error.offset), error.message});
}

void Editor::willShow(StringRef file, ArrayRef<Report> reports) {
  std::scoped_lock lock(mutex);
  shown[file.str()] = reports;
}

void Editor::adjust(llvm::json::Object &published) {
  std::scoped_lock lock(mutex);
  ArrayRef<Report> reports = shown[pathOf(published.getString("uri").value_or(""))];
  for (llvm::json::Value &item : *published.getArray("diagnostics")) {
    llvm::json::Object &diagnostic = *item.getAsObject();
    std::string check = diagnostic.getString("code").value_or("").str();
    if (!findCheck(check))
      continue;
    diagnostic["source"] = "gpu-tidy";
    diagnostic.erase("codeDescription");
    // The message has to stay as it is: clangd finds a diagnostic's fixes by it.
    StringRef message = diagnostic.getString("message").value_or("");
    // What was not seen travels under some check's name, but is no finding of it.
    if (message.starts_with_insensitive("gpu-tidy"))
      diagnostic["code"] = "unseen";
    auto line = diagnostic.getObject("range")->getObject("start")->getInteger("line");
    for (const Report &report : reports)
      if (report.check == check && line == report.place.line - 1 &&
          message.starts_with_insensitive(report.message)) {
        Level level = report.severity == Severity::Warning ? Warning : Hint;
        diagnostic["severity"] = static_cast<int>(report.isError ? Error : level);
      }
  }
}

std::optional<std::vector<std::string>> Editor::commandFor(StringRef file) const {
  // A broken configuration is reported by the checks, and a broken database by clangd.
  ConfigSource configs;
  Config config;
  if (auto found = llvm::expectedToOptional(configs.configFor(file)))
    config = **found;
  CommandExtras extras{config.extraArgsBefore, config.extraArgs, config.offloadArchs};
  CommandSource commands;
  if (!databaseFolder.empty())
    llvm::consumeError(commands.useDatabase(databaseFolder));
  auto planned = llvm::expectedToOptional(commands.commandFor(file, extras));
  if (!planned) {
    commands.useFlags({});
    planned = llvm::expectedToOptional(commands.commandFor(file, extras));
  }
  bool hasGpuName = file.ends_with(".hip") || file.ends_with(".cu") || file.ends_with(".cuh");
  if (!planned ||
      !(hasGpuName || planned->commands.front().flags.dialect || planned->scan.isGpuCode()))
    return std::nullopt;

  // clangd parses once, so the first target counts.
  const Command &command = planned->commands.front();
  std::vector<std::string> arguments = {clangPath()};
  llvm::append_range(arguments, sdkArguments(command));
  // In an editor, the compiler's own warnings are wanted.
  llvm::erase(arguments, "-w");
  arguments.emplace_back("-Wno-unknown-cuda-version");
  // Otherwise every edit instantiates again what the SDK's function bodies use.
  arguments.emplace_back("-fpch-instantiate-templates");
  llvm::append_range(arguments, userArguments(command));
  std::string onDisk = builtinFolderOnDisk(command);
  for (std::string &argument : arguments)
    if (size_t at = argument.find('/');
        at != std::string::npos && StringRef(argument).substr(at).starts_with(builtinFolder()))
      argument.replace(at, builtinFolder().size(), onDisk);
  arguments.push_back(file.str());
  return arguments;
}

} // namespace clang::gputidy
