#pragma once

#include "gpu-tidy/threads/BlockShape.h"
#include "gpu-tidy/threads/Uniformity.h"

#include "llvm/ADT/BitVector.h"

namespace clang::gputidy {

class Waves;

/// One value in each lane, as a polynomial of symbols that all lanes share.
struct LaneValues {
  enum class State : std::uint8_t { Known, Loaded, Unknown };
  State state = State::Unknown;
  /// A single one when all lanes agree.
  SmallVector<Polynomial, 1> values;

  static LaneValues same(Polynomial value) { return {State::Known, {std::move(value)}}; }
  bool isKnown() const { return state == State::Known; }
  bool isUniform() const { return values.size() == 1; }
  const Polynomial &operator[](unsigned lane) const { return values[isUniform() ? 0 : lane]; }
};

using LaneSet = llvm::BitVector;

/// The first threads of a block as they run one function, in one call of it. Loops are in their
/// first iteration, and where the pattern depends on the block, it is the first block. A sample can
/// show that something happens, but never that it does not, so no fix is safe on its word.
class SampleWave {
public:
  /// A kernel, or a function whose caller is out of sight.
  /// `arguments` are those of a library's launch, in the function's own symbols.
  SampleWave(FunctionFacts &facts, Waves &waves, BlockShape shape, unsigned lanes,
             std::vector<Polynomial> arguments = {});
  SampleWave(FunctionFacts &facts, SampleWave &caller, CallSite call);
  SampleWave(const SampleWave &) = delete;
  ~SampleWave();

  /// Another wave can be made for a callee.
  bool hasRoom() const;
  /// The wave in a call that this function makes. Null if the callee is out of reach.
  SampleWave *enter(const CallSite &site);

  /// `value` is as `node` sees it.
  LaneValues valuesOf(const Polynomial &value, const Stmt &node);
  /// What the value gains from one lane to the next in a row of the block, if a glance shows that:
  /// far quicker than `valuesOf`.
  std::optional<Integer> plainStrideOf(const Polynomial &value, const Stmt &node);
  /// 1 or 0 in each lane.
  LaneValues truthOf(const Expr &condition);
  /// Leaves out only the lanes that surely do not get there.
  LaneSet lanesAt(const Stmt &node);
  /// As many of those as can be there at once. Between two limits that move together, as in a loop
  /// over leftover elements, only a run decides which lanes they are, so the first stand for them.
  LaneSet lanesTogetherAt(const Stmt &node);
  LaneSet lanesAtEntry();
  /// With the callers' arguments put in, and without the axes along which the lanes do not lie.
  Variation resolved(Variation variation);

  /// "" if it mixes the names of several functions.
  std::string print(const Polynomial &value) const;

  const BlockShape shape;
  const unsigned lanes;

private:
  Polynomial inFirstIteration(Polynomial value, const Stmt &node);
  LaneValues evaluate(const Polynomial &value);
  const LaneValues &evaluate(SymbolId id);
  LaneValues compute(SymbolId id);

  LaneValues computeLoaded(SymbolId id);
  LaneValues computeVariable(SymbolId id);
  LaneValues computeOpaque(SymbolId id);
  LaneValues computeWrapped(SymbolId id);
  LaneValues computeOperator(SymbolId id);
  LaneValues resultOf(const CallSite &site, bool isAddress);
  LaneValues returnedIn(const CallSite &site, bool isAddress);
  Uniformity &uniformity() const;
  bool isGivenAlike(Origin object);
  bool holdsAlike(const NamedDecl &object);
  const Polynomial *launchedArgumentAt(const Symbol &stored) const;
  LaneValues unlessVarying(SymbolId id, Variation variation);
  LaneValues combine(const LaneValues &a, const LaneValues &b,
                     llvm::function_ref<Polynomial(Integer, Integer)> operation);
  Polynomial own(SymbolId id) const;
  Polynomial inFirstBlock(const Polynomial &value) const;
  bool isBlockIndex(SymbolId id) const;
  std::optional<bool> fixedOutcomeOf(const Expr &condition);
  LaneSet lanesPassing(const Expr &condition, bool outcome, LaneSet present);
  LaneSet lanesInCase(const Expr &selector, const CFGBlock &target, LaneSet present);
  LaneSet lanesGoing(const CFGBlock &from, const CFGBlock &to, bool isFirst,
                     const LaneSet &present);
  void findLanes();

  FunctionFacts &facts;
  Waves &waves;
  SampleWave *caller = nullptr;
  CallSite call;
  std::vector<Polynomial> launchedArguments;
  /// Each wave of a family numbers its symbols in a range of its own.
  std::shared_ptr<std::vector<const SampleWave *>> family;
  SymbolId firstSymbol = 0;
  unsigned depth = 0;
  unsigned nesting = 0;
  std::map<SymbolId, LaneValues> symbols;
  std::map<const Expr *, std::unique_ptr<SampleWave>> callees;
  std::vector<LaneSet> lanesOfBlock;
  std::map<const CFGBlock *, LaneSet> lanesTogether;
};

} // namespace clang::gputidy
