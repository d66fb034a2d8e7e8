// libFuzzer's entry point. GPU_TIDY_PARSER names the parser that gets the input.
#include "gpu-tidy/frontend/CommandSource.h"
#include "gpu-tidy/frontend/Makefile.h"
#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/options/ConfigFile.h"
#include "gpu-tidy/options/ConfigSource.h"
#include "gpu-tidy/options/LineFilter.h"
#include "gpu-tidy/report/Baseline.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang::gputidy;
using llvm::consumeError;
using llvm::StringRef;

namespace {

void useCommand(CommandSource &commands) {
  commands.scanner().setContents(absolutePath("a.hip"), "");
  if (auto planned = llvm::expectedToOptional(commands.commandFor(absolutePath("a.hip"), {}))) {
    sdkArguments(planned->commands.front());
    userArguments(planned->commands.front());
  }
}

/// The first byte chooses between a command's words, a database and a Makefile.
void parseCommand(StringRef input) {
  StringRef text = input.substr(1);
  CommandSource commands;
  if (input.starts_with("d")) {
    llvm::cantFail(replaceFile("database/compile_commands.json", text));
    if (!llvm::errorToBool(commands.useDatabase("database")))
      useCommand(commands);
  } else if (input.starts_with("m")) {
    llvm::cantFail(replaceFile("make/Makefile", text));
    consumeError(flagsFromMakefile(absolutePath("make")).takeError());
  } else {
    std::vector<std::string> words;
    for (StringRef word : llvm::split(text, ' '))
      words.push_back(word.str());
    consumeError(Flags().addCommand(words, absolutePath(".")));
    commands.useFlags(words);
    useCommand(commands);
  }
}

void parseConfiguration(StringRef text) {
  consumeError(LineFilter::parse(text.str()).takeError());
  ConfigSource configs;
  configs.useText(text.str(), "--config", "/project");
  auto config = llvm::expectedToOptional(configs.configFor("/project/a.hip"));
  if (!config)
    return;
  (*config)->enabledChecks();
  (*config)->treatsAsError("gpu-loop-invariant");
  (*config)->isExcluded("/project/a.hip");
  (*config)->reportsHeader("/project/a.h");
  toYaml(**config);
}

void parseBaseline(StringRef text) {
  if (auto baseline = llvm::expectedToOptional(Baseline::parse(text, "baseline.json")))
    baseline->take({.place = {"a.hip"}}, {});
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  static const StringRef parser = std::getenv("GPU_TIDY_PARSER");
  if (parser == "command")
    parseCommand({data, size});
  else if (parser == "configuration")
    parseConfiguration({data, size});
  else
    parseBaseline({data, size});
  return 0;
}
