#pragma once

#include "gpu-tidy/analysis/flow/FlowGraph.h"
#include "gpu-tidy/analysis/values/Polynomial.h"
#include "gpu-tidy/target/ThreadIndex.h"

#include <deque>
#include <map>

namespace clang::gputidy {

struct Interval {
  Integer lowest = 0;
  Integer highest = 0;

  bool operator==(const Interval &) const = default;
  static Interval everything();
  bool contains(Interval other) const { return lowest <= other.lowest && other.highest <= highest; }
};

Interval productOf(Interval a, Interval b);

struct IntegerType {
  unsigned width = 64;
  bool isSigned = true;

  /// Nothing for types that are not integers of up to 64 bits.
  static std::optional<IntegerType> of(QualType type, const ASTContext &context);
  Interval range() const;
};

struct Symbol {
  enum class Kind : std::uint8_t {
    Named,    ///< The address of `decl`, or its value if it is a template parameter.
    Thread,   ///< The thread index `index`.
    Stored,   ///< What is at the address `operands[0]`, in the version `since`.
    Opaque,   ///< The latest value of `expr`, computed at `since`.
    Variable, ///< Any number of its range. Only `Symbols::newVariable` makes one.
    Wrapped,  ///< `operands[0]`, reduced to the range of `type`.
    Quotient,
    Remainder,
    ShiftedRight,
    PowerOfTwo, ///< `1 << operands[1]`.
    And,
    Minimum,
    Maximum,
    // Only the prover and `Evaluator::detailOf` make these.
    Or,
    Xor,
    Lane, ///< The thread's number in its wave.
  };
  Kind kind = Kind::Opaque;
  /// Pointers have none.
  std::optional<IntegerType> type;
  SmallVector<Polynomial, 1> operands;
  Position since;
  const NamedDecl *decl = nullptr;
  const Expr *expr = nullptr;
  ThreadIndex index;
  Interval range;
  unsigned depth = 0;
};

/// A value with its arithmetic of 32 bits or more taken not to wrap. Each way to get at it says
/// what becomes of that assumption.
class Unwrapped {
public:
  Unwrapped(Polynomial value, bool isAssumed) : value(std::move(value)), isAssumed(isAssumed) {}

  bool assumesNoWrap() const { return isAssumed; }
  /// What the author means: for messages, for finding candidates, and for ruling a fix out.
  const Polynomial &asMeant() const { return value; }
  /// For an answer that others rely on, and that hands the flag on to them.
  const Polynomial &assuming(bool &assumesNoWrap) const {
    assumesNoWrap |= isAssumed;
    return value;
  }

private:
  Polynomial value;
  bool isAssumed;
};

/// The symbols of one function's polynomials. A polynomial is always the exact value: where
/// arithmetic may wrap, a Wrapped symbol stands for the result. Equal symbols are made once.
class Symbols {
public:
  const Symbol &operator[](SymbolId id) const {
    GPU_TIDY_ASSERT(id < symbols.size(), "the symbol is of this table");
    return symbols[id];
  }
  /// The symbol, when the polynomial is just one of this kind.
  const Symbol *match(const Polynomial &value, Symbol::Kind kind) const;

  size_t size() const { return symbols.size(); }

  Polynomial intern(Symbol symbol);
  SymbolId newVariable(Interval range);
  /// For a kind with two operands. Nothing where the operator is undefined.
  static std::optional<Integer> fold(Symbol::Kind kind, Integer a, Integer b);
  /// An operator on two values, folded where that is possible.
  Polynomial apply(Symbol::Kind kind, const Polynomial &a, const Polynomial &b, IntegerType type);
  /// The value converted to the type.
  Polynomial wrap(const Polynomial &value, IntegerType type);

  Interval rangeOf(const Polynomial &value) const;

  /// Looks into the operands of symbols too.
  bool mentions(const Polynomial &value, llvm::function_ref<bool(SymbolId)> wanted) const;
  bool mentionsTemplateParameter(const Polynomial &value) const;

  /// Replaces each symbol for which `replacement` answers, at any depth, and folds again.
  using Replacement = llvm::function_ref<std::optional<Polynomial>(SymbolId)>;
  Polynomial substitute(const Polynomial &value, Replacement replacement);
  Polynomial substitute(const Polynomial &value, SymbolId symbol, const Polynomial &replacement);

  /// The value if the chosen Wrapped symbols never wrap.
  Polynomial unwrap(const Polynomial &value, llvm::function_ref<bool(SymbolId)> chosen);
  Unwrapped unwrapWide(const Polynomial &value);
  /// Equal to the value modulo 2^`bits`, which is enough for divisors and alignment.
  Polynomial lowBitsOf(const Polynomial &value, unsigned bits = 32);

  /// In the source's own names, for messages.
  std::string print(const Polynomial &value) const;

private:
  /// Nothing when it stays as it is.
  std::optional<Polynomial> replaced(SymbolId id, Replacement replacement);
  std::optional<Polynomial> replaced(const Polynomial &value, Replacement replacement);
  Interval rangeOf(const Symbol &symbol) const;
  std::string print(const Symbol &symbol) const;

  std::deque<Symbol> symbols;
  llvm::DenseMap<llvm::hash_code, SmallVector<SymbolId, 2>> byHash;
  std::map<Polynomial, Polynomial> unwrapped;
};

} // namespace clang::gputidy
