#include "IntegerSets.h"

#include "llvm/ADT/STLExtras.h"
#include <isl/ctx.h>
#include <isl/mat.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include <memory>

namespace clang::gputidy {

/// For one sample. They count allocations and pivots, so the answer is the same on every machine.
constexpr unsigned long MostOperations = 20'000;

static bool fitsWord(Integer value) { return magnitude(value) <= INT64_MAX; }

static isl_mat *matrixOf(isl_ctx *context, llvm::ArrayRef<LinearRow> rows, unsigned columns,
                         bool ofEquations) {
  auto isWanted = [&](const LinearRow &it) { return it.isEquation == ofEquations; };
  isl_mat *matrix =
      isl_mat_add_zero_rows(isl_mat_alloc(context, 0, columns + 1), llvm::count_if(rows, isWanted));
  int number = 0;
  auto set = [&](unsigned column, Integer value) {
    auto place = static_cast<int>(column);
    matrix = magnitude(value) <= INT32_MAX
                 ? isl_mat_set_element_si(matrix, number, place, static_cast<int>(value))
                 : isl_mat_set_element_val(matrix, number, place,
                                           isl_val_int_from_si(context, static_cast<long>(value)));
  };
  for (const LinearRow &row : llvm::make_filter_range(rows, isWanted)) {
    for (auto [column, coefficient] : row.terms)
      set(column, coefficient);
    set(columns, row.constant);
    ++number;
  }
  return matrix;
}

Sampled sampleByIsl(llvm::ArrayRef<LinearRow> rows, std::vector<Integer> &point) {
  for (const LinearRow &row : rows)
    if (!fitsWord(row.constant) || !llvm::all_of(llvm::make_second_range(row.terms), fitsWord))
      return Sampled::GaveUp;
  // A used context has spare blocks, so its count of allocations depends on earlier systems.
  std::unique_ptr<isl_ctx, decltype(&isl_ctx_free)> owner(isl_ctx_alloc(), isl_ctx_free);
  isl_ctx *context = owner.get();
  isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(context, MostOperations);
  isl_point *found = isl_basic_set_sample_point(isl_basic_set_from_constraint_matrices(
      isl_space_set_alloc(context, 0, point.size()), matrixOf(context, rows, point.size(), true),
      matrixOf(context, rows, point.size(), false), isl_dim_set, isl_dim_div, isl_dim_param,
      isl_dim_cst));
  bool isEmpty = isl_point_is_void(found) == isl_bool_true;
  for (size_t column = 0; found && !isEmpty && column < point.size(); ++column) {
    isl_val *value = isl_point_get_coordinate_val(found, isl_dim_set, static_cast<int>(column));
    point[column] = isl_val_get_num_si(value);
    isl_val_free(value);
  }
  isl_point_free(found);
  if (!found || isl_ctx_last_error(context) != isl_error_none)
    return Sampled::GaveUp;
  return isEmpty ? Sampled::Empty : Sampled::Found;
}

} // namespace clang::gputidy
