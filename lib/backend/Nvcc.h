#pragma once

#include "Workbench.h"
#include "gpu-tidy/backend/Build.h"

namespace clang::gputidy {

/// One run of nvcc on a translation unit. nvcc hands its arguments to a shell, so no word of the
/// linted project's is among them: paths and macros reach it through files.
class NvccRun {
public:
  /// `overlay` takes the place of the input's own.
  llvm::Error compile(const BuildInput &input, const Overlay &overlay, bool tracksLines);

  /// nvcc's symbol for the kernel that Clang gives this one; "" when it has none.
  std::string symbolFor(const std::string &clangs) const;
  const Resources &resourcesOf(const std::string &symbol) const { return kernels.at(symbol); }

  /// The machine code where there is an `nvdisasm`, and otherwise PTX.
  llvm::Expected<std::string> listing(const Command &command);
  static bool listsPtx(const Command &command);

  /// Where the file of that name in nvcc's output really is.
  std::string originalOf(llvm::StringRef path) const;
  /// The files that nvcc read.
  std::vector<std::string> dependencies() const;

private:
  void readDependencies();
  std::string copyOf(llvm::StringRef path) const;
  llvm::Error writeInputs(const BuildInput &input, const Overlay &overlay);

  Workbench bench;
  bool usesCopies = false;
  std::set<std::string> filesRead;
  std::map<std::string, Resources> kernels;
};

} // namespace clang::gputidy
