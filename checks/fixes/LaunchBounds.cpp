#include "LaunchBounds.h"

#include "LaunchesInSight.h"

#include "gpu-tidy/program/BlockSizes.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::gputidy {
namespace {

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
    if (!areAllBlocksInSight(instances, context))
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
