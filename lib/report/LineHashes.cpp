#include "LineHashes.h"

#include "JsonText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <map>

namespace clang::gputidy {

/// A line's hash covers this many UTF-16 units from its start, not counting blanks.
constexpr size_t Window = 100;
constexpr std::uint64_t Base = 37;
constexpr llvm::UTF16 EndOfFile = 0xffff;

std::vector<std::string> lineHashesOf(llvm::StringRef text) {
  llvm::SmallVector<llvm::UTF16, 0> units;
  llvm::convertUTF8ToUTF16String(jsonText(text), units);
  std::vector<llvm::UTF16> kept;
  std::vector<size_t> starts = {0};
  for (auto [at, unit] : llvm::enumerate(units)) {
    if (unit == ' ' || unit == '\t' || (unit == '\n' && at > 0 && units[at - 1] == '\r'))
      continue;
    kept.push_back(unit == '\r' ? '\n' : unit);
    if (kept.back() == '\n')
      starts.push_back(kept.size());
  }
  kept.push_back(EndOfFile);
  kept.resize(kept.size() + Window);

  std::vector<std::string> hashes;
  std::map<std::uint64_t, unsigned> copies;
  for (size_t start : starts) {
    std::uint64_t hash = 0;
    for (llvm::UTF16 unit : llvm::ArrayRef(kept).slice(start, Window))
      hash = (hash * Base) + unit;
    hashes.push_back(llvm::utohexstr(hash, true) + ":" + std::to_string(++copies[hash]));
  }
  return hashes;
}

} // namespace clang::gputidy
