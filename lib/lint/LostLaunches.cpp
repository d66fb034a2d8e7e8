#include "LostLaunches.h"

#include "Declarations.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/SetVector.h"

namespace clang::gputidy {

LostLaunches::LostLaunches(const ParseLog &log, UserCode &code, ParseTrust &trust,
                           SyntaxTrees &trees, const SourceManager &sources)
    : trust(trust), sources(sources) {
  if (log.errors.empty())
    return;
  for (auto [name, location] : log.names)
    mentions[name].push_back(location);
  for (const FunctionDecl *function : code.functions()) {
    resolved.insert(function->getLocation());
    if (!enclosingFunction(*function) && &asWritten(*function) == function)
      written[sources.getDecomposedExpansionLoc(function->getBeginLoc())] = function;
    if (function->isDependentContext())
      continue;
    for (const Stmt *node : trees.of(*function).nodes())
      if (const auto *name = dyn_cast<DeclRefExpr>(node))
        resolved.insert(name->getLocation());
      else if (const auto *member = dyn_cast<MemberExpr>(node))
        resolved.insert(member->getMemberLoc());
  }
}

const FunctionDecl *LostLaunches::functionAround(SourceLocation location) const {
  FileIDAndOffset place = sources.getDecomposedExpansionLoc(location);
  auto after = written.upper_bound(place);
  const FunctionDecl *function = after == written.begin() ? nullptr : std::prev(after)->second;
  return function && place <= sources.getDecomposedLoc(
                                  sources.getExpansionRange(function->getEndLoc()).getEnd())
             ? function
             : nullptr;
}

std::string LostLaunches::causeFor(const FunctionDecl &kernel) {
  // The kernel, and the templates through which it is launched.
  llvm::SetVector<const FunctionDecl *> templates;
  templates.insert(&kernel);
  for (size_t next = 0; next < templates.size(); ++next)
    for (SourceLocation mention : mentions.lookup(templates[next]->getIdentifier())) {
      const FunctionDecl *around = functionAround(mention);
      if (around && around->isDependentContext())
        templates.insert(around);
      if (resolved.contains(mention))
        continue;
      std::string cause = around ? trust.problemWith(*around) : trust.errorAround(mention);
      if (!cause.empty())
        return cause;
    }
  return "";
}

} // namespace clang::gputidy
