#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"
#include "gpu-tidy/checks/Registry.h"
#include "gpu-tidy/findings/RacePicture.h"
#include "gpu-tidy/findings/WavePicture.h"
#include "gpu-tidy/patterns/OptimizerModel.h"
#include "gpu-tidy/patterns/Waste.h"
#include "gpu-tidy/rewrite/BuildVariants.h"
#include "gpu-tidy/rewrite/CodeBuilder.h"
#include "gpu-tidy/rewrite/ValueNames.h"
#include "gpu-tidy/threads/Threads.h"

namespace clang::gputidy {

class Hazards;

struct Note {
  SourceLocation location;
  std::string message;
};

/// What one check found in one function, or in one instantiation of it.
struct Finding {
  /// Starts at the place to report.
  SourceRange range;
  Severity severity = Severity::Remark;
  std::string message;
  /// The part of the message that instantiations may disagree on, such as "trip count of 8".
  std::string variant;
  /// Reported only if every instantiation has it, or a warning.
  bool needsAllInstances = false;
  std::vector<Note> notes;
  std::optional<Fix> fix;
  /// What one occurrence wastes, in instructions, and the same for the places that its notes add.
  double cost = MemoryCost;
  std::vector<std::pair<SourceLocation, double>> alsoAt;
  WavePicture wave;
  RacePicture race;

  /// Where its work is done: a finding at a function's name costs nothing there.
  SourceLocation hotSpot() const {
    return cost == 0 && !alsoAt.empty() ? alsoAt.front().first : range.getBegin();
  }
};

struct CheckSettings {
  CheckOptions options;
  /// The language of the source, which need not be the target's vendor's.
  Dialect dialect = Dialect::Hip;
  /// All that the source is built for, as far as its command shows. A fix must suit each.
  std::vector<std::string> processors;
};

/// What the checks get for one function, and where they put their findings.
class CheckContext {
public:
  CheckContext(FunctionFacts &facts, Threads &threads, Hazards &hazards, WorkProfiles &work,
               UnitText &text, const CheckSettings &settings)
      : facts(facts), threads(threads), hazards(hazards), work(work), settings(settings),
        source(facts.function, text), variants(text, facts) {}
  CheckContext(const CheckContext &) = delete;

  std::vector<Finding> run(const CheckInfo &check);

  void report(Finding finding) { findings.push_back(std::move(finding)); }
  unsigned option(const CountOption &count) const { return valueOf(count); }
  bool option(const FlagOption &flag) const { return valueOf(flag) != 0; }

  /// The estimated share of the kernel's work. 0 for a remark.
  double wasteOf(const Finding &finding);

  const Names &names();
  /// For a rewrite at the statement. It has failed already if the function allows none there.
  CodeBuilder newFix(const Stmt &at);
  /// For one that neither moves code nor rests on a value or a branch.
  CodeBuilder newFixInPlace(const Stmt &at);
  /// For a change to pragmas or attributes alone, which is harmless in any function.
  FixBuilder newPragmaFix() { return {source, names()}; }
  std::string quote(const Stmt &stmt) const { return source.quote(stmt); }

  /// Another build or instantiation may see other code here, so no rewrite of it is sure.
  bool hasUnseenVariants(const Stmt &stmt);
  /// Likewise from the statement `first` up to `last`, with what they call.
  bool hasUnseenVariants(const Stmt &first, const Stmt &last);

  /// A plain C++ compiler may compile the function too, with no vector types.
  bool mayLackSdk();
  /// Counts an attempt of the running check to rewrite this loop's nest. Each takes time in
  /// proportion to the nest and only one can be applied in a round, so their number is limited.
  bool mayRewrite(const Loop &loop);

  FunctionFacts &facts;
  Threads &threads;
  Hazards &hazards;
  WorkProfiles &work;
  const CheckSettings &settings;
  const Source source;
  BuildVariants variants;
  OptimizerModel optimizer{facts};

private:
  unsigned valueOf(const OptionInfo &option) const;
  bool wastesEnough(const Finding &finding, const CheckInfo &check);
  bool isRetired();
  bool isRewritable();

  std::optional<bool> retired;
  std::optional<bool> rewritable;
  std::optional<bool> hasChosenObject;
  const CheckInfo *running = nullptr;
  std::vector<Finding> findings;
  llvm::DenseMap<const Loop *, unsigned> rewrites;
  std::optional<Names> usedNames;

  llvm::DenseMap<const Stmt *, bool> unseenVariants;
};

} // namespace clang::gputidy
