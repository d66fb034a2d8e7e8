#include "gpu-tidy/prove/Prover.h"

#include "Elimination.h"
#include "KnownSystems.h"
#include "Narrowing.h"
#include "Relaxation.h"

namespace clang::gputidy {

constexpr Limit ClaimWeight{400, "comparisons in one claim"};
constexpr Limit ClaimSamples{48, "linear systems for one claim"};
constexpr Limit KernelSamples{1500, "linear systems for one kernel"};
constexpr Limit HardSamples{100, "linear systems for one kernel that elimination cannot decide"};

/// Solves a relaxation, tries the solution on the claim, and where that fails splits into cases.
class Prover::Search {
public:
  Search(Prover &prover, Guard claim) : prover(prover), claim(claim), start(prover.samples) {}

  Answer run() {
    explore(Relaxation(prover.terms), {.guard = claim});
    return {witness, !witness && isComplete};
  }

private:
  void explore(Relaxation relaxation, const Relaxation::Case &added) {
    relaxation.require(added);
    if (relaxation.isContradictory())
      return;
    if (ClaimSamples.isPassedBy(prover.samples - start + 1) ||
        KernelSamples.isPassedBy(prover.samples + 1)) {
      isComplete = false;
      return;
    }
    std::vector<Integer> point(relaxation.columnCount());
    Sampled sampled = Sampled::Found;
    if (!point.empty()) {
      ++prover.samples;
      sampled = sampleOnce(sampleByElimination, relaxation.rows(), point);
    }
    if (sampled == Sampled::GaveUp && !HardSamples.isPassedBy(++prover.hardSamples)) {
      sampled = sampleOnce(sampleByNarrowing, relaxation.rows(), point);
      if (sampled == Sampled::GaveUp)
        sampled = sampleOnce(sampleByIsl, relaxation.rows(), point);
    }
    isComplete &= sampled != Sampled::GaveUp;
    if (sampled != Sampled::Found)
      return;
    Witness candidate = relaxation.witnessAt(point);
    if (relaxation.isInRange(point) && candidate.satisfies(claim)) {
      witness = std::move(candidate);
      return;
    }
    auto cases = relaxation.casesAgainst(point, candidate);
    isComplete &= !cases.empty();
    for (const Relaxation::Case &it : cases)
      if (!witness)
        explore(relaxation, it);
  }

  Prover &prover;
  Guard claim;
  size_t start;
  std::optional<Witness> witness;
  bool isComplete = true;
};

Guard Prover::withDomains(Guard claim) {
  llvm::SmallSetVector<Guard, 8> parts;
  parts.insert(claim);
  for (size_t next = 0; next < parts.size(); ++next) {
    claim = terms.guards.both(claim, parts[next]);
    terms.forEachUnknown(parts[next], [&](SymbolId id) {
      if (Guard domain = terms.find(id)->domain)
        parts.insert(domain);
    });
  }
  return claim;
}

/// Gives a round number to each argument that is a factor or a divisor, which leaves less to
/// search.
Guard Prover::withPlainSizes(Guard claim) {
  constexpr Integer PlainSize = 64;
  llvm::SmallSetVector<SymbolId, 4> sizes;
  auto fix = [&](SymbolId id) {
    if (terms.find(id) && hasAny(terms.rolesOf(id), Role::Argument))
      sizes.insert(id);
  };
  forEachTest(claim, [&](Guard test) {
    for (const Polynomial::Term &term : test->test.slack.terms())
      if (term.factors.size() > 1)
        llvm::for_each(term.factors, fix);
    terms.symbols().mentions(test->test.slack, [&](SymbolId id) {
      const Symbol &symbol = terms.symbols()[id];
      if (symbol.kind == Symbol::Kind::Quotient || symbol.kind == Symbol::Kind::Remainder)
        llvm::for_each(symbol.operands[1].symbols(), fix);
      return false;
    });
  });
  for (SymbolId id : sizes) {
    claim = terms.guards.mapped(claim, [&](Guard it) {
      return terms.guards.test(
          {it->test.kind, terms.symbols().substitute(it->test.slack, id, PlainSize)});
    });
    claim = terms.guards.both(claim, terms.guards.test(BO_EQ, Polynomial::of(id), PlainSize));
  }
  return claim;
}

const Answer &Prover::find(Guard claim) {
  auto [entry, isNew] = answers.try_emplace(claim, Answer{.isImpossible = claim == Never});
  if (!isNew || claim == Never || ClaimWeight.isPassedBy(claim->weight))
    return entry->second;

  Guard whole = withDomains(claim);
  Answer answer = Search(*this, whole).run();
  if (Guard easier = answer.witness || answer.isImpossible ? whole : withPlainSizes(whole);
      easier != whole)
    answer.witness = Search(*this, easier).run().witness;
  return entry->second = std::move(answer);
}

std::optional<Witness> Prover::findPreferring(Guard claim, ArrayRef<Guard> wishes) {
  std::optional<Witness> witness = find(claim).witness;
  for (Guard wish : witness ? wishes : ArrayRef<Guard>())
    if (Guard narrower = terms.guards.both(claim, wish);
        const auto &better = find(narrower).witness) {
      claim = narrower;
      witness = better;
    }
  return witness;
}

} // namespace clang::gputidy
