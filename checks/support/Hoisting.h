#pragma once

#include "gpu-tidy/analysis/Invariance.h"
#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Builds a fix that puts code before a loop, and perhaps after it. What could fault is guarded, so
/// that it runs only where the original did.
class Hoisting {
public:
  Hoisting(const Loop &loop, CheckContext &context);

  /// Moves the motion's definitions out of the loop, and takes on its assumptions.
  void move(const Motion &motion);

  /// Adds `declarator = value;`. `value` stands in the loop; `at` is where it is evaluated.
  void declare(std::string declarator, const Expr &value, const Stmt &at);

  /// "const float" or "const auto", as suits the value.
  std::string constTypeOf(const Expr &value) const { return "const " + typeOf(value); }
  std::string typeOf(const Expr &value) const;

  /// The text of an expression in the loop, for use outside it.
  std::string textOutside(const Expr &expr);

  /// Makes sure that the code around the loop runs only if the loop does.
  void guardWholeLoop();

  /// Replaces an expression that stays in the loop, and the parentheses that it needed.
  void replaceByName(const Expr &expr, std::string name) {
    replacements[&facts.tree.withParentheses(expr)] = std::move(name);
  }
  void addBefore(std::string code) { parts.push_back({.prefix = std::move(code)}); }
  void addAfter(std::string code) { surroundings.after.push_back(std::move(code)); }

  std::optional<Fix> finish(std::string title);

  FixBuilder builder;

private:
  /// A statement that goes before the loop: a moved definition, or `prefix` and a value.
  struct Part {
    std::string prefix;
    const Access *definition = nullptr;
    const Expr *value = nullptr;
    /// The loops whose first tests must guard the value.
    SmallVector<const Loop *, 2> guards;
  };

  void addPart(Part part, const Stmt &at);
  bool isKnownToRun(const Loop &inner) const;
  bool hasPlaceholder(const Part &part) const;
  std::string valueTextOf(const Part &part);
  std::string textOf(const Part &part);
  void nameOutside(const VarDecl &variable);
  void requireVisibleNames(const Stmt &moved);

  const Loop &loop;
  CheckContext &context;
  FunctionFacts &facts;
  std::vector<Part> parts;
  Surroundings surroundings;
  bool guardsWholeLoop = false;
  Substitutions replacements;
  Substitutions renames;
  llvm::DenseMap<const Decl *, std::string> movedNames;
};

} // namespace clang::gputidy
