#include "../../lib/prove/Elimination.h"
#include "../../lib/prove/KnownSystems.h"
#include "../../lib/prove/Narrowing.h"
#include "property/Random.h"

using namespace clang::gputidy;

namespace {

constexpr int Columns = 4;
constexpr int Reach = 3;

bool holds(const LinearRow &row, const std::vector<Integer> &point) {
  Integer sum = row.constant;
  for (auto [column, coefficient] : row.terms)
    sum += coefficient * point[column];
  return row.isEquation ? sum == 0 : sum >= 0;
}

bool allHold(const std::vector<LinearRow> &rows, const std::vector<Integer> &point) {
  return llvm::all_of(rows, [&](const LinearRow &it) { return holds(it, point); });
}

bool hasSolution(const std::vector<LinearRow> &rows, std::vector<Integer> start = {}) {
  if (start.size() == Columns)
    return allHold(rows, start);
  for (start.push_back(-Reach); start.back() <= Reach; ++start.back())
    if (hasSolution(rows, start))
      return true;
  return false;
}

} // namespace

TEST_CASE("elimination and narrowing agree with trying every point") {
  auto sample = GENERATE(&sampleByElimination, &sampleByNarrowing);
  testing::Random random(7);
  std::map<Sampled, int> counts;
  for (int system = 0; system < 400; ++system) {
    std::vector<LinearRow> rows;
    for (int more = random.between(1, 5); more > 0; --more) {
      LinearRow &row = rows.emplace_back(LinearRow{{}, random.between(-12, 6), random.chance(25)});
      for (unsigned column = 0; column < Columns; ++column)
        if (random.chance(60))
          row.terms.emplace_back(column, random.between(-4, 4));
    }
    for (unsigned column = 0; column < Columns; ++column)
      for (Integer sign : {1, -1})
        rows.push_back({{{column, sign}}, Reach});
    std::vector<Integer> point(Columns);
    Sampled sampled = sample(rows, point);
    ++counts[sampled];
    CAPTURE(system);
    if (sampled != Sampled::GaveUp)
      CHECK((sampled == Sampled::Found ? allHold(rows, point) : !hasSolution(rows)));
  }
  CHECK(counts[Sampled::Found] > 100);
  CHECK(counts[Sampled::Empty] > 100);
}

TEST_CASE("a system is solved once, and one that differs in anything is solved again") {
  static int runs = 0;
  PureSampler counting = [](llvm::ArrayRef<LinearRow> rows, std::vector<Integer> &point) {
    ++runs;
    return sampleByElimination(rows, point);
  };
  std::vector<std::vector<LinearRow>> systems = {
      {{{{0, 1}}, -4}}, {{{{1, 1}}, -4}},      {{{{0, 2}}, -4}},
      {{{{0, 1}}, 4}},  {{{{0, 1}}, 4, true}}, {{{{0, 1}}, -4}, {{{0, -1}}, 3}}};
  for (int round = 0; round < 2; ++round)
    for (const std::vector<LinearRow> &rows : systems)
      for (size_t columns : {2, 3}) {
        std::vector<Integer> expected(columns);
        std::vector<Integer> point(columns);
        CHECK(sampleOnce(counting, rows, point) == sampleByElimination(rows, expected));
        CHECK((point == expected));
      }
  CHECK(runs == 12);
}
