#include "gpu-tidy/analysis/memory/Alignment.h"

#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

/// The symbol is where the object starts, and not some other pointer into it.
bool isStartOf(Origin origin, const Symbol &symbol, FunctionFacts &facts) {
  if (symbol.kind == Symbol::Kind::Named)
    return symbol.decl == origin.decl && !symbol.type;
  if (symbol.kind != Symbol::Kind::Stored || symbol.type || symbol.since.block || origin.variable())
    return false;
  // A lambda sees a parameter as the function around it has left it.
  if (const auto *parameter = dyn_cast<ParmVarDecl>(origin.decl);
      parameter && origin.parameterOwner() != &facts.function &&
      facts.variables.isEverChanged(*parameter))
    return false;
  return facts.symbols.mentions(symbol.operands[0],
                                [&](SymbolId id) { return facts.symbols[id].decl == origin.decl; });
}

bool looksAtAddress(const FunctionDecl &function, SyntaxTrees &trees, bool entersPredicates) {
  return llvm::any_of(trees.of(function).nodes(), [&](const Stmt *node) {
    if (const auto *cast = dyn_cast<CastExpr>(node))
      return cast->getCastKind() == CK_PointerToIntegral;
    auto call = entersPredicates ? CallSite::of(*node) : std::nullopt;
    return call && call->callee && call->callee->getBody() && !isFromSystem(*call->callee) &&
           call->callee->getReturnType()->isIntegerType() &&
           looksAtAddress(*call->callee, trees, false);
  });
}

/// What every compiler gives it. Clang alone aligns a large array further.
Integer declaredAlignmentOf(const VarDecl &variable, const ASTContext &context) {
  QualType element = context.getBaseElementType(variable.getType());
  if (element->isDependentType() || element->isIncompleteType())
    return 1;
  return std::max(variable.getMaxAlignment(), context.getTypeAlign(element)) /
         context.getCharWidth();
}

} // namespace

bool testsAlignment(const FunctionDecl &function, SyntaxTrees &trees) {
  return looksAtAddress(function, trees, true);
}

bool isPacked(const Expr &lvalue, const ASTContext &context) {
  QualType type = lvalue.getType();
  if (type->isDependentType() || type->isIncompleteType())
    return false;
  const auto *member = dyn_cast<MemberExpr>(&lvalue);
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return context.getTypeAlign(type) < context.getTypeAlign(type.getCanonicalType()) ||
         (field && (field->hasAttr<PackedAttr>() || field->getParent()->hasAttr<PackedAttr>() ||
                    field->getParent()->hasAttr<MaxFieldAlignmentAttr>())) ||
         (objectOf(lvalue) && isPacked(*objectOf(lvalue), context));
}

Alignment alignmentOf(const Polynomial &address, Origin origin, Integer bytes,
                      FunctionFacts &facts) {
  GPU_TIDY_ASSERT(bytes > 0 && (bytes & (bytes - 1)) == 0, "an alignment is a power of two");
  // A counter contributes its start and its steps.
  Polynomial whole = address;
  for (const Loop &loop : llvm::reverse(facts.loops.all()))
    for (const Induction &induction : facts.inductions.of(loop))
      if (induction.step.isKnown() && facts.inductions.dependsOn(whole, induction)) {
        Polynomial steps = facts.symbols.intern({.kind = Symbol::Kind::Named,
                                                 .type = IntegerType{},
                                                 .since = {loop.header, 0},
                                                 .decl = induction.variable});
        whole = facts.symbols.substitute(whole, induction.symbol,
                                         induction.start + induction.step * steps);
      }
  // Wrapping leaves the low bits as they are.
  whole = facts.symbols.lowBitsOf(whole);
  if (!origin.decl || llvm::none_of(whole.symbols(), [&](SymbolId id) {
        return isStartOf(origin, facts.symbols[id], facts) &&
               (whole - Polynomial::of(id)).dividedBy(bytes).isKnown();
      }))
    return Alignment::Doubtful;
  if (const VarDecl *variable = origin.variable())
    return declaredAlignmentOf(*variable, facts.context) >= bytes ? Alignment::Proven
                                                                  : Alignment::Doubtful;
  const FunctionDecl *owner = origin.parameterOwner();
  return owner && !testsAlignment(*owner, facts.trees) &&
                 !testsAlignment(facts.function, facts.trees) &&
                 !facts.objects.callers.mayPassOffset(*origin.decl, *owner)
             ? Alignment::Plausible
             : Alignment::Doubtful;
}

} // namespace clang::gputidy
