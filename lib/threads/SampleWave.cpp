// The part of SampleWave that works out each lane's values. ActiveLanes.cpp has which lanes run
// what.
#include "gpu-tidy/threads/SampleWave.h"

#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/program/LaunchConstants.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/threads/HandedValues.h"
#include "gpu-tidy/threads/Traces.h"
#include "gpu-tidy/threads/Waves.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

using Kind = Symbol::Kind;
using State = LaneValues::State;

constexpr SymbolId SymbolsPerWave = 1 << 20;
constexpr Limit CallsFollowed{4000, "calls that a sample wave is followed into"};
constexpr Limit ValueDepth{64, "levels of a value that is worked out for each lane"};

LaneValues inEachLane(unsigned lanes, llvm::function_ref<Polynomial(unsigned)> valueOf) {
  LaneValues result{State::Known};
  for (unsigned lane = 0; lane < lanes; ++lane)
    if (!result.values.emplace_back(valueOf(lane)).isKnown())
      return {};
  if (llvm::all_equal(result.values))
    result.values.resize(1);
  return result;
}

LaneValues ofFirstLanes(const LaneValues &values, unsigned waveSize) {
  return values.isKnown()
             ? inEachLane(values.values.size(),
                          [&](unsigned lane) { return values[lane - (lane % waveSize)]; })
             : LaneValues();
}

/// Where `a / b * b + a % b` stands, it is `a` again.
Polynomial recombined(const Polynomial &value, Symbols &symbols) {
  Polynomial whole = symbols.unwrapWide(value).asMeant();
  for (bool hasShrunk = true; std::exchange(hasShrunk, false);)
    for (SymbolId id : whole.symbols()) {
      const Symbol &part = symbols[id];
      if (part.kind != Kind::Remainder)
        continue;
      Polynomial quotient =
          symbols.apply(Kind::Quotient, part.operands[0], part.operands[1], *part.type);
      Polynomial joined =
          whole + whole.coefficientOf(id) *
                      (part.operands[0] - quotient * part.operands[1] - Polynomial::of(id));
      if (joined.isKnown() && quotient.symbol() &&
          !llvm::is_contained(joined.symbols(), *quotient.symbol())) {
        whole = joined;
        hasShrunk = true;
        break;
      }
    }
  return whole;
}

} // namespace

SampleWave::SampleWave(FunctionFacts &facts, Waves &waves, BlockShape shape, unsigned lanes,
                       std::vector<Polynomial> arguments)
    : shape(shape), lanes(lanes), facts(facts), waves(waves),
      launchedArguments(std::move(arguments)),
      family(std::make_shared<std::vector<const SampleWave *>>(1, this)) {
  GPU_TIDY_ASSERT(lanes > 0 && lanes <= shape.threads(), "the lanes lie in the block");
}

SampleWave::SampleWave(FunctionFacts &facts, SampleWave &caller, CallSite call)
    : shape(caller.shape), lanes(caller.lanes), facts(facts), waves(caller.waves), caller(&caller),
      call(call), family(caller.family), depth(caller.depth + 1) {
  GPU_TIDY_ASSERT(caller.facts.tree.regionOf(*call.expr).end != 0, "the caller makes the call");
  auto free = llvm::find(*family, nullptr);
  firstSymbol = (free - family->begin()) * SymbolsPerWave;
  (free == family->end() ? family->emplace_back() : *free) = this;
}

SampleWave::~SampleWave() { (*family)[firstSymbol / SymbolsPerWave] = nullptr; }

Uniformity &SampleWave::uniformity() const { return waves.uniformities.of(facts); }

Polynomial SampleWave::own(SymbolId id) const {
  return id < SymbolsPerWave ? Polynomial::of(firstSymbol + id) : Polynomial::unknown();
}

bool SampleWave::isBlockIndex(SymbolId id) const {
  const Symbol &symbol = (*family)[id / SymbolsPerWave]->facts.symbols[id % SymbolsPerWave];
  return symbol.kind == Kind::Thread && symbol.index.kind == ThreadIndex::Kind::Block;
}

