#pragma once

#include "gpu-tidy/analysis/memory/Origins.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "llvm/ADT/BitmaskEnum.h"
#include "llvm/ADT/MapVector.h"

#include <cstdint>
#include <memory>

namespace clang::gputidy {

/// What code does besides reading and writing known objects.
enum class Effect : std::uint16_t {
  None = 0,
  Barrier = 1 << 0,
  Fence = 1 << 1,
  Atomic = 1 << 2,
  Volatile = 1 << 3,
  CrossLane = 1 << 4,
  Unpredictable = 1 << 5,
  Opaque = 1 << 6, ///< Assembly, or a call whose body is out of sight.
  MayNotReturn = 1 << 7,
  MayFault = 1 << 8, ///< Unsafe to run where the original would not have.
  NotInlined = 1 << 9,
  Costly = 1 << 10,
  /// No access to memory that other threads can see moves across these.
  Wall = Barrier | Fence | Atomic | Volatile | CrossLane | Unpredictable | Opaque,
  LLVM_MARK_AS_BITMASK_ENUM(Costly)
};

inline bool hasAny(Effect effects, Effect wanted) { return (effects & wanted) != Effect::None; }

struct Access {
  /// The node at which it happens, and that node's number.
  const Stmt *at = nullptr;
  unsigned node = 0;
  Origin origin;
  bool reads = false;
  bool writes = false;
  /// At most one of these three says where exactly. None does for an access inside a callee.
  const Expr *lvalue = nullptr;
  const Expr *pointer = nullptr;
  const VarDecl *declared = nullptr;
  /// Null when unknown.
  QualType type;

  bool isExact() const { return lvalue || pointer || declared; }
  /// What to point at in a message.
  const Stmt &spelling() const { return lvalue ? *lvalue : *at; }
};

struct EffectSite {
  const Stmt *at = nullptr;
  unsigned node = 0;
  Effect effects = Effect::None;
};

class EffectsCache;

/// Every read, write and other effect in one function, with those of its callees at their calls.
class FunctionEffects {
public:
  FunctionEffects(const FunctionDecl &function, EffectsCache &cache);

  const SyntaxTree &tree() const { return syntax; }

  ArrayRef<Access> accesses() const { return allAccesses; }
  ArrayRef<Access> accessesIn(Region region) const;
  ArrayRef<Access> accessesIn(const Stmt &stmt) const { return accessesIn(syntax.regionOf(stmt)); }
  ArrayRef<Access> accessesAt(const Stmt &node) const;
  /// The access that `lvalue` spells, if it is one.
  const Access *accessOf(const Expr &lvalue) const { return at(lvalue).spelled; }
  ArrayRef<const Access *> accessesTo(Origin origin) const;
  ArrayRef<const Access *> accessesTo(Origin origin, Region region) const;
  ArrayRef<const Access *> writesTo(Origin origin, Region region = {0, UINT_MAX}) const;
  auto origins() const { return llvm::make_first_range(byOrigin); }

  ArrayRef<EffectSite> sites() const { return allSites; }
  ArrayRef<EffectSite> sitesIn(Region region) const;
  Effect effectsIn(Region region) const;
  Effect effectsIn(const Stmt &stmt) const { return effectsIn(syntax.regionOf(stmt)); }
  Effect effectsAt(const Stmt &node) const { return at(node).effects; }

  /// Writes nothing, and may be evaluated twice without harm.
  bool isPure(const Stmt &stmt) const;

  /// A rough count of the instructions that this node alone needs, callees included.
  unsigned costOf(unsigned node) const { return byNode[node].cost; }

  /// Destructors run at places that the syntax tree does not show.
  bool hasHiddenCalls() const { return hiddenCalls; }

private:
  friend class EffectCollector;

  struct AtNode {
    const Access *spelled = nullptr;
    /// The first of `allAccesses` at this node or after it.
    unsigned firstAccess = 0;
    unsigned cost = 0;
    Effect effects = Effect::None;
  };

  struct OfOrigin {
    SmallVector<const Access *, 4> all;
    SmallVector<const Access *, 2> writes;
  };

  const AtNode &at(const Stmt &node) const { return byNode[syntax.numberOf(node)]; }

  const SyntaxTree &syntax;
  std::vector<AtNode> byNode;
  std::vector<Access> allAccesses;
  std::vector<EffectSite> allSites;
  /// Their nodes' numbers.
  llvm::SmallMapVector<Effect, SmallVector<unsigned, 4>, 8> sitesByEffects;
  std::map<Origin, OfOrigin> byOrigin;
  bool hiddenCalls = false;
};

} // namespace clang::gputidy
