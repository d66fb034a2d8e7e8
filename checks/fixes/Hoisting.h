#pragma once

#include "gpu-tidy/analysis/loops/Invariance.h"
#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Builds a fix that puts code before a loop, and perhaps after it. What could fault is guarded, so
/// that it runs only where the original did.
class Hoisting {
public:
  Hoisting(const Loop &loop, CheckContext &context);

  /// Moves the motion's definitions out of the loop, and takes on its assumptions.
  void move(const Motion &motion);
  /// Adds a constant that holds `value`, which stands in the loop and is evaluated at `at`.
  Code declare(StringRef words, const Expr &value, const Stmt &at);
  /// The latest constant holds its value, and no placeholder, whenever control gets to the node.
  bool isSetAt(const Stmt &node) const;
  /// "float" or "auto", as suits the value.
  std::string typeOf(const Expr &value) const;
  /// An expression in the loop, for use just before `place`: by default, the loop.
  Code copyOut(const Expr &expr, const Stmt *place = nullptr);
  /// For an expression that is going to be evaluated before the loop with no guard.
  void requireHarmless(const Expr &expr);
  /// Makes sure that the code around the loop runs only if the loop does.
  void guardWholeLoop();
  /// Replaces an expression that stays in the loop.
  void replace(const Expr &expr, Code code) { replacements[&expr] = std::move(code); }
  void addBefore(std::string statement) { parts.push_back({.text = std::move(statement)}); }
  void addAfter(std::string code) { surroundings.after.push_back(std::move(code)); }

  std::optional<Fix> finish(std::string title);

  CodeBuilder builder;

private:
  /// A statement that goes before the loop: a moved definition, `text` alone, or `text` as the
  /// declarator of a value.
  struct Part {
    std::string text;
    const Access *definition = nullptr;
    const Expr *value = nullptr;
    /// The loops whose first tests must guard the value.
    SmallVector<const Loop *, 2> guards;
  };

  void addPart(Part part, const Stmt &at);
  void requireSameInEveryBuild(const Expr &moved);
  bool mayAssignEarly(const Access &assignment);
  Code guardOf(ArrayRef<const Loop *> loops);
  bool isFoldedByUnrolling(const Expr &value) const;
  bool needsGuard(const Part &part) const;
  std::optional<Code> placeholderFor(const Part &part) const;
  Code guardedValueOf(const Part &part);
  std::string textOf(const Part &part);
  bool clashesOutside(const VarDecl &variable, Span oldScope);
  void nameOutside(const VarDecl &variable);

  const Loop &loop;
  CheckContext &context;
  FunctionFacts &facts;
  std::vector<Part> parts;
  Surroundings surroundings;
  unsigned guardsWritten = 0;
  Substitutions replacements;
  Substitutions renames;
  llvm::DenseMap<const Decl *, std::string> movedNames;
};

} // namespace clang::gputidy
