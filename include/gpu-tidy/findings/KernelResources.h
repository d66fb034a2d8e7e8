#pragma once

#include "gpu-tidy/findings/Place.h"
#include "gpu-tidy/target/Resources.h"

namespace clang::gputidy {

constexpr llvm::StringRef SpillCheck = "gpu-register-spill";
constexpr llvm::StringRef RegressionCheck = "gpu-resource-regression";

/// One row of `--resources`: a kernel, or one instantiation of it, on one target.
struct KernelResources {
  Place place;
  std::string name;
  /// Such as "scale<float>". "" outside templates.
  std::string instance;
  std::string symbol;
  std::string target;
  /// Why some or all figures are missing.
  std::string reason;
  Resources resources;
  std::optional<Occupancy> occupancy;

  const std::string &fullName() const { return instance.empty() ? name : instance; }
  bool isCompiled() const { return resources.vectorRegisters.has_value(); }
};

/// What the gate compares.
struct RecordedResources {
  std::string compiler;
  std::string compilerVersion;
  std::optional<unsigned> spilledRegisters;
  std::optional<unsigned> scratchBytes;
  std::optional<unsigned> occupancy;
  bool isLaunchKnown = false;
};

/// By spills, then scratch, then the share of the waves that it loses. Rows with no figures are
/// last.
bool isWorse(const KernelResources &a, const KernelResources &b);

/// Such as "spilled registers 0 -> 12, occupancy 8 -> 4". "" when nothing got worse.
std::string regressionsOf(const KernelResources &now, const RecordedResources &before);

} // namespace clang::gputidy
