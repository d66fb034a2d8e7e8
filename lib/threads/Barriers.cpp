#include "gpu-tidy/threads/Barriers.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

bool Barriers::waitsForBlock(const Stmt &node, SampleWave &wave) {
  if (!mayWaitForBlock(node) || wave.lanesAt(node).none())
    return false;
  auto site = CallSite::of(node);
  SampleWave *callee = !site || isFromSdk(*site->callee) ? nullptr : wave.enter(*site);
  return !callee || llvm::any_of(trees.of(*site->callee).nodes(),
                                 [&](const Stmt *it) { return waitsForBlock(*it, *callee); });
}

bool Barriers::mayWaitForBlock(const Stmt &node) {
  if (!isa<CallExpr, AsmStmt>(node))
    return false;
  if (BarrierScope scope = barrierScopeOf(node); scope != BarrierScope::None)
    return scope >= BarrierScope::Block;
  auto site = CallSite::of(node);
  if (!site || !site->callee)
    return false;
  const FunctionDecl &callee = *site->callee;
  if (!callee.getBody() || isFromSdk(callee))
    return false;
  auto [entry, isNew] = waiters.try_emplace(&callee, false);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (isNew && !CallDepth.isPassedBy(depth + 1))
    entry->second = llvm::any_of(trees.of(callee).nodes(),
                                 [&](const Stmt *it) { return mayWaitForBlock(*it); });
  return entry->second;
}

} // namespace clang::gputidy
