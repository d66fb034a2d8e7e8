#include "gpu-tidy/program/Arguments.h"

#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/program/Program.h"
#include "gpu-tidy/program/SameArgument.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

constexpr Limit PointerCalls{6, "calls that a pointer is followed up"};
constexpr Limit NumberCalls{4, "calls that a loop's bound is followed up"};

Objects &Arguments::objects() { return program.shared.objects; }

bool Arguments::isFilledByHost(const Decl &decl) {
  const auto *method = dyn_cast<FunctionDecl>(&decl);
  return method ? isHostCode(*method) || program.callables.launchOf(*method) : isHostVariable(decl);
}

Space Arguments::likelySpaceOf(Origin origin, unsigned depth) {
  const FunctionDecl *owner = origin.parameterOwner();
  if ((origin.kind == Origin::Kind::Indirect ||
       (origin.kind == Origin::Kind::Pointee && origin.decl->getType()->isPointerType())) &&
      isFilledByHost(*origin.decl))
    return Space::Global;
  if (Space known = Objects::spaceOf(origin);
      known != Space::Unknown || !owner || PointerCalls.isPassedBy(depth))
    return known;
  if (auto known = spaces.find(origin); known != spaces.end())
    return known->second;

  std::optional<Space> agreed;
  for (const Call &call : program.calls.callsTo(*owner)) {
    Space passed =
        likelySpaceOf(objects().origins.inCaller(origin, call.site, *call.caller), depth + 1);
    agreed = !agreed || *agreed == passed ? passed : Space::Unknown;
  }
  // References, `this` and arrays of a fixed size nearly always lead to a caller's locals.
  const auto *parameter = dyn_cast<ParmVarDecl>(origin.decl);
  bool isObject =
      origin.kind == Origin::Kind::Pointee && (!origin.decl->getType()->isPointerType() ||
                                               parameter->getOriginalType()->isConstantArrayType());
  Space space = agreed.value_or(Space::Unknown);
  return spaces[origin] = space == Space::Unknown && isObject ? Space::Private : space;
}

Overlap Arguments::overlapAtLaunches(Origin a, Origin b, const FunctionDecl &kernel) {
  for (const Launch &launch : program.launches.of(kernel).all)
    if (passesOneArray(a, b, [&](const ValueDecl &it) {
          return launch.argumentFor(it) ? launch.argumentFor(it)->pointer : PassedPointer();
        }))
      return Overlap::Likely;
  return Overlap::Possible;
}

Overlap Arguments::overlapAtCalls(Origin a, Origin b, const FunctionDecl &callee, unsigned depth) {
  ArrayRef<Call> sites = program.calls.callsTo(callee);
  Overlap worst = sites.empty() ? Overlap::Possible : Overlap::Unlikely;
  for (const Call &call : sites) {
    if (passesOneArray(a, b, [&](const ValueDecl &it) {
          return PassedPointer::of(call.site.argumentFor(it));
        }))
      return Overlap::Likely;
    Origin first = objects().origins.inCaller(a, call.site, *call.caller);
    Origin second = objects().origins.inCaller(b, call.site, *call.caller);
    bool isTraced = first.kind != Origin::Kind::Unknown && second.kind != Origin::Kind::Unknown;
    worst = std::max(worst, isTraced ? overlapOf(first, second, depth + 1) : Overlap::Possible);
  }
  return worst;
}

/// They are two members of one union, two parameters that get the same argument, or a global and a
/// parameter that gets it.
static bool areOnePointer(Origin a, Origin b, Program &program) {
  if (a.decl == b.decl && a.field && b.field)
    return a.field->getParent() == b.field->getParent() && a.field->getParent()->isUnion();
  const auto *first = dyn_cast_or_null<ParmVarDecl>(a.decl);
  const auto *second = dyn_cast_or_null<ParmVarDecl>(b.decl);
  for (auto [parameter, other] : {std::pair(first, b), std::pair(second, a)})
    if (parameter && other.decl && isa<VarDecl>(other.decl) &&
        cast<VarDecl>(other.decl)->hasGlobalStorage() &&
        isGiven(*parameter, *cast<VarDecl>(other.decl), program))
      return true;
  return first && second && a.kind == Origin::Kind::Pointee && b.kind == Origin::Kind::Pointee &&
         areGivenTheSame(*first, *second, Sameness::Plainly, program);
}

Overlap Arguments::overlapOf(Origin a, Origin b, unsigned depth) {
  // `Objects` has tried this before it asks.
  if (auto known = depth == 0 ? std::nullopt : objects().overlapInAnyCall(a, b))
    return *known;
  if (PointerCalls.isPassedBy(depth))
    return Overlap::Likely;
  if (auto known = overlaps.find({a, b}); known != overlaps.end())
    return known->second;

  const FunctionDecl *owner = a.parameterOwner();
  if (!owner || (b.parameterOwner() && owner->Encloses(b.parameterOwner())))
    owner = b.parameterOwner();
  Overlap overlap = Overlap::Possible;
  if (owner && !program.callables.launchOf(*owner))
    overlap =
        isKernel(*owner) ? overlapAtLaunches(a, b, *owner) : overlapAtCalls(a, b, *owner, depth);
  if (overlap == Overlap::Possible && areOnePointer(a, b, program))
    overlap = Overlap::Likely;
  Space first = likelySpaceOf(a);
  Space second = likelySpaceOf(b);
  bool spacesDiffer = first != second && first != Space::Unknown && second != Space::Unknown;
  if (overlap == Overlap::Possible &&
      (spacesDiffer || objects().isRestrict(a) || objects().isRestrict(b)))
    overlap = Overlap::Unlikely;
  return overlaps[{a, b}] = overlap;
}

bool Arguments::mayPassOffset(const ValueDecl &parameter, const FunctionDecl &owner,
                              unsigned depth) {
  if (isKernel(owner))
    return llvm::any_of(program.launches.of(owner).all, [&](const Launch &it) {
      return !it.argumentFor(parameter) || it.argumentFor(parameter)->mayBeOffset;
    });
  return llvm::any_of(program.calls.callsTo(owner), [&](const Call &call) {
    const Expr *argument = call.site.argumentFor(parameter);
    const auto *passed = dyn_cast_or_null<ParmVarDecl>(argument ? variableOf(*argument) : nullptr);
    const FunctionDecl *caller =
        passed ? dyn_cast<FunctionDecl>(passed->getDeclContext()) : nullptr;
    return !caller || PointerCalls.isPassedBy(depth) ||
           testsAlignment(*call.caller, program.trees) ||
           objects().variables.isEverChanged(*passed) || mayPassOffset(*passed, *caller, depth + 1);
  });
}

bool Arguments::passesRunTimeValue(const ParmVarDecl &parameter, unsigned depth) {
  const auto *owner = dyn_cast<FunctionDecl>(parameter.getDeclContext());
  if (!owner || NumberCalls.isPassedBy(depth))
    return false;
  return isKernel(*owner) || isHostCode(*owner) ||
         llvm::any_of(program.calls.callsTo(*owner), [&](const Call &call) {
           const Expr *argument = call.site.argumentFor(parameter);
           const auto *passed =
               dyn_cast_or_null<ParmVarDecl>(argument ? variableOf(*argument) : nullptr);
           return passed && passesRunTimeValue(*passed, depth + 1);
         });
}

} // namespace clang::gputidy
