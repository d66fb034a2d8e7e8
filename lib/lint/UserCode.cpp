#include "UserCode.h"

#include "Declarations.h"
#include "gpu-tidy/program/ConstantTables.h"
#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"

namespace clang::gputidy {

/// A kernel template that calls an object of any type.
static bool isLauncher(const FunctionDecl &function, SyntaxTrees &trees) {
  return isKernel(function) && function.isDependentContext() &&
         llvm::any_of(trees.of(function).calls(), [](const Stmt *node) {
           const auto *call = dyn_cast<CallExpr>(node);
           return call && call->getCallee()->isTypeDependent() && variableOf(*call->getCallee());
         });
}

UserCode::UserCode(const LintRequest &request, Places &places, Program &program)
    : request(request), sources(request.context.getSourceManager()), places(places),
      program(program), own(definitions()) {
  for (const FunctionDecl *function : own) {
    applyRestrictOption(*function);
    if (isLauncher(*function, program.trees) && !isInProject(function->getLocation()))
      libraryTrees.insert(workTreeOf(places.pathOf(fileOf(function->getLocation()))));
    if (!function->isDependentContext())
      program.calls.add(*function);
  }
  auto isOthers = [&](const FunctionDecl &it) { return isLibrarys(it.getLocation()); };
  llvm::erase_if(own, [&](const FunctionDecl *it) { return isOthers(*it); });
  for (const FunctionDecl *kernel : program.calls.kernels())
    if (isOthers(*kernel))
      program.callables.addFrom(*kernel, isOthers);
}

/// Also tells the call graph of the variables outside them.
std::vector<const FunctionDecl *> UserCode::definitions() {
  std::vector<const FunctionDecl *> functions;
  SmallVector<const Decl *> roots(
      llvm::make_filter_range(request.roots, [](const Decl *it) { return !isFromSystem(*it); }));
  forEachDeclaration(roots, request.log, [&](const Decl &decl) {
    if (const auto *variable = dyn_cast<VarDecl>(&decl);
        variable && variable->isFileVarDecl() && variable->getInit())
      program.calls.addInitializer(*variable->getInit());
    if (const auto *field = dyn_cast<FieldDecl>(&decl); field && field->getInClassInitializer())
      program.calls.addInitializer(*field->getInClassInitializer());
    const auto *function = dyn_cast<FunctionDecl>(&decl);
    if (function)
      for (const ParmVarDecl *parameter : function->parameters())
        if (const Expr *value = parameter->getInit())
          program.calls.addInitializer(*value);
    if (function && !function->isImplicit() && !isFromSystem(*function) &&
        function->doesThisDeclarationHaveABody() && function->getBody() && !function->isDefaulted())
      functions.push_back(function);
  });
  return functions;
}

FileID UserCode::fileOf(SourceLocation location) const {
  return sources.getFileID(sources.getExpansionLoc(location));
}

bool UserCode::isInProject(SourceLocation location) {
  FileID file = fileOf(location);
  auto [entry, isNew] = inProject.try_emplace(file, file == sources.getMainFileID());
  if (isNew && !entry->second && !sources.isInSystemHeader(sources.getExpansionLoc(location))) {
    const std::string &path = places.pathOf(file);
    entry->second = llvm::is_contained(request.namedHeaders, path) ||
                    (request.config.reportsHeader(path) && !request.config.isExcluded(path) &&
                     isInProjectOf(places.pathOf(sources.getMainFileID()), path));
  }
  return entry->second;
}

bool UserCode::isLibrarys(SourceLocation location) {
  auto [entry, isNew] = inLibrary.try_emplace(fileOf(location), true);
  if (isNew && location.isValid() && !sources.isInSystemHeader(sources.getExpansionLoc(location)))
    entry->second = !libraryTrees.empty() && !isInProject(location) &&
                    libraryTrees.contains(workTreeOf(places.pathOf(entry->first)));
  return entry->second;
}

bool UserCode::runsOnDevice(const FunctionDecl &function) const {
  // HIP launches lambdas that have no mark.
  return isDeviceCode(function) ||
         (isLambdaCallOperator(&function) && !outermostFunction(function).isConstexpr() &&
          program.calls.runsInKernel(function));
}

std::vector<const FunctionDecl *> UserCode::deviceFunctions() const {
  ConstantTables tables(program.calls, program.trees);
  llvm::DenseSet<SourceLocation> instantiated;
  for (const FunctionDecl *function : own)
    if (!function->isDependentContext() && !tables.isPassedOver(outermostFunction(*function)))
      instantiated.insert(function->getBody()->getBeginLoc());
  std::vector<const FunctionDecl *> functions;
  llvm::copy_if(own, std::back_inserter(functions), [&](const FunctionDecl *it) {
    return runsOnDevice(*it) &&
           it->isDependentContext() != instantiated.contains(it->getBody()->getBeginLoc());
  });
  return functions;
}

bool UserCode::isKernelOfUser(const FunctionDecl &function) const {
  return isKernel(function) || program.callables.launchOf(function);
}

} // namespace clang::gputidy
