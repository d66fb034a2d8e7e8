#include "JsonText.h"
#include "LineHashes.h"
#include "Measured.h"
#include "gpu-tidy/checks/Registry.h"
#include "gpu-tidy/report/Fingerprints.h"
#include "gpu-tidy/report/Formats.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

std::string percentEncoded(StringRef path) {
  std::string encoded;
  for (char c : path)
    encoded += llvm::isAlnum(c) || StringRef("/-._~").contains(c)
                   ? std::string(1, c)
                   : "%" + llvm::toHex(StringRef(&c, 1));
  return encoded;
}

/// Braces and brackets have a meaning of their own in SARIF's messages.
Object message(StringRef text) {
  std::string escaped;
  for (auto [at, c] : llvm::enumerate(text)) {
    bool startsLink = c == '[' && text.substr(at).split(']').second.starts_with("(");
    escaped += (startsLink ? "\\" : "") + std::string(c == '{' || c == '}' ? 2 : 1, c);
  }
  return Object{{"text", jsonText(escaped)}};
}

Object artifact(const std::string &file) {
  std::string shown = displayPath(file);
  if (StringRef(shown).starts_with("/"))
    return Object{{"uri", "file://" + percentEncoded(shown)}};
  return Object{{"uri", percentEncoded(shown)}, {"uriBaseId", "%SRCROOT%"}};
}

Object region(const Outcome &outcome, const std::string &file, Span span) {
  TextPosition start = outcome.positionIn(file, span.begin);
  TextPosition end = outcome.positionIn(file, span.end);
  return Object{{"startLine", start.line},
                {"startColumn", start.column},
                {"endLine", end.line},
                {"endColumn", end.column}};
}

Object location(const Place &place, const Outcome &outcome) {
  return Object{{"physicalLocation",
                 Object{{"artifactLocation", artifact(place.file)},
                        {"region", region(outcome, place.file,
                                          {place.offset, place.offset + place.length})}}}};
}

Object fixOf(const Report &report, const Outcome &outcome) {
  Array replacements;
  for (const Edit &edit : report.fix->edits)
    replacements.push_back(Object{{"deletedRegion", region(outcome, report.fixFile, edit.span)},
                                  {"insertedContent", Object{{"text", edit.text}}}});
  return Object{{"description", message(report.fixDescription())},
                {"artifactChanges", Array{Object{{"artifactLocation", artifact(report.fixFile)},
                                                 {"replacements", std::move(replacements)}}}}};
}

Object resultOf(const Report &report, const std::string &fingerprint, const Outcome &outcome) {
  Object place = location(report.place, outcome);
  place["logicalLocations"] =
      Array{Object{{"name", jsonText(report.function)}, {"kind", "function"}}};
  Object result{{"ruleId", report.check},
                {"ruleIndex", findCheck(report.check) - allChecks().begin()},
                {"level", levelOf(report) == "remark" ? "note" : levelOf(report)},
                {"message", message(report.message)},
                {"locations", Array{std::move(place)}},
                {"partialFingerprints", Object{{"gpuTidy/v1", fingerprint}}},
                {"properties", Object{{"fix", report.fixKind()}}}};
  Array related;
  for (const PlacedNote &note : report.notes) {
    Object item = location(note.place, outcome);
    item["id"] = related.size();
    item["message"] = message(note.message);
    related.push_back(std::move(item));
  }
  result["relatedLocations"] = std::move(related);
  // JSON cannot carry an edit that moves text in another encoding.
  if (report.isFixOffered() &&
      llvm::all_of(report.fix->edits, [](const Edit &it) { return llvm::json::isUTF8(it.text); }))
    result["fixes"] = Array{fixOf(report, outcome)};
  return result;
}

/// The manual's other pages are not beside an alert, so a link to one becomes its words.
std::string withoutLinks(std::string page) {
  llvm::Regex link(R"(\[([^][]*)\]\([^):]*\.md[^)]*\))");
  while (link.match(page))
    page = link.sub("\\1", page);
  return page;
}

Object ruleOf(const CheckInfo &check) {
  std::string page = withoutLinks(pageOf(check).str());
  std::string firstParagraph = StringRef(page).split("\n\n").second.split("\n\n").first.str();
  llvm::replace(firstParagraph, '\n', ' ');
  return Object{{"id", check.name},
                {"shortDescription", message(check.summary)},
                {"fullDescription", message(firstParagraph)},
                {"help", Object{{"text", page}, {"markdown", page}}},
                {"defaultConfiguration", Object{{"enabled", check.isOnByDefault}}}};
}

Object invocationOf(const Outcome &outcome) {
  Array notifications;
  for (const FunctionReport &function : outcome.skipped)
    notifications.push_back(Object{{"level", "warning"},
                                   {"message", message(skipMessage(function))},
                                   {"locations", Array{location(function.place, outcome)}}});
  for (const Gap &gap : outcome.gaps)
    notifications.push_back(Object{{"level", "warning"},
                                   {"message", message(gapMessage(gap))},
                                   {"locations", Array{location(gap.place, outcome)}}});
  for (const std::string &error : outcome.errors)
    notifications.push_back(Object{{"level", "error"}, {"message", message(error)}});
  return Object{{"executionSuccessful", outcome.errors.empty()},
                {"toolExecutionNotifications", std::move(notifications)}};
}

} // namespace

void printSarif(const Outcome &outcome, llvm::raw_ostream &out) {
  Array rules;
  for (const CheckInfo &check : allChecks())
    rules.push_back(ruleOf(check));
  Array results;
  auto measurements = measurementsAsJson(outcome);
  std::map<std::pair<std::string, std::string>, unsigned> copies;
  std::map<std::string, std::vector<std::string>> lineHashes;
  for (const Report &report : outcome.reports) {
    std::string fingerprint = lineFingerprintOf(report, outcome);
    unsigned copy = ++copies[{report.place.file, fingerprint}];
    Object result = resultOf(report, fingerprint + ":" + std::to_string(copy), outcome);
    auto [hashes, isNew] = lineHashes.try_emplace(report.place.file);
    if (isNew)
      hashes->second = lineHashesOf(outcome.textOf(report.place.file));
    if (size_t line = report.place.line - 1; line < hashes->second.size())
      (*result.getObject("partialFingerprints"))["primaryLocationLineHash"] = hashes->second[line];
    if (Object &properties = *result.getObject("properties"); report.measurement) {
      properties["verdict"] = nameOf(report.measurement->verdict);
      properties["measurement"] = std::move(measurements[&report]);
    }
    results.push_back(std::move(result));
  }
  std::string root = "file://" + percentEncoded(StringRef(canonicalPath(".")).rtrim('/')) + "/";
  Object run{{"tool", Object{{"driver", Object{{"name", "gpu-tidy"},
                                               {"version", GPU_TIDY_VERSION},
                                               {"rules", std::move(rules)}}}}},
             {"columnKind", "unicodeCodePoints"},
             {"originalUriBaseIds", Object{{"%SRCROOT%", Object{{"uri", root}}}}},
             {"invocations", Array{invocationOf(outcome)}},
             {"results", std::move(results)}};
  llvm::json::OStream(out, 2).value(
      Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
             {"version", "2.1.0"},
             {"runs", Array{std::move(run)}}});
  out << '\n';
}

} // namespace clang::gputidy