Polynomial SampleWave::inFirstBlock(const Polynomial &value) const {
  Polynomial rest = value;
  for (SymbolId id : value.symbols())
    if (isBlockIndex(id))
      rest = rest - (rest.coefficientOf(id) * Polynomial::of(id));
  return rest;
}

std::string SampleWave::print(const Polynomial &value) const {
  SmallVector<SymbolId> ids = value.symbols();
  SymbolId owner = ids.empty() ? 0 : ids.front() / SymbolsPerWave;
  if (!value.isKnown() || (!ids.empty() && ids.back() / SymbolsPerWave != owner))
    return "";
  Polynomial local;
  for (const Polynomial::Term &term : value.terms()) {
    Polynomial product = term.coefficient;
    for (SymbolId id : term.factors)
      product = product * Polynomial::of(id % SymbolsPerWave);
    local = local + product;
  }
  return (*family)[owner]->facts.symbols.print(local);
}

Variation SampleWave::resolved(Variation variation) {
  Variation result = variation.withArguments([&](unsigned index) {
    if (index < launchedArguments.size())
      return variationOf(launchedArguments[index], facts.symbols);
    if (!caller || index >= call.arguments.size())
      return Variation{Variation::Unclear};
    return caller->resolved(caller->uniformity().of(*call.arguments[index]));
  });
  unsigned spacing = 1;
  for (auto [axis, extent] : llvm::enumerate(shape.extents)) {
    if (extent == 1 || spacing >= lanes)
      result.bits &= ~(Variation::X << axis);
    spacing *= extent;
  }
  if (!result.has(Variation::Axes))
    result.bits &= ~Variation::Loaded;
  return result;
}

Polynomial SampleWave::inFirstIteration(Polynomial value, const Stmt &node) {
  for (const Loop *loop = facts.loops.around(node); loop; loop = loop->parent)
    value = facts.inductions.atStart(value, *loop);
  return value;
}

LaneValues SampleWave::valuesOf(const Polynomial &value, const Stmt &node) {
  Polynomial first = inFirstIteration(value, node);
  LaneValues values = evaluate(first);
  return values.state == State::Unknown ? evaluate(recombined(first, facts.symbols)) : values;
}

std::optional<Integer> SampleWave::plainStrideOf(const Polynomial &value, const Stmt &node) {
  Polynomial first = facts.symbols.unwrapWide(inFirstIteration(value, node)).asMeant();
  std::optional<Integer> stride = 0;
  for (SymbolId id : first.symbols()) {
    const Symbol &symbol = facts.symbols[id];
    if (symbol.kind != Kind::Thread && !evaluate(id).isUniform())
      return std::nullopt;
    if (symbol.kind == Kind::Thread && symbol.index.kind == ThreadIndex::Kind::Thread &&
        symbol.index.axis == 0)
      stride = first.coefficientOf(id).constant();
  }
  return first.isKnown() ? stride : std::nullopt;
}

LaneValues SampleWave::evaluate(const Polynomial &value) {
  if (!value.isKnown())
    return {};
  // Each term is a factor that all lanes share, times those in which they differ.
  Polynomial shared;
  SmallVector<std::pair<Polynomial, SmallVector<const LaneValues *, 1>>, 2> differing;
  State state = State::Known;
  for (const Polynomial::Term &term : value.terms()) {
    Polynomial common = term.coefficient;
    SmallVector<const LaneValues *, 1> others;
    for (SymbolId id : term.factors) {
      const LaneValues &factor = evaluate(id);
      if (!factor.isKnown())
        state = std::max(state, factor.state);
      else if (factor.isUniform())
        common = common * factor[0];
      else
        others.push_back(&factor);
    }
    if (others.empty())
      shared += common;
    else
      differing.emplace_back(std::move(common), std::move(others));
  }
  if (state != State::Known)
    return {state};
  return inEachLane(differing.empty() ? 1 : lanes, [&](unsigned lane) {
    Polynomial sum = shared;
    for (const auto &[common, others] : differing) {
      Polynomial product = common;
      for (const LaneValues *factor : others)
        product = product * (*factor)[lane];
      sum += product;
    }
    return sum;
  });
}

