#include "gpu-tidy/target/Intrinsics.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace clang::gputidy {
namespace {

struct Family {
  Intrinsic kind;
  StringRef names;
};

/// Matched after the decorations that `undecorated` removes, with or without a final `f`.
constexpr Family WholeNames[] = {
    {Intrinsic::Math,
     "acos acosh asin asinh atan atan2 atanh cbrt cos cosh cospi cyl_bessel_i0 cyl_bessel_i1 erf "
     "erfc erfcinv erfcx erfinv exp exp10 exp2 expm1 fdivide fmod frexp hypot j0 j1 jn lgamma log "
     "log10 log1p log2 logb modf norm3d norm4d normcdf normcdfinv pow powi rcbrt remainder remquo "
     "rhypot rnorm3d rnorm4d rsqrt sin sincos sincospi sinh sinpi sqrt tan tanh tgamma y0 y1 yn "
     "fdiv ddiv frcp drcp fsqrt dsqrt frsqrt hdiv h2div hsqrt hrsqrt hrcp hexp hexp2 hexp10 hlog "
     "hlog2 hlog10 hsin hcos h2sqrt h2rsqrt h2rcp h2exp h2exp2 h2log h2log2 h2sin h2cos"},
    {Intrinsic::Cheap,
     "abs labs llabs fabs ceil floor trunc round rint nearbyint lrint llrint lround llround "
     "copysign fdim fma fmax fmin ilogb isfinite isinf isnan signbit ldexp scalbn nextafter "
     "saturate fadd fsub fmul dadd dsub dmul clz clzll ffs ffsll popc popcll brev brevll byte_perm "
     "mul24 umul24 mulhi umulhi mul64hi umul64hi sad usad hadd rhadd uhadd urhadd funnelshift_l "
     "funnelshift_r dp4a expect assume hsub hmul hfma hneg habs hmax hmin hadd2 hsub2 hmul2 hfma2 "
     "hneg2 habs2 heq hne hlt hle hgt hge amdgcn_perm amdgcn_sdot4 amdgcn_udot4 amdgcn_sudot4 "
     "amdgcn_rcp amdgcn_rsq amdgcn_fmed3 lane_id"},
    {Intrinsic::Min, "min umin llmin ullmin"},
    {Intrinsic::Max, "max umax llmax ullmax"},
    {Intrinsic::Load, "ldg"},
    {Intrinsic::Copy, "memcpy memmove memset"},
    {Intrinsic::Barrier, "syncthreads syncthreads_and syncthreads_or syncthreads_count "
                         "amdgcn_s_barrier nvvm_bar0_and nvvm_bar0_or nvvm_bar0_popc"},
    {Intrinsic::Fence, "syncwarp amdgcn_fence amdgcn_wave_barrier nvvm_bar_warp_sync"},
    {Intrinsic::CrossLane, "any all any_sync all_sync uni_sync activemask"},
    {Intrinsic::Unpredictable, "clock clock64 wall_clock64 printf nanosleep readcyclecounter "
                               "readsteadycounter rand"},
    {Intrinsic::Trap, "trap abort assert_fail assertfail unreachable"},
};

constexpr Family Prefixes[] = {
    {Intrinsic::Atomic, "atomic unsafeAtomic safeAtomic hip_atomic sync_ nvvm_atom amdgcn_atomic"},
    {Intrinsic::Fence, "threadfence nvvm_membar"},
    {Intrinsic::CrossLane,
     "shfl ballot match_ reduce_ amdgcn_ballot amdgcn_mfma amdgcn_wmma "
     "amdgcn_read amdgcn_ds_ amdgcn_mov_dpp amdgcn_update_dpp amdgcn_permlane "
     "amdgcn_uicmp amdgcn_sicmp nvvm_shfl nvvm_vote nvvm_match ockl_wf"},
    {Intrinsic::Math, "ocml_"},
    {Intrinsic::Cheap, "make_ float2 float22 floats2 double2 int2 uint2 ll2 ull2 short2 ushort2 "
                       "half2 half22 halves2 low2 high2 lows2 highs2 bfloat162 float_as_ int_as_ "
                       "uint_as_ double_as_ longlong_as_ half_as_ short_as_ ushort_as_ hiloint2"},
};

StringRef undecorated(StringRef name) {
  name.consume_front("__builtin_");
  name = name.ltrim('_');
  for (StringRef rounding : {"_rn", "_rz", "_ru", "_rd"})
    name.consume_back(rounding);
  return name;
}

Intrinsic byName(StringRef spelled) {
  static const llvm::StringMap<Intrinsic> table = [] {
    llvm::StringMap<Intrinsic> names;
    for (const Family &family : WholeNames)
      for (StringRef name : llvm::split(family.names, ' '))
        names[name] = family.kind;
    return names;
  }();
  StringRef name = undecorated(spelled);
  if (Intrinsic kind = table.lookup(name); kind != Intrinsic::None)
    return kind;
  if (name.ends_with("f"))
    if (Intrinsic kind = table.lookup(name.drop_back()); kind != Intrinsic::None)
      return kind;
  for (const Family &family : Prefixes)
    for (StringRef prefix : llvm::split(family.names, ' '))
      if (name.starts_with(prefix))
        return family.kind;
  return Intrinsic::None;
}

/// `std::min` of a class runs that class's operators, which only its body shows.
bool takesPlainValues(const FunctionDecl &function) {
  return llvm::all_of(function.parameters(), [](const ParmVarDecl *parameter) {
    QualType type = parameter->getType().getNonReferenceType();
    return !type->isRecordType() || isSdkValueType(type);
  });
}

bool isAtLibraryScope(const FunctionDecl &function) {
  const DeclContext *scope = function.getDeclContext()->getRedeclContext();
  return scope->isTranslationUnit() || scope->isStdNamespace();
}

bool isPureBuiltin(const FunctionDecl &function) {
  unsigned id = function.getBuiltinID();
  const Builtin::Context &builtins = function.getASTContext().BuiltinInfo;
  // Target builtins are "const" even when they read other lanes.
  return id != 0 && !builtins.isTSBuiltin(id) && builtins.isConst(id);
}

} // namespace

