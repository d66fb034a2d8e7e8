#pragma once

#include "gpu-tidy/backend/Build.h"

#include "llvm/IR/PassManager.h"

namespace llvm {
class DILocation;
} // namespace llvm

// Follows each loop from the source, through the optimizer, into the assembly.

namespace clang::gputidy {

/// Puts each loop's name in its metadata, and drops the locations that it came from.
void tagLoops(llvm::Module &module, llvm::function_ref<LoopId(const llvm::DILocation &)> idAt);

/// Forbids unrolling and vectorizing these loops, whatever their pragmas say.
void keepRolled(llvm::Module &module, const std::set<LoopId> &loops);

/// Lists the optimized loops, and names each one's own blocks after its place in the list.
void labelLoops(llvm::Module &module, llvm::FunctionAnalysisManager &analyses,
                std::vector<MachineLoop> &loops);

/// The place in that list which a block's name gives.
std::optional<unsigned> loopOfBlock(llvm::StringRef name);

} // namespace clang::gputidy
