#include "gpu-tidy/target/Targets.h"

#include "clang/Basic/OffloadArch.h"

namespace clang::gputidy {

namespace {

struct Family {
  llvm::StringRef prefix;
  Target target;
};

/// The first match counts. docs/targets.md names the sources.
constexpr Family Families[] = {
    {"sm_", {Dialect::Cuda, 32, 32, 32, 48 << 10}},
    {"gfx95", {Dialect::Hip, 64, 64, 128, 160 << 10, 1, "01101001"}},
    {"gfx94", {Dialect::Hip, 64, 32, 128, 64 << 10, 1, "01231032"}},
    {"gfx9-4", {Dialect::Hip, 64, 32, 128, 64 << 10, 1, "01231032"}},
    {"gfx9", {Dialect::Hip, 64, 32, 64, 64 << 10}},
    {"gfx125", {Dialect::Hip, 32}},
    {"gfx10", {Dialect::Hip, 32, 32, 128, 64 << 10, 2}},
    {"gfx11", {Dialect::Hip, 32, 32, 128, 64 << 10, 2, "01231032"}},
    {"gfx12", {Dialect::Hip, 32, 32, 128, 64 << 10, 2}},
    {"gfx1", {Dialect::Hip, 32}},
    {"gfx", {Dialect::Hip, 64}},
};

} // namespace

std::optional<Target> targetNamed(llvm::StringRef architecture) {
  llvm::StringRef processor = architecture.split(':').first;
  OffloadArch known = StringToOffloadArch(processor);
  if (IsNVIDIAOffloadArch(known) || IsAMDOffloadArch(known))
    for (const Family &family : Families)
      if (processor.starts_with(family.prefix))
        return family.target;
  return std::nullopt;
}

Target resolveTarget(llvm::StringRef architecture, Dialect dialect, bool wantsWave64) {
  Target target = targetNamed(architecture).value_or(*targetNamed(defaultArchitecture(dialect)));
  if (wantsWave64 && target.vendor == Dialect::Hip)
    target.waveSize = 64;
  return target;
}

llvm::StringRef defaultArchitecture(Dialect dialect) {
  return dialect == Dialect::Cuda ? "sm_80" : "gfx90a";
}

} // namespace clang::gputidy
