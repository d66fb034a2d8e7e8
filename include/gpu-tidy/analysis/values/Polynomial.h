#pragma once

#include "gpu-tidy/analysis/values/Integer.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/SmallVector.h"

#include <array>
#include <optional>

namespace clang::gputidy {

using SymbolId = unsigned;

/// The symbols of one product, sorted. Unlike a SmallVector, it is copied as plain bytes.
class Factors {
public:
  static constexpr size_t HighestDegree = 6;

  const SymbolId *begin() const { return ids.data(); }
  const SymbolId *end() const { return begin() + count; }
  size_t size() const { return count; }
  bool empty() const { return count == 0; }
  SymbolId front() const { return ids.front(); }

  void insert(SymbolId id);

  friend bool operator==(const Factors &a, const Factors &b) = default;
  friend bool operator<(const Factors &a, const Factors &b) {
    return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());
  }

private:
  unsigned count = 0;
  std::array<SymbolId, HighestDegree> ids = {};
};

/// A sum of constant multiples of products of symbols, over the mathematical integers.
/// Arithmetic that grows too large gives an unknown polynomial, which equals nothing.
class Polynomial {
public:
  struct Term {
    /// Empty for the constant term.
    Factors factors;
    Integer coefficient = 0;

    bool operator==(const Term &other) const = default;
  };

  Polynomial() = default;
  Polynomial(Integer constant); // NOLINT(google-explicit-constructor)
  static Polynomial of(SymbolId symbol);
  static Polynomial unknown();

  bool isKnown() const { return known; }
  llvm::ArrayRef<Term> terms() const { return sum; }
  /// As people write them: what is added before what is subtracted, and constants last in each.
  llvm::SmallVector<Term, 4> termsAsRead() const;
  std::optional<Integer> constant() const;
  Integer constantTerm() const;
  Polynomial variablePart() const;
  /// Set when the polynomial is exactly one symbol.
  std::optional<SymbolId> symbol() const;
  llvm::SmallVector<SymbolId> symbols() const;

  /// The greatest number that divides every coefficient; 0 for the zero polynomial.
  Integer commonDivisor() const;
  /// Unknown unless `divisor` divides every coefficient.
  Polynomial dividedBy(Integer divisor) const;
  /// The `c` of `c * symbol + rest`. Unknown when the symbol is squared.
  Polynomial coefficientOf(SymbolId symbol) const;

  Polynomial &operator+=(const Polynomial &other);
  Polynomial &operator-=(const Polynomial &other);
  friend Polynomial operator+(Polynomial a, const Polynomial &b) { return std::move(a += b); }
  friend Polynomial operator*(const Polynomial &a, const Polynomial &b);
  friend Polynomial operator-(Polynomial a, const Polynomial &b) { return std::move(a -= b); }
  friend bool operator==(const Polynomial &a, const Polynomial &b) {
    return a.known && b.known && a.sum == b.sum;
  }
  /// An arbitrary order, for use as a key.
  friend bool operator<(const Polynomial &a, const Polynomial &b);
  friend llvm::hash_code hash_value(const Polynomial &value); // NOLINT(*-identifier-naming)

private:
  void add(const Term &term);

  llvm::SmallVector<Term, 4> sum;
  bool known = true;
};

} // namespace clang::gputidy
