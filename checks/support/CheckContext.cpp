#include "gpu-tidy/checks/CheckContext.h"

#include "OptionalCode.h"
#include "RetiredKernel.h"
#include "gpu-tidy/analysis/syntax/NodeKinds.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

std::vector<Finding> CheckContext::run(const CheckInfo &check) {
  running = &check;
  rewrites.clear();
  check.run(*this);
  for (Finding &finding : findings)
    if ((check.leastWaste > 0 && !wastesEnough(finding, check)) ||
        (finding.severity == Severity::Warning && check.category == Category::Performance &&
         isRetired()))
      finding.severity = Severity::Remark;
  return std::exchange(findings, {});
}

bool CheckContext::wastesEnough(const Finding &finding, const CheckInfo &check) {
  double waste = wasteOf(finding);
  return waste >= check.leastWaste ||
         (waste > 0 && check.weighsInLoop &&
          work.of(facts).shareOfLoop(finding.cost, finding.range.getBegin()) >= check.leastWaste);
}

bool CheckContext::isRetired() {
  if (!retired)
    retired = isRetiredKernel(*this);
  return *retired;
}

unsigned CheckContext::valueOf(const OptionInfo &option) const {
  GPU_TIDY_ASSERT(findOption(*running, option.name), "the running check lists the option");
  auto given = settings.options.find((running->name + "." + option.name).str());
  return given == settings.options.end() ? option.defaultValue : given->second;
}

double CheckContext::wasteOf(const Finding &finding) {
  if (finding.severity == Severity::Remark)
    return 0;
  WorkProfile &profile = work.of(facts);
  double waste = finding.cost * profile.runsAt(finding.range.getBegin());
  for (auto [location, cost] : finding.alsoAt)
    waste += cost * profile.runsAt(location);
  return work.shareOf(waste, facts);
}

const Names &CheckContext::names() {
  if (!usedNames)
    usedNames.emplace(facts.function, facts.tree, source);
  return *usedNames;
}

/// The outermost function that is marked `__host__` as well as `__device__`, if any.
static const FunctionDecl *hostSideOf(const FunctionDecl &function) {
  const FunctionDecl *outer = enclosingFunction(function);
  if (const FunctionDecl *found = outer && isDeviceCode(*outer) ? hostSideOf(*outer) : nullptr)
    return found;
  const auto *host = function.getAttr<CUDAHostAttr>();
  bool isUnmarkedLambda = !isDeviceCode(function) && host;
  return (host && !host->isImplicit()) || isUnmarkedLambda ? &function : nullptr;
}

bool CheckContext::isRewritable() {
  if (rewritable)
    return *rewritable;
  // Code that left or entered a block with a floating-point pragma would be rounded differently.
  bool isUnderstood = llvm::none_of(facts.tree.nodes(), [&](const Stmt *node) {
    const auto *block = dyn_cast<CompoundStmt>(node);
    return trustIn(*node) == Trust::None ||
           (block && block != facts.function.getBody() && block->hasStoredFPFeatures());
  });
  // Only the device side was parsed, so the host side has to be the same code.
  const FunctionDecl *shared = hostSideOf(facts.function);
  // Evaluation at compile time refuses a cast, or an overflow, that would do no harm in a run.
  bool isConstexpr = outsideLambdas(facts.function).isConstexprSpecified();
  return *(rewritable = isUnderstood && !isConstexpr && !facts.hasCodeThatPackRepeats() &&
                        (!shared || variants.inWhole(*shared) == Variant::None));
}

bool CheckContext::mayLackSdk() {
  const FunctionDecl *shared = hostSideOf(facts.function);
  if (!shared || !isDeviceCode(*shared))
    return false;
  const SourceManager &sources = facts.context.getSourceManager();
  StringRef file = sources.getFilename(sources.getExpansionLoc(shared->getLocation()));
  return !(file.ends_with(".cu") || file.ends_with(".hip")) ||
         variants.ofText(shared->getAttr<CUDAHostAttr>()->getRange()) != Variant::None;
}

CodeBuilder CheckContext::newFix(const Stmt &at) {
  CodeBuilder builder = newFixInPlace(at);
  const Loop *loop = facts.loops.around(at);
  Span place = source.expansionOf(at.getSourceRange());
  Span before{source.expansionOf(facts.function.getBody()->getBeginLoc()).begin,
              loop ? source.expansionOf(loop->outermost().stmt->getEndLoc()).end : place.begin};
  Span body = source.expansionOf(facts.function.getBody()->getSourceRange());
  auto own = llvm::find_if(facts.loops.all(), [&](const Loop &it) { return it.stmt == &at; });
  if (!hasChosenObject)
    hasChosenObject = namesChosenObject(*this);
  if (*hasChosenObject || llvm::any_of(source.conditionals(), [&](const Conditional &it) {
        return it.holdsCode && body.contains(it.span) && !it.span.contains(place) &&
               ((before.contains(it.span) && mayAffectLaterCode(it, *this)) ||
                (own != facts.loops.all().end() && mayReviveVariable(it, *own, *this)));
      }))
    builder.giveUp();
  return builder;
}

CodeBuilder CheckContext::newFixInPlace(const Stmt &at) {
  CodeBuilder builder(facts, source, names());
  Span place = source.expansionOf(at.getSourceRange());
  Span body = source.expansionOf(facts.function.getBody()->getSourceRange());
  // Its last statement gives it its type.
  for (const Stmt *outer = &at; outer; outer = facts.tree.parentOf(*outer))
    if (isa<StmtExpr>(outer) && cast<Expr>(outer)->getType()->isVoidType())
      builder.giveUp();
  // What is known at the place may come from code that another target does not have.
  if (!isRewritable() || llvm::any_of(source.conditionals(), [&](const Conditional &it) {
        return it.testsTarget && it.holdsCode && body.contains(it.span) && !it.span.contains(place);
      }))
    builder.giveUp();
  return builder;
}

bool CheckContext::mayRewrite(const Loop &loop) {
  static constexpr Limit Rewrites{128, "fixes that a check tries in one loop nest"};
  return !Rewrites.isPassedBy(++rewrites[&loop.outermost()]);
}

bool CheckContext::hasUnseenVariants(const Stmt &stmt) {
  auto [entry, isNew] = unseenVariants.try_emplace(&stmt);
  if (isNew)
    entry->second = facts.hasTemplateBranch(stmt) ||
                    source.hasDirective(source.expansionOf(stmt.getSourceRange())) ||
                    hasAny(variants.ofText(stmt.getSourceRange()), Variant::Code);
  return entry->second;
}

bool CheckContext::hasUnseenVariants(const Stmt &first, const Stmt &last) {
  SourceRange reach{first.getBeginLoc(), last.getEndLoc()};
  Region between{facts.tree.numberOf(first), facts.tree.regionOf(last).end};
  return source.hasDirective(source.expansionOf(reach)) ||
         facts.hasTemplateBranch(*facts.tree.parentOf(first)) ||
         hasAny(variants.ofText(reach), Variant::Code) ||
         llvm::any_of(facts.tree.nodesIn(between), [&](const Stmt *node) {
           return isa<CallExpr, CXXConstructExpr>(node) && variants.reach(*node, Variant::Code);
         });
}

} // namespace clang::gputidy
