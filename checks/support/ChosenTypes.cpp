#include "ChosenTypes.h"

#include "gpu-tidy/rewrite/ValueNames.h"
#include "gpu-tidy/target/DeviceCode.h"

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

bool hasChosenType(const Stmt &code, CheckContext &context) {
  return llvm::any_of(context.facts.tree.nodesIn(code), [&](const Stmt *node) {
    const auto *value = dyn_cast<Expr>(node);
    if (!value || value->getType().isNull())
      return false;
    const auto *alias = value->getType()->getAs<TypedefType>();
    const DeclaratorDecl *declared = usersDeclarationOf(*value);
    return (((alias && !isFromSystem(*alias->getDecl())) || hasDeducedType(*value)) &&
            hasAny(context.variants.in(code), Variant::Value)) ||
           (declared && context.variants.isConditional(declared->getLocation())) ||
           isFromChosenMacro(typeSpellingOf(*value), context);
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
