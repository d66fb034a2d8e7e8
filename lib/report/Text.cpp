#include "Measured.h"
#include "gpu-tidy/report/Diff.h"
#include "gpu-tidy/report/Formats.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"

namespace clang::gputidy {
namespace {

using llvm::raw_ostream;
using llvm::StringRef;
using Colour = raw_ostream::Colors;
using Repeats = std::map<const Report *, std::vector<const Report *>>;

constexpr long MostRemarksShown = 10;
constexpr size_t MostRepeatsShown = 3;
constexpr size_t MostLinesListed = 12;
constexpr size_t TabWidth = 8;
constexpr size_t WidestExcerpt = 160;
constexpr size_t MostPreviewLines = 14;
constexpr StringRef Gutter = "      | ";

size_t widthOf(StringRef shown) { return std::max(llvm::sys::unicode::columnWidthUTF8(shown), 0); }

std::string asShown(StringRef code) {
  std::string shown;
  bool followsTab = false;
  for (StringRef part : llvm::split(withoutByteOrderMark(code), '\t')) {
    if (std::exchange(followsTab, true))
      shown.append(TabWidth - (widthOf(shown) % TabWidth), ' ');
    shown += printable(part);
  }
  return shown;
}

void printColoured(raw_ostream &out, Colour colour, bool isBold, const llvm::Twine &text) {
  out.changeColor(colour, isBold) << text;
  out.resetColor();
}

void printHeading(raw_ostream &out, const Outcome &outcome, const Place &place, StringRef level,
                  StringRef message) {
  printColoured(out, Colour::SAVEDCOLOR, true,
                printable(outcome.nameOf(place.file)) + ":" + llvm::Twine(place.line) + ":" +
                    llvm::Twine(place.column) + ": ");
  Colour colour = level == "warning" ? Colour::MAGENTA : Colour::CYAN;
  if (level == "error" || level == "remark")
    colour = level == "error" ? Colour::RED : Colour::BLUE;
  printColoured(out, colour, true, level + ": ");
  // A message may hold a picture on further lines.
  StringRef gutter;
  for (StringRef line : llvm::split(message, '\n')) {
    printColoured(out, Colour::SAVEDCOLOR, level != "note",
                  std::exchange(gutter, Gutter) + printable(line));
    out << '\n';
  }
}

void printExcerpt(raw_ostream &out, const Outcome &outcome, const Place &place) {
  StringRef text = outcome.textOf(place.file);
  if (place.offset >= text.size())
    return;
  Span line = linesAround(text, {place.offset, place.offset});
  if (place.offset - line.begin > WidestExcerpt)
    line.begin = place.offset - (WidestExcerpt / 2);
  line.end = std::min<size_t>(line.end, place.offset + WidestExcerpt);
  size_t start = widthOf(asShown(text.slice(line.begin, place.offset)));
  size_t end =
      widthOf(asShown(text.slice(line.begin, std::min(place.offset + place.length, line.end))));
  out << llvm::format("%5u | ", place.line) << asShown(text.slice(line.begin, line.end)) << '\n'
      << Gutter;
  out.indent(start);
  printColoured(out, Colour::GREEN, true,
                "^" + std::string(std::max(end, start + 1) - start - 1, '~'));
  out << '\n';
}

/// The lines that a fix removes and adds. If they are many, those that it only indents are left
/// out.
void printPreview(raw_ostream &out, const Outcome &outcome, const Report &report) {
  StringRef text = outcome.textOf(report.fixFile);
  const Fix &fix = *report.fix;
  if (fix.edits.back().span.end > text.size())
    return;
  Span window = linesAround(text, {fix.edits.front().span.begin, fix.edits.back().span.end});
  std::vector<Edit> edits = fix.edits;
  for (Edit &edit : edits)
    edit.span = {edit.span.begin - window.begin, edit.span.end - window.begin};
  StringRef before = text.slice(window.begin, window.end);
  std::string after = applyEdits(before, edits);
  std::vector<StringRef> oldLines = linesOf(before);
  std::vector<StringRef> newLines = linesOf(after);
  size_t firstLine = outcome.positionIn(report.fixFile, window.begin).line;
  size_t shown = 0;
  auto print = [&](StringRef number, char mark, StringRef line) {
    if (++shown > MostPreviewLines)
      return;
    out << llvm::right_justify(number, 5) << ' ';
    printColoured(out, mark == '+' ? Colour::GREEN : Colour::RED, false,
                  llvm::Twine(mark) + " " + asShown(line.rtrim().take_front(WidestExcerpt)));
    out << '\n';
  };
  bool hasManyEdits = edits.size() > MostPreviewLines;
  std::vector<Change> changes =
      hasManyEdits ? std::vector<Change>() : changesBetween(oldLines, newLines);
  size_t length = 0;
  for (const Change &change : changes)
    length += change.oldEnd - change.oldBegin + change.newEnd - change.newBegin;
  if (hasManyEdits || length > MostPreviewLines)
    changes = changesBetween(trimmed(oldLines), trimmed(newLines));
  for (const Change &change : changes) {
    for (size_t line = change.oldBegin; line < change.oldEnd; ++line)
      print(std::to_string(firstLine + line), '-', oldLines[line]);
    for (size_t line = change.newBegin; line < change.newEnd; ++line)
      print("", '+', newLines[line]);
  }
  if (shown > MostPreviewLines)
    out << Gutter << "... and " << counted(shown - MostPreviewLines, "more line")
        << "; --diff shows all\n";
}

/// Where a check has many warnings of waste in one function, gives the others for the first of
/// them, and none for each other.
Repeats repeatsIn(const Outcome &outcome) {
  std::map<std::tuple<StringRef, StringRef, StringRef>, std::vector<const Report *>> groups;
  for (const Report &report : outcome.reports)
    if (report.severity == Severity::Warning && report.category == Category::Performance &&
        !report.isError)
      groups[{report.check, report.place.file, report.function}].push_back(&report);
  Repeats repeats;
  for (const auto &[key, group] : groups)
    if (group.size() > MostRepeatsShown)
      for (const Report *report : llvm::drop_begin(group)) {
        repeats[group.front()].push_back(report);
        repeats.try_emplace(report);
      }
  return repeats;
}

std::string describeRepeats(llvm::ArrayRef<const Report *> others) {
  std::vector<std::string> lines;
  for (const Report *report : others)
    lines.push_back(std::to_string(report->place.line));
  lines.erase(llvm::unique(lines), lines.end());
  return "'" + others.front()->function + "' has " + counted(others.size(), "more warning") +
         " of this check, in " + (lines.size() == 1 ? "line " : "lines ") +
         llvm::join(llvm::ArrayRef(lines).take_front(MostLinesListed), ", ") +
         (lines.size() > MostLinesListed ? " and later" : "") +
         "; --min-severity=remark shows them";
}

} // namespace

void printText(const Outcome &outcome, bool mayFold, raw_ostream &out) {
  auto isRemark = [](const Report &it) { return it.severity == Severity::Remark; };
  bool folds = mayFold && llvm::count_if(outcome.reports, isRemark) > MostRemarksShown;
  std::map<StringRef, size_t> folded;
  auto repeats = mayFold ? repeatsIn(outcome) : Repeats();
  for (const Report &report : outcome.reports) {
    if (folds && isRemark(report)) {
      ++folded[report.check];
      continue;
    }
    auto others = repeats.find(&report);
    if (others != repeats.end() && others->second.empty())
      continue;
    printHeading(out, outcome, report.place, levelOf(report),
                 report.message + " [" + report.check +
                     (report.isError ? ",-warnings-as-errors]" : "]"));
    printExcerpt(out, outcome, report.place);
    for (const PlacedNote &note : report.notes) {
      printHeading(out, outcome, note.place, "note", note.message);
      if (note.place.offset != report.place.offset)
        printExcerpt(out, outcome, note.place);
    }
    if (report.fix) {
      printHeading(out, outcome, report.place, "note", fixOffer(report));
      printPreview(out, outcome, report);
      if (report.measurement)
        printHeading(out, outcome, report.place, "note", describe(*report.measurement));
    }
    if (others != repeats.end())
      printHeading(out, outcome, report.place, "note", describeRepeats(others->second));
  }
  for (auto [check, count] : folded)
    out << counted(count, "remark") << " of " << check << "\n";
  if (folds)
    out << "--min-severity=remark shows them.\n";
}

void printSkipped(const Outcome &outcome, raw_ostream &out) {
  for (const FunctionReport &function : outcome.skipped)
    printHeading(out, outcome, function.place, "note", skipMessage(function));
}

void printGaps(const Outcome &outcome, bool isBrief, raw_ostream &out) {
  for (const Gap &gap : llvm::ArrayRef(outcome.gaps).take_front(isBrief ? 1 : outcome.gaps.size()))
    printHeading(out, outcome, gap.place, "note",
                 gapMessage(gap) + (isBrief && outcome.gaps.size() > 1
                                        ? " (and " + counted(outcome.gaps.size() - 1, "more gap") +
                                              ", which a run without --quiet lists)"
                                        : ""));
}

void printError(StringRef message, raw_ostream &out) {
  for (StringRef line : llvm::split(message.rtrim('\n'), '\n')) {
    out << "gpu-tidy: ";
    printColoured(out, Colour::RED, true, "error: ");
    out << printable(line) << '\n';
  }
}

} // namespace clang::gputidy
