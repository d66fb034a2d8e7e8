#include "gpu-tidy/patterns/Hazards.h"

#include "KernelSearch.h"

#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

constexpr Limit TemplateEffort{100'000, "syntax nodes in the instantiations of one kernel"};

/// One place has one flaw of a kind, and a warning goes before a remark.
template <typename Kind> static void addOnce(std::vector<Kind> &flaws, Kind flaw) {
  auto known = llvm::find_if(flaws, [&](const Kind &it) {
    return it.deed.expr == flaw.deed.expr ||
           (llvm::is_contained(it.fellows, flaw.deed.expr) && (flaw.isRemark || !it.isRemark));
  });
  if (known == flaws.end())
    flaws.push_back(std::move(flaw));
  else if (known->isRemark && !flaw.isRemark)
    *known = std::move(flaw);
}

void Hazards::file(Flaws found, const FunctionDecl &root) {
  auto spread = [&](auto list) {
    for (auto &flaw : found.*list) {
      Flaws &own = entries[flaw.deed.function].flaws;
      addOnce(own.*list, std::move(flaw));
    }
  };
  spread(&Flaws::races);
  spread(&Flaws::overruns);
  spread(&Flaws::waveFlaws);
  spread(&Flaws::overflows);
  Flaws &own = entries[&root].flaws;
  own.launches = std::move(found.launches);
  own.records = std::move(found.records);
}

void Hazards::searchAll(bool isForNarrowIndices) {
  llvm::DenseMap<SourceLocation, size_t> efforts;
  for (auto [function, isLaunched] : roots) {
    LimitLog log;
    size_t &effort = efforts[function->getBody()->getBeginLoc()];
    Scenario::Root root = isKernel(*function) ? Scenario::Root::Kernel : Scenario::Root::Callable;
    KernelSearch search(*function, isLaunched ? root : Scenario::Root::Helper, program, target,
                        isForNarrowIndices ? Products::All : Products::Widened, keepsRecords);
    Flaws found = TemplateEffort.isPassedBy(effort) ? Flaws() : search.run();
    effort += search.effort();
    if (isForNarrowIndices) {
      for (IndexOverflow &it : found.overflows) {
        auto &own = entries[it.deed.function].narrowIndices;
        addOnce(own, std::move(it));
      }
    } else {
      file(std::move(found), *function);
      llvm::append_range(entries[function].limits, log.reached());
    }
  }
}

const Flaws &Hazards::in(const FunctionDecl &function) {
  if (!std::exchange(hasSearched, true))
    searchAll(false);
  const Entry &entry = entries[&function];
  for (const Limit *limit : entry.limits)
    limit->noteReached();
  return entry.flaws;
}

ArrayRef<IndexOverflow> Hazards::narrowIndicesIn(const FunctionDecl &function) {
  if (!std::exchange(hasSearchedNarrow, true))
    searchAll(true);
  return entries[&function].narrowIndices;
}

} // namespace clang::gputidy
