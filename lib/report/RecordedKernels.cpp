#include "gpu-tidy/report/RecordedKernels.h"

#include "JsonText.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

namespace clang::gputidy {

using llvm::StringRef;
using llvm::json::Value;

/// Clang names a lambda's type after its file, line and column, which may all move.
static std::string withoutPlaces(std::string instance) {
  static const llvm::Regex placePattern(R"(\((lambda|unnamed [a-z]+) at [^)]*:[0-9]+:[0-9]+\))");
  while (placePattern.match(instance))
    instance = placePattern.sub("(\\1)", instance);
  return instance;
}

RecordedKernels::Key RecordedKernels::keyOf(const KernelResources &row) {
  return {jsonText(row.name), jsonText(withoutPlaces(row.instance)), row.target};
}

std::string RecordedKernels::fileOf(const KernelResources &row) const {
  return jsonText(relativePath(row.place.file, folder));
}

llvm::Error RecordedKernels::read(const llvm::json::Array &list, std::string ownFolder) {
  folder = std::move(ownFolder);
  for (auto [index, item] : llvm::enumerate(list)) {
    const llvm::json::Object *entry = item.getAsObject();
    for (StringRef field : {"file", "name", "target", "compiler"})
      if (!entry || !entry->getString(field))
        return llvm::createStringError("kernel " + llvm::Twine(index + 1) + " needs '" + field +
                                       "'");
    auto text = [&](StringRef field) { return entry->getString(field).value_or("").str(); };
    auto number = [&](StringRef field) -> std::optional<unsigned> {
      return entry->getInteger(field);
    };
    targets.insert(text("target"));
    entries[{text("name"), text("instantiation"), text("target")}].push_back(
        {text("file"),
         text("symbol"),
         {text("compiler"), text("compiler_version"), number("spilled_registers"),
          number("scratch_bytes"), number("occupancy"),
          entry->getBoolean("launch_known").value_or(false)},
         item});
  }
  return llvm::Error::success();
}

const RecordedResources *RecordedKernels::find(const KernelResources &row,
                                               llvm::ArrayRef<KernelResources> all) const {
  auto named = entries.find(keyOf(row));
  if (named == entries.end())
    return nullptr;
  // Lambdas have only their order for a name. Once one comes or goes, the worst meets the worst.
  if (StringRef(row.symbol).contains("Ul")) {
    auto isFellow = [&](const KernelResources &it) {
      return it.name == row.name && it.place.file == row.place.file && keyOf(it) == keyOf(row);
    };
    std::vector<const RecordedResources *> earlier;
    for (const Entry &entry : named->second)
      if (entry.file == fileOf(row))
        earlier.push_back(&entry.figures);
    std::ranges::stable_sort(earlier, std::greater(), [](const RecordedResources *it) {
      return std::tuple(it->spilledRegisters, it->scratchBytes, ~it->occupancy.value_or(0));
    });
    size_t rank = llvm::count_if(all.take_until([&](const KernelResources &it) {
      return isFellow(it) && it.symbol == row.symbol;
    }),
                                 isFellow);
    if (!earlier.empty() && std::cmp_not_equal(earlier.size(), llvm::count_if(all, isFellow)))
      return rank < earlier.size() ? earlier[rank] : nullptr;
  }
  auto isOwnOf = [&](const Entry &entry, const KernelResources &it) {
    return it.name == row.name && it.target == row.target && entry.symbol == it.symbol &&
           entry.file == fileOf(it);
  };
  std::vector<const Entry *> here;
  std::vector<const Entry *> moved;
  for (const Entry &entry : named->second) {
    if (isOwnOf(entry, row))
      return &entry.figures;
    if (llvm::any_of(all, [&](const KernelResources &it) { return isOwnOf(entry, it); }))
      continue;
    std::string path = absolutePath(entry.file, folder);
    // Its parameters have changed, or its old file is gone or has been read without it.
    if (entry.file == fileOf(row))
      here.push_back(&entry);
    else if (!llvm::sys::fs::exists(path) ||
             llvm::any_of(all, [&](const KernelResources &it) { return it.place.file == path; }))
      moved.push_back(&entry);
  }
  const std::vector<const Entry *> &best = here.empty() ? moved : here;
  return best.size() == 1 ? &best.front()->figures : nullptr;
}

std::vector<Value> RecordedKernels::keptBeside(llvm::ArrayRef<KernelResources> rows) const {
  std::set<std::string> compiledFor;
  std::set<std::tuple<std::string, std::string, std::string>> failed;
  std::set<std::tuple<Key, std::string, std::string>> replaced;
  for (const KernelResources &row : rows) {
    compiledFor.insert(row.target);
    if (row.isCompiled())
      replaced.emplace(keyOf(row), fileOf(row), row.symbol);
    else
      failed.emplace(fileOf(row), row.name, row.target);
  }
  std::vector<Value> kept;
  for (const auto &[key, list] : entries)
    for (const Entry &entry : list)
      if (const auto &[name, instance, target] = key;
          !compiledFor.contains(target) || (failed.contains({entry.file, name, target}) &&
                                            !replaced.contains({key, entry.file, entry.symbol})))
        kept.push_back(entry.json);
  return kept;
}

Value RecordedKernels::entryFor(const KernelResources &row, StringRef folder) {
  const Resources &used = row.resources;
  return llvm::json::Object{{"file", jsonText(relativePath(row.place.file, folder))},
                            {"name", jsonText(row.name)},
                            {"instantiation", jsonText(withoutPlaces(row.instance))},
                            {"symbol", jsonText(row.symbol)},
                            {"target", row.target},
                            {"compiler", used.compiler},
                            {"compiler_version", used.compilerVersion},
                            {"spilled_registers", used.spilledRegisters},
                            {"scratch_bytes", used.scratchBytes},
                            {"occupancy", row.occupancy ? Value(row.occupancy->waves) : nullptr},
                            {"launch_known", row.occupancy && row.occupancy->launch.isKnown()}};
}

} // namespace clang::gputidy
