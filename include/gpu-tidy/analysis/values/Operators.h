#pragma once

#include "gpu-tidy/analysis/values/Symbols.h"

namespace clang::gputidy {

/// A comparison of integers or pointers, as `slack >= 0`, `slack != 0` or `slack == 0`.
struct Comparison {
  enum class Kind : std::uint8_t { NotNegative, NotZero, Zero };
  Kind kind = Kind::NotNegative;
  Polynomial slack;

  Comparison negated() const;
  bool holdsFor(Integer value) const {
    return kind == Kind::NotNegative ? value >= 0 : (value == 0) == (kind == Kind::Zero);
  }
};

/// What the language's operators and layouts make of polynomials. Addresses count bytes.
class Operators {
public:
  /// With `shared`, its polynomials are of another's symbols.
  explicit Operators(ASTContext &context, Symbols *shared = nullptr)
      : context(context), table(shared ? *shared : ownTable) {}
  Operators(const Operators &) = delete;

  Symbols &symbols() { return table; }
  std::optional<Integer> sizeOf(QualType type) const;
  std::optional<IntegerType> integerType(QualType type) const;

  /// What a cast along the bases of a class adds to an address.
  Polynomial offsetOf(const CastExpr &cast) const;
  Polynomial offsetOf(const FieldDecl &field) const;
  Polynomial arithmetic(BinaryOperatorKind opcode, const Polynomial &a, const Polynomial &b,
                        QualType type);
  Polynomial converted(const Polynomial &value, QualType type);
  Polynomial scaled(const Polynomial &count, QualType element);
  static Comparison compare(BinaryOperatorKind opcode, const Polynomial &a, const Polynomial &b);

protected:
  ASTContext &context;
  Symbols ownTable;
  Symbols &table;
};

} // namespace clang::gputidy
