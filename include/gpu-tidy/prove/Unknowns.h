#pragma once

#include "gpu-tidy/analysis/values/Operators.h"

#include "llvm/ADT/BitmaskEnum.h"

namespace clang::gputidy {

LLVM_ENABLE_BITMASK_ENUMS_IN_NAMESPACE();

/// What a value depends on. It has the roles of all that it is made from.
enum class Role : std::uint16_t {
  None = 0,
  Thread = 1 << 0,
  Block = 1 << 1,
  /// The iteration of a loop in which the threads do not wait for each other.
  Iteration = 1 << 2,
  /// The iteration of a loop with a barrier, which the threads of a block make together.
  Round = 1 << 3,
  /// One of those four is a part of the number itself, and not only of an address that it is from.
  Index = 1 << 4,
  /// No witness may rest on the number being this rather than that.
  Open = 1 << 5,
  Argument = 1 << 6,
  /// Read from memory.
  Data = 1 << 7,
  /// Read from memory that the kernel writes.
  Produced = 1 << 8,
  /// The code decides it, in a way that was not followed.
  Opaque = 1 << 9,
  /// The address of an object.
  Object = 1 << 10,
  OtherLanes = 1 << 11,
  /// It still has a bit for each lane.
  Ballot = 1 << 12,
  /// What a thread reads to wait for another.
  Awaited = 1 << 13,
  LLVM_MARK_AS_BITMASK_ENUM(Awaited)
};

inline bool hasAny(Role roles, Role wanted) { return (roles & wanted) != Role::None; }

/// Two threads of one block need not agree on a value with one of these.
constexpr Role OwnToThread = Role::Thread | Role::Iteration;
constexpr Role OwnToBlock = OwnToThread | Role::Block | Role::Round;

struct GuardNode;
/// A condition. `Guards` makes equal ones once.
using Guard = const GuardNode *;

/// Some bytes of a record or an array.
struct ValuePart {
  Integer offset = 0;
  Integer size = 0;
  Polynomial value;
};

/// What is known of one `Symbol::Kind::Variable`.
struct Unknown {
  Role roles = Role::None;
  /// For a witness.
  std::string name;
  /// For a flag: it is 1 where this holds, and else 0.
  Guard definition = nullptr;
  /// Always holds, though it is stated only where the unknown matters.
  Guard domain = nullptr;
  /// For what is loaded: from where, and after how many stores to that object.
  const Polynomial *address = nullptr;
  unsigned version = 0;
  /// Threads for which this differs can be expected to have different values. For a ballot, the
  /// thread's own vote.
  const Polynomial *origin = nullptr;
  /// For a record that was put together here. Later parts cover earlier ones.
  std::vector<ValuePart> parts;
};

/// The symbols of one kernel's model, and what each depends on.
class Unknowns : public Operators {
public:
  using Operators::Operators;

  Polynomial add(Unknown unknown, Interval range);
  /// Null for a symbol that is an operator on others.
  Unknown *find(SymbolId id) { return id < byId.size() ? byId[id] : nullptr; }
  Unknown *find(const Polynomial &value) {
    return value.symbol() ? find(*value.symbol()) : nullptr;
  }
  /// At an address that lasts as long as the table.
  const Polynomial *keep(const Polynomial &value) { return &kept.emplace_back(value); }

  Role rolesOf(SymbolId id) { return summaryOf(id).roles; }
  Role rolesOf(const Polynomial &value);
  bool has(const Polynomial &value, Role wanted) { return hasAny(rolesOf(value), wanted); }
  /// Roughly how many comparisons it takes to work the value out.
  unsigned weightOf(const Polynomial &value);
  Interval rangeOf(const Polynomial &value) const { return table.rangeOf(value); }

  /// Each unknown that the value is made of, through operators and flags.
  void forEachUnknown(const Polynomial &value, llvm::function_ref<void(SymbolId)> visit);
  void forEachUnknown(Guard guard, llvm::function_ref<void(SymbolId)> visit);

private:
  struct Summary {
    Role roles = Role::None;
    /// 0 until it is worked out.
    unsigned weight = 0;
  };
  Summary summaryOf(SymbolId id);

  std::deque<Unknown> all;
  std::vector<Unknown *> byId;
  std::vector<Summary> summaries;
  std::deque<Polynomial> kept;
};

} // namespace clang::gputidy
