#include "gpu-tidy/program/ConstantTables.h"

#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

/// The value of the `constexpr` variable whose initializer has the call.
const APValue *ConstantTables::constantAround(const Call &call) {
  const SyntaxTree &tree = trees.of(*call.caller);
  const Stmt *whole = call.site.expr;
  while (isa_and_nonnull<Expr>(tree.parentOf(*whole)))
    whole = tree.parentOf(*whole);
  if (const auto *declaration = dyn_cast_or_null<DeclStmt>(tree.parentOf(*whole)))
    for (const Decl *decl : declaration->decls())
      // A reference may keep a temporary alive, whose value lies elsewhere.
      if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->isConstexpr() &&
                                                          variable->getInit() == whole &&
                                                          !isa<ExprWithCleanups>(whole))
        return variable->getEvaluatedValue();
  return nullptr;
}

const std::optional<HeldFunctions> &ConstantTables::picksOf(const FunctionDecl &table) {
  auto [entry, isNew] = known.try_emplace(&table);
  if (!isNew || !table.isConstexpr() || calls.mayBeCalledUnseen(table) ||
      calls.callsTo(table).empty())
    return entry->second;
  HeldFunctions picks;
  for (const Call &call : calls.callsTo(table))
    if (const APValue *constant = constantAround(call))
      addFunctionsIn(*constant, picks);
    else if (const std::optional<HeldFunctions> &further = picksOf(*call.caller))
      picks.insert_range(*further);
    else
      return entry->second;
  return entry->second = std::move(picks);
}

bool ConstantTables::isPassedOver(const FunctionDecl &function) {
  return function.isTemplateInstantiation() && !isa<CXXMethodDecl>(function) &&
         calls.isAddressTaken(function) && calls.callsTo(function).empty() && !isKernel(function) &&
         llvm::all_of(calls.takersOf(function), [&](const FunctionDecl *table) {
           if (!table)
             return false;
           const std::optional<HeldFunctions> &picks = picksOf(*table);
           return picks && !picks->contains(function.getCanonicalDecl());
         });
}

} // namespace clang::gputidy
