#include "gpu-tidy/program/FactsCache.h"

#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

std::variant<FunctionFacts *, FunctionFacts::Refusal>
FactsCache::analyse(const FunctionDecl &function) {
  std::unique_ptr<FunctionFacts> &facts = built[&function];
  if (facts)
    return facts.get();
  auto result = FunctionFacts::build(function, shared);
  if (const auto *refusal = std::get_if<FunctionFacts::Refusal>(&result))
    return *refusal;
  facts = std::move(std::get<std::unique_ptr<FunctionFacts>>(result));
  return facts.get();
}

FunctionFacts *FactsCache::of(const FunctionDecl &function) {
  auto [entry, isNew] = built.try_emplace(&function);
  if (isNew && function.getBody() && !isFromSdk(function) && isTrusted(function))
    analyse(function);
  return entry->second.get();
}

void FactsCache::forget() {
  built.clear();
  shared.effects.forget();
}

} // namespace clang::gputidy
