#include "Narrowing.h"

#include "gpu-tidy/analysis/values/Symbols.h"

#include "llvm/ADT/STLExtras.h"

namespace clang::gputidy {

namespace {

constexpr unsigned MostRounds = 20'000;
/// Columns start without bounds, and no row's sum of such numbers can overflow.
constexpr Integer Unbounded = Integer(1) << 80;
constexpr Integer LargestCoefficient = Integer(1) << 32;
constexpr Integer LargestValue = 4096;

using Box = llvm::SmallVector<Interval, 24>;

/// Narrows each column to what the others leave it, and halves a range where that is not enough.
class Narrowing {
public:
  Narrowing(llvm::ArrayRef<LinearRow> rows, size_t columns) : rows(rows), weights(columns) {
    for (const LinearRow &row : rows)
      for (auto [column, coefficient] : row.terms)
        if (row.isEquation)
          weights[column] = std::max(weights[column], magnitude(coefficient));
  }

  Sampled run(std::vector<Integer> &point) {
    Box box(point.size(), Interval{-Unbounded, Unbounded});
    for (const LinearRow &row : rows)
      if (row.terms.size() == 1 && !narrow(row, box))
        return Sampled::Empty;
    bool isSmall = llvm::all_of(
        box, [](const Interval &it) { return Interval{-LargestValue, LargestValue}.contains(it); });
    return isSmall ? search(box, point) : Sampled::GaveUp;
  }

private:
  /// For `sign` times the row, which must not be negative. False if it has to be.
  bool narrow(const LinearRow &row, Integer sign, Box &box) {
    Integer most = sign * row.constant;
    for (auto [column, coefficient] : row.terms)
      most += (sign > 0) == (coefficient > 0) ? magnitude(coefficient) * box[column].highest
                                              : -magnitude(coefficient) * box[column].lowest;
    if (most < 0)
      return false;
    for (auto [column, coefficient] : row.terms)
      if (Interval &range = box[column];
          magnitude(coefficient) * (range.highest - range.lowest) > most) {
        Integer width = most / magnitude(coefficient);
        if (sign * coefficient > 0)
          range.lowest = range.highest - width;
        else
          range.highest = range.lowest + width;
        hasNarrowed = true;
      }
    return true;
  }

  bool narrow(const LinearRow &row, Box &box) {
    return narrow(row, 1, box) && (!row.isEquation || narrow(row, -1, box));
  }

  Sampled search(Box box, std::vector<Integer> &point) {
    for (hasNarrowed = true; std::exchange(hasNarrowed, false);) {
      if (++rounds > MostRounds)
        return Sampled::GaveUp;
      if (!llvm::all_of(rows, [&](const LinearRow &it) { return narrow(it, box); }))
        return Sampled::Empty;
    }
    // The leading digit decides the most.
    auto rank = [&](size_t column) {
      return std::pair(box[column].highest > box[column].lowest, weights[column]);
    };
    size_t chosen = 0;
    for (size_t column = 1; column < box.size(); ++column)
      if (rank(column) > rank(chosen))
        chosen = column;
    Interval whole = box[chosen];
    if (whole.lowest == whole.highest) {
      llvm::transform(box, point.begin(), [](const Interval &it) { return it.lowest; });
      return Sampled::Found;
    }
    Integer middle = whole.lowest + ((whole.highest - whole.lowest) / 2);
    box[chosen] = {whole.lowest, middle};
    if (Sampled result = search(box, point); result != Sampled::Empty)
      return result;
    box[chosen] = {middle + 1, whole.highest};
    return search(box, point);
  }

  llvm::ArrayRef<LinearRow> rows;
  /// Each column's largest coefficient in an equation.
  std::vector<Integer> weights;
  unsigned rounds = 0;
  bool hasNarrowed = false;
};

} // namespace

Sampled sampleByNarrowing(llvm::ArrayRef<LinearRow> rows, std::vector<Integer> &point) {
  for (const LinearRow &row : rows)
    for (Integer coefficient : llvm::make_second_range(row.terms))
      if (magnitude(coefficient) > LargestCoefficient ||
          magnitude(row.constant) > LargestCoefficient)
        return Sampled::GaveUp;
  return Narrowing(rows, point.size()).run(point);
}

} // namespace clang::gputidy
