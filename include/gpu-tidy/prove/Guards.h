#pragma once

#include "gpu-tidy/prove/Unknowns.h"

namespace clang::gputidy {

/// A conjunction is a chain through `left`, so the path to a statement extends the paths around it.
struct GuardNode {
  enum class Kind : std::uint8_t { Always, Never, Test, Both, Either };
  Kind kind = Kind::Always;
  Role roles = Role::None;
  /// Its comparisons, with those of its flags.
  unsigned weight = 0;
  /// Its conjuncts.
  unsigned length = 0;
  Guard left = nullptr;
  Guard right = nullptr;
  mutable Guard negation = nullptr;
  Comparison test;
};

extern const GuardNode AlwaysNode, NeverNode;
inline constexpr Guard Always = &AlwaysNode;
inline constexpr Guard Never = &NeverNode;

/// From the first to the last.
SmallVector<Guard, 8> conjunctsOf(Guard guard);
/// Each of its conjuncts is one of `known`.
bool isPartOf(Guard guard, Guard known);
void forEachTest(Guard guard, llvm::function_ref<void(Guard)> visit);

/// Makes conditions over one table of unknowns, and answers what a glance shows.
class Guards {
public:
  explicit Guards(Unknowns &unknowns) : unknowns(unknowns) {}

  Guard test(Comparison comparison);
  Guard test(BinaryOperatorKind opcode, const Polynomial &a, const Polynomial &b) {
    return test(Operators::compare(opcode, a, b));
  }
  Guard both(Guard a, Guard b);
  Guard either(Guard a, Guard b);
  Guard negated(Guard guard);
  /// What is left to ask of `guard` where `known` holds.
  Guard given(Guard guard, Guard known);
  /// With each comparison replaced.
  Guard mapped(Guard guard, llvm::function_ref<Guard(Guard)> replacement);

private:
  Guard joined(GuardNode::Kind kind, Guard left, Guard right);
  Guard ofFlag(const Comparison &comparison);

  Unknowns &unknowns;
  std::deque<GuardNode> nodes;
  llvm::DenseMap<llvm::hash_code, SmallVector<Guard, 1>> tests;
  llvm::DenseMap<std::tuple<Guard, Guard, unsigned>, Guard> pairs;
  llvm::DenseMap<std::pair<Guard, Guard>, Guard> rests;
};

} // namespace clang::gputidy
