#include "gpu-tidy/analysis/syntax/NodeKinds.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/ThreadIndex.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"
#include "clang/AST/StmtCXX.h"

namespace clang::gputidy {
namespace {

Trust movableIf(bool isHarmless) { return isHarmless ? Trust::Movable : Trust::Copyable; }

/// A default argument is not in the tree, and is evaluated where it is used.
Trust trustInDefault(const Stmt &value) {
  Trust least = std::max(trustIn(value), Trust::Understood);
  for (const Stmt *child : value.children())
    least = child ? std::min(least, trustInDefault(*child)) : least;
  return least;
}

Trust trustInCast(const CastExpr &cast) {
  if (isa<CXXDynamicCastExpr>(cast))
    return Trust::None;
  // The way to a virtual base is read from the object.
  if (llvm::any_of(cast.path(), [](const CXXBaseSpecifier *it) { return it->isVirtual(); }))
    return Trust::Copyable;
  // Alone, the text of such an operand is an object, with operators of its own.
  const NamedDecl *conversion =
      isa<ImplicitCastExpr>(cast) && cast.getCastKind() == CK_UserDefinedConversion
          ? cast.getConversionFunction()
          : nullptr;
  return movableIf(!conversion || isFromSystem(*conversion));
}

Trust trustInDeclaration(const DeclStmt &declaration) {
  // The bound of a variable-length array is evaluated, but is not in the tree.
  if (llvm::any_of(declaration.decls(), [](const Decl *decl) {
        const auto *alias = dyn_cast<TypedefNameDecl>(decl);
        const auto *value = dyn_cast<ValueDecl>(decl);
        return alias ? alias->getUnderlyingType()->isVariablyModifiedType()
                     : value && value->getType()->isVariablyModifiedType();
      }))
    return Trust::None;
  // No name in the text shows that an operator was found through it.
  if (llvm::any_of(declaration.decls(), [](const Decl *it) {
        return isa<UsingDecl>(it) && !cast<UsingDecl>(it)->getIdentifier();
      }))
    return Trust::None;
  // Each copy of a static variable or of a class would be one of its own.
  bool isPlain = llvm::all_of(declaration.decls(), [](const Decl *decl) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    return variable ? variable->hasLocalStorage() && !isSharedVariable(*variable)
                    : isa<TypedefNameDecl, StaticAssertDecl, UsingDecl>(decl);
  });
  return isPlain ? Trust::Copyable : Trust::Understood;
}

/// In the header of a loop or a `switch`, compilers disagree on which statement it leaves.
bool holdsJump(const Stmt *node) {
  return node && (isa<BreakStmt, ContinueStmt>(node) || llvm::any_of(node->children(), holdsJump));
}

Trust trustInExpression(const Expr &expr) {
  // The components of one are bits, which have no address. The other is never promoted.
  if (!expr.getType().isNull() &&
      (expr.getType()->isExtVectorBoolType() || expr.getType()->isBitIntType()))
    return Trust::None;
  if (isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr,
          CXXNullPtrLiteralExpr, GNUNullExpr, DeclRefExpr, CXXThisExpr, ParenExpr,
          ConditionalOperator, ArraySubscriptExpr, ExtVectorElementExpr, CXXConstructExpr,
          SubstNonTypeTemplateParmExpr, FullExpr, MaterializeTemporaryExpr, InitListExpr,
          ImplicitValueInitExpr, CXXScalarValueInitExpr, ConvertVectorExpr, ShuffleVectorExpr,
          TypeTraitExpr, SizeOfPackExpr>(expr) ||
      threadIndexOf(expr))
    return Trust::Movable;
  if (const auto *cast = dyn_cast<CastExpr>(&expr))
    return trustInCast(*cast);
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    return movableIf(!binary->isCommaOp() && !binary->isPtrMemOp());
  if (const auto *unary = dyn_cast<UnaryOperator>(&expr)) {
    if (unary->getOpcode() <= UO_LNot)
      return Trust::Movable;
    // `__real__ z` names a part of `z`, and `__extension__ x` all of `x`.
    return unary->isPRValue() || unary->getType()->isArrayType() ? Trust::Copyable : Trust::None;
  }
  // The type that a bit-field is promoted to is lost when it is copied out.
  if (isa<MemberExpr>(expr))
    return movableIf(!expr.refersToBitField());
  if (const auto *call = dyn_cast<CallExpr>(&expr); call && assumedBy(*call) != Assumed::Constants)
    return Trust::None;
  if (const auto *call = dyn_cast<CallExpr>(&expr))
    return isUnevaluatedCall(*call) ? Trust::Copyable : Trust::Movable;
  if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(&expr))
    return size->getTypeOfArgument()->isVariablyModifiedType() ? Trust::None : Trust::Movable;
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expr))
    return trustInDefault(*argument->getExpr());
  if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(&expr))
    return trustInDefault(*initializer->getExpr());
  if (isa<StringLiteral, PredefinedExpr, OffsetOfExpr, CXXNoexceptExpr, CXXBindTemporaryExpr,
          CXXStdInitializerListExpr, CXXRewrittenBinaryOperator, CompoundLiteralExpr, AtomicExpr,
          ConceptSpecializationExpr, OverloadExpr, DependentScopeDeclRefExpr,
          CXXDependentScopeMemberExpr, CXXUnresolvedConstructExpr, ParenListExpr>(expr))
    return Trust::Copyable;
  if (isa<StmtExpr>(expr))
    return holdsJump(&expr) ? Trust::None : Trust::Understood;
  return isa<LambdaExpr, SourceLocExpr, BinaryConditionalOperator, OpaqueValueExpr,
             ArrayInitLoopExpr, ArrayInitIndexExpr, CXXNewExpr, CXXDeleteExpr, CXXThrowExpr,
             CXXInheritedCtorInitExpr, CXXPseudoDestructorExpr, CXXFoldExpr, PackExpansionExpr,
             DesignatedInitExpr, RequiresExpr>(expr)
             ? Trust::Understood
             : Trust::None;
}

} // namespace

Trust trustIn(const Stmt &node) {
  // In another instantiation, any operator may be a function of the user's.
  if (const auto *expr = dyn_cast<Expr>(&node))
    return std::min(trustInExpression(*expr), movableIf(!expr->isTypeDependent()));
  if (const auto *declaration = dyn_cast<DeclStmt>(&node))
    return trustInDeclaration(*declaration);
  // Its pragma says how the arithmetic in it is rounded.
  if (const auto *block = dyn_cast<CompoundStmt>(&node))
    return block->hasStoredFPFeatures() ? Trust::Understood : Trust::Copyable;
  if (isa<NullStmt, IfStmt, SwitchStmt, SwitchCase, ForStmt, CXXForRangeStmt, WhileStmt, DoStmt,
          BreakStmt, ContinueStmt, ReturnStmt, GotoStmt, AttributedStmt>(node))
    return Trust::Copyable;
  // Assembly may define a label.
  if (const auto *assembly = dyn_cast<GCCAsmStmt>(&node))
    return StringRef(assembly->getAsmString()).contains(':') ? Trust::Understood : Trust::Copyable;
  return isa<LabelStmt>(node) ? Trust::Understood : Trust::None;
}

Trust trustIn(const Stmt &stmt, const SyntaxTree &tree) {
  Trust least = trustIn(stmt);
  for (const Stmt *node : tree.nodesIn(stmt))
    least = std::min(least, trustIn(*node));
  return least;
}

} // namespace clang::gputidy
