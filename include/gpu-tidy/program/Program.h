#pragma once

#include "gpu-tidy/program/Arguments.h"
#include "gpu-tidy/program/Callables.h"
#include "gpu-tidy/program/FactsCache.h"

namespace clang::gputidy {

/// The facts across the functions of one translation unit. Add every function to `calls` before
/// asking the others.
class Program {
public:
  explicit Program(FactsCache::TrustTest isTrusted) : facts(shared, std::move(isTrusted)) {}
  Program(const Program &) = delete;

private:
  // The two refer to each other.
  Arguments arguments{*this};
  SharedFacts shared{arguments};
  friend class Arguments;

public:
  SyntaxTrees &trees = shared.effects.syntaxTrees();
  Variables &variables = shared.objects.variables;
  CallGraph calls{trees, variables};
  Callables callables{trees};
  Launches launches{calls, trees, variables};
  FactsCache facts;
};

} // namespace clang::gputidy
