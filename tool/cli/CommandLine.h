#pragma once

#include "gpu-tidy/driver/Run.h"

namespace clang::gputidy {

struct CommandLine {
  enum class Action : std::uint8_t {
    Lint,
    Help,
    Version,
    ListChecks,
    Explain,
    Init,
    DumpConfig,
    VerifyConfig
  };
  Action action = Action::Lint;
  std::string checkToExplain;
  bool hasDatabase = false;
  RunOptions options;
  ConfigSource configs;
  CommandSource commands;

  llvm::Error parse(llvm::ArrayRef<std::string> arguments);
};

} // namespace clang::gputidy
