#pragma once

#include "gpu-tidy/prove/Guards.h"

namespace clang::gputidy {

/// The values of a kernel, of any type, as polynomials. Arithmetic of 32 bits or more is taken not
/// to overflow, and kernel arguments not to be negative. What is no integer is a lone symbol.
class Terms : public Unknowns {
public:
  using Unknowns::Unknowns;

  /// A new value, of which nothing is known. It need not be the same for two threads, by default.
  Polynomial opaque(QualType type, Role roles = Role::Thread, const Polynomial *origin = nullptr);
  Polynomial argument(QualType type, std::string name);
  /// What some function makes of the operands. `function` tells functions apart.
  Polynomial derived(size_t function, ArrayRef<Polynomial> operands, QualType type);
  Polynomial loaded(const Polynomial &address, unsigned version, QualType type, Role roles);
  Polynomial real(double number) const;
  Polynomial assembled(std::vector<ValuePart> parts);
  Polynomial partOf(const Polynomial &whole, Integer offset, Integer size, QualType type);

  Polynomial flag(Guard guard);
  Polynomial choice(Guard guard, const Polynomial &whenTrue, const Polynomial &whenFalse);
  /// A flag that multiplies a symbol with one of these roles, or any flag for `Role::None`.
  std::optional<SymbolId> flagIn(const Polynomial &value, Role beside = Role::None);
  /// Holds only where the guard surely does, whatever its opaque values are.
  Guard certain(Guard guard);

  /// Unknown where nothing shows what makes the value differ between threads.
  Polynomial originOf(const Polynomial &value);

  Polynomial compute(BinaryOperatorKind opcode, const Polynomial &a, const Polynomial &b,
                     QualType type);
  Polynomial convert(const Polynomial &value, QualType from, QualType to);
  /// `type` is that of the operands.
  Guard relation(BinaryOperatorKind opcode, const Polynomial &a, const Polynomial &b,
                 QualType type);
  Polynomial extreme(Symbol::Kind kind, const Polynomial &a, const Polynomial &b, QualType type);
  /// `&`, `|` or `^` with a number, in terms of quotients and remainders where it has few runs of
  /// bits.
  Polynomial bitwise(Symbol::Kind kind, const Polynomial &a, Integer bits, IntegerType type);
  /// Both round down, and the divisor is positive.
  Polynomial quotient(const Polynomial &a, Integer divisor, IntegerType type);
  Polynomial remainder(const Polynomial &a, Integer divisor, IntegerType type);

  Guards guards{*this};

private:
  /// Values share their parts, so a search that forgot them could take exponential time.
  using Tried = llvm::SmallDenseSet<std::pair<SymbolId, Role>, 16>;

  Polynomial originOf(const Polynomial &value, Tried &tried);
  Polynomial addOfType(Unknown unknown, QualType type);
  Polynomial fitted(const Polynomial &value, IntegerType type);
  Polynomial exact(const Polynomial &value, IntegerType type);
  Polynomial divided(Symbol::Kind kind, const Polynomial &a, const Polynomial &b, IntegerType type);
  Polynomial masked(const Polynomial &a, Integer bits, IntegerType type);
  Guard isLess(const Polynomial &a, const Polynomial &b, IntegerType type);

  llvm::DenseMap<llvm::hash_code, SymbolId> made;
  llvm::DenseMap<Guard, SymbolId> flags;
  llvm::DenseMap<Guard, Guard> certainties;
};

} // namespace clang::gputidy
