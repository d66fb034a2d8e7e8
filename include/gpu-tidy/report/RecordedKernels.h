#pragma once

#include "gpu-tidy/findings/KernelResources.h"

#include "llvm/Support/JSON.h"

#include <map>
#include <set>

namespace clang::gputidy {

/// The figures in a baseline, by kernel, instantiation and target.
class RecordedKernels {
public:
  /// Entries name their files relative to `folder`. An error says what an entry lacks.
  llvm::Error read(const llvm::json::Array &list, std::string folder);

  bool empty() const { return entries.empty(); }
  bool hasTarget(llvm::StringRef target) const { return targets.contains(target.str()); }
  /// Null for a kernel that is new. `all` are the run's rows, which tell a kernel that has moved
  /// from a new one of its name.
  const RecordedResources *find(const KernelResources &row,
                                llvm::ArrayRef<KernelResources> all) const;

  /// The entries that a run with these rows cannot replace, as they were written.
  std::vector<llvm::json::Value> keptBeside(llvm::ArrayRef<KernelResources> rows) const;
  static llvm::json::Value entryFor(const KernelResources &row, llvm::StringRef folder);

private:
  struct Entry {
    std::string file;
    std::string symbol;
    RecordedResources figures;
    llvm::json::Value json;
  };
  /// Name, instantiation and target.
  using Key = std::tuple<std::string, std::string, std::string>;

  static Key keyOf(const KernelResources &row);
  std::string fileOf(const KernelResources &row) const;

  std::string folder;
  std::map<Key, std::vector<Entry>> entries;
  std::set<std::string> targets;
};

} // namespace clang::gputidy
