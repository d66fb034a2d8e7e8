#include "gpu-tidy/patterns/Indexing.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

std::optional<IndexSite> siteOfLValue(const Expr &lvalue, Values &values);

std::optional<IndexSite> siteOfPointer(const Expr &pointer, Values &values) {
  const Expr *expr = pointer.IgnoreParenCasts();
  if (auto unary = unaryOf(*expr); unary && unary->opcode == UO_AddrOf)
    return siteOfLValue(*unary->operand, values);
  auto size = expr->getType()->isPointerType() ? values.sizeOf(expr->getType()->getPointeeType())
                                               : std::nullopt;
  IndexSite site{expr, expr, {}, size.value_or(0)};
  for (auto sum = binaryOf(*expr);
       size && sum && sum->opcode == BO_Add && sum->left->getType()->isPointerType();
       sum = binaryOf(*site.base)) {
    site.indices.insert(site.indices.begin(), {sum->right, *size});
    site.base = &written(*sum->left);
  }
  return site.indices.empty() ? std::nullopt : std::optional(site);
}

std::optional<IndexSite> siteOfLValue(const Expr &lvalue, Values &values) {
  IndexSite site;
  for (const Expr *part = &lvalue; part; part = objectOf(*part)) {
    const auto *element = dyn_cast<ArraySubscriptExpr>(part);
    if (element && !element->getBase()->getType()->isVectorType()) {
      auto size = values.sizeOf(element->getType());
      if (!size || *size == 0)
        return std::nullopt;
      if (!site.expr)
        site = {element, nullptr, {}, *size};
      site.indices.insert(site.indices.begin(), {element->getIdx(), *size});
      site.base = &written(*element->getBase());
    }
    // In `((float4 *)(p + i))[0]`, the arithmetic is in the pointer.
    bool hasOwnIndex = llvm::any_of(site.indices, [](const IndexSite::Index &it) {
      return !isa<IntegerLiteral>(written(*it.expr));
    });
    if (const Expr *pointer = pointerOf(*part); pointer && !hasOwnIndex)
      if (auto inner = siteOfPointer(*pointer, values))
        return inner;
  }
  return site.expr ? std::optional(site) : std::nullopt;
}

} // namespace

std::optional<IndexSite> indexSiteOf(const Access &access, FunctionFacts &facts) {
  const Expr *spelled = access.lvalue ? access.lvalue : access.pointer;
  if (!spelled || spelled->isTypeDependent())
    return std::nullopt;
  return access.lvalue ? siteOfLValue(*spelled, facts.values)
                       : siteOfPointer(*spelled, facts.values);
}

const Access *counterUpdateOf(const Loop &loop, const VarDecl &counter, FunctionFacts &facts) {
  ArrayRef<const Access *> writes = facts.effects.writesTo(Origin::of(counter), loop.repeated);
  if (writes.size() != 1 || !loop.increment || !facts.definitions.isPlainLocal(counter))
    return nullptr;
  bool isInIncrement =
      llvm::any_of(operandsOfChain(*loop.increment, BO_Comma),
                   [&](const Expr *it) { return &written(*it) == writes.front()->at; });
  return isInIncrement ? writes.front() : nullptr;
}

bool IndexForms::isPart(const Expr &expr) {
  auto motion = invariance.motionOf(expr, loop);
  return motion && motion->hazards.empty() &&
         !mayFault(expr, facts.flow.startOf(*loop.stmt), facts) &&
         llvm::all_of(facts.effects.accessesIn(expr), [&](const Access &read) {
           return !isMemoryAccess(read, facts) && isAlwaysValid(read, facts);
         });
}

const Expr *IndexForms::definitionOf(const Expr &name) const {
  const VarDecl *variable = variableOf(name);
  return variable && facts.tree.declaresIn(facts.tree.regionOf(*loop.body), *variable) &&
                 Origin::of(*variable).isLocal() && !variable->getType().isVolatileQualified() &&
                 !facts.variables.isEverChanged(*variable)
             ? variable->getInit()
             : nullptr;
}

Polynomial IndexForms::symbolFor(const Expr &part, bool isExponent) {
  llvm::FoldingSetNodeID identity = identityOf(part, facts.context);
  identity.AddBoolean(isExponent);
  return Polynomial::of(symbols.try_emplace(identity, symbols.size() + 1).first->second);
}

Polynomial IndexForms::of(const IndexSite &site) {
  Polynomial bytes;
  for (const IndexSite::Index &index : site.indices)
    bytes += of(*index.expr) * index.scale;
  return bytes.dividedBy(site.elementSize);
}

Polynomial IndexForms::of(const Expr &outer) {
  const Expr &expr = written(outer);
  auto type = IntegerType::of(expr.getType(), facts.context);
  if (!type && !threadIndexOf(expr))
    return Polynomial::unknown();
  if (variableOf(expr) == &counter)
    return Polynomial::of(Counter);
  if (isa<IntegerLiteral>(expr) && !expr.getBeginLoc().isMacroID())
    return facts.values.valueOf(expr);
  if (isPart(expr))
    return symbolFor(expr, false);
  // A narrow type is there to make the index wrap.
  if (type->width < 32)
    return Polynomial::unknown();
  const Expr *value = definitionOf(expr);
  if (!value)
    return ofOperator(expr);
  if (ofDefinitions.try_emplace(value, Polynomial::unknown()).second) {
    Polynomial form = of(*value);
    ofDefinitions[value] = form;
  }
  return ofDefinitions[value];
}

Polynomial IndexForms::ofOperator(const Expr &expr) {
  if (const auto *cast = dyn_cast<ExplicitCastExpr>(&expr); cast && !isa<BuiltinBitCastExpr>(cast))
    return of(*cast->getSubExpr());
  if (auto unary = unaryOf(expr); unary && unary->opcode == UO_Minus)
    return of(*unary->operand) * -1;
  auto binary = binaryOf(expr);
  if (!binary)
    return Polynomial::unknown();
  Polynomial left = of(*binary->left);
  if (binary->opcode == BO_Shl)
    return isPart(*binary->right) ? left * symbolFor(written(*binary->right), true)
                                  : Polynomial::unknown();
  Polynomial right = of(*binary->right);
  if (BinaryOperator::isAdditiveOp(binary->opcode))
    return binary->opcode == BO_Add ? left + right : left - right;
  return binary->opcode == BO_Mul ? left * right : Polynomial::unknown();
}

} // namespace clang::gputidy
