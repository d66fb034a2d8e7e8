#include "LaunchesInSight.h"

#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/program/BlockSizes.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

constexpr unsigned DeepestVariable = 8;

/// After an error, Clang drops statements without a trace.
bool isWhollyRead(const FunctionDecl &host, CheckContext &context) {
  auto body = context.source.spanOf(*host.getBody());
  // Another instantiation of a host's template may launch otherwise.
  return body && !(host.isTemplateInstantiation() && host.isExternallyVisible()) &&
         context.threads.program.facts.of(host) && !context.source.hasDirective(*body);
}

/// A mention that nothing accounts for is in code that is inactive, broken or not instantiated.
/// A file that is included later may hold more.
bool hasOnlyKnownMentions(const FunctionDecl &function, std::set<SourceLocation> known,
                          CheckContext &context) {
  const SourceManager &sources = function.getASTContext().getSourceManager();
  for (const FunctionDecl *declaration : function.redecls())
    known.insert(declaration->getLocation());
  FileID file = context.source.file();
  SourceLocation start = sources.getLocForStartOfFile(file);
  bool isDeclared = false;
  bool followsHash = false;
  for (const RawToken &token : context.source.tokensIn({0, sources.getFileIDSize(file)})) {
    StringRef text = context.source.text(token.span);
    bool isMention = function.getIdentifier() && text == function.getName();
    if ((isMention &&
         !known.contains(start.getLocWithOffset(static_cast<int>(token.span.begin)))) ||
        (isDeclared && followsHash && text == "include"))
      return false;
    isDeclared |= isMention;
    followsHash = token.kind == tok::hash;
  }
  return isDeclared;
}

bool isSize(const Expr *expr) {
  return expr->getType()->isIntegerType() ||
         identifierOf(expr->getType()->getAsCXXRecordDecl()) == "dim3";
}

/// It, or the first value of a variable that it names, uses one that a macro may change.
bool isOpenToMacros(const Stmt &node, CheckContext &context, unsigned depth = 0) {
  const VarDecl *variable = isa<DeclRefExpr>(node) ? variableOf(cast<Expr>(node)) : nullptr;
  if (variable && isSize(cast<Expr>(&node)))
    return depth > DeepestVariable || mayMacroChange(*variable, context) ||
           (variable->getInit() && isOpenToMacros(*variable->getInit(), context, depth + 1));
  return llvm::any_of(node.children(),
                      [&](const Stmt *it) { return it && isOpenToMacros(*it, context, depth); });
}

bool isSameInEveryBuild(const Launch &launch, CheckContext &context) {
  Program &program = context.threads.program;
  BlockSizes sizes = blockSizesOf(launch, program);
  SmallVector<const Stmt *> deciding(sizes.numbers.begin(), sizes.numbers.end());
  sizes.tests.append({launch.expr->getCallee(), launch.blockArgument()});
  SmallVector<const FunctionDecl *> hosts = {launch.caller};
  for (const Call &call : launch.wrappers) {
    hosts.push_back(call.caller);
    llvm::copy_if(call.site.arguments, std::back_inserter(deciding), isSize);
  }
  for (const FunctionDecl *host : hosts) {
    for (const Stmt *node : program.trees.of(*host).nodes())
      if (const Expr *target = assignedBy(*node); target && isSize(target))
        deciding.push_back(node);
  }
  return !isOpenToMacros(*launch.blockArgument(), context) &&
         llvm::all_of(sizes.tests,
                      [&](const Expr *it) {
                        return context.variants.ofText(it->getSourceRange()) == Variant::None;
                      }) &&
         llvm::none_of(deciding, [&](const Stmt *it) {
           return context.variants.reach(*it, Variant::Value) || isOpenToMacros(*it, context);
         });
}

} // namespace

bool areAllLaunchesInSight(ArrayRef<const FunctionDecl *> instances, CheckContext &context) {
  const SourceManager &sources = context.facts.context.getSourceManager();
  std::map<const FunctionDecl *, std::set<SourceLocation>> uses;
  auto read = [&](const FunctionDecl &callee, const Expr &expr, const FunctionDecl &host) {
    const auto *call = dyn_cast<CallExpr>(&expr);
    const FunctionDecl *pattern = callee.getTemplateInstantiationPattern();
    uses[pattern ? pattern : &callee].insert(sources.getSpellingLoc(
        call ? call->getCallee()->IgnoreParenImpCasts()->getExprLoc() : expr.getBeginLoc()));
    return isWhollyRead(host, context);
  };
  for (const FunctionDecl *instance : instances) {
    const KernelLaunches &launches = context.threads.program.launches.of(*instance);
    if (launches.coverage != KernelLaunches::Coverage::All)
      return false;
    for (const Launch &launch : launches.all)
      if (!read(*instance, *launch.expr, *launch.caller) ||
          !llvm::all_of(launch.wrappers, [&](const Call &it) {
            return read(*it.site.callee, *it.site.expr, *it.caller);
          }))
        return false;
  }
  return llvm::all_of(
      uses, [&](const auto &it) { return hasOnlyKnownMentions(*it.first, it.second, context); });
}

bool areAllBlocksInSight(ArrayRef<const FunctionDecl *> instances, CheckContext &context) {
  return areAllLaunchesInSight(instances, context) &&
         llvm::all_of(instances, [&](const FunctionDecl *instance) {
           return llvm::all_of(context.threads.program.launches.of(*instance).all,
                               [&](const Launch &it) { return isSameInEveryBuild(it, context); });
         });
}

bool hasChosenPointers(const Launch &launch, CheckContext &context) {
  auto isChosen = [&](const Stmt *node) {
    const auto *pointer = dyn_cast<DeclRefExpr>(node);
    return pointer && pointer->getType()->isPointerType() && pointer->getBeginLoc().isMacroID() &&
           context.variants.ofText(pointer->getSourceRange()) != Variant::None;
  };
  auto choosesIn = [&](const FunctionDecl *host) {
    return llvm::any_of(context.threads.program.trees.of(*host).nodes(), isChosen);
  };
  return choosesIn(launch.caller) ||
         llvm::any_of(launch.wrappers, [&](const Call &it) { return choosesIn(it.caller); });
}

bool mayMacroChange(const VarDecl &variable, CheckContext &context) {
  const auto *host = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  return host && host->getBody() && !variable.getType().isConstQualified() &&
         hasAny(context.variants.ofText(host->getBody()->getSourceRange()), Variant::Code);
}

} // namespace clang::gputidy