const LaneValues &SampleWave::evaluate(SymbolId id) {
  auto [entry, isNew] = symbols.try_emplace(id);
  if (isNew && !ValueDepth.isPassedBy(nesting + 1)) {
    ++nesting;
    entry->second = compute(id);
    --nesting;
  }
  return entry->second;
}

LaneValues SampleWave::compute(SymbolId id) {
  const Symbol &symbol = facts.symbols[id];
  switch (symbol.kind) {
  case Kind::Named:
    return LaneValues::same(own(id));
  case Kind::Thread:
    if (symbol.index.kind == ThreadIndex::Kind::Thread)
      return inEachLane(
          lanes, [&](unsigned lane) { return Integer(shape.coordinate(lane, symbol.index.axis)); });
    return LaneValues::same(symbol.index.kind == ThreadIndex::Kind::BlockSize
                                ? Polynomial(shape.extents[symbol.index.axis])
                                : own(id));
  case Kind::Stored:
    if (const Polynomial *argument = launchedArgumentAt(symbol))
      return evaluate(*argument);
    return symbol.expr ? computeLoaded(id) : computeVariable(id);
  case Kind::Lane:
    return inEachLane(lanes, [&](unsigned lane) { return Integer(lane % waves.target.waveSize); });
  case Kind::Opaque:
    return computeOpaque(id);
  case Kind::Wrapped:
    return computeWrapped(id);
  default:
    return computeOperator(id);
  }
}

LaneValues SampleWave::unlessVarying(SymbolId id, Variation variation) {
  variation = resolved(variation);
  if (variation.isUniform())
    return LaneValues::same(own(id));
  return {variation.has(Variation::Loaded) && variation.has(Variation::X) ? State::Loaded
                                                                          : State::Unknown};
}

/// The object is a caller's local, such as the one behind `this`, and holds the same in all lanes.
bool SampleWave::isGivenAlike(Origin object) {
  if (object.kind == Origin::Kind::Pointee && !object.decl->getType()->isPointerType() &&
      facts.objects.callers.isFilledByHost(*object.decl))
    return true;
  if (!caller || object.kind != Origin::Kind::Pointee)
    return false;
  FunctionFacts &outer = caller->facts;
  Origin given = facts.origins.inCaller(object, call, outer.function);
  // Stores through other pointers are taken not to reach it, which its versions cannot assume.
  ArrayRef<const Access *> writes = outer.effects.writesTo(given);
  if (!given.isLocal())
    return writes.empty() && caller->isGivenAlike(given);
  Position since;
  if (writes.size() == 1 && writes.front()->declared) {
    since = outer.flow.positionOf(*writes.front());
    ++since.index;
  } else if (!writes.empty()) {
    since = outer.definitions.versionAt(given, outer.flow.positionOf(*call.expr)).since;
  }
  return caller->resolved(caller->uniformity().of(*given.variable(), since)).isUniform();
}

/// For a variable, or for the method whose object is meant.
bool SampleWave::holdsAlike(const NamedDecl &object) {
  const auto *variable = dyn_cast<VarDecl>(&object);
  if (variable && (!variable->hasLocalStorage() || isHostVariable(*variable)))
    return true;
  if (!variable || variable->getType()->isReferenceType())
    return isGivenAlike({Origin::Kind::Pointee, cast<ValueDecl>(&object)});
  return !facts.tree.declarationOf(*variable) && !facts.variables.isAssigned(*variable) &&
         resolved(uniformity().of(*variable, {})).isUniform();
}

/// Whether it is passed by value or by reference.
const Polynomial *SampleWave::launchedArgumentAt(const Symbol &stored) const {
  const Symbol *name = facts.symbols.match(stored.operands[0], Kind::Named);
  const auto *parameter = name ? dyn_cast<ParmVarDecl>(name->decl) : nullptr;
  if (launchedArguments.empty() || !parameter || parameter->getDeclContext() != &facts.function ||
      (stored.since.block && !parameter->getType().getNonReferenceType().isConstQualified()))
    return nullptr;
  return &launchedArguments[parameter->getFunctionScopeIndex()];
}

