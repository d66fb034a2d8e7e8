#include "ChosenTypes.h"

#include "gpu-tidy/rewrite/ValueNames.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

/// Where the type of the node's value is spelled.
static SourceLocation typeSpellingOf(const Expr &node) {
  if (const auto *cast = dyn_cast<ExplicitCastExpr>(&node))
    return cast->getTypeInfoAsWritten()->getTypeLoc().getBeginLoc();
  if (const auto *declared = dyn_cast_or_null<DeclaratorDecl>(namedBy(node));
      declared && !isFromSystem(*declared))
    return declared->getTypeSpecStartLoc();
  return isa<FloatingLiteral>(node) ? node.getBeginLoc() : SourceLocation();
}

bool hasChosenType(const Stmt &code, CheckContext &context) {
  return llvm::any_of(context.facts.tree.nodesIn(code), [&](const Stmt *node) {
    const auto *value = dyn_cast<Expr>(node);
    if (!value || value->getType().isNull())
      return false;
    const auto *alias = value->getType()->getAs<TypedefType>();
    SourceLocation spelling = typeSpellingOf(*value);
    return (alias && !isFromSystem(*alias->getDecl()) &&
            hasAny(context.variants.in(code), Variant::Value)) ||
           (spelling.isMacroID() && hasAny(context.variants.ofText(spelling), Variant::Value));
  });
}

} // namespace clang::gputidy
