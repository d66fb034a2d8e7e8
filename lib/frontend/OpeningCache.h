#pragma once

#include "SharedHeaders.h"

#include "llvm/ADT/StringMap.h"

namespace clang::gputidy {

/// Chooses what one parse starts from. An opening is precompiled once parses have spent more on it
/// than that costs, whether they were of several files or of one in several rounds.
class OpeningCache {
public:
  OpeningCache(const Command &command, const Overlay &overlay, const Prelude &prelude,
               StringRef folder, Lookups &lookups);

  /// Null when the parse starts from the SDK's headers alone.
  const SharedHeaders *chosen() const { return best ? &*best : nullptr; }

  /// Has the parse measure the longer openings, and `recordCosts` keep that for later ones.
  void watch(Preprocessor &preprocessor);
  void recordCosts() const;

  /// How many bytes the parse had read and expanded before an include, and after it.
  using Offsets = std::pair<std::uint64_t, std::uint64_t>;

private:
  struct Candidate {
    Opening opening;
    std::string entry;
    /// Changes with the entry, so that a header which keeps being edited starts anew.
    FileStamp stamp;
  };

  std::optional<SharedHeaders> load(const Candidate &candidate) const;
  bool suits(const SharedHeaders &headers, const Opening &opening) const;
  void takeLongest();
  void buildCostliest();
  std::uint64_t accountOf(const Candidate &candidate) const;
  std::uint64_t costOf(const Opening &opening) const;
  std::string ledgerPath() const;

  const Command &command;
  const Overlay &overlay;
  const Prelude &prelude;
  StringRef folder;
  Lookups &lookups;
  std::vector<std::string> options;
  std::optional<SharedHeaders> best;
  /// Those longer than `best` that could still be built.
  std::vector<Candidate> candidates;
  llvm::StringMap<Offsets> costs;
};

} // namespace clang::gputidy