LaneValues SampleWave::computeLoaded(SymbolId id) {
  const Symbol &symbol = facts.symbols[id];
  const Access *read = facts.effects.accessOf(*symbol.expr);
  if (!read)
    return {};
  if (const Expr *given = initializerOfPart(*symbol.expr, facts))
    return valuesOf(facts.values.valueOf(*given), *given);
  if (auto index = threadIndexCopiedTo(*symbol.expr, facts))
    return evaluate(facts.values.valueOf(*index));
  if (!symbol.since.block && isGivenAlike(read->origin) && evaluate(symbol.operands[0]).isUniform())
    return LaneValues::same(own(id));
  if (!isMemoryAccess(*read, facts) || read->origin.kind == Origin::Kind::Unknown)
    return unlessVarying(id, uniformity().of(*cast<Expr>(read->at)));
  LaneValues address = evaluate(symbol.operands[0]);
  if (!address.isKnown() || address.isUniform())
    return address.isKnown() ? LaneValues::same(own(id)) : address;
  // Where neighbours load the same value, it does not part them.
  return {address[0] == address[1] ? State::Unknown : State::Loaded};
}

LaneValues SampleWave::computeVariable(SymbolId id) {
  const Symbol &symbol = facts.symbols[id];
  const Symbol *name = facts.symbols.match(symbol.operands[0], Kind::Named);
  const auto *variable = name ? dyn_cast<VarDecl>(name->decl) : nullptr;
  if (!variable || !Origin::of(*variable).isLocal())
    return variable ? LaneValues::same(own(id)) : LaneValues();
  const auto *parameter = dyn_cast<ParmVarDecl>(variable);
  if (caller && parameter && !symbol.since.block &&
      llvm::is_contained(facts.function.parameters(), parameter))
    if (const Expr *argument = call.argumentFor(*parameter))
      return caller->valuesOf(caller->facts.values.valueOf(*argument), *call.expr);
  if (auto fixed = parameter && !symbol.since.block ? valueAtEveryLaunch(*parameter, waves.program)
                                                    : std::nullopt)
    return LaneValues::same(*fixed);
  const Access *write = symbol.since.block
                            ? facts.definitions.versionAt(Origin::of(*variable), symbol.since).write
                            : nullptr;
  if (auto site = write && !write->isExact() ? CallSite::of(*write->at) : std::nullopt)
    if (const Expr *value = valueAssignedBy(*site, *variable, facts.trees))
      if (SampleWave *callee = enter(*site))
        return callee->valuesOf(callee->facts.values.valueOf(*value), *value);
  bool isCaptured = caller && !symbol.since.block &&
                    variable->getParentFunctionOrMethod() == &caller->facts.function;
  if (isCaptured && !facts.variables.isEverChanged(*variable))
    return caller->valuesOf(
        caller->facts.values.valueAt(*variable, caller->facts.flow.positionOf(*call.expr)),
        *call.expr);
  return unlessVarying(id, uniformity().of(*variable, symbol.since));
}

LaneValues SampleWave::combine(const LaneValues &a, const LaneValues &b,
                               llvm::function_ref<Polynomial(Integer, Integer)> operation) {
  if (!a.isKnown() || !b.isKnown())
    return {std::max(a.state, b.state)};
  return inEachLane(lanes, [&](unsigned lane) {
    auto left = inFirstBlock(a[lane]).constant();
    auto right = inFirstBlock(b[lane]).constant();
    return left && right ? operation(*left, *right) : Polynomial::unknown();
  });
}

SampleWave *SampleWave::enter(const CallSite &site) {
  std::unique_ptr<SampleWave> &callee = callees[site.expr];
  if (!callee && site.callee && !CallDepth.isPassedBy(depth + 1) && hasRoom())
    if (FunctionFacts *inner = waves.program.facts.of(*site.callee))
      callee = std::make_unique<SampleWave>(*inner, *this, site);
  return callee.get();
}

