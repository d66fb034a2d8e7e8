#include "Multiples.h"

namespace clang::gputidy {

using Kind = Symbol::Kind;

static Polynomial meant(const Polynomial &value, Symbols &symbols) {
  return symbols.unwrapWide(value).asMeant();
}

Polynomial settledBy(ArrayRef<Comparison> conditions, const Polynomial &value, Symbols &symbols) {
  auto isAtLeast = [&](const Polynomial &larger, const Polynomial &smaller) {
    return llvm::any_of(conditions, [&](const Comparison &it) {
      return it.kind == Comparison::Kind::NotNegative &&
             meant(larger - smaller - it.slack, symbols).constant() >= 0;
    });
  };
  Polynomial settled =
      symbols.substitute(meant(value, symbols), [&](SymbolId id) -> std::optional<Polynomial> {
        Symbol choice = symbols[id];
        if (choice.kind == Kind::Minimum || choice.kind == Kind::Maximum)
          for (unsigned larger : {0U, 1U})
            if (isAtLeast(choice.operands[larger], choice.operands[1 - larger]))
              return choice.operands[choice.kind == Kind::Maximum ? larger : 1 - larger];
        return std::nullopt;
      });
  return meant(settled, symbols);
}

/// The `n` of `value % n == 0`, or of its spelling with a mask.
static Integer testedDivisorOf(const Polynomial &value, ArrayRef<Comparison> conditions,
                               Symbols &symbols) {
  Integer divisor = 1;
  for (const Comparison &test : conditions)
    for (const Polynomial &slack : {test.slack, test.slack * -1}) {
      auto rest = slack.symbol() ? std::optional(symbols[*slack.symbol()]) : std::nullopt;
      if (!rest || test.kind != Comparison::Kind::Zero ||
          (rest->kind != Kind::Remainder && rest->kind != Kind::And))
        continue;
      for (unsigned side : {0U, 1U})
        if (auto number = rest->operands[1 - side].constant();
            number > 0 && meant(rest->operands[side] - value, symbols) == 0) {
          if (rest->kind == Kind::And)
            divisor = std::max(divisor, (*number + 1) & -(*number + 1));
          else if (side == 0)
            divisor = std::max(divisor, *number);
        }
    }
  return divisor;
}

Integer divisorOf(const Polynomial &value, ArrayRef<Comparison> conditions, Symbols &symbols) {
  if (!value.isKnown())
    return 1;
  Polynomial inUnits = symbols.substitute(meant(value, symbols), [&](SymbolId id) {
    Integer unit = testedDivisorOf(Polynomial::of(id), conditions, symbols);
    return unit > 1 ? std::optional(Polynomial::of(id) * unit) : std::nullopt;
  });
  Integer divisor = inUnits.isKnown() ? inUnits.commonDivisor() : 1;
  return divisor == 0 ? 0 : std::max(divisor, testedDivisorOf(value, conditions, symbols));
}

std::optional<Integer> leastOf(const Polynomial &value, Symbols &symbols) {
  Polynomial least = meant(value, symbols);
  for (SymbolId id : least.symbols()) {
    Symbol quotient = symbols[id];
    if (quotient.kind != Kind::Quotient)
      continue;
    Polynomial divisor = meant(quotient.operands[1], symbols);
    Polynomial factor = least.coefficientOf(id);
    if (factor.terms().size() != 1 || divisor.terms().size() != 1)
      continue;
    Integer times = factor.terms().front().coefficient / divisor.terms().front().coefficient;
    if (factor == divisor * times)
      least +=
          (quotient.operands[0] - (times > 0 ? divisor - 1 : 0) - divisor * Polynomial::of(id)) *
          times;
  }
  return meant(least, symbols).constant();
}

bool isMultipleOf(const Polynomial &whole, const Polynomial &part) {
  if (!whole.isKnown() || !part.isKnown() || part.terms().size() != 1)
    return whole == part;
  const Polynomial::Term &product = part.terms().front();
  return llvm::all_of(whole.terms(), [&](const Polynomial::Term &it) {
    return it.coefficient % product.coefficient == 0 &&
           std::ranges::includes(it.factors, product.factors);
  });
}

} // namespace clang::gputidy
