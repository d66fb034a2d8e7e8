#pragma once

#include "gpu-tidy/support/ParseLog.h"
#include "clang/CodeGen/CodeGenAction.h"

#include <map>

namespace clang::gputidy {

/// Makes unoptimized IR of some kernels and what they use. Other kernels are not even instantiated,
/// and errors elsewhere in the file do no harm.
class KernelEmitter : public EmitLLVMOnlyAction {
public:
  /// The keys of `names` are the kernels' symbols. It receives their names in the module.
  KernelEmitter(std::map<std::string, std::string> &names, ParseLog &log,
                llvm::LLVMContext &context)
      : EmitLLVMOnlyAction(&context), names(names), log(log) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef file) override;

private:
  std::map<std::string, std::string> &names;
  ParseLog &log;
};

} // namespace clang::gputidy
