#pragma once

#include "gpu-tidy/checks/Registry.h"

#include "llvm/Support/Error.h"

#include <vector>

namespace clang::gputidy {

/// The settings for one file: the defaults, then `.gpu-tidy` files, then the command line.
struct Config {
  Config();

  std::string checks;
  std::string warningsAsErrors;
  std::string headerFilter = ".*";
  std::string excludeHeaderFilter;
  std::string formatStyle = "none";
  std::vector<std::string> offloadArchs;
  /// An absolute path.
  std::string baseline;
  bool isStrict = false;
  Severity minSeverity = Severity::Remark;
  std::optional<bool> useColor;
  std::vector<std::string> extraArgs;
  std::vector<std::string> extraArgsBefore;
  CheckOptions checkOptions;

  struct Exclusion {
    /// That of the file which gave the pattern.
    std::string folder;
    std::string pattern;
  };
  std::vector<Exclusion> exclude;

  std::vector<const CheckInfo *> enabledChecks() const;
  bool treatsAsError(llvm::StringRef check) const;
  bool isExcluded(llvm::StringRef path) const;
  bool reportsHeader(llvm::StringRef path) const;

  /// Takes one key's value as text. An error says what is wrong with it, but not where it stands.
  llvm::Error set(llvm::StringRef key, llvm::StringRef value);
  llvm::Error setCheckOption(llvm::StringRef name, llvm::StringRef value);
  llvm::Error addExclusion(llvm::StringRef folder, llvm::StringRef pattern);
};

/// "unknown check 'x'; did you mean 'y'?"
llvm::Error unknownName(llvm::StringRef kind, llvm::StringRef name,
                        llvm::ArrayRef<std::string> valid);

llvm::Expected<const CheckInfo *> checkNamed(llvm::StringRef name);

} // namespace clang::gputidy
