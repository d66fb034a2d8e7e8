#include "Restrict.h"

#include "LaunchesInSight.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/program/SameArgument.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

/// Each pointer of each launch is an allocation of its own, and the kernel uses no other.
bool areAllocatedApart(CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const FunctionDecl *kernel = &facts.function;
  if (!isKernel(*kernel) || facts.isFromTemplate() || !areAllLaunchesInSight(kernel, context) ||
      llvm::any_of(facts.effects.accesses(), [](const Access &it) {
        return it.origin.kind != Origin::Kind::Variable &&
               !(it.origin.kind == Origin::Kind::Pointee && isa<ParmVarDecl>(it.origin.decl) &&
                 it.origin.decl->getType()->isPointerType());
      }))
    return false;
  return llvm::all_of(context.threads.program.launches.of(*kernel).all, [&](const Launch &launch) {
    llvm::SmallPtrSet<const VarDecl *, 8> allocations;
    return !hasChosenPointers(launch, context) &&
           llvm::all_of(kernel->parameters(), [&](const ParmVarDecl *parameter) {
             const Launch::Argument *argument = launch.argumentFor(*parameter);
             return !parameter->getType()->isPointerType() ||
                    (argument && argument->allocation && !argument->mayBeOffset &&
                     !mayMacroChange(*argument->allocation, context) &&
                     allocations.insert(argument->allocation).second);
           });
  });
}

/// Some call hands in the same memory by a reference, or in a record.
bool isReachedOtherwise(const ParmVarDecl &parameter, FunctionFacts &facts) {
  Origin own{Origin::Kind::Pointee, &parameter};
  return llvm::any_of(facts.effects.origins(), [&](Origin other) {
    return other != own && other.parameterOwner() &&
           facts.objects.overlapOf(own, other) >= Overlap::Likely;
  });
}

/// A variable declared so would be a second restricted pointer.
bool copiesTypes(const Stmt &body, const Source &source) {
  auto expanded = source.withMacrosExpanded(source.expansionOf(body.getSourceRange()));
  return llvm::any_of(std::array{"decltype", "__decltype", "typeof", "__typeof", "__typeof__"},
                      [&](StringRef word) { return expanded.names.contains(word); });
}

/// nvcc refuses a kernel's specialization whose qualifiers differ from the template's.
bool hasSpecializedKernel(const FunctionDecl &function) {
  const FunctionTemplateDecl *generic = function.getPrimaryTemplate()
                                            ? function.getPrimaryTemplate()
                                            : function.getDescribedFunctionTemplate();
  return generic && isKernel(function) &&
         llvm::any_of(generic->specializations(), [](const FunctionDecl *it) {
           return it->getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
         });
}

void qualify(const ParmVarDecl &parameter, FixBuilder &builder, const Source &source) {
  auto pointer =
      parameter.getTypeSourceInfo()
          ? parameter.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAs<PointerTypeLoc>()
          : PointerTypeLoc();
  if (!pointer || pointer.getStarLoc().isMacroID() || parameter.getLocation().isMacroID())
    return builder.giveUp();
  unsigned afterStar = builder.spanOf(pointer.getStarLoc()).end;
  if (!parameter.getIdentifier())
    return builder.replace({afterStar, afterStar}, "__restrict__");
  unsigned name = builder.spanOf(parameter.getLocation()).begin;
  // A macro there may already be the qualifier in another build.
  if (StringRef between = source.text({afterStar, name}).trim();
      !between.empty() && between != "const")
    builder.giveUp();
  builder.replace({name, name}, "__restrict__ ");
}

} // namespace

bool isPassedTwice(ArrayRef<const ParmVarDecl *> parameters, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  Program &program = context.threads.program;
  for (const ParmVarDecl *own : parameters)
    for (const ParmVarDecl *other : facts.function.parameters()) {
      if (own == other || !other->getType()->isPointerType())
        continue;
      auto passesSame = [&](const Call &call) {
        const Expr *a = call.site.argumentFor(*own);
        const Expr *b = call.site.argumentFor(*other);
        if (!a || !b)
          return false;
        Origin origin = facts.origins.ofPointer(*a, *call.caller);
        return origin.kind > Origin::Kind::Temporary &&
               (origin == facts.origins.ofPointer(*b, *call.caller) ||
                !facts.effects.accessesTo(origin).empty());
      };
      auto sharesAllocation = [&](const Launch &launch) {
        const Launch::Argument *a = launch.argumentFor(*own);
        const Launch::Argument *b = launch.argumentFor(*other);
        return a && b && a->allocation && a->allocation == b->allocation;
      };
      if (areCompared({Origin::Kind::Pointee, own}, {Origin::Kind::Pointee, other}, facts) ||
          areGivenTheSame(*own, *other, Sameness::Perhaps, program) ||
          llvm::any_of(program.calls.callsTo(facts.function), passesSame) ||
          llvm::any_of(program.launches.of(facts.function).all, sharesAllocation))
        return true;
    }
  return false;
}

std::optional<Fix> restrictFix(ArrayRef<const ParmVarDecl *> parameters, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const FunctionDecl *pattern = facts.function.getTemplateInstantiationPattern();
  const FunctionDecl &written = pattern ? *pattern : facts.function;
  const Stmt &body = *facts.function.getBody();
  // Other threads' stores come through the same pointer, and the compiler would be told that there
  // are none.
  if (hasAny(facts.effects.effectsIn(body), Effect::Wall & ~Effect::CrossLane) ||
      context.hasUnseenVariants(body) || context.mayLackSdk() ||
      written.getNumParams() != facts.function.getNumParams() || facts.tree.hasLambda() ||
      copiesTypes(body, context.source) || hasSpecializedKernel(facts.function))
    return std::nullopt;
  CodeBuilder builder = context.newFix(body);
  builder.allowNewTypes();
  std::vector<std::string> names;
  for (const ParmVarDecl *parameter : parameters) {
    names.push_back("'" + parameter->getNameAsString() + "'");
    if (isReachedOtherwise(*parameter, facts) || facts.variables.isAddressTaken(*parameter) ||
        !facts.variables.valuesAssignedTo(*parameter).empty())
      builder.giveUp();
    // The qualifier is no part of the type, so a declaration in another file may go without.
    for (const FunctionDecl *declaration : written.redecls())
      if (declaration == &written || context.source.spanOf(declaration->getLocation()))
        qualify(*declaration->getParamDecl(parameter->getFunctionScopeIndex()), builder,
                context.source);
  }
  if (!areAllocatedApart(context))
    builder.assume("what is reached through " + llvm::join(names, " or ") +
                   " is reached in no other way");
  std::optional<Fix> fix = builder.finish("add __restrict__", body.getSourceRange());
  // Hardly any signature has room for it on its line.
  if (fix)
    fix->readsWell = true;
  return fix;
}

} // namespace clang::gputidy
