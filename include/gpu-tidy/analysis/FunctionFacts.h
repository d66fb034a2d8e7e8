#pragma once

#include "gpu-tidy/analysis/SharedFacts.h"
#include "gpu-tidy/analysis/loops/TripCount.h"
#include "gpu-tidy/analysis/memory/AccessIndex.h"
#include "gpu-tidy/support/Limits.h"

#include <set>
#include <variant>

namespace clang::gputidy {

/// All that is known about one device function. Built once, and shared by the checks.
class FunctionFacts {
public:
  /// Far above real code, and below what the recursive analyses' stacks can hold.
  static constexpr Limit Nesting{2000, "levels of nesting"};
  static constexpr Limit Nodes{2'000'000, "syntax nodes"};
  enum class Refusal : std::uint8_t { TooLarge, NoFlowGraph };
  static std::variant<std::unique_ptr<FunctionFacts>, Refusal> build(const FunctionDecl &function,
                                                                     SharedFacts &shared);

  FunctionFacts(const FunctionDecl &function, SharedFacts &shared, const FunctionEffects &effects,
                std::unique_ptr<FlowGraph> graph);

  const TripCount &tripsOf(const Loop &loop);

  bool isFromTemplate() const { return !templates.empty(); }
  /// In the template that this function was made from, its type depends on an argument.
  bool hasTemplateType(const Expr &expr) const;
  /// Likewise for its type or its value.
  bool hasTemplateValue(const Expr &expr) const;
  bool hasCodeThatPackRepeats() const;
  /// Holds an `if constexpr` of a template, so other instantiations may hold other code.
  bool hasTemplateBranch(const Stmt &stmt) const;

  const FunctionDecl &function;
  ASTContext &context;
  SyntaxTrees &trees;
  Variables &variables;
  Origins &origins;
  Objects &objects;
  const FunctionEffects &effects;
  const SyntaxTree &tree;

private:
  std::unique_ptr<FlowGraph> graph;

public:
  const FlowGraph &flow;
  const LoopNest loops;
  Definitions definitions;
  Values values;
  Symbols &symbols;
  Inductions inductions;
  AccessIndex accesses;

private:
  std::map<const Loop *, TripCount> trips;
  /// Of its own template and, for a lambda, of the one around it.
  SmallVector<const DependentExpressions *, 2> templates;
};

} // namespace clang::gputidy
