#include "Testimony.h"

#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/Intrinsics.h"

namespace clang::gputidy {

namespace {

constexpr Integer Half = 32;

class WaveSearch {
public:
  explicit WaveSearch(Inquiry &inquiry)
      : inquiry(inquiry), model(*inquiry.model), terms(inquiry.terms), guards(inquiry.guards),
        wave(model.target.waveSize) {}

  std::vector<WaveFlaw> run() {
    bool hasUpperHalf = wave > Half && model.threadCount() > Half;
    for (const Sighting &it : model.sightings) {
      splitsBallots |= it.kind == Sighting::Kind::SplitBallot;
      namesWaveSize |= it.kind == Sighting::Kind::WithWaveSize;
      joinsHalves |= it.kind == Sighting::Kind::Shuffle &&
                     !(it.operands[1].constant() < Half && it.operands[1].constant());
    }
    for (const Sighting &it : model.sightings)
      if (it.kind == Sighting::Kind::Shuffle)
        examineShuffle(it, hasUpperHalf);
      else if (hasUpperHalf)
        examine(it);
    auto flaws = llvm::make_second_range(found);
    return {flaws.begin(), flaws.end()};
  }

private:
  using Kind = WaveFlaw::Kind;

  /// It holds `t % size` or `t / size`, of something that the thread is a part of.
  bool divides(const Polynomial &value, Symbol::Kind kind, Integer size) {
    return llvm::any_of(value.terms(), [&](const Polynomial::Term &term) {
      return llvm::any_of(term.factors, [&](SymbolId id) {
        const Symbol &symbol = terms.symbols()[id];
        return symbol.kind == kind && symbol.operands[1] == size &&
               llvm::any_of(std::array{model.thread[0], model.threadNumber()},
                            [&](const Polynomial &it) { return symbol.operands[0] == it; });
      });
    });
  }

  Polynomial lane() { return terms.remainder(model.threadNumber(), wave, {}); }

  /// The first access that only the threads at one place in each group of this size make.
  const Touch *leadersAccess(Integer size, unsigned after = 0) {
    auto [entry, isNew] = leaders.try_emplace(size);
    if (isNew)
      for (const Touch &touch : model.touches)
        if (llvm::any_of(conjunctsOf(touch.guard), [&](Guard it) {
              return it->kind == GuardNode::Kind::Test && it->test.kind == Comparison::Kind::Zero &&
                     (divides(it->test.slack, Symbol::Kind::Remainder, size) ||
                      (size == wave && !inquiry.isGuess() && it->test.slack == lane()));
            }))
          entry->second.push_back(&touch);
    auto next = std::ranges::upper_bound(entry->second, after, {}, &Touch::order);
    return next == entry->second.end() ? nullptr : *next;
  }

  bool tellsHalvesApart() {
    Guard startsUpperHalf = guards.test(BO_EQ, lane(), Half);
    return leadersAccess(Half) || llvm::any_of(model.touches, [&](const Touch &it) {
             bool tells = divides(it.offset, Symbol::Kind::Quotient, Half);
             forEachTest(it.guard, [&](Guard test) { tells |= test == startsUpperHalf; });
             return tells;
           });
  }

  /// `number` is worked out for a thread that meets the condition there.
  void report(Kind kind, const Sighting &at, Guard condition, const Polynomial &number = {},
              const Touch *other = nullptr) {
    const auto &witness = inquiry.prover.find(guards.both(at.guard, condition)).witness;
    if (!witness)
      return;
    auto [entry, isNew] = found.try_emplace({at.function, kind});
    WaveFlaw &flaw = entry->second;
    if (!isNew)
      return addFellow(flaw, at.expr);
    Testimony testimony(model, *witness);
    flaw.deed = testimony.of(at);
    flaw.kind = kind;
    flaw.number = testimony.valueOf(number);
    flaw.other = other ? other->expr : nullptr;
  }