Intrinsic intrinsicOf(const FunctionDecl &function) {
  StringRef name = identifierOf(&function);
  if (name.empty() || !isFromSystem(function) || !isAtLibraryScope(function) ||
      !takesPlainValues(function))
    return Intrinsic::None;
  if (name.starts_with("make_") && !isSdkValueType(function.getReturnType()))
    return Intrinsic::None;
  if (Intrinsic kind = byName(name); kind != Intrinsic::None)
    return kind;
  // `std::move` and its kin return their argument, so their bodies matter.
  return isPureBuiltin(function) && function.getReturnType()->isArithmeticType() ? Intrinsic::Cheap
                                                                                 : Intrinsic::None;
}

Intrinsic intrinsicOf(const CallExpr &call) {
  if (const FunctionDecl *callee = call.getDirectCallee())
    return intrinsicOf(*callee);
  const auto *lookup = dyn_cast<UnresolvedLookupExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (!lookup || lookup->getNumDecls() == 0 ||
      !llvm::all_of(lookup->decls(), [](const Decl *decl) { return isFromSystem(*decl); }))
    return Intrinsic::None;
  StringRef name = calleeName(call);
  return name.starts_with("make_") ? Intrinsic::None : byName(name);
}

StringRef calleeName(const CallExpr &call) {
  if (const FunctionDecl *callee = call.getDirectCallee())
    return identifierOf(callee);
  if (const auto *lookup = dyn_cast<OverloadExpr>(call.getCallee()->IgnoreParenImpCasts()))
    if (const IdentifierInfo *name = lookup->getName().getAsIdentifierInfo())
      return name->getName();
  return "";
}

} // namespace clang::gputidy
