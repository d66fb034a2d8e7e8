#pragma once

#include "TracedMemory.h"
#include "gpu-tidy/analysis/FunctionFacts.h"
#include "gpu-tidy/program/Callables.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

/// Runs a library's small functions on symbols, with their objects, references and lambdas. It
/// takes a branch whose condition is a constant; what any other assigns becomes unknown. Its
/// polynomials are in the symbols of the user's function.
class Tracer final : public Evaluator {
public:
  using AlikeTest = llvm::function_ref<bool(const NamedDecl &)>;

  Tracer(FunctionFacts &user, AlikeTest holdsAlike)
      : Evaluator(user.context, &user.symbols), user(user), holdsAlike(holdsAlike) {}

  /// Runs the kernel, into each branch and loop that the path lies in. Empty if it gets lost.
  std::vector<Polynomial> argumentsAtEndOf(const LibraryLaunch &launch);
  /// For a call in the user's function.
  Polynomial resultOf(const CallSite &site, bool isAddress);

private:
  struct Frame {
    const FunctionDecl *function = nullptr;
    llvm::DenseMap<const ValueDecl *, unsigned> variables =
        llvm::DenseMap<const ValueDecl *, unsigned>();
    std::vector<Polynomial> addresses;
    Polynomial self = Polynomial::unknown();
    /// Where a returned record goes.
    Polynomial destination = Polynomial::unknown();
    Polynomial result = Polynomial::unknown();
    bool hasReturned = false;
    /// What is left of the path, if it leads through this call.
    ArrayRef<Call> path;

    void bind(const ValueDecl &variable, Polynomial address);
  };

  // Tracer.cpp: expressions.
  Polynomial compute(const Expr &expr) override;
  Polynomial addressOf(const Expr &lvalue) override;
  Polynomial heldBy(const Expr &lvalue) override;
  Polynomial heldBefore(const UnaryOperator &step) override;
  Polynomial storedIn(const Expr & /*lvalue*/) override { return Polynomial::unknown(); }
  Polynomial addressOfThis(const CXXThisExpr & /*self*/) override;
  Position positionOf(const Expr & /*expr*/) override { return {}; }
  Polynomial addressOf(const ValueDecl &decl);
  Polynomial addressOfCapture(const ValueDecl *variable);
  Polynomial addressInUser(const Expr &lvalue);
  Polynomial assign(const Expr &assignment);
  std::optional<bool> truthOf(const Expr &condition);
  Polynomial read(const Polynomial &address, QualType type);
  Polynomial readUntraced(const Polynomial &address, QualType type);
  void write(const Polynomial &address, QualType type, const Polynomial &value);
  Polynomial temporaryFor(const Expr &value);
  /// Some value that all threads share.
  Polynomial newSymbol();
  Polynomial newObject();
  bool isInUser() const { return frame == nullptr; }

  // TracedCalls.cpp: objects, statements and calls.
  void initialise(const Polynomial &address, QualType type, const Expr &given);
  void initialiseParts(const Polynomial &address, QualType type, ArrayRef<const Expr *> values);
  Polynomial place(QualType type, const Expr *value);
  Polynomial enter(const CallSite &site, const Polynomial &destination);
  void construct(const CXXConstructorDecl &constructor);
  void run(const Stmt *stmt);
  void runOnPath(const Stmt &stmt);
  void runExpression(const Expr &expr);
  void runLoop(const ForStmt &loop);
  void declare(const Decl &decl);
  void leave(const Expr *value);
  bool mayDependOnThread(const Stmt &node);
  void skip(const Stmt &stmt);
  bool hasStopped();

  FunctionFacts &user;
  AlikeTest holdsAlike;
  TracedMemory memory;
  /// Null while it is in the user's function.
  Frame *frame = nullptr;
  const Expr *userCall = nullptr;
  std::optional<std::vector<Polynomial>> arguments;
  unsigned objects = 0;
  unsigned steps = 0;
  unsigned calls = 0;
};

} // namespace clang::gputidy
