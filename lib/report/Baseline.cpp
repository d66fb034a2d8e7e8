#include "gpu-tidy/report/Baseline.h"

#include "JsonText.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace clang::gputidy {

using llvm::StringRef;

constexpr int Version = 1;

static std::string folderOf(StringRef path) {
  return canonicalPath(foldersAbove(absolutePath(path)).front());
}

std::string fingerprintOf(const Report &report, const Outcome &outcome) {
  StringRef text = outcome.textOf(report.place.file);
  Span line = linesAround(text, {report.place.offset, report.place.offset});
  std::string before = withoutByteOrderMark(text.slice(line.begin, report.place.offset)).str();
  std::string from = text.slice(report.place.offset, line.end).split("//").first.str();
  llvm::erase_if(before, llvm::isSpace);
  llvm::erase_if(from, llvm::isSpace);
  std::string identity = report.check + "\n" + report.function + "\n" + before + "\n" + from;
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(identity)), true).substr(0, 16);
}

llvm::Expected<Baseline> Baseline::parse(StringRef text, StringRef path) {
  auto json = llvm::json::parse(withoutByteOrderMark(text));
  if (!json)
    return fileError(path, "not a baseline: " + llvm::toString(json.takeError()));
  const llvm::json::Object *root = json->getAsObject();
  auto version = root ? root->getInteger("version") : std::nullopt;
  if (version > Version)
    return fileError(path, "this baseline has version " + llvm::Twine(*version) +
                               ", which needs a newer gpu-tidy");
  if (version != Version || !root->getArray("findings"))
    return fileError(path, "not a baseline: it needs 'version' and 'findings'");
  Baseline baseline;
  baseline.folder = folderOf(path);
  for (auto [index, item] : llvm::enumerate(*root->getArray("findings"))) {
    const llvm::json::Object *entry = item.getAsObject();
    if (!entry || !entry->getString("file") || !entry->getString("fingerprint"))
      return fileError(path, "not a baseline: finding " + llvm::Twine(index + 1) +
                                 " needs 'file' and 'fingerprint'");
    ++baseline.counts[{entry->getString("file")->str(), entry->getString("fingerprint")->str()}];
  }
  return baseline;
}

std::string Baseline::write(const Outcome &outcome, StringRef path) {
  std::string folder = folderOf(path);
  std::vector<std::string> lines;
  // One sorted line for each finding keeps diffs and merges small.
  for (const Report &report : outcome.reports) {
    llvm::raw_string_ostream line(lines.emplace_back("    "));
    llvm::json::OStream json(line);
    json.object([&] {
      json.attribute("file", jsonText(relativePath(report.place.file, folder)));
      json.attribute("function", jsonText(report.function));
      json.attribute("check", report.check);
      json.attribute("fingerprint", fingerprintOf(report, outcome));
    });
  }
  llvm::sort(lines);
  return "{\n  \"version\": " + std::to_string(Version) + ",\n  \"findings\": [\n" +
         llvm::join(lines, ",\n") + "\n  ]\n}\n";
}

bool Baseline::take(const Report &report, const Outcome &outcome) {
  return counts[{jsonText(relativePath(report.place.file, folder)),
                 fingerprintOf(report, outcome)}]-- > 0;
}

} // namespace clang::gputidy
