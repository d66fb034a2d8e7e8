#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// Keeps the facts of each function, since a helper's come from its callers and a call's from its
/// callee.
class FactsCache {
public:
  using TrustTest = std::function<bool(const FunctionDecl &)>;
  FactsCache(SharedFacts &shared, TrustTest isTrusted)
      : shared(shared), isTrusted(std::move(isTrusted)) {}

  /// For a function that is known to have parsed well.
  std::variant<FunctionFacts *, FunctionFacts::Refusal> analyse(const FunctionDecl &function);
  /// Null for a function that is the SDK's, or cannot be analysed.
  FunctionFacts *of(const FunctionDecl &function);

  bool trusts(const FunctionDecl &function) const { return isTrusted(function); }

  /// Paging in more would take longer than working them out again.
  bool isFull() const { return shared.effects.nodesKept() > MostNodesKept; }
  /// Frees all facts, which nothing may refer to any more.
  void forget();

private:
  static constexpr size_t MostNodesKept = 40'000;

  SharedFacts &shared;
  TrustTest isTrusted;
  std::map<const FunctionDecl *, std::unique_ptr<FunctionFacts>> built;
};

} // namespace clang::gputidy
