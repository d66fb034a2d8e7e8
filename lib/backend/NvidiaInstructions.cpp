#include "NvidiaInstructions.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

namespace clang::gputidy {

using llvm::is_contained;
using llvm::StringRef;

void Work::add(const Work &other) {
  counts.add(other.counts, 1);
  loadedBytes += other.loadedBytes;
  storedBytes += other.storedBytes;
  floatOperations += other.floatOperations;
}

static Work transferOf(bool isStore, double bytes) {
  return {{1, 1, 0}, isStore ? 0 : bytes, isStore ? bytes : 0};
}

static Work arithmeticOf(bool isFloating, bool isDouble) {
  return {.counts = {1, 0, isDouble ? 1.0 : 0.0}, .floatOperations = isFloating ? 1.0 : 0.0};
}

Work workOfPtx(StringRef name) {
  if (name.contains(".param") || startsWithAny(name, {"mov.", "selp."}))
    return arithmeticOf(false, false);
  // One line of PTX, which ptxas makes into at least this many.
  if (startsWithAny(name, {"div.rn", "div.s", "div.u", "rem."})) {
    constexpr double InstructionsOfDivision = 8;
    Work work = arithmeticOf(name.contains(".f"), name.contains(".f64"));
    work.counts.instructions = InstructionsOfDivision;
    return work;
  }
  if (!startsWithAny(name, {"ld.", "ldu.", "st.", "atom.", "red.", "tex.", "cp."}))
    return arithmeticOf(name.contains(".f16") || name.contains(".f32") || name.contains(".f64"),
                        name.contains(".f64"));
  unsigned bits = 32;
  unsigned count = 1;
  name.rsplit('.').second.drop_front().consumeInteger(10, bits);
  name.rsplit(".v").second.consumeInteger(10, count);
  return transferOf(!name.starts_with("ld"), bits / 8.0 * count);
}

Work workOfMachineCode(StringRef name) {
  auto [stem, suffixes] = name.split('.');
  if (stem == "NOP")
    return {};
  bool isLoad = is_contained<StringRef>(
      {"LD", "LDG", "LDS", "LDL", "LDSM", "LDGSTS", "TEX", "TLD", "TLD4", "TXD", "SULD"}, stem);
  bool isStore = is_contained<StringRef>(
      {"ST", "STG", "STS", "STL", "STSM", "ATOM", "ATOMG", "ATOMS", "RED", "REDG", "SUST"}, stem);
  if (isLoad || isStore) {
    double bytes = 4;
    for (StringRef suffix : llvm::split(suffixes, '.'))
      bytes = llvm::StringSwitch<double>(suffix)
                  .Cases({"U8", "S8"}, 1)
                  .Cases({"U16", "S16"}, 2)
                  .Case("64", 8)
                  .Case("128", 16)
                  .Default(bytes);
    return transferOf(isStore, bytes);
  }
  bool isDouble = is_contained<StringRef>({"DADD", "DMUL", "DFMA", "DSETP", "DMNMX"}, stem) ||
                  suffixes.contains("F64") || suffixes.contains("64H");
  return arithmeticOf(
      isDouble || is_contained<StringRef>({"FADD", "FMUL", "FFMA", "FMNMX", "MUFU", "HMMA"}, stem),
      isDouble);
}

} // namespace clang::gputidy
