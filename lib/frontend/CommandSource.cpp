#include "gpu-tidy/frontend/CommandSource.h"

#include "Dialects.h"
#include "gpu-tidy/frontend/Makefile.h"
#include "gpu-tidy/support/Files.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {

namespace fs = llvm::sys::fs;

constexpr size_t MostFoldersToMakefile = 4;

struct CommandSource::Database {
  /// By canonical path. Of several commands for one file, the first counts.
  std::map<std::string, tooling::CompileCommand> commands;
  /// From `compile_flags.txt`.
  std::optional<tooling::CompileCommand> forEveryFile;
  /// For each header, the command of a file that includes it. Filled on first use.
  std::optional<std::map<std::string, const tooling::CompileCommand *>> includers;
};

static std::string databaseIn(StringRef folder) {
  for (StringRef name : {"compile_commands.json", "compile_flags.txt"})
    if (std::string path = joinPath(folder, name); fs::exists(path))
      return path;
  return "";
}

static std::string sourceOf(const tooling::CompileCommand &command) {
  return absolutePath(command.Filename, command.Directory);
}

CommandSource::CommandSource() = default;
CommandSource::~CommandSource() = default;

llvm::Expected<CommandSource::Database *> CommandSource::load(StringRef path) {
  if (auto known = databases.find(path.str()); known != databases.end())
    return known->second.get();
  auto text = readFile(path);
  if (!text)
    return text.takeError();
  StringRef contents = withoutByteOrderMark(*text);
  auto database = std::make_unique<Database>();
  std::string problem;
  if (path.ends_with(".txt")) {
    if (auto fixed = tooling::FixedCompilationDatabase::loadFromBuffer(
            llvm::sys::path::parent_path(path), contents, problem))
      database->forEveryFile = fixed->getCompileCommands("").front();
  } else if (auto syntax = llvm::json::parse(
                 llvm::json::isUTF8(contents) ? contents.str() : llvm::json::fixUTF8(contents));
             !syntax) {
    // Clang reads the file as YAML, which lets a truncated one through.
    problem = llvm::toString(syntax.takeError());
  } else if (auto json = tooling::JSONCompilationDatabase::loadFromBuffer(
                 contents, problem, tooling::JSONCommandLineSyntax::Gnu)) {
    for (tooling::CompileCommand &command : json->getAllCompileCommands()) {
      command.Directory = absolutePath(command.Directory, llvm::sys::path::parent_path(path));
      database->commands.try_emplace(canonicalPath(sourceOf(command)), command);
    }
  }
  if (!problem.empty())
    return fileError(path, "not a valid compilation database: " + problem);
  return (databases[path.str()] = std::move(database)).get();
}

void CommandSource::trustSdkIn(llvm::ArrayRef<std::string> arguments) {
  // An options file may belong to the linted project.
  for (auto [index, argument] : llvm::enumerate(arguments))
    if (StringRef root = argument; root.consume_front("--cuda-path="))
      sdkRootOfUser = absolutePath(root);
    else if (root == "--cuda-path" && index + 1 < arguments.size())
      sdkRootOfUser = absolutePath(arguments[index + 1]);
}

llvm::Error CommandSource::useDatabase(StringRef given) {
  std::string path = absolutePath(given);
  if (!fs::is_regular_file(path) && (path = databaseIn(path)).empty())
    return fileError(given, "no compile_commands.json there");
  return load(path).moveInto(chosen);
}

std::vector<std::string> CommandSource::databaseFiles() const {
  std::vector<std::string> files;
  if (chosen)
    for (const auto &[path, command] : chosen->commands)
      files.push_back(sourceOf(command));
  return files;
}

llvm::Expected<CommandSource::Database *> CommandSource::databaseFor(StringRef file) {
  if (chosen)
    return chosen;
  for (const std::string &folder : foldersAbove(file))
    for (const std::string &candidate : {folder, joinPath(folder, "build")})
      if (std::string path = databaseIn(candidate); !path.empty())
        return load(path);
  return nullptr;
}

const tooling::CompileCommand *CommandSource::commandOfIncluder(Database &database,
                                                                StringRef file) {
  if (!database.includers) {
    database.includers.emplace();
    // A GPU compiler's command is worth more than that of a host file which shares the header.
    for (bool wantsGpuCommand : {true, false})
      for (const auto &[path, command] : database.commands) {
        Flags flags;
        llvm::consumeError(flags.addCommand(command.CommandLine, command.Directory));
        if (flags.dialect.has_value() == wantsGpuCommand)
          for (const std::string &header : sources.scan(path, flags.userFolders(), false).included)
            database.includers->try_emplace(header, &command);
      }
  }
  auto found = database.includers->find(file.str());
  return found == database.includers->end() ? nullptr : found->second;
}

llvm::Expected<bool> CommandSource::addFromDatabase(StringRef file, Flags &flags) {
  Database *database = nullptr;
  if (llvm::Error error = databaseFor(file).moveInto(database))
    return error;
  if (!database)
    return false;
  std::string key = canonicalPath(file);
  const tooling::CompileCommand *command =
      database->forEveryFile ? &*database->forEveryFile : nullptr;
  if (auto own = database->commands.find(key); own != database->commands.end())
    command = &own->second;
  if (!command)
    command = commandOfIncluder(*database, key);
  if (!command)
    for (const auto &[path, neighbour] : database->commands)
      if (llvm::sys::path::parent_path(path) == llvm::sys::path::parent_path(key) &&
          (!command || llvm::sys::path::extension(path) == llvm::sys::path::extension(key)))
        command = &neighbour;
  if (!command)
    return false;
  if (llvm::Error error = flags.addCommand(command->CommandLine, command->Directory))
    return error;
  return true;
}

llvm::Expected<PlannedCommand> CommandSource::commandFor(StringRef file,
                                                         const CommandExtras &extras) {
  Flags flags;
  std::string here = absolutePath(".");
  bool isGiven = fixedFlags.has_value();
  if (llvm::Error error = flags.add(extras.before, here))
    return error;
  if (llvm::Error error =
          isGiven ? flags.add(*fixedFlags, here) : addFromDatabase(file, flags).moveInto(isGiven))
    return error;

  std::optional<Dialect> ofMakefile;
  std::vector<std::string> above = foldersAbove(file);
  for (size_t level = 0; !isGiven && level < std::min(MostFoldersToMakefile, above.size());
       ++level) {
    std::optional<Flags> found;
    if (llvm::Error error = flagsFromMakefile(above[level]).moveInto(found))
      return error;
    if (found) {
      llvm::append_range(flags.searchPath, found->searchPath);
      llvm::append_range(flags.macros, found->macros);
      llvm::append_range(flags.language, found->language);
      ofMakefile = found->dialect;
      break;
    }
  }
  if (llvm::Error error = flags.add(extras.after, here))
    return error;

  Scan scan = sources.scan(file, flags.userFolders(), true, flags.systemFolders());
  for (const std::string &forced : flags.forcedIncludes) {
    Scan more = sources.scan(forced, flags.userFolders(), false);
    scan.all.add(more.all);
    scan.sure.add(more.sure);
  }
  scan.all.deviceCode |= llvm::any_of(flags.macros, [](StringRef it) {
    return it.contains("__device__") || it.contains("__global__");
  });
  llvm::append_range(flags.searchPath, scan.guessedSearchPath);
  return planTargets({.file = file.str(),
                      .flags = std::move(flags),
                      .sdk = extras.sdk,
                      .sdkRootOfUser = sdkRootOfUser},
                     extras.architectures, std::move(scan), ofMakefile);
}

} // namespace clang::gputidy
