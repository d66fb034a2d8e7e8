// HIP 5 declares `threadIdx.x` and its kin as objects that convert to `unsigned`. Left alone, Clang
// weighs some hundred built-in operators for each use, and then picks that conversion.
#include "gpu-tidy/support/Wrap.h"
#include "gpu-tidy/target/ThreadIndex.h"

#include "clang/Sema/Sema.h"

namespace clang::gputidy {

static bool isArithmetic(tok::TokenKind kind) {
  return llvm::is_contained({tok::plus, tok::minus, tok::star, tok::slash, tok::percent, tok::amp,
                             tok::lessless, tok::greatergreater, tok::less, tok::lessequal,
                             tok::greater, tok::greaterequal, tok::equalequal, tok::exclaimequal,
                             tok::plusequal},
                            kind);
}

static bool isPosition(std::optional<ThreadIndex> index) { return index && index->lowest() == 0; }

GPU_TIDY_WRAP(
    ExprResult, ActOnOperator,
    "_ZN5clang4Sema10ActOnBinOpEPNS_5ScopeENS_14SourceLocationENS_3tok9TokenKindEPNS_4ExprES7_",
    Sema *sema, Scope *scope, SourceLocation location, tok::TokenKind kind, Expr *left,
    Expr *right) {
  auto ofLeft = threadIndexOfType(left->getType());
  auto ofRight = threadIndexOfType(right->getType());
  auto isNumber = [](const Expr *it) {
    return it->getType()->isBuiltinType() && it->getType()->isArithmeticType();
  };
  // The SDK has an operator of its own for two extents.
  bool isBuiltIn = ofLeft && ofRight ? isPosition(ofLeft) || isPosition(ofRight)
                                     : (ofLeft && isNumber(right)) || (ofRight && isNumber(left));
  if (isBuiltIn && isArithmetic(kind))
    for (Expr **side : {&left, &right})
      if (!isNumber(*side)) {
        ExprResult number = sema->PerformImplicitConversion(*side, sema->Context.UnsignedIntTy,
                                                            AssignmentAction::Passing);
        if (number.isInvalid())
          return number;
        *side = number.get();
      }
  return realActOnOperator(sema, scope, location, kind, left, right);
}

} // namespace clang::gputidy
