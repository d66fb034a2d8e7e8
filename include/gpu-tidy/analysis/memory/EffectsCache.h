#pragma once

#include "gpu-tidy/analysis/memory/Effects.h"

namespace clang::gputidy {

/// A whole function, as its calls see it.
struct CallSummary {
  Effect effects = Effect::None;
  unsigned cost = 0;
  /// One for each object that outlives the call, with no place.
  SmallVector<Access, 1> accesses;
  /// The parts of the cost that fold away where a parameter is given a constant.
  SmallVector<std::pair<const ParmVarDecl *, unsigned>, 0> foldable;
};

/// The effects of each function of a translation unit, worked out once.
class EffectsCache {
public:
  /// Null for a function that is being worked out, which means recursion.
  const FunctionEffects *effectsOf(const FunctionDecl &function);
  /// Likewise.
  const CallSummary *summaryOf(const FunctionDecl &function);
  const SyntaxTree &treeOf(const FunctionDecl &function) { return trees.of(function); }
  SyntaxTrees &syntaxTrees() { return trees; }
  Origins &origins() { return tracer; }
  Variables &variables() { return locals; }

  /// In the functions whose effects are kept.
  size_t nodesKept() const { return nodes; }
  /// Frees the effects, which nothing may refer to any more. The summaries stay.
  void forget();

private:
  SyntaxTrees trees;
  Variables locals{trees};
  Origins tracer{trees, locals};
  std::map<const FunctionDecl *, std::unique_ptr<FunctionEffects>> known;
  std::map<const FunctionDecl *, CallSummary> summaries;
  size_t nodes = 0;
};

} // namespace clang::gputidy
