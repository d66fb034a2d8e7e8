#include "ResourceRemarks.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Function.h"

namespace clang::gputidy {

void ResourceRemarks::add(const llvm::DiagnosticInfoOptimizationBase &remark) {
  if (remark.getPassName() != Pass)
    return;
  for (const auto &argument : remark.getArgs())
    if (unsigned value = 0; !llvm::StringRef(argument.Val).getAsInteger(10, value))
      numbers[remark.getFunction().getName()][argument.Key] = value;
}

Resources compiledByLlvm() {
  return {"LLVM " + std::to_string(LLVM_VERSION_MAJOR), LLVM_VERSION_STRING};
}

Resources ResourceRemarks::of(llvm::StringRef kernel, llvm::StringRef assembly) const {
  llvm::StringMap<unsigned> own = numbers.lookup(kernel);
  auto number = [&](llvm::StringRef key) {
    return own.contains(key) ? std::optional(own.lookup(key)) : std::nullopt;
  };
  Resources resources = compiledByLlvm();
  resources.vectorRegisters = number("NumVGPR");
  resources.accumulationRegisters = number("NumAGPR");
  resources.scalarRegisters = number("NumSGPR");
  resources.spilledRegisters = own.lookup("VGPRSpill") + own.lookup("SGPRSpill");
  resources.spilledScalarRegisters = number("SGPRSpill");
  resources.scratchBytes = number("ScratchSize");
  resources.sharedBytes = number("BytesLDS");
  resources.mostWaves = number("Occupancy");
  llvm::StringRef length =
      assembly.split("; Kernel info:").second.split("; codeLenInByte = ").second;
  if (unsigned bytes = 0; !length.consumeInteger(10, bytes))
    resources.codeBytes = bytes;
  return resources;
}

} // namespace clang::gputidy
