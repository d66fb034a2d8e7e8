#include "gpu-tidy/patterns/Strides.h"

#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

/// Some loop or guard compares an index with it.
bool isBound(SymbolId id, FunctionFacts &facts) {
  return llvm::any_of(facts.flow.graph(), [&](const CFGBlock *block) {
    const Expr *condition = block->succ_size() == 2 ? block->getLastCondition() : nullptr;
    auto test = condition ? facts.values.comparisonOf(*condition) : std::nullopt;
    Polynomial slack = test ? facts.symbols.unwrapWide(test->slack).asMeant() : Polynomial();
    return slack.symbols().size() > 1 && slack.coefficientOf(id).constant().value_or(0) != 0;
  });
}

} // namespace

StrideCause strideCauseOf(const RecordAccesses &record, FunctionFacts &facts) {
  const Access &access = *record.members.front();
  Polynomial address = facts.symbols.unwrapWide(facts.values.addressThroughCall(access)).asMeant();
  Integer size = record.pattern.size;
  StrideCause cause;
  std::set<SymbolId> factors;
  bool hasUnitWalker = false;
  auto isShared = [&](SymbolId id) {
    return record.wave->valuesOf(Polynomial::of(id), *access.at).isUniform();
  };
  for (const Polynomial::Term &term : address.terms()) {
    const Symbol *sole = term.factors.size() == 1 ? &facts.symbols[term.factors.front()] : nullptr;
    if (sole && sole->kind == Symbol::Kind::Thread && magnitude(term.coefficient) == size) {
      hasUnitWalker = true;
      if (sole->index.kind == ThreadIndex::Kind::Thread && sole->index.axis > 0)
        cause.unitAxis = sole->index.axis;
    }
    if (llvm::all_of(term.factors, isShared))
      continue;
    Polynomial product = term.coefficient;
    for (SymbolId id : term.factors) {
      product = product * Polynomial::of(id);
      if (isShared(id) && facts.symbols[id].kind != Symbol::Kind::Thread)
        factors.insert(id);
    }
    cause.lanePart += product;
  }
  if (Polynomial elements = cause.lanePart.dividedBy(size); elements.isKnown())
    cause.lanePart = elements;
  for (const Loop *loop = facts.loops.around(*access.at); loop && !cause.unitLoop;
       loop = loop->parent)
    if (auto step =
            facts.symbols
                .unwrapWide(facts.inductions.strideOf(facts.values.addressOf(access), *loop))
                .asMeant()
                .constant();
        step && magnitude(*step) == size)
      cause.unitLoop = loop;
  cause.isLone = !record.pattern.isExact() && !factors.empty() && !hasUnitWalker &&
                 !cause.unitLoop &&
                 llvm::none_of(factors, [&](SymbolId id) { return isBound(id, facts); });
  return cause;
}

bool isSparseStore(const Access &access, FunctionFacts &facts, Threads &threads) {
  if (!access.writes || access.reads)
    return false;
  for (const Stmt *inner = access.at; const Stmt *outer = facts.tree.parentOf(*inner);
       inner = outer)
    if (const auto *branch = dyn_cast<IfStmt>(outer);
        branch && inner == branch->getThen() && !branch->getElse() && branch->getCond() &&
        facts.loops.around(*branch) &&
        threads.uniformities.of(facts).of(*branch->getCond()).has(Variation::Loaded))
      return true;
  return false;
}

std::vector<BufferAccess> findBufferAccesses(FunctionFacts &facts, SampleWave &wave) {
  std::vector<BufferAccess> found;
  for (const Stmt *node : facts.tree.calls()) {
    const auto *call = dyn_cast<CallExpr>(node);
    IntrinsicInfo info = call ? describeIntrinsic(*call) : IntrinsicInfo();
    if (auto size = info.offset
                        ? facts.values.sizeOf(info.has(Trait::Stores) ? call->getArg(0)->getType()
                                                                      : call->getType())
                        : std::nullopt)
      found.push_back({call, patternOf(facts.values.valueOf(*info.offset), *size, *call, wave)});
  }
  return found;
}

} // namespace clang::gputidy
