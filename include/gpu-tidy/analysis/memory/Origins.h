#pragma once

#include "gpu-tidy/analysis/syntax/CallSite.h"
#include "gpu-tidy/analysis/syntax/Variables.h"

#include <cstdint>
#include <map>

namespace clang::gputidy {

/// The object that an address lies in, wherever in the function it is computed.
struct Origin {
  enum class Kind : std::uint8_t {
    Unknown,
    Temporary,
    Variable, ///< The variable `decl` itself.
    Pointee,  ///< What the parameter `decl` points or refers to; `this` when `decl` is a method.
    Indirect, ///< What a pointer kept in `decl` (in its `field`, if any) points to.
  };
  Kind kind = Kind::Unknown;
  const ValueDecl *decl = nullptr;
  const FieldDecl *field = nullptr;
  bool isOfOneThread = false;

  auto operator<=>(const Origin &) const = default;

  static Origin of(const VarDecl &variable);

  /// Null unless the kind is Variable.
  const VarDecl *variable() const;
  /// A variable that each thread has to itself.
  bool isLocal() const { return isOfOneThread; }
  /// The function whose caller chooses the object, if any.
  const FunctionDecl *parameterOwner() const;
  /// As the author would name it; "" when it has no name.
  std::string name() const;
};

/// Traces addresses back to their objects, for all functions of a translation unit.
class Origins {
public:
  Origins(SyntaxTrees &trees, Variables &variables) : trees(trees), variables(variables) {}

  Origin ofLValue(const Expr &lvalue, const FunctionDecl &function);
  Origin ofPointer(const Expr &pointer, const FunctionDecl &function);

  /// An origin of the callee, in the terms of the function that makes the call.
  Origin inCaller(Origin origin, const CallSite &call, const FunctionDecl &caller);

private:
  Origin targetOf(const VarDecl &pointerOrReference);
  Origin ofLoadedPointer(const Expr &lvalue, const FunctionDecl &function);
  Origin ofResult(const Expr &call, const FunctionDecl &function);
  Origin returnedBy(const FunctionDecl &callee);
  Origin storedIn(Origin holder, const FieldDecl *field, const FunctionDecl &function);
  /// Itself, or through a callee.
  bool assigns(const FunctionDecl &function, const FieldDecl &field);

  SyntaxTrees &trees;
  Variables &variables;
  llvm::DenseMap<const ValueDecl *, Origin> targets;
  llvm::DenseMap<std::pair<const FunctionDecl *, const FieldDecl *>, bool> assignments;
};

} // namespace clang::gputidy
