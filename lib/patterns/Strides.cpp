#include "gpu-tidy/patterns/Strides.h"

#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"

#include <bitset>

namespace clang::gputidy {
namespace {

constexpr size_t AccessesSearched = 256;
constexpr Integer LongestShortRow = 8;
constexpr size_t FewestColumns = 3;

/// Some loop or guard compares an index with it.
bool isBound(SymbolId id, FunctionFacts &facts) {
  return llvm::any_of(facts.flow.graph(), [&](const CFGBlock *block) {
    const Expr *condition = block->succ_size() == 2 ? block->getLastCondition() : nullptr;
    auto test = condition ? facts.values.comparisonOf(*condition) : std::nullopt;
    Polynomial slack = test ? facts.symbols.unwrapWide(test->slack).asMeant() : Polynomial();
    return slack.symbols().size() > 1 && slack.coefficientOf(id).constant().value_or(0) != 0;
  });
}

/// The values of an accessor's last index, if they are few and small.
std::optional<std::bitset<LongestShortRow>> columnsOf(const Access &access, FunctionFacts &facts) {
  auto call = access.lvalue ? CallSite::of(*access.lvalue) : std::nullopt;
  if (!call || call->arguments.empty() || !call->arguments.back()->getType()->isIntegerType())
    return std::nullopt;
  Polynomial index = facts.values.valueOf(*call->arguments.back());
  Integer count = 1;
  if (const Loop *loop = facts.loops.around(*access.at);
      loop && facts.inductions.strideOf(index, *loop) == 1) {
    count = facts.tripsOf(*loop).exact.value_or(LongestShortRow + 1);
    index = facts.inductions.atStart(index, *loop);
  }
  auto first = index.constant();
  if (!first || *first < 0 || *first + count > LongestShortRow)
    return std::nullopt;
  return ((1U << count) - 1) << *first;
}

bool isOfShortRow(const Access &access, FunctionFacts &facts) {
  auto columns = columnsOf(access, facts);
  if (!columns)
    return false;
  for (const Access &other : facts.effects.accesses().take_front(AccessesSearched))
    *columns |= columnsOf(other, facts).value_or(0);
  return columns->count() >= FewestColumns;
}

const Access *oppositeOf(const RecordAccesses &record, const StrideCause &cause,
                         FunctionFacts &facts) {
  const Loop *loop = facts.loops.around(*record.members.front()->at);
  for (const Access &other :
       facts.effects.accessesIn(loop ? *loop->body : *facts.function.getBody())
           .take_front(AccessesSearched)) {
    auto size = other.lvalue && likelySpaceOf(other, facts) == Space::Global
                    ? facts.values.sizeOf(other)
                    : std::nullopt;
    if (!size)
      continue;
    Polynomial address = facts.symbols.unwrapWide(facts.values.addressThroughCall(other)).asMeant();
    bool follows =
        cause.unitAxis
            ? facts.symbols.mentions(address,
                                     [&](SymbolId id) {
                                       const Symbol &symbol = facts.symbols[id];
                                       return symbol.kind == Symbol::Kind::Thread &&
                                              symbol.index.kind == ThreadIndex::Kind::Thread &&
                                              symbol.index.axis == cause.unitAxis;
                                     })
            : facts.inductions.varies(address, *cause.unitLoop);
    if (follows && patternOf(address, *size, *other.at, *record.wave).stride == *size)
      return &other;
  }
  return nullptr;
}

} // namespace

StrideCause strideCauseOf(const RecordAccesses &record, FunctionFacts &facts) {
  const Access &access = *record.members.front();
  Polynomial address = facts.values.addressThroughCall(access);
  // A running pointer got its stride where it started.
  for (const Loop *loop = facts.loops.around(*access.at); loop; loop = loop->parent)
    for (const Induction &it : facts.inductions.of(*loop))
      if (it.variable->getType()->isPointerType() && it.start.isKnown())
        address = facts.symbols.substitute(address, it.symbol, it.start);
  address = facts.symbols.unwrapWide(address).asMeant();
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
  if (cause.unitAxis || cause.unitLoop)
    cause.opposite = oppositeOf(record, cause, facts);
  cause.isOfShortRow = !record.pattern.isExact() && isOfShortRow(access, facts);
  cause.isLone =
      !record.pattern.isExact() && !factors.empty() && !hasUnitWalker &&
      (!cause.unitLoop ||
       facts.tripsOf(*cause.unitLoop).exact.value_or(LongestShortRow) < LongestShortRow) &&
      llvm::none_of(factors, [&](SymbolId id) { return isBound(id, facts); });
  return cause;
}

/// The field of the outermost record, as `a` is for `p[i].a.b[2]`.
static const FieldDecl *outermostFieldOf(const Access &access) {
  const FieldDecl *field = nullptr;
  for (const Expr *part = access.lvalue; part; part = objectOf(*part))
    if (const auto *member = dyn_cast<MemberExpr>(part))
      field = dyn_cast<FieldDecl>(member->getMemberDecl());
  return field;
}

bool usesMostFields(const RecordAccesses &record, FunctionFacts &facts) {
  const Access &access = *record.members.front();
  const FieldDecl *own = outermostFieldOf(access);
  auto whole =
      own ? facts.values.sizeOf(facts.context.getCanonicalTagType(own->getParent())) : std::nullopt;
  if (!whole || record.pattern.stride != *whole)
    return false;
  llvm::SmallPtrSet<const FieldDecl *, 8> seen;
  Integer used = 0;
  for (const Access *other : facts.effects.accessesTo(access.origin))
    if (const FieldDecl *field = outermostFieldOf(*other);
        field && field->getParent() == own->getParent() && seen.insert(field).second)
      used += facts.values.sizeOf(field->getType()).value_or(0);
  return seen.size() > 1 && 2 * used > *whole;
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
