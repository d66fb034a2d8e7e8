#include "Wording.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"

namespace clang::gputidy {

std::string describe(const Access &access, const CheckContext &context) {
  std::string name = access.origin.name();
  return (access.writes ? "the store to " : "the load from ") +
         (name.empty() ? context.quote(access.spelling()) : "'" + name + "'");
}

std::string neverOverlap(Origin a, Origin b) {
  return "'" + a.name() + "' and '" + b.name() + "' never overlap";
}

std::string describe(const Loop &loop, const Stmt &node, const CheckContext &context) {
  if (context.facts.loops.around(node) == &loop)
    return "the loop";
  const SourceManager &sources = context.facts.context.getSourceManager();
  return "the loop at line " +
         std::to_string(sources.getExpansionLineNumber(loop.stmt->getBeginLoc()));
}

} // namespace clang::gputidy
