#pragma once

#include "gpu-tidy/findings/KernelResources.h"
#include "gpu-tidy/findings/Reports.h"

#include <set>

namespace clang::gputidy {

/// From 1. The column counts characters, not bytes.
struct TextPosition {
  unsigned line;
  unsigned column;
};

/// What a run has to show.
struct Outcome {
  std::vector<Report> reports;
  std::vector<FunctionReport> skipped;
  std::vector<Gap> gaps;
  /// Files with kernels, all of them skipped.
  std::set<std::string> unreadable;
  /// The functions of the loop report, if one was asked for.
  std::vector<FunctionReport> explained;
  bool explainsLoops = false;
  /// With `--resources`; the worst first.
  std::optional<std::vector<KernelResources>> resources;
  size_t instantiationsLeftOut = 0;
  /// Each starts with the file that it is about.
  std::vector<std::string> errors;
  unsigned files = 0;
  unsigned kernels = 0;
  unsigned skippedKernels = 0;

  /// The text that was linted, and how the user named the file, by canonical path.
  std::map<std::string, std::string> texts;
  std::map<std::string, std::string> names;

  llvm::ArrayRef<KernelResources> kernelRows() const {
    return resources ? llvm::ArrayRef(*resources) : llvm::ArrayRef<KernelResources>();
  }
  llvm::StringRef textOf(const std::string &file) const;
  std::string nameOf(const std::string &file) const;
  TextPosition positionIn(const std::string &file, unsigned offset) const;

  /// The offsets of each file's line breaks, once `positionIn` has needed them.
  mutable std::map<std::string, std::vector<unsigned>> lineBreaks;
};

/// "remark", "warning" or "error".
llvm::StringRef levelOf(const Report &report);

/// Such as "--fix will unroll it".
std::string fixOffer(const Report &report);

/// The first kernel that runs it, or else its function.
std::string kernelOf(const Report &report);

std::string skipMessage(const FunctionReport &function);
std::string gapMessage(const Gap &gap);

} // namespace clang::gputidy
