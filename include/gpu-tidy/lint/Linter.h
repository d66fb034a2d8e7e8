#pragma once

#include "gpu-tidy/findings/Reports.h"
#include "gpu-tidy/options/Config.h"
#include "gpu-tidy/support/ParseLog.h"
#include "gpu-tidy/target/Targets.h"

namespace clang {
class ASTContext;
class Decl;
class Preprocessor;
} // namespace clang

namespace clang::gputidy {

struct LintRequest {
  ASTContext &context;
  Preprocessor &preprocessor;
  const ParseLog &log;
  const Config &config;
  Dialect dialect;
  /// The top-level declarations to look through.
  llvm::ArrayRef<const Decl *> roots;
  bool explainsLoops = false;
  /// The unit's name for the reports' `kernels`, which are left out when this is "".
  llvm::StringRef measuredUnit;
  bool recordsMeanings = false;
  bool dumpsFacts = false;
  /// Headers that are the user's, wherever they lie.
  llvm::ArrayRef<std::string> namedHeaders;
  /// Fills in what `--resources` needs. It takes a `measuredUnit`.
  bool listsKernels = false;
};

/// Runs the enabled checks on the sound device functions of one translation unit. The command
/// line, the clang-tidy plug-in and clangd all come through here.
UnitReport lint(const LintRequest &request);

} // namespace clang::gputidy
