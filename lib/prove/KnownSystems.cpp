#include "KnownSystems.h"

#include "llvm/Support/xxhash.h"

#include <map>

namespace clang::gputidy {

namespace {

/// About two megabytes.
constexpr size_t MostSystems = 8192;

using Digest = std::pair<std::uint64_t, std::uint64_t>;

struct Solution {
  Sampled sampled = Sampled::GaveUp;
  std::vector<Integer> point;
};

Digest digestOf(llvm::ArrayRef<LinearRow> rows, size_t columns) {
  llvm::SmallVector<Integer, 512> numbers = {Integer(columns)};
  for (const LinearRow &row : rows) {
    numbers.append({Integer(row.terms.size()), Integer(row.isEquation), row.constant});
    for (auto [column, coefficient] : row.terms)
      numbers.append({Integer(column), coefficient});
  }
  llvm::XXH128_hash_t hash = llvm::xxh3_128bits(
      {reinterpret_cast<const std::uint8_t *>(numbers.data()), numbers.size_in_bytes()});
  return {hash.low64, hash.high64};
}

} // namespace

Sampled sampleOnce(PureSampler sampler, llvm::ArrayRef<LinearRow> rows,
                   std::vector<Integer> &point) {
  thread_local std::map<std::pair<Digest, std::uintptr_t>, Solution> known;
  if (known.size() >= MostSystems)
    known.clear();
  auto [entry, isNew] =
      known.try_emplace({digestOf(rows, point.size()), reinterpret_cast<std::uintptr_t>(sampler)});
  Solution &solution = entry->second;
  if (isNew) {
    solution.sampled = sampler(rows, point);
    if (solution.sampled == Sampled::Found)
      solution.point = point;
  } else if (solution.sampled == Sampled::Found) {
    point = solution.point;
  }
  return solution.sampled;
}

} // namespace clang::gputidy
