#include "gpu-tidy/report/Baseline.h"

#include "JsonText.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;
using Field = std::pair<StringRef, std::string>;

constexpr int Version = 2;

/// A list in the file, and the fields besides `file` that tell its entries apart.
struct List {
  StringRef name;
  StringRef entry;
  StringRef fields;
};
constexpr List Lists[] = {{"findings", "finding", "fingerprint"},
                          {"skipped", "skip", "function"},
                          {"gaps", "gap", "kind function"}};

std::string folderOf(StringRef path) {
  return canonicalPath(foldersAbove(absolutePath(path)).front());
}

std::string lineOf(const Place &place, StringRef folder, llvm::ArrayRef<Field> fields) {
  std::string text = "\n    ";
  llvm::raw_string_ostream line(text);
  llvm::json::OStream json(line);
  json.object([&] {
    json.attribute("file", jsonText(relativePath(place.file, folder)));
    for (const auto &[name, value] : fields)
      json.attribute(name, jsonText(value));
  });
  return text;
}

std::string lineOf(const llvm::json::Value &entry) { return llvm::formatv("\n    {0}", entry); }

std::string fieldOf(const llvm::json::Value &entry, StringRef name) {
  return entry.getAsObject()->getString(name).value_or("").str();
}

/// One sorted line for each entry keeps diffs and merges small.
std::string listOf(StringRef name, std::vector<std::string> lines) {
  llvm::sort(lines);
  return ",\n  \"" + name.str() + "\": [" + llvm::join(lines, ",") + "\n  ]";
}

} // namespace

llvm::Expected<Baseline> Baseline::parse(StringRef text, StringRef path) {
  auto json = llvm::json::parse(withoutByteOrderMark(text));
  if (!json)
    return fileError(path, "not a baseline: " + llvm::toString(json.takeError()));
  const llvm::json::Object *root = json->getAsObject();
  Baseline baseline;
  baseline.version = root ? root->getInteger("version").value_or(0) : 0;
  baseline.folder = folderOf(path);
  if (baseline.version > Version)
    return fileError(path, "this baseline has version " + llvm::Twine(baseline.version) +
                               ", which needs a newer gpu-tidy");
  if (!root || baseline.version < 1 || !root->getArray("findings"))
    return fileError(path, "not a baseline: it needs 'version' and 'findings'");
  for (const List &list : Lists) {
    const llvm::json::Array *items = root->getArray(list.name);
    for (size_t index = 0; items && index < items->size(); ++index) {
      const llvm::json::Object *entry = (*items)[index].getAsObject();
      std::vector<StringRef> values;
      for (StringRef field : llvm::split(list.fields, ' ')) {
        if (!entry || !entry->getString("file") || !entry->getString(field))
          return fileError(path, "not a baseline: " + list.entry + " " + llvm::Twine(index + 1) +
                                     " needs 'file' and '" + field + "'");
        values.push_back(*entry->getString(field));
      }
      if (entry->getString("check") == SpillCheck)
        baseline.spills.push_back((*items)[index]);
      ++baseline
            .counts[{list.name.str(), entry->getString("file")->str(), llvm::join(values, "\n")}];
    }
  }
  if (const llvm::json::Array *kernels = root->getArray("kernels"))
    if (llvm::Error error = baseline.kernels.read(*kernels, baseline.folder))
      return fileError(path, "not a baseline: " + llvm::toString(std::move(error)));
  return baseline;
}

Baseline::Written Baseline::write(const Outcome &outcome, StringRef path, StringRef old) {
  std::string folder = folderOf(path);
  StatementFingerprints fingerprints;
  std::vector<std::string> findings;
  std::vector<std::string> skipped;
  std::vector<std::string> gaps;
  llvm::transform(outcome.reports, std::back_inserter(findings), [&](const Report &it) {
    return lineOf(it.place, folder,
                  {{"function", it.function},
                   {"check", it.check},
                   {"fingerprint", fingerprints.of(it, outcome)}});
  });
  llvm::transform(outcome.skipped, std::back_inserter(skipped), [&](const FunctionReport &it) {
    return lineOf(it.place, folder, {{"function", it.name}});
  });
  llvm::transform(outcome.gaps, std::back_inserter(gaps), [&](const Gap &it) {
    return lineOf(it.place, folder, {{"function", it.subject}, {"kind", nameOf(it.kind).str()}});
  });
  Baseline earlier = llvm::expectedToOptional(parse(old, path)).value_or(Baseline());
  llvm::ArrayRef<KernelResources> rows = outcome.kernelRows();
  std::vector<std::string> kernels;
  std::set<std::pair<std::string, std::string>> keptNames;
  for (const llvm::json::Value &entry : earlier.kernels.keptBeside(rows)) {
    kernels.push_back(lineOf(entry));
    keptNames.emplace(fieldOf(entry, "file"), fieldOf(entry, "name"));
  }
  size_t kept = kernels.size();
  for (const llvm::json::Value &entry : earlier.spills)
    if (std::string line = lineOf({absolutePath(fieldOf(entry, "file"), folder)}, folder,
                                  {{"function", fieldOf(entry, "function")},
                                   {"check", SpillCheck.str()},
                                   {"fingerprint", fieldOf(entry, "fingerprint")}});
        keptNames.contains({fieldOf(entry, "file"), fieldOf(entry, "function")}) &&
        !llvm::is_contained(findings, line))
      findings.push_back(line);
  for (const KernelResources &row : rows)
    if (row.isCompiled())
      kernels.push_back(lineOf(RecordedKernels::entryFor(row, folder)));
  return {"{\n  \"version\": " + std::to_string(Version) + listOf("findings", findings) +
              listOf("skipped", skipped) + listOf("gaps", gaps) +
              (kernels.empty() ? "" : listOf("kernels", kernels)) + "\n}\n",
          kept};
}

bool Baseline::takeEntry(StringRef list, const Place &place, const std::string &name) {
  return counts[{list.str(), jsonText(relativePath(place.file, folder)), jsonText(name)}]-- > 0;
}

bool Baseline::take(const Report &report, const Outcome &outcome) {
  return takeEntry("findings", report.place,
                   version == 1 ? lineFingerprintOf(report, outcome)
                                : fingerprints.of(report, outcome));
}

bool Baseline::take(const FunctionReport &skipped) {
  return takeEntry("skipped", skipped.place, skipped.name);
}

bool Baseline::take(const Gap &gap) {
  return takeEntry("gaps", gap.place, nameOf(gap.kind).str() + "\n" + gap.subject);
}

} // namespace clang::gputidy
