#pragma once

#include "gpu-tidy/frontend/Command.h"
#include "gpu-tidy/frontend/SourceScanner.h"

#include <map>
#include <memory>

namespace clang::tooling {
class CompilationDatabase;
struct CompileCommand;
} // namespace clang::tooling

namespace clang::gputidy {

/// What the user adds to a file's command, on the command line or in its configuration.
struct CommandExtras {
  std::vector<std::string> before;
  std::vector<std::string> after;
  std::vector<std::string> architectures;
  SdkChoice sdk = SdkChoice::Auto;
};

struct PlannedCommand {
  /// One for each target; never none.
  std::vector<Command> commands;
  /// For a source in CUDA's spelling that is wanted for AMD, in case only NVIDIA can compile it.
  std::optional<Command> forNvidia;
  Scan scan;
};

/// Works out how to parse a file: from the flags after `--`, a compilation database, or else the
/// Makefile, folders and text around it.
class CommandSource {
public:
  CommandSource();
  ~CommandSource();

  void useFlags(std::vector<std::string> arguments) { fixedFlags = std::move(arguments); }
  /// Notes the SDK that these options from the command line name, if any.
  void trustSdkIn(llvm::ArrayRef<std::string> arguments);
  /// `path` is a database or its folder.
  llvm::Error useDatabase(llvm::StringRef path);
  /// The files of the database that `useDatabase` chose.
  std::vector<std::string> databaseFiles() const;

  /// `file` is absolute.
  llvm::Expected<PlannedCommand> commandFor(llvm::StringRef file, const CommandExtras &extras);

  SourceScanner &scanner() { return sources; }

private:
  struct Database;

  llvm::Expected<Database *> load(llvm::StringRef path);
  llvm::Expected<Database *> databaseFor(llvm::StringRef file);
  llvm::Expected<bool> addFromDatabase(llvm::StringRef file, Flags &flags);
  const tooling::CompileCommand *commandOfIncluder(Database &database, llvm::StringRef file);

  std::optional<std::vector<std::string>> fixedFlags;
  std::string sdkRootOfUser;
  Database *chosen = nullptr;
  std::map<std::string, std::unique_ptr<Database>> databases;
  SourceScanner sources;
};

} // namespace clang::gputidy
