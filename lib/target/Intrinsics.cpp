#include "gpu-tidy/target/Intrinsics.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/Builtins.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

namespace clang::gputidy {
namespace {

struct Family {
  StringRef names;
  Intrinsic kind;
  Trait traits = Trait::None;
  /// A letter for each leading operand: `a`ddress, `m`ask, `w`idth, `o`ffset, or `.` for any other.
  StringRef operands;
  BarrierScope scope = BarrierScope::None;
};

/// Matched after the decorations that `undecorated` removes, with or without a final `f`. A name
/// that ends in `*` is a prefix. Whole names go before prefixes, and of those the first counts.
constexpr Family Families[] = {
    {"acos acosh asin asinh atan atan2 atanh cbrt cos cospi cyl_bessel_i0 cyl_bessel_i1 erf "
     "erfinv fdivide fmod hypot j0 j1 jn log "
     "log10 log1p log2 logb modf norm3d norm4d normcdf normcdfinv rcbrt remainder remquo "
     "rhypot rnorm3d rnorm4d rsqrt sin sincos sincospi sinpi sqrt tan tanh y0 y1 yn "
     "fdiv ddiv frcp drcp fsqrt dsqrt frsqrt hdiv h2div hsqrt hrsqrt hrcp hlog "
     "hlog2 hlog10 hsin hcos h2sqrt h2rsqrt h2rcp h2log h2log2 h2sin h2cos ocml_*",
     Intrinsic::Math},
    {"cosh sinh erfc erfcinv erfcx exp exp10 exp2 expm1 frexp lgamma tgamma pow powi hexp hexp2 "
     "hexp10 h2exp h2exp2",
     Intrinsic::Math, Trait::GrowsFast},
    {"ceil floor trunc round rint nearbyint copysign fdim fma ilogb isfinite isinf isnan signbit "
     "saturate fadd fsub fmul dadd dsub dmul clz clzll ffs ffsll popc popcll brev brevll byte_perm "
     "mulhi umulhi mul64hi umul64hi sad usad hadd rhadd uhadd urhadd funnelshift_l "
     "funnelshift_r dp4a expect hsub hmul hfma hneg habs hmax hmin hadd2 hsub2 hmul2 hfma2 "
     "hneg2 habs2 heq hne hlt hle hgt hge amdgcn_perm amdgcn_sdot4 amdgcn_udot4 amdgcn_sudot4 "
     "amdgcn_rcp amdgcn_rsq amdgcn_fmed3 make_* float2* float22* floats2* double2* int2* uint2* "
     "ll2* ull2* short2* ushort2* "
     "half2* halves2* low2* high2* lows2* highs2* bfloat162* float_as_* int_as_* "
     "uint_as_* double_as_* longlong_as_* half_as_* short_as_* ushort_as_* hiloint2*",
     Intrinsic::Cheap},
    {"abs labs llabs fabs", Intrinsic::Cheap, Trait::Absolute},
    {"fmin fmax", Intrinsic::Cheap, Trait::Extreme},
    {"lrint llrint lround llround", Intrinsic::Cheap, Trait::RoundsToInteger},
    {"ldexp scalbn", Intrinsic::Cheap, Trait::GrowsFast},
    {"nextafter", Intrinsic::Cheap, Trait::StepsByType},
    {"mul24 umul24", Intrinsic::Cheap, Trait::ShortProduct},
    {"assume", Intrinsic::Cheap, Trait::Promise},
    {"lane_id", Intrinsic::Cheap, Trait::LaneNumber},
    {"min umin llmin ullmin", Intrinsic::Min, Trait::Extreme},
    {"max umax llmax ullmax", Intrinsic::Max, Trait::Extreme},
    {"ldg", Intrinsic::Load, Trait::None, "a"},
    {"ldcs ldcg ldca ldlu ldcv nontemporal_load", Intrinsic::Transfer, Trait::None, "a"},
    {"stcs stcg stwb stwt", Intrinsic::Transfer, Trait::Stores, "a"},
    {"nontemporal_store", Intrinsic::Transfer, Trait::Stores, ".a"},
    {"amdgcn_raw_buffer_load_b*", Intrinsic::Transfer, Trait::None, ".o"},
    {"amdgcn_raw_buffer_store_b*", Intrinsic::Transfer, Trait::Stores, "..o"},
    {"memcpy memmove memset", Intrinsic::Copy},
    {"atomicAdd unsafeAtomicAdd", Intrinsic::Atomic, Trait::Adds, "a"},
    {"atomic* unsafeAtomic* safeAtomic* hip_atomic* sync_* nvvm_atom* amdgcn_atomic*",
     Intrinsic::Atomic, Trait::None, "a"},
    {"syncthreads syncthreads_and syncthreads_or syncthreads_count "
     "barrier_sync nvvm_barrier_sync nvvm_bar_sync amdgcn_s_barrier nvvm_bar0_and nvvm_bar0_or "
     "nvvm_bar0_popc",
     Intrinsic::Barrier, Trait::None, "", BarrierScope::Block},
    {"syncwarp amdgcn_wave_barrier nvvm_bar_warp_sync", Intrinsic::Fence, Trait::None, "m",
     BarrierScope::Wave},
    {"amdgcn_fence threadfence* nvvm_membar*", Intrinsic::Fence},
    {"shfl", Intrinsic::CrossLane, Trait::FromLane, "..w"},
    {"shfl_sync", Intrinsic::CrossLane, Trait::FromLane, "m..w"},
    {"shfl_up shfl_down shfl_xor", Intrinsic::CrossLane, Trait::AtDistance, "..w"},
    {"shfl_up_sync shfl_down_sync shfl_xor_sync", Intrinsic::CrossLane, Trait::AtDistance, "m..w"},
    {"ballot ballot64 activemask match_any amdgcn_ballot_w64", Intrinsic::CrossLane, Trait::Ballot},
    {"ballot_sync match_any_sync", Intrinsic::CrossLane, Trait::Ballot, "m"},
    {"any_sync all_sync uni_sync match_all_sync reduce_add_sync "
     "reduce_min_sync "
     "reduce_max_sync reduce_and_sync reduce_or_sync reduce_xor_sync",
     Intrinsic::CrossLane, Trait::None, "m"},
    {"amdgcn_readfirstlane", Intrinsic::CrossLane, Trait::FirstLane},
    {"any all shfl* ballot* match_* reduce_* amdgcn_ballot* amdgcn_mfma* amdgcn_wmma* "
     "amdgcn_read* amdgcn_ds_* amdgcn_mov_dpp* amdgcn_update_dpp* amdgcn_permlane* "
     "amdgcn_uicmp* amdgcn_sicmp* nvvm_shfl* nvvm_vote* nvvm_match* ockl_wf*",
     Intrinsic::CrossLane},
    {"clock clock64 wall_clock64 printf nanosleep readcyclecounter readsteadycounter rand",
     Intrinsic::Unpredictable},
    {"trap abort assert_fail assertfail unreachable", Intrinsic::Trap},
};

StringRef undecorated(StringRef name) {
  name.consume_front("__builtin_");
  name = name.ltrim('_');
  for (StringRef rounding : {"_rn", "_rz", "_ru", "_rd"})
    name.consume_back(rounding);
  return name;
}

const Family *familyNamed(StringRef spelled) {
  struct Index {
    llvm::StringMap<const Family *> names;
    std::vector<std::pair<StringRef, const Family *>> prefixes;
  };
  static const Index index = [] {
    Index made;
    for (const Family &family : Families)
      for (StringRef name : llvm::split(family.names, ' '))
        if (name.consume_back("*"))
          made.prefixes.emplace_back(name, &family);
        else
          made.names[name] = &family;
    return made;
  }();
  StringRef name = undecorated(spelled);
  if (const Family *family = index.names.lookup(name))
    return family;
  if (const Family *family = name.ends_with("f") ? index.names.lookup(name.drop_back()) : nullptr)
    return family;
  auto found =
      llvm::find_if(index.prefixes, [&](const auto &it) { return name.starts_with(it.first); });
  return found == index.prefixes.end() ? nullptr : found->second;
}

/// An operand has its meaning only if it has the type for that.
IntrinsicInfo infoOf(const Family *family, const CallExpr &call) {
  if (!family)
    return {};
  IntrinsicInfo info{family->kind, family->traits, family->scope};
  for (auto [letter, operand] : llvm::zip(family->operands, call.arguments())) {
    QualType type = operand->getType();
    bool isAddress = type->isPointerType() || type->isArrayType();
    if (letter == 'a' && (isAddress || type->isDependentType()))
      info.address = operand;
    else if (letter == 'o')
      info.offset = operand;
    else if (letter != 'a' && letter != '.' && !isAddress)
      (letter == 'm' ? info.mask : info.width) = operand;
  }
  return info;
}

/// `std::min` of a class or an enum runs its operators, which only its body shows. No intrinsic
/// changes an argument through a reference.
bool takesPlainValues(const FunctionDecl &function) {
  return llvm::all_of(function.parameters(), [&](const ParmVarDecl *parameter) {
    QualType type = parameter->getType().getNonReferenceType();
    return (!type->isRecordType() || isSdkValueType(type)) &&
           (!type->isEnumeralType() || !function.isInStdNamespace()) &&
           (!parameter->getType()->isReferenceType() || type.isConstQualified());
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

/// Cooperative groups are judged by their bodies, which do not show this much.
IntrinsicInfo describeGroupCall(const CallExpr &call, StringRef name) {
  IntrinsicInfo info{.traits = name == "thread_rank" ? Trait::GroupRank : Trait::None};
  bool isSize = name == "size" || name == "num_threads";
  // CUDA's `sync` is static.
  const auto *member = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParenImpCasts());
  const Expr *group = member ? member->getBase() : nullptr;
  if (call.getNumArgs() > 0)
    group = call.getArg(0);
  if (!group || (name != "sync" && !isSize && !info.has(Trait::GroupRank)))
    return info;
  QualType type = group->IgnoreUnlessSpelledInSource()->getType();
  const CXXRecordDecl *record =
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  if (const auto *tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(record);
      identifierOf(tile) == "thread_block_tile" &&
      tile->getTemplateArgs()[0].getKind() == TemplateArgument::Integral)
    info.tileSize = tile->getTemplateArgs()[0].getAsIntegral().getZExtValue();
  constexpr unsigned SmallestWave = 32;
  info.group =
      llvm::StringSwitch<BarrierScope>(identifierOf(record))
          .Case("thread_block", BarrierScope::Block)
          .Case("grid_group", BarrierScope::Grid)
          .Case("coalesced_group", BarrierScope::Wave)
          .Default(info.tileSize > 0 && info.tileSize <= SmallestWave ? BarrierScope::Wave
                                                                      : BarrierScope::None);
  if (name == "sync")
    info.scope = info.group;
  if (isSize && info.group != BarrierScope::None)
    info.traits = Trait::GroupSize;
  return info;
}

IntrinsicInfo describeResolved(const CallExpr &call, const FunctionDecl &callee) {
  StringRef name = identifierOf(&callee);
  if (name.empty() || !isFromSystem(callee))
    return {};
  if (!isAtLibraryScope(callee) || !takesPlainValues(callee))
    return describeGroupCall(call, name);
  if (name.starts_with("make_") && !isSdkValueType(callee.getReturnType()))
    return {};
  if (const Family *family = familyNamed(name))
    return isFromSdk(callee) ? infoOf(family, call) : IntrinsicInfo();
  // `std::move` and its kin return their argument, so their bodies matter.
  return {isPureBuiltin(callee) && callee.getReturnType()->isArithmeticType() ? Intrinsic::Cheap
                                                                              : Intrinsic::None};
}

} // namespace

IntrinsicInfo describeIntrinsic(const CallExpr &call) {
  if (const FunctionDecl *callee = call.getDirectCallee())
    return describeResolved(call, *callee);
  const auto *lookup = dyn_cast<UnresolvedLookupExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (!lookup || lookup->getNumDecls() == 0 ||
      !llvm::all_of(lookup->decls(),
                    [](const NamedDecl *decl) { return isFromSdk(*decl->getUnderlyingDecl()); }))
    return {};
  StringRef name = calleeName(call);
  return name.starts_with("make_") ? IntrinsicInfo() : infoOf(familyNamed(name), call);
}

BarrierScope barrierScopeOf(const Stmt &node) {
  if (const auto *call = dyn_cast<CallExpr>(&node))
    return describeIntrinsic(*call).scope;
  static const llvm::Regex barrierPattern(
      "(^|[;{\n])[ \t]*(s_barrier|s_barrier_wait -1|(bar|barrier)(\\.cta)?\\.sync(\\.aligned)?[ "
      "\t]+[^,;\n]+)[ \t]*($|[;\n])");
  const auto *assembly = dyn_cast<GCCAsmStmt>(&node);
  std::string text = assembly ? assembly->getAsmString() : "";
  return StringRef(text).contains("bar") && barrierPattern.match(text) ? BarrierScope::Block
                                                                       : BarrierScope::None;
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
