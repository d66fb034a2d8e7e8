#include "gpu-tidy/patterns/FlatTiles.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

namespace clang::gputidy {

static std::optional<BinaryOperation> productOf(const Expr &expr) {
  auto binary = binaryOf(written(expr));
  return binary && binary->opcode == BO_Mul ? binary : std::nullopt;
}

/// One term of the index, and no more, is a product with the length.
static bool addIndex(const Access &access, const Expr &length, FlatTile &tile,
                     FunctionFacts &facts) {
  const auto *element = dyn_cast_or_null<ArraySubscriptExpr>(access.lvalue);
  if (!element)
    return false;
  size_t before = tile.lengths.size();
  for (const Expr *term : operandsOfChain(*element->getIdx(), BO_Add))
    if (auto product = productOf(*term))
      for (auto [factor, row] :
           {std::pair(product->right, product->left), std::pair(product->left, product->right)})
        if (isSameExpression(written(*factor), written(length), facts.context)) {
          tile.lengths.push_back(factor);
          tile.rows[&access] = row;
        }
  return tile.lengths.size() == before + 1;
}

std::optional<FlatTile> flatTileOf(const VarDecl &array, const Expr &size, FunctionFacts &facts) {
  auto product = productOf(size);
  if (!product)
    return std::nullopt;
  for (const Expr *length : {product->right, product->left}) {
    auto value = integerConstantOf(*length, facts.context);
    FlatTile tile;
    tile.rowLength = value ? value->getExtValue() : 0;
    tile.lengths = {length};
    if (tile.rowLength > 1 &&
        llvm::all_of(facts.effects.accessesTo(Origin::of(array)),
                     [&](const Access *it) { return addIndex(*it, *length, tile, facts); }))
      return tile;
  }
  return std::nullopt;
}

} // namespace clang::gputidy
