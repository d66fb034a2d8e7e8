#include "LaunchesInSight.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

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

bool mayMacroChange(const VarDecl &variable, CheckContext &context) {
  const auto *host = dyn_cast_or_null<FunctionDecl>(variable.getParentFunctionOrMethod());
  return host && host->getBody() && !variable.getType().isConstQualified() &&
         hasAny(context.variants.ofText(host->getBody()->getSourceRange()), Variant::Code);
}

} // namespace clang::gputidy
