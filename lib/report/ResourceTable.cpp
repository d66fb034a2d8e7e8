#include "ResourceTable.h"

#include "JsonText.h"
#include "gpu-tidy/report/Formats.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;
using llvm::json::Value;
using Cells = std::vector<std::string>;

constexpr size_t WidestName = 60;

bool isNvidia(const KernelResources &row) { return StringRef(row.target).starts_with("sm_"); }

std::string cellOf(std::optional<unsigned> figure) {
  return figure ? std::to_string(*figure) : "-";
}

Cells cellsOf(const KernelResources &row, const Outcome &outcome) {
  const Resources &used = row.resources;
  Cells cells = {cellOf(used.vectorRegisters),
                 cellOf(used.accumulationRegisters),
                 cellOf(used.scalarRegisters),
                 cellOf(used.spilledRegisters),
                 cellOf(used.scratchBytes),
                 cellOf(used.sharedBytes),
                 "-",
                 "-",
                 "-"};
  if (const auto &occupancy = row.occupancy) {
    const LaunchSize &launch = occupancy->launch;
    if (launch.dynamicSharedBytes > 0U)
      cells[5] += "+" + cellOf(launch.dynamicSharedBytes);
    cells[6] = launch.fewestThreads == launch.mostThreads ? cellOf(launch.mostThreads) : "?";
    cells[7] = (launch.isKnown() ? "" : "<=") + cellOf(occupancy->waves) + "/" +
               cellOf(occupancy->mostWaves);
    cells[8] = occupancy->limitedBy;
  }
  StringRef name = row.fullName();
  cells.push_back(printable(name.take_front(WidestName)) +
                  (name.size() > WidestName ? "... " : " ") +
                  printable(outcome.nameOf(row.place.file)) + ":" + std::to_string(row.place.line));
  if (isNvidia(row))
    cells.erase(cells.begin() + 1, cells.begin() + 3);
  return cells;
}

void printTable(llvm::ArrayRef<const KernelResources *> rows, const Outcome &outcome,
                llvm::raw_ostream &out) {
  Cells heads = {"VGPRs",  "AGPRs", "SGPRs", "Spills",     "Scratch",
                 "Shared", "Block", "Waves", "Limited by", "Kernel"};
  if (isNvidia(*rows.front()))
    heads = {"Registers", "Spills", "Scratch", "Shared", "Block", "Warps", "Limited by", "Kernel"};
  std::vector<Cells> lines = {heads};
  for (const KernelResources *row : rows)
    lines.push_back(cellsOf(*row, outcome));
  std::vector<size_t> widths(heads.size() - 1);
  for (const Cells &line : lines)
    for (auto [width, cell] : llvm::zip(widths, line))
      width = std::max(width, cell.size());
  for (auto [index, line] : llvm::enumerate(lines)) {
    size_t indent = 0;
    for (auto [width, cell] : llvm::zip(llvm::drop_end(widths), line)) {
      out << llvm::right_justify(cell, width) << "  ";
      indent += width + 2;
    }
    out << llvm::left_justify(line[widths.size() - 1], widths.back()) << "  " << line.back()
        << '\n';
    if (std::string step = index > 0 ? nextStepOf(*rows[index - 1]) : ""; !step.empty())
      out.indent(indent + 2) << step << '\n';
  }
}

} // namespace

std::string nextStepOf(const KernelResources &row) {
  if (!row.occupancy || row.occupancy->nextWaves == 0)
    return "";
  const Occupancy &occupancy = *row.occupancy;
  std::vector<std::string> savings;
  if (occupancy.fewerVectorRegisters > 0)
    savings.push_back(counted(occupancy.fewerVectorRegisters, "register") + " fewer");
  if (occupancy.fewerScalarRegisters > 0)
    savings.push_back(counted(occupancy.fewerScalarRegisters, "scalar register") + " fewer");
  if (occupancy.fewerSharedBytes > 0)
    savings.push_back(counted(occupancy.fewerSharedBytes, "byte") + " less shared memory");
  return llvm::join(savings, " and ") + " would give " +
         counted(occupancy.nextWaves, isNvidia(row) ? "warp" : "wave");
}

void printResources(const Outcome &outcome, llvm::raw_ostream &out) {
  llvm::MapVector<std::string, std::vector<const KernelResources *>,
                  std::map<std::string, unsigned>>
      tables;
  for (const KernelResources &row : *outcome.resources)
    if (row.resources.sharedBytes)
      tables[row.target + ", compiled by " + row.resources.compiler].push_back(&row);
  for (const auto &[title, rows] : tables) {
    out << "\nResources on " << printable(title) << ", the worst first:\n";
    printTable(rows, outcome, out);
  }
}

void printUncompiled(const Outcome &outcome, llvm::raw_ostream &out) {
  std::map<std::tuple<std::string, std::string, std::string>, std::vector<const KernelResources *>>
      byReason;
  for (const KernelResources &row : outcome.kernelRows())
    if (!row.reason.empty())
      byReason[{row.place.file, row.target, row.reason}].push_back(&row);
  for (const auto &[key, rows] : byReason) {
    const KernelResources &first = *rows.front();
    out << printable(outcome.nameOf(first.place.file) + ":" + std::to_string(first.place.line) +
                     ": note: no figures for '" + first.fullName() + "'" +
                     (rows.size() > 1 ? " and " + std::to_string(rows.size() - 1) + " more" : "") +
                     " on " + first.target + ": " + first.reason)
        << '\n';
  }
  if (outcome.instantiationsLeftOut > 0)
    out << "gpu-tidy: note: " << counted(outcome.instantiationsLeftOut, "more instantiation")
        << " would be compiled with a higher --resources-instantiations\n";
}

void printKernel(const KernelResources &row, const Outcome &outcome, llvm::json::OStream &json) {
  auto text = [&](StringRef key, const std::string &value) {
    json.attribute(key, value.empty() ? Value(nullptr) : jsonText(value));
  };
  text("name", row.name);
  text("instantiation", row.instance);
  text("symbol", row.symbol);
  text("file", outcome.nameOf(row.place.file));
  json.attribute("line", row.place.line);
  text("target", row.target);
  for (const Resources::Row &figure : row.resources.rows())
    json.attribute(figure.key, figure.value);
  Occupancy occupancy = row.occupancy.value_or(Occupancy());
  const LaunchSize &launch = occupancy.launch;
  auto ifKnown = [](bool isKnown, Value value) { return isKnown ? std::move(value) : nullptr; };
  json.attribute("threads",
                 ifKnown(launch.fewestThreads == launch.mostThreads, launch.mostThreads));
  json.attribute("dynamic_shared_bytes", launch.dynamicSharedBytes);
  json.attribute("occupancy", row.occupancy ? occupancy.waves : row.resources.mostWaves);
  json.attribute("occupancy_is_bound",
                 ifKnown(row.occupancy || row.resources.mostWaves, !launch.isKnown()));
  json.attribute("max_occupancy", ifKnown(row.occupancy.has_value(), occupancy.mostWaves));
  text("limited_by", occupancy.limitedBy);
  text("next_step", nextStepOf(row));
  text("compiler", row.resources.compiler);
  text("compiler_version", row.resources.compilerVersion);
  text("reason", row.reason);
}

} // namespace clang::gputidy