  void examine(const Sighting &it) {
    const Polynomial &operand = it.operands.front();
    Guard isUpper = guards.test(BO_GE, lane(), Half);
    if (it.kind == Sighting::Kind::NarrowedBallot && !splitsBallots) {
      for (SymbolId id : unknownsIn(operand, Role::Ballot, terms))
        if (const Polynomial *vote = terms.find(id)->origin;
            inquiry.prover
                .find(guards.both(isUpper, vote ? guards.test(BO_NE, *vote, 0) : it.guard))
                .witness)
          report(Kind::NarrowedBallot, it, Always);
    } else if (it.kind == Sighting::Kind::LaneBit &&
               ((operand.symbol() && divides(operand, Symbol::Kind::Remainder, wave)) ||
                (operand == lane() && !inquiry.isGuess()))) {
      report(Kind::NarrowLaneBit, it,
             guards.both(terms.certain(it.guard), guards.test(BO_GE, operand, Half)), operand);
    } else if (it.kind == Sighting::Kind::WithWaveSize) {
      BinaryOperation binary = *binaryOf(*it.expr);
      bool isQuotient = divides(operand, Symbol::Kind::Quotient, Half);
      bool isRemainder = divides(operand, Symbol::Kind::Remainder, Half);
      bool stepsLane = binary.opcode == BO_AddAssign || BinaryOperator::isEqualityOp(binary.opcode);
      if (isQuotient != isRemainder && (isQuotient ? binary.opcode == BO_Mul : stepsLane))
        report(Kind::MixedSizes, it, isUpper, lane());
    }
  }

  void examineShuffle(const Sighting &it, bool hasUpperHalf) {
    IntrinsicInfo info = describeIntrinsic(*cast<CallExpr>(it.expr));
    const Polynomial &where = it.operands[1];
    Polynomial width = it.operands.size() > 2 ? it.operands[2] : wave;
    auto value = it.operands[0].constant();
    if (!info.mask && (value == UINT32_MAX || value == UINT64_MAX) && !where.constant())
      return report(Kind::MaskAsValue, it, Always);
    if (width.constant() > wave)
      return report(Kind::WideWidth, it, Always, width);
    if (info.has(Trait::AtDistance) && where.constant() >= wave)
      return report(Kind::FarDistance, it, Always, where);
    if (!hasUpperHalf || !(width == wave))
      return;

    if (info.has(Trait::AtDistance)) {
      auto storeBy = [&](Integer size) {
        const Touch *use = leadersAccess(size, it.order);
        return use && use->writes && (use->isAtomic || terms.has(use->stored, Role::OtherLanes))
                   ? use
                   : nullptr;
      };
      if (where == Half / 2 && !joinsHalves && storeBy(wave) && !tellsHalvesApart())
        report(Kind::HalfReduction, it, Always, {}, storeBy(wave));
      else if (where == Half && storeBy(Half) && !leadersAccess(wave))
        report(Kind::JoinsGroups, it, Always, {}, storeBy(Half));
    } else if (Interval{0, Half - 1}.contains(terms.rangeOf(where)) && !leadersAccess(wave) &&
               !namesWaveSize &&
               (divides(where, Symbol::Kind::Remainder, Half) || leadersAccess(Half))) {
      report(Kind::SpansGroups, it, guards.test(BO_GE, lane(), Half), where, leadersAccess(Half));
    }
  }

  Inquiry &inquiry;
  KernelModel &model;
  Terms &terms;
  Guards &guards;
  const Integer wave;
  bool splitsBallots = false;
  bool namesWaveSize = false;
  /// Some shuffle may go from one half of a wave to the other.
  bool joinsHalves = false;
  std::map<Integer, std::vector<const Touch *>> leaders;
  llvm::MapVector<std::pair<const FunctionDecl *, Kind>, WaveFlaw> found;
};

} // namespace

std::vector<WaveFlaw> findWaveFlaws(Inquiry &inquiry) { return WaveSearch(inquiry).run(); }

} // namespace clang::gputidy
