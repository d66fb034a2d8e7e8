#pragma once

#include "gpu-tidy/patterns/Flaws.h"
#include "gpu-tidy/prove/KernelModel.h"
#include "gpu-tidy/prove/Prover.h"

namespace clang::gputidy {

/// One model, with what its searches share.
struct Inquiry {
  /// `guessed` tells the axes whose extent no launch shows.
  Inquiry(std::unique_ptr<KernelModel> made, std::array<bool, 3> guessed)
      : model(std::move(made)), terms(model->terms), guards(terms.guards), prover(terms),
        guessed(guessed) {}

  bool isGuess() const { return llvm::is_contained(guessed, true); }

  const std::unique_ptr<KernelModel> model;
  Terms &terms;
  Guards &guards;
  Prover prover;
  const std::array<bool, 3> guessed;
};

/// `verdicts` may be null.
std::vector<Race> findRaces(Inquiry &inquiry, std::vector<PairVerdict> *verdicts);
/// Of arrays whose size is known. Along a guessed axis, only thread 0 is a witness, unless the size
/// follows the guess.
std::vector<Overrun> findOverruns(Inquiry &inquiry);
/// Some thread of the block leaves a static shared array.
bool outgrowsTile(Inquiry &inquiry);
std::vector<Overrun> findLooseGuards(Inquiry &inquiry);
std::vector<WaveFlaw> findWaveFlaws(Inquiry &inquiry);
std::vector<IndexOverflow> findOverflows(Inquiry &inquiry, Sighting::Kind products);

/// What a kernel needs of shared memory.
struct SharedNeeds {
  Integer staticBytes = 0;
  /// An access to dynamic shared memory that some thread surely makes.
  const Expr *dynamicAccess = nullptr;
};
SharedNeeds sharedNeedsOf(Inquiry &inquiry);
std::optional<BadLaunch> findBadLaunch(const Launch &launch, const FunctionDecl &kernel,
                                       const SharedNeeds &needs, Program &program,
                                       const Target &target);

using UnknownSet = llvm::SmallSetVector<SymbolId, 4>;

/// The unknowns of a polynomial or a guard that have one of the roles.
template <typename Term> UnknownSet unknownsIn(const Term &term, Role roles, Terms &terms) {
  UnknownSet found;
  terms.forEachUnknown(term, [&](SymbolId id) {
    if (hasAny(terms.rolesOf(id), roles))
      found.insert(id);
  });
  return found;
}

/// An argument or data decides how far this counter or block number goes.
inline bool isOpenEnded(SymbolId id, Terms &terms) {
  constexpr Integer Countless = 1 << 24;
  Guard domain = terms.find(id)->domain;
  return terms.symbols()[id].range.highest > Countless ||
         (domain && hasAny(domain->roles, Role::Open));
}

/// Notes one more place of a flaw, up to a handful.
inline void addFellow(Flaw &flaw, const Expr *expr) {
  constexpr size_t MostFellows = 4;
  if (expr != flaw.deed.expr && flaw.fellows.size() < MostFellows &&
      !llvm::is_contained(flaw.fellows, expr))
    flaw.fellows.push_back(expr);
}

} // namespace clang::gputidy
