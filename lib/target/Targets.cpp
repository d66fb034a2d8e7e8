#include "gpu-tidy/target/Targets.h"

#include "clang/Basic/OffloadArch.h"
#include "llvm/TargetParser/TargetParser.h"

namespace clang::gputidy {

std::optional<Target> targetNamed(llvm::StringRef architecture) {
  llvm::StringRef processor = architecture.split(':').first;
  OffloadArch known = StringToOffloadArch(processor);
  if (IsNVIDIAOffloadArch(known))
    return Target{Dialect::Cuda, 32};
  llvm::AMDGPU::GPUKind amd = llvm::AMDGPU::parseArchAMDGCN(processor);
  if (!IsAMDOffloadArch(known) || amd == llvm::AMDGPU::GK_NONE)
    return std::nullopt;
  bool isRdna = (llvm::AMDGPU::getArchAttrAMDGCN(amd) & llvm::AMDGPU::FEATURE_WAVE32) != 0;
  return Target{Dialect::Hip, isRdna ? 32U : 64U};
}

llvm::StringRef defaultArchitecture(Dialect dialect) {
  return dialect == Dialect::Cuda ? "sm_80" : "gfx90a";
}

} // namespace clang::gputidy
