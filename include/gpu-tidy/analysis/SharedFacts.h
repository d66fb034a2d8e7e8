#pragma once

#include "gpu-tidy/analysis/memory/EffectsCache.h"
#include "gpu-tidy/analysis/memory/Objects.h"
#include "gpu-tidy/analysis/syntax/DependentExpressions.h"

namespace clang::gputidy {

/// What the analyses of a translation unit's functions work out once for all of them.
class SharedFacts {
public:
  explicit SharedFacts(Callers &callers)
      : objects(effects.origins(), effects.variables(), callers) {}

  const DependentExpressions &dependentsIn(const FunctionDecl &pattern) {
    return dependents.try_emplace(&pattern, pattern).first->second;
  }

  EffectsCache effects;
  Objects objects;

private:
  std::map<const FunctionDecl *, DependentExpressions> dependents;
};

} // namespace clang::gputidy
