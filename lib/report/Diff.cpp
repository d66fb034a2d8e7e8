#include "gpu-tidy/report/Diff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace clang::gputidy {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

constexpr size_t ContextLines = 3;
/// Myers' search needs memory for the square of this; past it, the rest is one change.
constexpr long MostDifferences = 3000;

std::string headerName(StringRef prefix, StringRef path) {
  std::string name = (prefix + path.ltrim('/')).str();
  if (llvm::all_of(name, [](char c) { return llvm::isPrint(c) && c != '"' && c != '\\'; }))
    return path.contains(' ') ? name + "\t" : name;
  std::string quoted;
  llvm::raw_string_ostream(quoted).write_escaped(name);
  return "\"" + quoted + "\"";
}

void appendLines(std::string &out, char mark, ArrayRef<StringRef> lines, size_t begin, size_t end) {
  for (StringRef line : lines.slice(begin, end - begin))
    out += mark + line.str() + (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

} // namespace

std::vector<StringRef> linesOf(StringRef text) {
  std::vector<StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size()) + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

std::vector<StringRef> trimmed(ArrayRef<StringRef> lines) {
  std::vector<StringRef> result;
  for (StringRef line : lines)
    result.push_back(line.trim());
  return result;
}

std::vector<Change> changesBetween(ArrayRef<StringRef> before, ArrayRef<StringRef> after) {
  auto oldSize = static_cast<long>(before.size());
  auto newSize = static_cast<long>(after.size());
  // `furthest[d][i]`: how far into `before` a path with `d` differences, `i` of them deletions,
  // gets.
  std::vector<std::vector<long>> furthest;
  auto comesByInsertion = [&](long d, long i) {
    return i == 0 || (i < d && furthest[d - 1][i - 1] < furthest[d - 1][i]);
  };
  long deletions = -1;
  for (long d = 0; deletions < 0; ++d) {
    if (d > MostDifferences)
      return {{0, before.size(), 0, after.size()}};
    furthest.emplace_back();
    for (long i = 0; i <= d && deletions < 0; ++i) {
      long x = 0;
      if (d > 0)
        x = comesByInsertion(d, i) ? furthest[d - 1][i] : furthest[d - 1][i - 1] + 1;
      long y = x + d - (2 * i);
      for (; x < oldSize && y < newSize && before[x] == after[y]; ++y)
        ++x;
      furthest[d].push_back(x);
      if (x == oldSize && y == newSize)
        deletions = i;
    }
  }
  std::vector<Change> changes;
  for (auto d = static_cast<long>(furthest.size()) - 1; d > 0; --d) {
    bool isInsertion = comesByInsertion(d, deletions);
    deletions -= isInsertion ? 0 : 1;
    size_t x = furthest[d - 1][deletions];
    size_t y = x + (d - 1) - (2 * deletions);
    Change step{x, x + (isInsertion ? 0 : 1), y, y + (isInsertion ? 1 : 0)};
    if (changes.empty() || changes.back().oldBegin != step.oldEnd)
      changes.push_back(step);
    changes.back().oldBegin = x;
    changes.back().newBegin = y;
  }
  std::ranges::reverse(changes);
  return changes;
}

std::string unifiedDiff(StringRef path, StringRef before, StringRef after) {
  std::vector<StringRef> oldLines = linesOf(before);
  std::vector<StringRef> newLines = linesOf(after);
  std::vector<Change> changes = changesBetween(oldLines, newLines);
  std::string out = "--- " + headerName("a/", path) + "\n+++ " + headerName("b/", path) + "\n";
  for (size_t first = 0, last = 0; first < changes.size(); first = ++last) {
    while (last + 1 < changes.size() &&
           changes[last + 1].oldBegin - changes[last].oldEnd <= 2 * ContextLines)
      ++last;
    size_t lead = std::min(ContextLines, changes[first].oldBegin);
    size_t tail = std::min(ContextLines, oldLines.size() - changes[last].oldEnd);
    auto range = [&](size_t begin, size_t end) {
      return std::to_string(begin - lead + 1) + "," + std::to_string(end - begin + lead + tail);
    };
    out += "@@ -" + range(changes[first].oldBegin, changes[last].oldEnd) + " +" +
           range(changes[first].newBegin, changes[last].newEnd) + " @@\n";
    size_t copied = changes[first].oldBegin - lead;
    for (const Change &change : ArrayRef(changes).slice(first, last - first + 1)) {
      appendLines(out, ' ', oldLines, copied, change.oldBegin);
      appendLines(out, '-', oldLines, change.oldBegin, change.oldEnd);
      appendLines(out, '+', newLines, change.newBegin, change.newEnd);
      copied = change.oldEnd;
    }
    appendLines(out, ' ', oldLines, copied, copied + tail);
  }
  return out;
}

} // namespace clang::gputidy
