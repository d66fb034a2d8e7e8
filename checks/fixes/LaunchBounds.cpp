#include "LaunchBounds.h"

#include "LaunchesInSight.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/program/BlockSizes.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::gputidy {
namespace {

constexpr unsigned DeepestVariable = 8;

class BoundsWriter {
public:
  explicit BoundsWriter(CheckContext &context)
      : context(context), program(context.threads.program), kernel(context.facts.function) {}

  std::optional<Fix> write() {
    if (!findInstances() || written->getLocation().isMacroID())
      return std::nullopt;
    unsigned most = *llvm::max_element(bounds);
    std::string bound = parameterThatBounds();
    if (bound.empty())
      bound = std::to_string(most);
    FixBuilder builder = context.newPragmaFix();
    builder.setEffect(Fix::Effect::LiftsRegisterCap);
    if (!hasAllInSight())
      builder.assume("no launch of '" + kernel.getNameAsString() + "' has more than " + bound +
                     " threads in a block");
    SourceLocation name =
        written->getQualifier() ? written->getQualifierLoc().getBeginLoc() : written->getLocation();
    unsigned at = builder.spanOf(name).begin;
    std::string attribute = "__launch_bounds__(" + bound + ")";
    builder.replace({at, at}, attribute + " ");
    return builder.finish("add " + attribute, name);
  }

private:
  bool findInstances() {
    if (const FunctionTemplateDecl *primary = kernel.getPrimaryTemplate();
        primary && kernel.isTemplateInstantiation()) {
      written = kernel.getTemplateInstantiationPattern();
      llvm::copy_if(primary->specializations(), std::back_inserter(instances),
                    [](const FunctionDecl *it) { return it->isTemplateInstantiation(); });
    } else if (!kernel.isTemplated() && !kernel.getPrimaryTemplate()) {
      instances = {&kernel};
    }
    for (const FunctionDecl *instance : instances)
      if (auto most = largestLaunchOf(*instance, program))
        bounds.push_back(*most);
    return !instances.empty() && bounds.size() == instances.size();
  }

  /// A template parameter that is each instantiation's largest block.
  std::string parameterThatBounds() const {
    const TemplateParameterList *parameters = written->getDescribedTemplateParams();
    for (unsigned index = 0; parameters && index < parameters->size(); ++index)
      if (llvm::all_of(llvm::zip(instances, bounds), [&](auto instance) {
            const TemplateArgument &argument =
                std::get<0>(instance)->getTemplateSpecializationArgs()->get(index);
            return argument.getKind() == TemplateArgument::Integral &&
                   argument.getIntegralType()->isBuiltinType() &&
                   argument.getAsIntegral() == std::get<1>(instance);
          }))
        return parameters->getParam(index)->getNameAsString();
    return "";
  }

  bool isSameInEveryBuild(const Launch &launch) {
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
    return !isOpenToMacros(*launch.blockArgument()) &&
           llvm::all_of(sizes.tests,
                        [&](const Expr *it) {
                          return context.variants.ofText(it->getSourceRange()) == Variant::None;
                        }) &&
           llvm::none_of(deciding, [&](const Stmt *it) {
             return hasAny(context.variants.in(*it), Variant::Value) || isOpenToMacros(*it);
           });
  }

  static bool isSize(const Expr *expr) {
    return expr->getType()->isIntegerType() ||
           identifierOf(expr->getType()->getAsCXXRecordDecl()) == "dim3";
  }

  bool hasAllInSight() {
    return areAllLaunchesInSight(instances, context) &&
           llvm::all_of(instances, [&](const FunctionDecl *instance) {
             return llvm::all_of(program.launches.of(*instance).all,
                                 [&](const Launch &it) { return isSameInEveryBuild(it); });
           });
  }

  /// It, or the first value of a variable that it names, uses one that a macro may change.
  bool isOpenToMacros(const Stmt &node, unsigned depth = 0) {
    const VarDecl *variable = isa<DeclRefExpr>(node) ? variableOf(cast<Expr>(node)) : nullptr;
    if (variable && isSize(cast<Expr>(&node)))
      return depth > DeepestVariable || mayMacroChange(*variable, context) ||
             (variable->getInit() && isOpenToMacros(*variable->getInit(), depth + 1));
    return llvm::any_of(node.children(),
                        [&](const Stmt *it) { return it && isOpenToMacros(*it, depth); });
  }

  CheckContext &context;
  Program &program;
  const FunctionDecl &kernel;
  const FunctionDecl *written = &kernel;
  std::vector<const FunctionDecl *> instances;
  std::vector<unsigned> bounds;
};

} // namespace

std::optional<unsigned> largestLaunchOf(const FunctionDecl &kernel, Program &program) {
  unsigned most = 0;
  for (const LaunchSize &size : launchSizesOf(kernel, program))
    most = std::max(most, size.mostThreads);
  return most < MostThreadsInBlock ? std::optional(most) : std::nullopt;
}

std::optional<Fix> addLaunchBounds(CheckContext &context) { return BoundsWriter(context).write(); }

} // namespace clang::gputidy
