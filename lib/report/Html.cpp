#include "JsonText.h"
#include "Measured.h"
#include "ResourceTable.h"
#include "gpu-tidy/findings/Ranking.h"
#include "gpu-tidy/report/Diff.h"
#include "gpu-tidy/report/Formats.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

constexpr unsigned LinesAround = 3;
constexpr unsigned WidestLine = 400;

constexpr std::pair<StringRef, StringRef> PageFiles[] = {
#include "PageFiles.inc"
};

StringRef pageFile(StringRef name) {
  return std::ranges::find(PageFiles, name, &std::pair<StringRef, StringRef>::first)->second;
}

/// The lines around a place, as the text before it, in it and after it.
Object excerptOf(const Place &place, const Outcome &outcome) {
  StringRef text = outcome.textOf(place.file);
  if (place.offset >= text.size())
    return Object{{"line", place.line}, {"parts", Array{"", "", ""}}};
  unsigned end = std::min(place.offset + place.length, lineEndIn(text, place.offset));
  Span window = linesAround(text, {place.offset, end});
  unsigned line = place.line;
  for (unsigned more = 0; more < LinesAround; ++more) {
    if (window.begin > 0) {
      window.begin = lineStartIn(
          text, window.begin - (text.take_front(window.begin).ends_with("\r\n") ? 2 : 1));
      --line;
    }
    if (window.end + 2 < text.size())
      window.end =
          lineEndIn(text, window.end + (text.substr(window.end).starts_with("\r\n") ? 2 : 1));
  }
  StringRef before = withoutByteOrderMark(text.slice(window.begin, place.offset));
  StringRef shown = before.take_back(size_t{LinesAround} * WidestLine);
  return Object{
      {"line", line + before.drop_back(shown.size()).count('\n')},
      {"parts",
       Array{jsonText(shown), jsonText(text.slice(place.offset, end).take_front(WidestLine)),
             jsonText(text.slice(end, window.end).take_front(size_t{LinesAround} * WidestLine))}}};
}

std::string diffOf(const Report &report, const Outcome &outcome) {
  StringRef text = outcome.textOf(report.fixFile);
  std::vector<Edit> edits = report.fix->edits;
  if (edits.back().span.end > text.size())
    return "";
  Span window = linesAround(text, {edits.front().span.begin, edits.back().span.end});
  for (Edit &edit : edits)
    edit.span = {edit.span.begin - window.begin, edit.span.end - window.begin};
  std::string before = text.slice(window.begin, window.end).str() + "\n";
  return StringRef(unifiedDiff("", before, applyEdits(before, edits))).split("@@\n").second.str();
}

Object sideOf(const RacePicture::Side &side) {
  return Object{{"thread", side.thread}, {"deed", jsonText(side.deed)}, {"line", side.line}};
}

Object findingOf(const Report &report, const Outcome &outcome) {
  Array notes;
  for (const PlacedNote &note : report.notes)
    notes.push_back(Object{{"file", jsonText(outcome.nameOf(note.place.file))},
                           {"line", note.place.line},
                           {"message", jsonText(note.message)}});
  Array lanes;
  for (const WavePicture::Lane &lane : report.wave.lanes)
    lanes.push_back(Array{lane.number, lane.cell, lane.isWasteful});
  Object finding{{"check", report.check},
                 {"severity", nameOf(report.severity)},
                 {"rank", report.rank},
                 {"waste", wasteOf(report)},
                 {"isBug", report.isBug()},
                 {"file", jsonText(outcome.nameOf(report.place.file))},
                 {"line", report.place.line},
                 {"kernel", jsonText(kernelOf(report))},
                 {"function", jsonText(report.function)},
                 {"message", jsonText(report.message)},
                 {"notes", std::move(notes)},
                 {"excerpt", excerptOf(report.place, outcome)},
                 {"cellName", report.wave.cellName},
                 {"lanes", std::move(lanes)}};
  if (const RacePicture &race = report.race; !race.missing.empty())
    finding["race"] = Object{{"earlier", sideOf(race.earlier)},
                             {"later", sideOf(race.later)},
                             {"missing", race.missing}};
  if (report.fix)
    finding["fix"] =
        Object{{"offer", jsonText(fixOffer(report))}, {"diff", jsonText(diffOf(report, outcome))}};
  if (report.fix && report.measurement)
    finding["measured"] = jsonText(describe(*report.measurement));
  return finding;
}

Array loopsOf(const Outcome &outcome) {
  Array functions;
  for (const FunctionReport &function : outcome.explained) {
    Array loops;
    for (const LoopReport &loop : function.loops) {
      std::string trips = loop.constant.empty() ? loop.symbolic : loop.constant;
      if (trips.empty())
        trips = loop.bound.empty() ? "unknown" : "at most " + loop.bound;
      loops.push_back(Object{{"line", loop.line},
                             {"depth", loop.depth},
                             {"head", jsonText(loop.keyword + " " + loop.counter)},
                             {"trips", jsonText(trips)}});
    }
    functions.push_back(Object{{"file", jsonText(outcome.nameOf(function.place.file))},
                               {"function", jsonText(function.name)},
                               {"loops", std::move(loops)}});
  }
  return functions;
}

void printData(const Outcome &outcome, llvm::json::OStream &json) {
  json.attributeArray("findings", [&] {
    for (const Report &report : outcome.reports)
      json.value(findingOf(report, outcome));
  });
  json.attribute("functions", loopsOf(outcome));
  json.attributeArray("resources", [&] {
    for (const KernelResources &row : outcome.kernelRows())
      json.object([&] { printKernel(row, outcome, json); });
  });
  json.attributeArray("unseen", [&] {
    auto add = [&](const Place &place, const std::string &message) {
      json.value(
          jsonText(outcome.nameOf(place.file) + ":" + std::to_string(place.line) + ": " + message));
    };
    for (const std::string &error : outcome.errors)
      json.value(jsonText(error));
    for (const FunctionReport &function : outcome.skipped)
      add(function.place, skipMessage(function));
    for (const Gap &gap : outcome.gaps)
      add(gap.place, gapMessage(gap));
  });
  std::string summary;
  llvm::raw_string_ostream text(summary);
  printSummary(outcome, false, text);
  json.attribute("summary", summary);
}

} // namespace

void printHtml(const Outcome &outcome, llvm::raw_ostream &out) {
  std::string data;
  llvm::raw_string_ostream stream(data);
  llvm::json::OStream json(stream);
  json.object([&] { printData(outcome, json); });
  // Nothing in the user's text can then end the element that holds it.
  out << pageFile("page.html") << "<style>\n"
      << pageFile("page.css") << "</style>\n"
      << R"(<script id="data" type="application/json">)"
      << llvm::join(llvm::split(data, '<'), "\\u003c") << "</script>\n"
      << "<script>\n"
      << pageFile("page.js") << "</script>\n";
}

} // namespace clang::gputidy
