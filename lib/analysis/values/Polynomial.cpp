#include "gpu-tidy/analysis/values/Polynomial.h"

#include "gpu-tidy/support/Assert.h"
#include "gpu-tidy/support/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace clang::gputidy {

constexpr Limit Terms{32, "terms of a polynomial"};
constexpr Limit Degree{Factors::HighestDegree, "factors of a term"};
constexpr Integer LargestCoefficient = Integer(1) << 100;

void Factors::insert(SymbolId id) {
  GPU_TIDY_ASSERT(count < HighestDegree, "there is room for a factor");
  size_t place = count++;
  for (; place > 0 && ids[place - 1] > id; --place)
    ids[place] = ids[place - 1];
  ids[place] = id;
}

Polynomial::Polynomial(Integer constant) { add({{}, constant}); }

Polynomial Polynomial::of(SymbolId symbol) {
  Polynomial result;
  result.sum.emplace_back(Term{{}, 1}).factors.insert(symbol);
  return result;
}

Polynomial Polynomial::unknown() {
  Polynomial result;
  result.known = false;
  return result;
}

void Polynomial::add(const Term &term) {
  if (!known || term.coefficient == 0)
    return;
  auto *place = llvm::find_if(sum, [&](const Term &it) { return !(it.factors < term.factors); });
  if (place == sum.end() || place->factors != term.factors)
    place = sum.insert(place, term);
  else
    place->coefficient += term.coefficient;
  if (place->coefficient == 0)
    sum.erase(place);
  else if (magnitude(place->coefficient) > LargestCoefficient || Terms.isPassedBy(sum.size()))
    *this = unknown();
}

llvm::SmallVector<Polynomial::Term, 4> Polynomial::termsAsRead() const {
  llvm::SmallVector<Term, 4> ordered = sum;
  llvm::stable_sort(ordered, [](const Term &a, const Term &b) {
    return std::pair(a.coefficient < 0, a.factors.empty()) <
           std::pair(b.coefficient < 0, b.factors.empty());
  });
  return ordered;
}

std::optional<Integer> Polynomial::constant() const {
  if (!known || sum.size() > 1 || (sum.size() == 1 && !sum.front().factors.empty()))
    return std::nullopt;
  return constantTerm();
}

Integer Polynomial::constantTerm() const {
  return !sum.empty() && sum.front().factors.empty() ? sum.front().coefficient : 0;
}

Polynomial Polynomial::variablePart() const {
  Polynomial result = *this;
  if (constantTerm() != 0)
    result.sum.erase(result.sum.begin());
  return result;
}

std::optional<SymbolId> Polynomial::symbol() const {
  if (sum.size() != 1 || sum.front().coefficient != 1 || sum.front().factors.size() != 1)
    return std::nullopt;
  return sum.front().factors.front();
}

llvm::SmallVector<SymbolId> Polynomial::symbols() const {
  llvm::SmallVector<SymbolId> all;
  for (const Term &term : sum)
    all.append(term.factors.begin(), term.factors.end());
  std::ranges::sort(all);
  all.erase(llvm::unique(all), all.end());
  return all;
}

Integer Polynomial::commonDivisor() const {
  Integer divisor = known ? 0 : 1;
  for (const Term &term : sum)
    divisor = greatestCommonDivisor(divisor, term.coefficient);
  return divisor;
}

Polynomial Polynomial::dividedBy(Integer divisor) const {
  if (divisor == 0 || commonDivisor() % divisor != 0)
    return unknown();
  Polynomial result = *this;
  for (Term &term : result.sum)
    term.coefficient /= divisor;
  return result;
}

Polynomial Polynomial::coefficientOf(SymbolId symbol) const {
  Polynomial result = known ? Polynomial() : unknown();
  for (const Term &term : sum) {
    Term rest{{}, term.coefficient};
    for (SymbolId factor : term.factors)
      if (factor != symbol)
        rest.factors.insert(factor);
    size_t power = term.factors.size() - rest.factors.size();
    if (power > 1)
      return unknown();
    if (power == 1)
      result.add(rest);
  }
  return result;
}

Polynomial &Polynomial::operator+=(const Polynomial &other) {
  if (!other.known)
    return *this = other;
  for (const Term &term : other.sum)
    add(term);
  return *this;
}

Polynomial &Polynomial::operator-=(const Polynomial &other) {
  if (!other.known)
    return *this = other;
  for (const Term &term : other.sum)
    add({term.factors, -term.coefficient});
  return *this;
}

Polynomial operator*(const Polynomial &a, const Polynomial &b) {
  if (!a.known || !b.known)
    return Polynomial::unknown();
  if (a.constant() == 1 || b.constant() == 1)
    return a.constant() == 1 ? b : a;
  Polynomial result;
  for (const Polynomial::Term &left : a.sum)
    for (const Polynomial::Term &right : b.sum) {
      auto coefficient = productWithin(left.coefficient, right.coefficient, LargestCoefficient);
      if (!coefficient || Degree.isPassedBy(left.factors.size() + right.factors.size()))
        return Polynomial::unknown();
      Polynomial::Term product{left.factors, *coefficient};
      for (SymbolId factor : right.factors)
        product.factors.insert(factor);
      result.add(product);
    }
  return result;
}

bool operator<(const Polynomial &a, const Polynomial &b) {
  if (a.known != b.known)
    return b.known;
  return std::ranges::lexicographical_compare(a.sum, b.sum, [](const auto &x, const auto &y) {
    return x.factors != y.factors ? x.factors < y.factors : x.coefficient < y.coefficient;
  });
}

llvm::hash_code hash_value(const Polynomial &value) { // NOLINT(*-identifier-naming)
  size_t hash = 0;
  for (const Polynomial::Term &term : value.sum) {
    hash = (hash * 31) + static_cast<size_t>(term.coefficient);
    for (SymbolId factor : term.factors)
      hash = (hash * 8191) + factor;
  }
  return llvm::hash_value(hash);
}

} // namespace clang::gputidy
