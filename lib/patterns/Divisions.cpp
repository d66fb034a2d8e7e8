#include "gpu-tidy/patterns/Divisions.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"

namespace clang::gputidy {
namespace {

constexpr size_t FewestThatUnflatten = 3;

const BinaryOperator *divisionAt(const Stmt &node) {
  const auto *binary = dyn_cast<BinaryOperator>(&node);
  BinaryOperatorKind opcode = binary ? binaryOf(node)->arithmetic() : BO_Comma;
  return (opcode == BO_Div || opcode == BO_Rem) && !binary->isInstantiationDependent() &&
                 typeOfDivision(*binary)->isBuiltinType()
             ? binary
             : nullptr;
}

/// Neither folding nor inlining can make a constant of it.
bool isRunTime(const Expr &divisor, FunctionFacts &facts, unsigned depth = 0) {
  constexpr unsigned DeepestLocal = 6;
  if (isConstant(divisor, facts.context) || depth > DeepestLocal)
    return false;
  return llvm::any_of(facts.tree.nodesIn(divisor),
                      [&](const Stmt *node) {
                        return isa<Expr>(node) && threadIndexOf(*cast<Expr>(node));
                      }) ||
         llvm::any_of(facts.effects.accessesIn(divisor), [&](const Access &read) {
           if (const auto *parameter = dyn_cast_or_null<ParmVarDecl>(read.origin.variable()))
             return facts.objects.callers.passesRunTimeValue(*parameter);
           if (!read.origin.isLocal())
             return isMemoryAccess(read, facts);
           ArrayRef<const Access *> writes = facts.effects.writesTo(read.origin);
           return llvm::any_of(writes.take_front(4), [&](const Access *write) {
             const Expr *value = Invariance::valueOf(*write);
             if (auto update = value ? std::nullopt : binaryOf(*write->at))
               value = update->right;
             return value && isRunTime(*value, facts, depth + 1);
           });
         });
}

} // namespace

QualType typeOfDivision(const BinaryOperator &division) {
  const auto *update = dyn_cast<CompoundAssignOperator>(&division);
  return update ? update->getComputationResultType() : division.getType();
}

bool isCutToInteger(const Expr &value, const SyntaxTree &tree) {
  for (const Stmt *user = &value; isa_and_nonnull<Expr>(user); user = tree.parentOf(*user)) {
    const auto *call = dyn_cast<CallExpr>(user);
    if (cast<Expr>(user)->getType()->isIntegerType() ||
        (call && llvm::any_of(std::array{"floor", "ceil", "trunc"},
                              [&](StringRef name) { return calleeName(*call).starts_with(name); })))
      return true;
  }
  return false;
}

std::vector<InvariantDivision> findInvariantDivisions(FunctionFacts &facts,
                                                      Invariance &invariance) {
  using Key = std::pair<const Loop *, llvm::FoldingSetNodeID>;
  llvm::MapVector<Key, InvariantDivision, std::map<Key, unsigned>> groups;
  for (const EffectSite &site : facts.effects.sites()) {
    const BinaryOperator *division = divisionAt(*site.at);
    const Loop *loop = division ? facts.loops.around(*division) : nullptr;
    // Hoisting takes it out of the loops that leave its dividend alone.
    while (loop && !division->isAssignmentOp() && invariance.motionOf(*division->getLHS(), *loop))
      loop = loop->parent;
    if (!loop || facts.tripsOf(*loop).bound.value_or(2) <= 1 ||
        !hasAny(site.effects, Effect::Costly) || !invariance.motionOf(*division->getRHS(), *loop) ||
        !isRunTime(*division->getRHS(), facts))
      continue;
    InvariantDivision &group = groups[{loop, identityOf(*division->getRHS(), facts.context)}];
    group.loop = loop;
    group.divisions.push_back(division);
  }
  return {llvm::make_second_range(groups).begin(), llvm::make_second_range(groups).end()};
}

SmallVector<const BinaryOperator *> findUnflattening(FunctionFacts &facts) {
  auto mentionsThread = [&](const Polynomial &value) {
    return facts.symbols.mentions(value, [&](SymbolId id) {
      const Symbol &symbol = facts.symbols[id];
      return symbol.kind == Symbol::Kind::Thread && symbol.index.kind <= ThreadIndex::Kind::Block;
    });
  };
  SmallVector<const BinaryOperator *> found;
  // One routine gives the quotient and the remainder of the same operands, however often.
  std::set<std::pair<Polynomial, Polynomial>> routines;
  for (const Stmt *node : facts.tree.nodes()) {
    const BinaryOperator *division = divisionAt(*node);
    if (!division || !typeOfDivision(*division)->isIntegerType() ||
        facts.context.getTypeSize(typeOfDivision(*division)) != 64)
      continue;
    Polynomial dividend = facts.values.valueOf(*division->getLHS());
    for (const Loop *loop = facts.loops.around(*node); loop; loop = loop->parent)
      dividend = facts.inductions.atStart(dividend, *loop);
    if (mentionsThread(dividend) && isRunTime(*division->getRHS(), facts) &&
        !mentionsThread(facts.values.valueOf(*division->getRHS()))) {
      found.push_back(division);
      routines.emplace(dividend, facts.values.valueOf(*division->getRHS()));
    }
  }
  return found.size() >= FewestThatUnflatten && routines.size() > 1
             ? found
             : SmallVector<const BinaryOperator *>();
}

} // namespace clang::gputidy
