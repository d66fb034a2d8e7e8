#include "gpu-tidy/checks/Registry.h"

#include "llvm/ADT/STLExtras.h"

namespace clang::gputidy {

extern const CheckInfo RegisterSpill;
extern const CheckInfo ResourceRegression;
extern const CheckInfo ScratchMemory;
extern const CheckInfo InvariantDivisions;
extern const CheckInfo MissingRestrict;
extern const CheckInfo ExpandLoopPragma;
extern const CheckInfo LoopPragma;
extern const CheckInfo DivergentBarrier;
extern const CheckInfo DataRace;
extern const CheckInfo OutOfBounds;
extern const CheckInfo WaveSize;
extern const CheckInfo IndexOverflowCheck;
extern const CheckInfo InvalidLaunch;
extern const CheckInfo UncoalescedAccess;
extern const CheckInfo BankConflict;
extern const CheckInfo DoublePromotion;
extern const CheckInfo LoopAccumulator;
extern const CheckInfo LoopInvariant;
extern const CheckInfo StridedExtract;
extern const CheckInfo VectorizableLoop;
extern const CheckInfo AdjacentAccess;
extern const CheckInfo LoopAddress;
extern const CheckInfo ConstantTripCount;

namespace {

struct Page {
  llvm::StringRef file;
  llvm::StringRef text;
};

constexpr Page Pages[] = {
#include "CheckPages.inc"
};

} // namespace

llvm::ArrayRef<CheckInfo> allChecks() {
  static const CheckInfo checks[] = {
      ExpandLoopPragma, LoopPragma,         DivergentBarrier,  DataRace,          OutOfBounds,
      WaveSize,         IndexOverflowCheck, InvalidLaunch,     UncoalescedAccess, BankConflict,
      DoublePromotion,  LoopAccumulator,    LoopInvariant,     StridedExtract,    VectorizableLoop,
      AdjacentAccess,   InvariantDivisions, LoopAddress,       ScratchMemory,     ConstantTripCount,
      MissingRestrict,  RegisterSpill,      ResourceRegression};
  return checks;
}

const CheckInfo *findCheck(llvm::StringRef name) {
  const auto *found =
      llvm::find_if(allChecks(), [&](const CheckInfo &it) { return it.name == name; });
  return found == allChecks().end() ? nullptr : found;
}

const OptionInfo *findOption(const CheckInfo &check, llvm::StringRef name) {
  const auto *found =
      llvm::find_if(check.options, [&](const OptionInfo &it) { return it.name == name; });
  return found == check.options.end() ? nullptr : found;
}

llvm::StringRef pageOf(const CheckInfo &check) {
  for (const Page &page : Pages)
    if (page.file == check.name.str() + ".md")
      return page.text;
  return "";
}

} // namespace clang::gputidy
