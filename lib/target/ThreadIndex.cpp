#include "gpu-tidy/target/ThreadIndex.h"

#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

#include <array>

namespace clang::gputidy {
namespace {

using Kind = ThreadIndex::Kind;
using Spellings = std::array<StringRef, 4>;

constexpr Spellings Variables = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
constexpr Spellings Hip5Classes = {"__HIP_ThreadIdx", "__HIP_BlockIdx", "__HIP_BlockDim",
                                   "__HIP_GridDim"};
constexpr Spellings DeviceLibrary = {"__ockl_get_local_id", "__ockl_get_group_id",
                                     "__ockl_get_local_size", "__ockl_get_num_groups"};
constexpr Spellings AmdBuiltins = {"__builtin_amdgcn_workitem_id_",
                                   "__builtin_amdgcn_workgroup_id_",
                                   "__builtin_amdgcn_workgroup_size_", "-"};
constexpr Spellings NvidiaBuiltins = {"__nvvm_read_ptx_sreg_tid_", "__nvvm_read_ptx_sreg_ctaid_",
                                      "__nvvm_read_ptx_sreg_ntid_", "__nvvm_read_ptx_sreg_nctaid_"};
constexpr StringRef Axes = "xyz";
constexpr std::int64_t MostThreadsInBlock = 1024;
constexpr std::int64_t MostBlocksInGrid = UINT32_MAX;

std::optional<ThreadIndex> find(const Spellings &spellings, StringRef name, StringRef axis) {
  const auto *found = llvm::find(spellings, name);
  if (found == spellings.end() || axis.size() != 1 || !Axes.contains_insensitive(axis))
    return std::nullopt;
  return ThreadIndex{static_cast<Kind>(found - spellings.begin()),
                     static_cast<unsigned>(Axes.find_insensitive(axis))};
}

std::optional<ThreadIndex> componentOf(const Expr &object, const NamedDecl *member) {
  const Expr *base = object.IgnoreParenImpCasts();
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(base); opaque && opaque->getSourceExpr())
    base = opaque->getSourceExpr()->IgnoreParenImpCasts();
  // A library may hand the variable on by reference.
  if (StringRef type = identifierOf(base->getType()->getAsCXXRecordDecl());
      (type.consume_front("__cuda_builtin_") || type.consume_front("__hip_builtin_")) &&
      type.consume_back("_t") && isa<DeclRefExpr>(base))
    return find(Variables, type, identifierOf(member));
  const auto *reference = dyn_cast<DeclRefExpr>(base);
  if (!reference || !reference->getDecl()->isDefinedOutsideFunctionOrMethod())
    return std::nullopt;
  auto index = find(Variables, identifierOf(reference->getDecl()), identifierOf(member));
  return index && isFromSystem(*reference->getDecl()) ? index : std::nullopt;
}

std::optional<ThreadIndex> resultOf(const CallExpr &call) {
  if (const auto *method = dyn_cast<CXXMemberCallExpr>(&call))
    return isa_and_nonnull<CXXConversionDecl>(method->getMethodDecl())
               ? threadIndexOfType(method->getObjectType())
               : std::nullopt;
  StringRef name = identifierOf(call.getDirectCallee());
  if (!name.starts_with("__"))
    return std::nullopt;
  if (call.getNumArgs() == 1) {
    const auto *axis = dyn_cast<IntegerLiteral>(call.getArg(0)->IgnoreParenImpCasts());
    return axis ? find(DeviceLibrary, name, Axes.substr(axis->getValue().getLimitedValue(), 1))
                : std::nullopt;
  }
  if (auto index = find(AmdBuiltins, name.drop_back(), name.take_back()))
    return index;
  return find(NvidiaBuiltins, name.drop_back(), name.take_back());
}

} // namespace

std::int64_t ThreadIndex::lowest() const {
  return kind == Kind::BlockSize || kind == Kind::GridSize;
}

std::int64_t ThreadIndex::highest() const {
  bool inBlock = kind == Kind::Thread || kind == Kind::BlockSize;
  return (inBlock ? MostThreadsInBlock : MostBlocksInGrid) - 1 + lowest();
}

std::string ThreadIndex::spelling() const {
  return (Variables[static_cast<unsigned>(kind)] + "." + Axes.substr(axis, 1)).str();
}

std::optional<ThreadIndex> threadIndexOfType(QualType type) {
  const CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  const auto *owner =
      record ? dyn_cast<ClassTemplateSpecializationDecl>(record->getDeclContext()) : nullptr;
  if (!owner || identifierOf(owner) != "__HIP_Coordinates")
    return std::nullopt;
  return find(Hip5Classes,
              identifierOf(owner->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl()),
              identifierOf(record).take_back());
}

std::optional<ThreadIndex> threadIndexOf(const Expr &expr) {
  if (const auto *pseudo = dyn_cast<PseudoObjectExpr>(&expr))
    return threadIndexOf(*pseudo->getSyntacticForm()->IgnoreParens());
  if (const auto *property = dyn_cast<MSPropertyRefExpr>(&expr))
    return componentOf(*property->getBaseExpr(), property->getPropertyDecl());
  if (const auto *member = dyn_cast<MemberExpr>(&expr))
    return componentOf(*member->getBase(), member->getMemberDecl());
  if (const auto *call = dyn_cast<CallExpr>(&expr))
    return resultOf(*call);
  return std::nullopt;
}

} // namespace clang::gputidy
