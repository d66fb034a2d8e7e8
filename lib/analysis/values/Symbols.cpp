#include "gpu-tidy/analysis/values/Symbols.h"

#include "clang/AST/ASTContext.h"

#include <bit>

namespace clang::gputidy {
namespace {

using Kind = Symbol::Kind;

constexpr Integer Huge = Integer(1) << 110;
/// Keeps every walk through nested symbols short.
constexpr Limit SymbolDepth{8, "levels of loads, divisions and wraps inside one value"};

Integer saturatedProduct(Integer a, Integer b) {
  return productWithin(a, b, Huge).value_or((a < 0) == (b < 0) ? Huge : -Huge);
}

} // namespace

std::optional<Integer> Symbols::fold(Kind kind, Integer a, Integer b) {
  bool shifts = kind == Kind::ShiftedRight || kind == Kind::PowerOfTwo;
  if (shifts ? b < 0 || b >= 64 : b == 0 && (kind == Kind::Quotient || kind == Kind::Remainder))
    return std::nullopt;
  switch (kind) {
  case Kind::Quotient:
    return a / b;
  case Kind::Remainder:
    return a % b;
  case Kind::ShiftedRight:
    return a >> static_cast<unsigned>(b);
  case Kind::PowerOfTwo:
    return a << static_cast<unsigned>(b);
  case Kind::And:
    return a & b;
  case Kind::Or:
    return a | b;
  case Kind::Xor:
    return a ^ b;
  default:
    return kind == Kind::Minimum ? std::min(a, b) : std::max(a, b);
  }
}

Interval productOf(Interval a, Interval b) {
  auto [lowest, highest] =
      std::minmax({saturatedProduct(a.lowest, b.lowest), saturatedProduct(a.lowest, b.highest),
                   saturatedProduct(a.highest, b.lowest), saturatedProduct(a.highest, b.highest)});
  return {lowest, highest};
}

Interval Interval::everything() { return {-Huge, Huge}; }

std::optional<IntegerType> IntegerType::of(QualType type, const ASTContext &context) {
  if (type.isNull() || type->isDependentType() || !type->isIntegralOrEnumerationType() ||
      context.getIntWidth(type) > 64)
    return std::nullopt;
  return IntegerType{context.getIntWidth(type), type->isSignedIntegerOrEnumerationType()};
}

Interval IntegerType::range() const {
  Integer count = Integer(1) << width;
  return isSigned ? Interval{-count / 2, count / 2 - 1} : Interval{0, count - 1};
}

const Symbol *Symbols::match(const Polynomial &value, Kind kind) const {
  auto id = value.symbol();
  return id && symbols[*id].kind == kind ? &symbols[*id] : nullptr;
}

/// All that tells symbols apart, besides their operands.
static auto keyOf(const Symbol &symbol) {
  // A Stored symbol's `expr` only names it in messages.
  const void *source = symbol.kind == Kind::Opaque ? static_cast<const void *>(symbol.expr)
                                                   : static_cast<const void *>(symbol.decl);
  IntegerType type = symbol.type.value_or(IntegerType{0, false});
  return std::tuple(symbol.kind, source, symbol.since.block, symbol.since.index, type.width,
                    type.isSigned, symbol.index.kind, symbol.index.axis);
}

Polynomial Symbols::intern(Symbol symbol) {
  for (const Polynomial &operand : symbol.operands) {
    if (!operand.isKnown())
      return operand;
    for (const Polynomial::Term &term : operand.terms())
      for (SymbolId id : term.factors)
        symbol.depth = std::max(symbol.depth, symbols[id].depth + 1);
  }
  if (SymbolDepth.isPassedBy(symbol.depth))
    return Polynomial::unknown();

  auto identity = keyOf(symbol);
  auto &alike = byHash[llvm::hash_combine(identity, llvm::hash_combine_range(symbol.operands))];
  for (SymbolId id : alike)
    if (keyOf(symbols[id]) == identity && symbols[id].operands == symbol.operands)
      return Polynomial::of(id);
  alike.push_back(symbols.size());
  symbol.range = rangeOf(symbol);
  symbols.push_back(std::move(symbol));
  return Polynomial::of(alike.back());
}

SymbolId Symbols::newVariable(Interval range) {
  symbols.push_back({.kind = Kind::Variable, .range = range});
  return symbols.size() - 1;
}

Interval Symbols::rangeOf(const Symbol &symbol) const {
  if (symbol.kind == Kind::Thread)
    return {symbol.index.lowest(), symbol.index.highest()};
  Interval ofType = symbol.type ? symbol.type->range() : Interval::everything();
  if (symbol.operands.size() != 2)
    return ofType;
  auto clamped = [&](const Polynomial &operand) {
    Interval range = rangeOf(operand);
    return Interval{std::max(range.lowest, ofType.lowest), std::min(range.highest, ofType.highest)};
  };
  Interval a = clamped(symbol.operands[0]);
  Interval b = clamped(symbol.operands[1]);
  switch (symbol.kind) {
  case Kind::Minimum:
    return {std::min(a.lowest, b.lowest), std::min(a.highest, b.highest)};
  case Kind::Maximum:
    return {std::max(a.lowest, b.lowest), std::max(a.highest, b.highest)};
  case Kind::PowerOfTwo:
    return {1, Integer(1) << static_cast<unsigned>(
                   std::clamp<Integer>(b.highest, 0, symbol.type->width - 1))};
  case Kind::And:
    return b.lowest >= 0 ? Interval{0, b.highest} : ofType;
  case Kind::Or:
  case Kind::Xor:
    return a.lowest >= 0 && b.lowest >= 0
               ? Interval{0,
                          (Integer(1) << std::bit_width(std::uint64_t(a.highest | b.highest))) - 1}
               : ofType;
  case Kind::Remainder:
    return b.lowest >= 0 && b.highest > 0
               ? Interval{a.lowest >= 0 ? 0 : 1 - b.highest, b.highest - 1}
               : ofType;
  case Kind::Quotient:
    // A program that is defined never divides by zero.
    b.lowest += b.lowest == 0 ? 1 : 0;
    return b.lowest > 0 ? Interval{std::min<Integer>(a.lowest / b.lowest, 0),
                                   std::max<Integer>(a.highest / b.lowest, 0)}
                        : ofType;
  default:
    return a.lowest >= 0 && b.lowest >= 0 && b.lowest < 64
               ? Interval{0, a.highest >> static_cast<unsigned>(b.lowest)}
               : ofType;
  }
}

Interval Symbols::rangeOf(const Polynomial &value) const {
  if (!value.isKnown())
    return Interval::everything();
  Interval sum;
  bool unboundedBelow = false;
  bool unboundedAbove = false;
  for (const Polynomial::Term &term : value.terms()) {
    Interval product{term.coefficient, term.coefficient};
    for (SymbolId factor : term.factors)
      product = productOf(product, symbols[factor].range);
    unboundedBelow |= product.lowest <= -Huge;
    unboundedAbove |= product.highest >= Huge;
    sum = {sum.lowest + product.lowest, sum.highest + product.highest};
  }
  return {unboundedBelow ? -Huge : sum.lowest, unboundedAbove ? Huge : sum.highest};
}

Polynomial Symbols::apply(Kind kind, const Polynomial &a, const Polynomial &b, IntegerType type) {
  GPU_TIDY_ASSERT(kind > Kind::Wrapped && kind != Kind::Lane, "the kind takes two operands");
  auto left = a.constant();
  auto right = b.constant();
  if (left && right) {
    auto folded = fold(kind, *left, *right);
    return folded ? *folded : Polynomial::unknown();
  }
  if (kind == Kind::Minimum || kind == Kind::Maximum) {
    Interval difference = rangeOf(a - b);
    if (difference.lowest >= 0 || difference.highest <= 0)
      return (difference.highest <= 0) == (kind == Kind::Minimum) ? a : b;
  }
  if (kind == Kind::And && left)
    return apply(kind, b, a, type);
  if (kind == Kind::Quotient && right && *right > 0 && a.dividedBy(*right).isKnown())
    return a.dividedBy(*right);
  // `n & ~3` is `(n >> 2) * 4`, which shows its divisor.
  if (kind == Kind::And && right)
    for (unsigned shift = 1; shift < type.width; ++shift)
      if (wrap(-(Integer(1) << shift), type) == *right)
        return apply(Kind::ShiftedRight, a, Integer(shift), type) * (Integer(1) << shift);
  return intern({.kind = kind, .type = type, .operands = {a, b}});
}

Polynomial Symbols::wrap(const Polynomial &value, IntegerType type) {
  Interval range = type.range();
  if (range.contains(rangeOf(value)))
    return value;
  Integer size = Integer(1) << type.width;
  // `i + 0xffffffffu` is `i - 1`, and `0xffffffffu * i` is `-i`.
  auto nearestZero = [&](Integer it) { return modulo(it + size / 2, size) - size / 2; };
  // Wrapping an operand first changes nothing modulo this type's size.
  Polynomial plain;
  for (const Polynomial::Term &term : value.terms()) {
    Polynomial product = type.width < 32 ? term.coefficient : nearestZero(term.coefficient);
    for (SymbolId id : term.factors) {
      const Symbol &factor = symbols[id];
      bool isRedundant = factor.kind == Kind::Wrapped && factor.type->width >= type.width;
      product = product * (isRedundant ? factor.operands[0] : Polynomial::of(id));
    }
    plain = plain + product;
  }
  if (!value.isKnown() || !plain.isKnown())
    return Polynomial::unknown();
  Integer constant = nearestZero(plain.constantTerm());
  if (plain.constant())
    return modulo(constant - range.lowest, size) + range.lowest;
  plain = plain.variablePart() + constant;
  if (range.contains(rangeOf(plain)))
    return plain;
  // Adding less than 4 to a multiple of 4 cannot carry.
  Integer carryFree =
      modulo(constant, greatestCommonDivisor(plain.variablePart().commonDivisor(), size / 2));
  return intern({.kind = Kind::Wrapped, .type = type, .operands = {plain - carryFree}}) + carryFree;
}

bool Symbols::mentionsTemplateParameter(const Polynomial &value) const {
  return mentions(value, [&](SymbolId id) {
    return symbols[id].decl && symbols[id].decl->isTemplateParameter();
  });
}

bool Symbols::mentions(const Polynomial &value, llvm::function_ref<bool(SymbolId)> wanted) const {
  return llvm::any_of(value.symbols(), [&](SymbolId id) {
    return wanted(id) || llvm::any_of(symbols[id].operands, [&](const Polynomial &operand) {
             return mentions(operand, wanted);
           });
  });
}

std::optional<Polynomial> Symbols::replaced(SymbolId id, Replacement replacement) {
  if (auto value = replacement(id))
    return value->symbol() == id ? std::nullopt : value;
  std::optional<Symbol> symbol;
  for (auto [index, operand] : llvm::enumerate(symbols[id].operands))
    if (auto value = replaced(operand, replacement))
      (symbol ? *symbol : symbol.emplace(symbols[id])).operands[index] = std::move(*value);
  if (!symbol)
    return std::nullopt;
  if (symbol->kind == Kind::Stored)
    return intern(std::move(*symbol));
  return symbol->kind == Kind::Wrapped
             ? wrap(symbol->operands[0], *symbol->type)
             : apply(symbol->kind, symbol->operands[0], symbol->operands[1], *symbol->type);
}

std::optional<Polynomial> Symbols::replaced(const Polynomial &value, Replacement replacement) {
  SmallVector<std::pair<SymbolId, Polynomial>, 2> changed;
  for (SymbolId id : value.symbols())
    if (auto other = replaced(id, replacement))
      changed.emplace_back(id, std::move(*other));
  if (changed.empty())
    return std::nullopt;
  Polynomial result;
  for (const Polynomial::Term &term : value.terms()) {
    Polynomial product = term.coefficient;
    for (SymbolId id : term.factors) {
      const auto *found = llvm::find_if(changed, [&](const auto &it) { return it.first == id; });
      product = product * (found == changed.end() ? Polynomial::of(id) : found->second);
    }
    result += product;
  }
  return result;
}

Polynomial Symbols::substitute(const Polynomial &value, Replacement replacement) {
  return replaced(value, replacement).value_or(value);
}

Polynomial Symbols::substitute(const Polynomial &value, SymbolId symbol,
                               const Polynomial &replacement) {
  return substitute(
      value, [&](SymbolId id) { return id == symbol ? std::optional(replacement) : std::nullopt; });
}

Polynomial Symbols::unwrap(const Polynomial &value, llvm::function_ref<bool(SymbolId)> chosen) {
  return substitute(value, [&](SymbolId id) -> std::optional<Polynomial> {
    if (symbols[id].kind != Kind::Wrapped)
      return std::nullopt;
    return chosen(id) ? unwrap(symbols[id].operands[0], chosen) : Polynomial::of(id);
  });
}

Polynomial Symbols::lowBitsOf(const Polynomial &value, unsigned bits) {
  return substitute(value, [&](SymbolId id) -> std::optional<Polynomial> {
    // Only sums and products keep the low bits: a quotient or a minimum sees the high ones too.
    bool keepsThem = symbols[id].kind == Kind::Wrapped && symbols[id].type->width >= bits;
    return keepsThem ? lowBitsOf(symbols[id].operands[0], bits) : Polynomial::of(id);
  });
}

Unwrapped Symbols::unwrapWide(const Polynomial &value) {
  auto [entry, isNew] = unwrapped.try_emplace(value);
  if (isNew)
    entry->second = unwrap(value, [&](SymbolId id) { return symbols[id].type->width >= 32; });
  return {entry->second, value.isKnown() && !(entry->second == value)};
}

} // namespace clang::gputidy
