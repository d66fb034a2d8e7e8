#pragma once

#include "gpu-tidy/analysis/flow/FlowGraph.h"
#include "gpu-tidy/analysis/memory/Objects.h"

namespace clang::gputidy {

/// One state of an object. Two reads that see one version see the same contents.
struct Version {
  /// Just after the change, or the start of a block where versions join. No block: as on entry.
  Position since;
  /// The one write that made it, when there is one.
  const Access *write = nullptr;

  bool isJoin() const { return since.block && since.index == 0; }
  bool operator==(const Version &other) const { return since == other.since; }
};

/// Reaching definitions and liveness, for variables and memory alike. Any write that may overlap
/// an object, and any wall that reaches it, starts a new version of it.
class Definitions {
public:
  Definitions(Objects &objects, const FunctionEffects &effects, const FlowGraph &flow)
      : objects(objects), effects(effects), flow(flow) {}

  Version versionAt(Origin origin, Position position);
  Version versionSeenBy(const Access &access) {
    return versionAt(access.origin, flow.positionOf(access));
  }

  /// Only this function's own statements, naming it, can read or write the variable.
  bool isPlainLocal(const VarDecl &variable);

  /// Some path from the start of `block` may read the variable before it is overwritten.
  bool isLiveAt(const VarDecl &variable, const CFGBlock &block);

private:
  using History = llvm::SmallDenseMap<const CFGBlock *, SmallVector<Version, 1>, 4>;

  History &historyOf(Origin origin);

  Objects &objects;
  const FunctionEffects &effects;
  const FlowGraph &flow;
  std::map<Origin, History> histories;
  std::map<std::pair<Origin, const CFGBlock *>, Version> onEntry;
};

} // namespace clang::gputidy