LaneValues SampleWave::returnedIn(const CallSite &site, bool isAddress) {
  const auto *body = site.callee ? dyn_cast_or_null<CompoundStmt>(site.callee->getBody()) : nullptr;
  const auto *leave = body ? dyn_cast_or_null<ReturnStmt>(body->body_back()) : nullptr;
  SampleWave *callee = leave && leave->getRetValue() ? enter(site) : nullptr;
  if (!callee || llvm::count_if(callee->facts.tree.nodes(), llvm::IsaPred<ReturnStmt>) != 1)
    return {};
  Values &values = callee->facts.values;
  const Expr &result = *leave->getRetValue();
  return callee->valuesOf(isAddress ? values.addressOf(result) : values.valueOf(result), *leave);
}

/// A callee's own wave knows its branches and loops. A trace sees through objects and references.
LaneValues SampleWave::resultOf(const CallSite &site, bool isAddress) {
  if (site.object && site.callee && site.callee->getBody()) {
    Polynomial traced =
        traceAccessor(site, isAddress, facts, [&](const NamedDecl &it) { return holdsAlike(it); });
    if (LaneValues exact = valuesOf(traced, *site.expr); exact.isKnown())
      return exact;
  }
  return returnedIn(site, isAddress);
}

bool SampleWave::hasRoom() const { return !CallsFollowed.isPassedBy(family->size() + 1); }

LaneValues SampleWave::computeOpaque(SymbolId id) {
  const Expr &expr = *facts.symbols[id].expr;
  if (facts.tree.regionOf(expr).end == 0)
    return {};
  LaneValues result = unlessVarying(id, uniformity().of(expr));
  if (result.isKnown() || isa<ParenListExpr>(expr) || expr.isTypeDependent())
    return result;

  LaneValues exact;

  bool isAddress = !facts.symbols[id].type && expr.isGLValue() && !expr.getType()->isPointerType();
  if (callsIntrinsicWith(Trait::FirstLane, expr))
    exact = ofFirstLanes(valuesOf(facts.values.valueOf(*cast<CallExpr>(expr).getArg(0)), expr),
                         waves.target.waveSize);
  else if (expr.getType()->isBooleanType() && !isAddress &&
           !(isa<CallExpr>(expr) && !actsAsBuiltIn(expr)))
    exact = truthOf(expr);
  else if (Polynomial detail = facts.values.detailOf(expr); detail.isKnown())
    exact = valuesOf(detail, expr);
  else if (auto site = CallSite::of(expr))
    exact = resultOf(*site, isAddress);
  return exact.isKnown() ? exact : result;
}

LaneValues SampleWave::computeWrapped(SymbolId id) {
  const Symbol &symbol = facts.symbols[id];
  LaneValues operand = evaluate(symbol.operands[0]);
  if (!operand.isKnown())
    return operand;
  bool isNarrow = symbol.type->width < 32;
  if (isNarrow && operand.isUniform() && !operand[0].constant())
    return LaneValues::same(own(id));
  return inEachLane(operand.values.size(), [&](unsigned lane) {
    Polynomial value = isNarrow ? inFirstBlock(operand[lane]) : operand[lane];
    if (value.constant())
      return facts.symbols.wrap(value, *symbol.type);
    return isNarrow ? Polynomial::unknown() : value;
  });
}

LaneValues SampleWave::computeOperator(SymbolId id) {
  const Symbol &symbol = facts.symbols[id];
  LaneValues a = evaluate(symbol.operands[0]);
  LaneValues b = evaluate(symbol.operands[1]);
  if (a.isUniform() && b.isUniform() && !(a[0].constant() && b[0].constant()))
    return LaneValues::same(own(id));
  LaneValues result = combine(a, b, [&](Integer left, Integer right) {
    return facts.symbols.apply(symbol.kind, left, right, *symbol.type);
  });
  // A clamp to a run-time limit leaves most lanes as they are.
  bool isClamp = symbol.kind == Kind::Minimum || symbol.kind == Kind::Maximum;
  if (isClamp && !result.isKnown() && (a.isUniform() || b.isUniform()))
    return a.isUniform() ? b : a;
  return result;
}

} // namespace clang::gputidy
