#include "ChosenTypes.h"

#include "gpu-tidy/rewrite/ValueNames.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/Intrinsics.h"

namespace clang::gputidy {

static const DeclaratorDecl *usersDeclarationOf(const Stmt &node) {
  const auto *declared = dyn_cast_or_null<DeclaratorDecl>(namedBy(node));
  return declared && !isFromSystem(*declared) ? declared : nullptr;
}

static bool hasDeducedType(const Stmt &node) {
  const auto *variable = dyn_cast_or_null<VarDecl>(usersDeclarationOf(node));
  return variable && variable->getType()->getContainedDeducedType() && variable->getInit();
}

/// Where the type of the node's value is spelled.
static SourceLocation typeSpellingOf(const Expr &node) {
  if (const auto *cast = dyn_cast<ExplicitCastExpr>(&node))
    return cast->getTypeInfoAsWritten()->getTypeLoc().getBeginLoc();
  if (const DeclaratorDecl *declared = usersDeclarationOf(node))
    return declared->getTypeSpecStartLoc();
  return isa<FloatingLiteral>(node) ? node.getBeginLoc() : SourceLocation();
}

static bool isFromChosenMacro(SourceLocation location, CheckContext &context) {
  return location.isMacroID() && hasAny(context.variants.ofText(location), Variant::Value);
}

bool isMixedMathCall(const Stmt *node) {
  const auto *call = dyn_cast<CallExpr>(node);
  return call && call->getType()->isRealFloatingType() && intrinsicOf(*call) != Intrinsic::None &&
         !calleeName(*call).ends_with("f") && !calleeName(*call).starts_with("__") &&
         llvm::any_of(call->arguments(), [&](const Expr *it) {
           QualType given = it->IgnoreImpCasts()->getType();
           return given->isIntegerType() ||
                  (given->isDoubleType() && !call->getType()->isDoubleType());
         });
}

static bool isDeducedFromMixedCall(const Stmt &node, unsigned depth = 0) {
  constexpr unsigned DeepestFollowed = 4;
  if (!hasDeducedType(node) || !cast<Expr>(node).getType()->isRealFloatingType())
    return false;
  SmallVector<const Stmt *> pending = {cast<VarDecl>(namedBy(node))->getInit()};
  while (!pending.empty())
    if (const Stmt *part = pending.pop_back_val()) {
      if (depth == DeepestFollowed || isMixedMathCall(part) ||
          isDeducedFromMixedCall(*part, depth + 1))
        return true;
      llvm::append_range(pending, part->children());
    }
  return false;
}

bool hasChosenType(const Stmt &code, CheckContext &context) {
  return llvm::any_of(context.facts.tree.nodesIn(code), [&](const Stmt *node) {
    const auto *value = dyn_cast<Expr>(node);
    if (!value || value->getType().isNull())
      return false;
    const auto *alias = value->getType()->getAs<TypedefType>();
    const DeclaratorDecl *declared = usersDeclarationOf(*value);
    return (((alias && !isFromSystem(*alias->getDecl())) || hasDeducedType(*value)) &&
            context.variants.reach(code, Variant::Value)) ||
           (declared && context.variants.isConditional(declared->getLocation())) ||
           isFromChosenMacro(typeSpellingOf(*value), context) || isMixedMathCall(value) ||
           isDeducedFromMixedCall(*value);
  });
}

static bool hasChosenOperand(const Stmt &node, CheckContext &context) {
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&node))
    return hasChosenOperand(*element->getBase(), context);
  if (isa<IntegerLiteral, DeclRefExpr>(node))
    return isFromChosenMacro(node.getBeginLoc(), context);
  return llvm::any_of(node.children(),
                      [&](const Stmt *it) { return it && hasChosenOperand(*it, context); });
}

bool hasChosenArithmetic(const Stmt &code, CheckContext &context) {
  return hasChosenType(code, context) || hasChosenOperand(code, context);
}

std::string lastingTypeOf(const Expr &value, CheckContext &context) {
  return context.facts.hasTemplateType(value) || hasChosenArithmetic(value, context)
             ? "auto"
             : typeNameFor(value, context.facts.context);
}

} // namespace clang::gputidy
