#include "Elimination.h"
#include "llvm/Support/MathExtras.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

namespace clang::gputidy {

namespace {

constexpr size_t MostRows = 120;
/// Sums of two products of such numbers cannot overflow an Integer.
constexpr Integer Largest = Integer(1) << 60;

/// The coefficients, and last the constant.
using Row = llvm::SmallVector<std::int64_t, 24>;

/// Fourier and Motzkin's method, with each row rounded as far as whole numbers allow.
class Elimination {
public:
  explicit Elimination(size_t columns) : columns(columns), sum(columns + 1) {}

  Sampled run(llvm::ArrayRef<LinearRow> given, std::vector<Integer> &point) {
    for (const LinearRow &it : given) {
      llvm::SmallVector<Integer, 16> row(columns + 1);
      for (auto [column, coefficient] : it.terms)
        row[column] += coefficient;
      row.back() = it.constant;
      add(row, it.isEquation);
    }
    while (!failure && !equations.empty())
      solve(equations.pop_back_val());
    while (!failure && !rows.empty())
      eliminate(cheapestColumn());
    return failure ? *failure : substituteBack(point);
  }

private:
  /// A column with the rows that bound it, in terms of the columns that went after it.
  struct Step {
    size_t column;
    std::vector<Row> bounds;
  };

  void add(llvm::ArrayRef<Integer> wide, bool isEquation) {
    if (rows.size() > MostRows ||
        llvm::any_of(wide, [](Integer it) { return magnitude(it) > Largest; })) {
      failure = failure.value_or(Sampled::GaveUp);
      return;
    }
    Row row(wide.begin(), wide.end());
    std::int64_t divisor = 0;
    for (std::int64_t coefficient : llvm::drop_end(row))
      divisor = divisor == 1 ? 1 : std::gcd(divisor, coefficient);
    if (divisor == 0 ? row.back() < 0 || (isEquation && row.back() > 0)
                     : isEquation && row.back() % divisor != 0)
      failure = Sampled::Empty;
    if (divisor == 0)
      return;
    if (divisor > 1)
      for (std::int64_t &number : row)
        number = llvm::divideFloorSigned(number, divisor);
    auto alike = llvm::find_if(
        rows, [&](const Row &it) { return std::equal(it.begin(), it.end() - 1, row.begin()); });
    if (isEquation)
      equations.push_back(std::move(row));
    else if (alike != rows.end())
      alike->back() = std::min(alike->back(), row.back());
    else
      rows.push_back(std::move(row));
  }

  void addSum(std::int64_t times, const Row &a, std::int64_t otherTimes, const Row &b,
              bool isEquation) {
    if (failure == Sampled::Empty || (failure && rows.size() > MostRows))
      return;
    for (size_t column = 0; column <= columns; ++column)
      sum[column] = (Integer(times) * a[column]) + (Integer(otherTimes) * b[column]);
    add(sum, isEquation);
  }

  /// Takes out the rows that have the column.
  template <typename Rows> static std::vector<Row> takeWith(size_t column, Rows &from) {
    auto first = std::stable_partition(from.begin(), from.end(),
                                       [&](const Row &it) { return it[column] == 0; });
    std::vector<Row> taken(std::make_move_iterator(first), std::make_move_iterator(from.end()));
    from.erase(first, from.end());
    return taken;
  }

  void solve(const Row &equation) {
    size_t column = 0;
    while (column < columns && std::abs(equation[column]) != 1)
      ++column;
    if (column == columns) {
      addSum(1, equation, 0, equation, false);
      return addSum(-1, equation, 0, equation, false);
    }
    for (bool areEquations : {true, false})
      for (const Row &row : areEquations ? takeWith(column, equations) : takeWith(column, rows))
        addSum(1, row, -row[column] * equation[column], equation, areEquations);
    Row opposite = equation;
    for (std::int64_t &number : opposite)
      number = -number;
    steps.push_back({column, {equation, opposite}});
  }

  /// No whole number is lost with a column that has only ones on one side, so those go first.
  size_t cheapestColumn() const {
    std::optional<std::tuple<bool, size_t, size_t>> best;
    for (size_t column = 0; column < columns; ++column) {
      std::array<size_t, 2> counts = {};
      std::array<bool, 2> isScaled = {};
      for (const Row &row : rows)
        if (row[column] != 0) {
          ++counts[row[column] > 0];
          isScaled[row[column] > 0] |= std::abs(row[column]) > 1;
        }
      std::tuple cost(isScaled[0] && isScaled[1], counts[0] * counts[1], column);
      if (counts[0] + counts[1] > 0 && (!best || cost < *best))
        best = cost;
    }
    return std::get<2>(*best);
  }

  void eliminate(size_t column) {
    const Step &step = steps.emplace_back(Step{column, takeWith(column, rows)});
    for (const Row &lower : step.bounds)
      for (const Row &upper : step.bounds)
        if (lower[column] > 0 && upper[column] < 0)
          addSum(-upper[column], lower, lower[column], upper, false);
  }

  /// Gives each column the number nearest to zero that its bounds leave.
  Sampled substituteBack(std::vector<Integer> &point) const {
    llvm::fill(point, 0);
    for (const Step &step : llvm::reverse(steps)) {
      Integer lowest = -Largest;
      Integer highest = Largest;
      for (const Row &row : step.bounds) {
        Integer rest = row.back();
        for (size_t column = 0; column < columns; ++column)
          rest += row[column] * point[column];
        if (row[step.column] > 0)
          lowest = std::max(lowest, divideRoundingUp(-rest, row[step.column]));
        else
          highest = std::min(highest, divideRoundingDown(rest, -row[step.column]));
      }
      if (lowest > highest)
        return Sampled::GaveUp;
      point[step.column] = std::clamp<Integer>(0, lowest, highest);
    }
    return Sampled::Found;
  }

  const size_t columns;
  /// Kept between sums to spare allocations.
  std::vector<Integer> sum;
  llvm::SmallVector<Row, 2> equations;
  /// Each is at least 0.
  std::vector<Row> rows;
  std::vector<Step> steps;
  std::optional<Sampled> failure;
};

} // namespace

Sampled sampleByElimination(llvm::ArrayRef<LinearRow> rows, std::vector<Integer> &point) {
  return Elimination(point.size()).run(rows, point);
}

} // namespace clang::gputidy
