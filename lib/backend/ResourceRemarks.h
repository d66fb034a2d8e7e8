#pragma once

#include "gpu-tidy/target/Resources.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DiagnosticInfo.h"

namespace clang::gputidy {

/// Names LLVM as the compiler, and has no figures yet.
Resources compiledByLlvm();

/// What the AMDGPU back end reports of the kernels that it compiles.
class ResourceRemarks {
public:
  static constexpr llvm::StringRef Pass = "kernel-resource-usage";

  void add(const llvm::DiagnosticInfoOptimizationBase &remark);
  bool knows(llvm::StringRef kernel) const { return numbers.contains(kernel); }
  /// Only the assembly of that kernel alone has the size of its code.
  Resources of(llvm::StringRef kernel, llvm::StringRef assembly = "") const;

private:
  llvm::StringMap<llvm::StringMap<unsigned>> numbers;
};

} // namespace clang::gputidy
