#include "CommandLine.h"
#include "Options.h"
#include "gpu-tidy/driver/Verify.h"
#include "gpu-tidy/options/ConfigFile.h"
#include "gpu-tidy/report/Formats.h"
#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/support/Memory.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

using namespace clang::gputidy;
using Action = CommandLine::Action;

namespace {

/// That of the first path, or of the working directory.
llvm::Expected<const Config *> leadingConfig(CommandLine &line) {
  std::string path = absolutePath(line.options.paths.empty() ? "." : line.options.paths.front());
  return line.configs.configFor(llvm::sys::fs::is_directory(path) ? joinPath(path, "-") : path);
}

void chooseColours(std::optional<bool> wanted) {
  for (llvm::raw_fd_ostream *stream : {&llvm::outs(), &llvm::errs()})
    stream->enable_colors(
        wanted.value_or(stream->has_colors() && !llvm::sys::Process::GetEnv("NO_COLOR")));
}

llvm::Error printConfiguration(CommandLine &line) {
  if (line.action == Action::VerifyConfig)
    if (llvm::Error error = verifyConfigs(line.options.paths, line.configs))
      return error;
  auto config = leadingConfig(line);
  if (!config)
    return config.takeError();
  if (line.action == Action::DumpConfig) {
    llvm::outs() << toYaml(**config);
  } else if (line.action == Action::VerifyConfig) {
    llvm::outs() << "No config errors detected.\n";
  } else {
    llvm::outs() << "Enabled checks:\n";
    for (const CheckInfo *check : (*config)->enabledChecks())
      llvm::outs() << llvm::formatv("    {0,-26}{1}\n", check->name, check->summary);
  }
  return llvm::Error::success();
}

llvm::Error setUpProject() {
  std::error_code code;
  llvm::raw_fd_ostream file(".gpu-tidy", code, llvm::sys::fs::CD_CreateNew);
  if (code)
    return fileError(".gpu-tidy", code == std::errc::file_exists
                                      ? "it exists already, and was left as it is"
                                      : code.message());
  file << "# Warnings only. `gpu-tidy --dump-config` prints the settings in force.\n"
          "MinSeverity: warning\n"
          "# To accept today's warnings, run `gpu-tidy --write-baseline=.gpu-tidy-baseline.json .` "
          "and add:\n"
          "# Baseline: .gpu-tidy-baseline.json\n";
  file.close();
  if (file.has_error()) {
    code = file.error();
    file.clear_error();
    return fileError(".gpu-tidy", code.message());
  }
  llvm::outs() << "# Wrote .gpu-tidy. For a hook, add this to .pre-commit-config.yaml:\n"
                  "repos:\n"
                  "  - repo: local\n"
                  "    hooks:\n"
                  "      - id: gpu-tidy\n"
                  "        name: gpu-tidy\n"
                  "        entry: gpu-tidy --quiet --warnings-as-errors=*\n"
                  "        language: system\n"
                  "        verbose: true\n"
                  "        require_serial: true\n"
                  "        files: \\.(hip|hiph|cu|cuh|c|C|cc|cpp|cxx|h|hh|hpp|hxx)$\n";
  return llvm::Error::success();
}

llvm::Expected<ExitStatus> perform(CommandLine &line) {
  switch (line.action) {
  case Action::Lint: {
    if (line.options.paths.empty() && !line.hasDatabase)
      return llvm::createStringError(
          "name a file or folder, or a compilation database with -p; see --help");
    // A broken configuration is reported with the files that it belongs to.
    auto config = llvm::expectedToOptional(leadingConfig(line));
    chooseColours(config ? (*config)->useColor : std::nullopt);
    return run(line.options, line.configs, line.commands);
  }
  case Action::Help:
    llvm::outs() << helpText();
    break;
  case Action::Init:
    if (llvm::Error error = setUpProject())
      return error;
    break;
  case Action::Version:
    llvm::outs() << "gpu-tidy " GPU_TIDY_VERSION " (LLVM " LLVM_VERSION_STRING ")\n";
    break;
  case Action::Explain: {
    auto check = checkNamed(line.checkToExplain);
    if (!check)
      return check.takeError();
    llvm::outs() << pageOf(**check);
    break;
  }
  default:
    if (llvm::Error error = printConfiguration(line))
      return error;
  }
  return Completed;
}

} // namespace

int main(int argc, char **argv) {
  onOutOfMemory([] {
    llvm::errs() << "gpu-tidy: error: ran out of memory\n";
    std::_Exit(Failed);
  });
  chooseColours(std::nullopt);
  CommandLine line;
  ExitStatus status = Failed;
  llvm::Error error = line.parse(std::vector<std::string>(argv + 1, argv + argc));
  if (!error)
    error = perform(line).moveInto(status);
  llvm::outs().flush();
  if (!error && llvm::outs().has_error())
    error = llvm::createStringError("cannot write the output: " + llvm::outs().error().message());
  llvm::outs().clear_error();
  if (!error)
    return status;
  printError(llvm::toString(std::move(error)), llvm::errs());
  return Failed;
}
