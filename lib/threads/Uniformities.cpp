#include "gpu-tidy/threads/Uniformities.h"

#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

Uniformity &Uniformities::of(FunctionFacts &facts) {
  return known.try_emplace(&facts, facts, *this).first->second;
}

Variation Uniformities::ofValueIn(const FunctionDecl &callee, const Expr &value) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  FunctionFacts *facts = CallDepth.isPassedBy(depth + 1) ? nullptr : functions.of(callee);
  return facts ? Uniformity(*facts, *this).of(value) : Variation{Variation::Unclear};
}

Variation Uniformities::ofResult(const FunctionDecl &callee) {
  // Unclear while it is worked out, for recursion.
  auto [entry, isNew] = results.try_emplace(&callee, Variation::Unclear);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (FunctionFacts *facts =
          isNew && !CallDepth.isPassedBy(depth + 1) ? functions.of(callee) : nullptr)
    entry->second = Uniformity(*facts, *this).ofResult();
  return entry->second;
}

} // namespace clang::gputidy
