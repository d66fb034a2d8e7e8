#pragma once

#include "gpu-tidy/analysis/syntax/NodeNumbering.h"

#include "gpu-tidy/support/Assert.h"
#include "gpu-tidy/support/Limits.h"

#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace clang::gputidy {

/// A run of nodes in preorder. A statement with all its descendants is one.
struct Region {
  unsigned begin = 0;
  unsigned end = 0;

  bool contains(unsigned node) const { return begin <= node && node < end; }
};

/// The evaluated nodes of one function, numbered in preorder, so that "inside" is a comparison.
/// A thread index is one leaf, whatever the SDK expands it to.
class SyntaxTree {
public:
  enum class Lambdas : bool { Skip, Enter };

  SyntaxTree(const FunctionDecl &function, Lambdas lambdas, size_t likelySize = 0);

  ArrayRef<const Stmt *> nodes() const { return numbering.nodes(); }
  /// Those of `nodes` that are calls or constructions.
  ArrayRef<const Stmt *> calls() const { return callNodes; }
  /// The comparisons of pointers.
  ArrayRef<const BinaryOperator *> pointerTests() const { return testNodes; }
  /// The names that are not simply read, which are the few.
  ArrayRef<const DeclRefExpr *> unreadNames() const { return nameNodes; }
  /// Those that have no children here, though they may in the AST.
  ArrayRef<const Expr *> wholes() const { return wholeNodes; }
  ArrayRef<const Stmt *> nodesIn(Region region) const;
  ArrayRef<const Stmt *> nodesIn(const Stmt &stmt) const { return nodesIn(regionOf(stmt)); }

  /// Its place in `nodes`; one past the last for a statement that is not in the tree.
  unsigned numberOf(const Stmt &stmt) const { return numbering.numberOf(stmt); }
  /// Empty for a statement that is not in the tree.
  Region regionOf(const Stmt &stmt) const {
    unsigned number = numberOf(stmt);
    return number == nodes().size() ? Region() : Region{number, entries[number].end};
  }
  bool contains(Region region, const Stmt &stmt) const { return region.contains(numberOf(stmt)); }
  bool contains(const Stmt &outer, const Stmt &inner) const {
    return contains(regionOf(outer), inner);
  }

  const Stmt *parentOf(const Stmt &stmt) const {
    unsigned parent = entries[numberOf(stmt)].parent;
    return parent == NoParent ? nullptr : nodes()[parent];
  }

  /// The nearest ancestor that the author wrote, other than parentheses.
  const Stmt *userOf(const Expr &expr) const;

  /// `expr` with the parentheses written around it.
  const Expr &withParentheses(const Expr &expr) const;

  /// Stands where a statement can: in a block, or as a branch or loop body.
  bool isStatement(const Stmt &stmt) const;

  /// The innermost statement that is or holds `stmt`.
  const Stmt *statementOf(const Stmt &stmt) const;

  /// Null for parameters and for what other functions declare.
  const DeclStmt *declarationOf(const Decl &decl) const { return declarations.lookup(&decl); }

  bool declaresIn(Region region, const Decl &decl) const {
    return declarationOf(decl) && contains(region, *declarationOf(decl));
  }

  unsigned depth() const { return deepest; }
  bool hasLambda() const { return lambdaSeen; }
  /// It has a label, or a `case` in the midst of another statement, so control may land anywhere.
  bool hasSideEntrance() const;

private:
  static constexpr unsigned NoParent = ~0U;
  struct Entry {
    unsigned parent = NoParent;
    unsigned end = 0;
  };

  void add(const Stmt &root, Lambdas lambdas);

  NodeNumbering numbering;
  std::vector<Entry> entries;
  std::vector<const Stmt *> callNodes;
  std::vector<const BinaryOperator *> testNodes;
  std::vector<const DeclRefExpr *> nameNodes;
  std::vector<const Expr *> wholeNodes;

  llvm::DenseMap<const Decl *, const DeclStmt *> declarations;
  unsigned deepest = 0;
  bool lambdaSeen = false;
  mutable std::optional<bool> sideEntrance;
};

/// The tree of each function of a translation unit, without its lambdas' bodies, built once.
class SyntaxTrees {
public:
  const SyntaxTree &of(const FunctionDecl &function);

private:
  llvm::DenseMap<const FunctionDecl *, std::unique_ptr<SyntaxTree>> trees;
  /// The instantiations of a template share its location, and are of much the same size.
  llvm::DenseMap<SourceLocation, size_t> latestSizes;
};

/// Removes parentheses, implicit casts, temporaries and implicit copies.
const Expr &written(const Expr &expr);

/// Such as `__builtin_constant_p(x)`, which never evaluates its arguments.
bool isUnevaluatedCall(const CallExpr &call);

/// What the operand of `__builtin_assume` rests on, though no access in the tree shows it.
enum class Assumed : std::uint8_t { Constants, Locals, Memory };
Assumed assumedBy(const CallExpr &call);

/// The implicit cast that reads its operand.
bool isLoad(const Stmt *node);

/// The variable, function or member that the node names; null for any other node.
const NamedDecl *namedBy(const Stmt &node);

/// The variable that `expr` names, or null.
const VarDecl *variableOf(const Expr &expr);

/// The body of a loop statement; null for any other statement.
const Stmt *loopBodyOf(const Stmt &stmt);

} // namespace clang::gputidy
