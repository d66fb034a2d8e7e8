#include "../fixes/Restrict.h"
#include "../support/Wording.h"

#include "gpu-tidy/patterns/AliasCosts.h"
#include "gpu-tidy/patterns/LaunchedCounts.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

using Cost = AliasCosts::Cost;

constexpr size_t MostNotes = 4;
/// Saving one access is lost in code of more instructions than this.
constexpr Integer MostInstructionsPerSaving = 60;

StringRef describe(Cost::Kind kind) {
  switch (kind) {
  case Cost::Kind::Reload:
    return "is loaded again";
  case Cost::Kind::Invariant:
    return "is loaded on every iteration";
  case Cost::Kind::Total:
    return "is stored on every iteration";
  }
}

/// Its loop, or the whole function, is short enough for the savings in it to show.
bool pays(const Cost &cost, ArrayRef<Cost> all, CheckContext &context) {
  const LoopNest &loops = context.facts.loops;
  if (cost.kind != Cost::Kind::Total && context.work.of(context.facts).isCheapReload(*cost.kept))
    return false;
  if (const Loop *loop = loops.around(*cost.kept->at);
      loop && cost.kind != Cost::Kind::Reload &&
      isCoveredByLaunch(*loop, context.facts, context.threads.program))
    return false;
  Integer fellows = llvm::count_if(all, [&](const Cost &it) {
    return loops.around(*it.kept->at) == loops.around(*cost.kept->at);
  });
  // The loop checks have the warning for one access that they can see.
  return (fellows > 1 || !cost.kept->lvalue) &&
         context.optimizer.sizeAround(*cost.kept->at) <= fellows * MostInstructionsPerSaving;
}

void run(CheckContext &context) {
  const FunctionDecl &function = context.facts.function;
  AliasCosts found = function.isDependentContext() || isa<CXXMethodDecl>(function)
                         ? AliasCosts()
                         : findAliasCosts(context.facts);
  if (found.costs.empty() || isPassedTwice(found.parameters, context))
    return;
  std::ranges::stable_partition(found.costs, [&](const Cost &it) {
    return context.facts.loops.around(*it.kept->at) != nullptr;
  });
  std::vector<std::string> names;
  for (const ParmVarDecl *parameter : found.parameters)
    names.push_back("'" + parameter->getNameAsString() + "'");
  Finding finding{
      .range = function.getLocation(), .fix = restrictFix(found.parameters, context), .cost = 0};
  finding.message = llvm::formatv("with __restrict__ on {0}, the optimizer could drop {1} {2}",
                                  llvm::join(names, ", "), found.costs.size(),
                                  found.costs.size() == 1 ? "load or store" : "loads or stores");
  for (const Cost &cost : found.costs) {
    SourceLocation place = cost.kept->spelling().getBeginLoc();
    std::string value = cost.kept->lvalue ? context.quote(*cost.kept->lvalue)
                                          : "what this call updates in '" +
                                                cost.kept->origin.decl->getNameAsString() + "'";
    finding.alsoAt.emplace_back(place, MemoryCost);
    if (finding.notes.size() < MostNotes)
      finding.notes.push_back(
          {place, llvm::formatv("{0} {1}, as {2} may alias it", value, describe(cost.kind),
                                describe(*cost.rival, context))});
    // A helper takes on its caller's qualifiers when it is inlined.
    if (isKernel(function) && pays(cost, found.costs, context))
      finding.severity = Severity::Warning;
  }
  context.report(std::move(finding));
}

} // namespace

extern const CheckInfo MissingRestrict = {
    .name = "gpu-missing-restrict",
    .category = Category::Performance,
    .summary = "pointer parameters whose possible overlap costs loads and stores",
    .run = run,
    .leastWaste = 0.05};

} // namespace clang::gputidy
