#include "gpu-tidy/threads/Traces.h"

#include "Tracer.h"

namespace clang::gputidy {

using Kind = Symbol::Kind;

/// A flat index is taken apart by extents that only a run knows, with `/` and `%` or with a
/// quotient `q` and `index - q * extent`. The first wave lies in the first row.
static void keepToFirstRow(std::vector<Polynomial> &indices, Symbols &symbols) {
  std::set<SymbolId> quotients;
  for (const Polynomial &index : indices)
    for (const Polynomial::Term &term : index.terms())
      if (term.coefficient < 0 && term.factors.size() > 1)
        for (SymbolId id : term.factors)
          if (symbols[id].kind != Kind::Named && symbols[id].kind != Kind::Thread)
            quotients.insert(id);
  auto inFirstRow = [&](SymbolId id) -> std::optional<Polynomial> {
    const Symbol &symbol = symbols[id];
    bool divides = (symbol.kind == Kind::Quotient || symbol.kind == Kind::Remainder) &&
                   !symbol.operands[1].constant();
    if (quotients.contains(id) || (divides && symbol.kind == Kind::Quotient))
      return Polynomial();
    return divides ? std::optional(symbol.operands[0]) : std::nullopt;
  };
  for (Polynomial &index : indices)
    for (Polynomial before = Polynomial::unknown(); index.isKnown() && !(before == index);)
      index = symbols.substitute(before = index, inFirstRow);
}

std::vector<Polynomial> traceLaunch(const LibraryLaunch &launch, FunctionFacts &facts) {
  auto isFromHost = [&](const NamedDecl &it) {
    return it.getDeclContext() == launch.kernel || it.isDefinedOutsideFunctionOrMethod();
  };
  std::vector<Polynomial> arguments = Tracer(facts, isFromHost).argumentsAtEndOf(launch);
  arguments.resize(facts.function.getNumParams(), Polynomial::unknown());
  for (Polynomial &argument : arguments)
    argument = facts.symbols.unwrapWide(argument).asMeant();
  keepToFirstRow(arguments, facts.symbols);
  return arguments;
}

Polynomial traceAccessor(const CallSite &site, bool isAddress, FunctionFacts &facts,
                         llvm::function_ref<bool(const NamedDecl &)> holdsAlike) {
  Polynomial result = Tracer(facts, holdsAlike).resultOf(site, isAddress);
  return facts.symbols.unwrapWide(result).asMeant();
}

Variation variationOf(const Polynomial &argument, const Symbols &symbols) {
  Variation variation{argument.isKnown() ? 0 : Variation::Unclear};
  symbols.mentions(argument, [&](SymbolId id) {
    const Symbol &symbol = symbols[id];
    if (symbol.kind == Kind::Thread && symbol.index.kind == ThreadIndex::Kind::Thread)
      variation.bits |= Variation::X << symbol.index.axis;
    else if (symbol.kind == Kind::Opaque)
      variation.bits |= Variation::Unclear;
    return false;
  });
  return variation;
}

} // namespace clang::gputidy
