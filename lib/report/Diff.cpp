#include "gpu-tidy/report/Diff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

namespace clang::gputidy {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

constexpr size_t ContextLines = 3;
/// The search keeps eight bytes for each line, times the number of differences.
constexpr size_t MostSearchBytes = size_t(1) << 28;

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
  using Lines = std::vector<std::pair<size_t, StringRef>>;
  auto numbered = [](ArrayRef<StringRef> lines) {
    Lines all;
    for (auto [number, line] : llvm::enumerate(lines))
      all.emplace_back(number, line);
    return all;
  };
  // To find `d` differences it meets `d * d / 2` unequal pairs. Once all pairs pass as equal it
  // ends at once, and those that are not become part of a change.
  size_t mostDifferences = MostSearchBytes / (8 * (before.size() + after.size() + 1));
  size_t allowance = mostDifferences * mostDifferences / 2;
  std::vector<std::pair<size_t, size_t>> matches = {{before.size(), after.size()}};
  llvm::longestCommonSequence<size_t, StringRef>(
      ArrayRef(numbered(before)), ArrayRef(numbered(after)),
      [&](StringRef a, StringRef b) {
        allowance -= static_cast<size_t>(allowance > 0 && a != b);
        return allowance == 0 || a == b;
      },
      [&](size_t oldLine, size_t newLine) {
        if (before[oldLine] == after[newLine])
          matches.emplace_back(oldLine, newLine);
      });

  std::vector<Change> changes;
  Change next;
  for (auto [oldLine, newLine] : llvm::reverse(matches)) {
    if (oldLine > next.oldBegin || newLine > next.newBegin)
      changes.push_back({next.oldBegin, oldLine, next.newBegin, newLine});
    next = {.oldBegin = oldLine + 1, .newBegin = newLine + 1};
  }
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
