#include "gpu-tidy/prove/Guards.h"

namespace clang::gputidy {

using Kind = GuardNode::Kind;

const GuardNode AlwaysNode{.kind = Kind::Always, .negation = Never};
const GuardNode NeverNode{.kind = Kind::Never, .length = 1, .negation = Always};

static Guard withoutLast(Guard guard) { return guard->kind == Kind::Both ? guard->left : Always; }
static Guard lastOf(Guard guard) { return guard->kind == Kind::Both ? guard->right : guard; }

static Guard commonStartOf(Guard a, Guard b) {
  while (a != b) {
    Guard &longer = a->length >= b->length ? a : b;
    longer = withoutLast(longer);
  }
  return a;
}

static SmallVector<Guard, 8> conjunctsAfter(Guard start, Guard guard) {
  SmallVector<Guard, 8> conjuncts;
  for (; guard != start; guard = withoutLast(guard))
    conjuncts.push_back(lastOf(guard));
  std::ranges::reverse(conjuncts);
  return conjuncts;
}

static bool hasConjunct(Guard guard, Guard wanted) {
  for (; guard != Always; guard = withoutLast(guard))
    if (lastOf(guard) == wanted)
      return true;
  return false;
}

SmallVector<Guard, 8> conjunctsOf(Guard guard) { return conjunctsAfter(Always, guard); }

bool isPartOf(Guard guard, Guard known) {
  for (Guard start = commonStartOf(guard, known); guard != start; guard = withoutLast(guard))
    if (!hasConjunct(known, lastOf(guard)))
      return false;
  return true;
}

void forEachTest(Guard guard, llvm::function_ref<void(Guard)> visit) {
  for (; guard->left; guard = guard->left)
    forEachTest(guard->right, visit);
  if (guard->kind == Kind::Test)
    visit(guard);
}

/// Null unless it compares one flag with a number.
Guard Guards::ofFlag(const Comparison &comparison) {
  Polynomial scaled = comparison.slack.variablePart();
  if (scaled.terms().size() != 1 || scaled.terms().front().factors.size() != 1)
    return nullptr;
  const Polynomial::Term &term = scaled.terms().front();
  const Unknown *flag = unknowns.find(term.factors.front());
  if (!flag || !flag->definition)
    return nullptr;
  Integer unset = comparison.slack.constantTerm();
  return either(comparison.holdsFor(unset + term.coefficient) ? flag->definition : Never,
                comparison.holdsFor(unset) ? negated(flag->definition) : Never);
}

Guard Guards::test(Comparison comparison) {
  using Test = Comparison::Kind;
  Polynomial &slack = comparison.slack;
  if (!slack.isKnown())
    slack = unknowns.add({.roles = unknowns.rolesOf(slack)}, {-1, 1});
  Interval range = unknowns.rangeOf(slack);
  bool isOrder = comparison.kind == Test::NotNegative;
  if (range.highest < 0 || range.lowest >= (isOrder ? 0 : 1) || range.lowest == range.highest)
    return comparison.holdsFor(range.lowest) ? Always : Never;
  if (Guard guard = ofFlag(comparison))
    return guard;

  Polynomial variable = slack.variablePart();
  Integer divisor = variable.commonDivisor();
  if (!isOrder && slack.constantTerm() % divisor != 0)
    return comparison.kind == Test::Zero ? Never : Always;
  if (!isOrder)
    slack = slack.dividedBy(variable.terms().front().coefficient < 0 ? -divisor : divisor);
  else if (divisor > 1)
    slack = variable.dividedBy(divisor) + divideRoundingDown(slack.constantTerm(), divisor);

  auto &alike = tests[hash_value(slack)];
  for (Guard it : alike)
    if (it->test.kind == comparison.kind && it->test.slack == slack)
      return it;
  GuardNode node{Kind::Test, unknowns.rolesOf(slack), unknowns.weightOf(slack) + 1, 1};
  node.test = std::move(comparison);
  return alike.emplace_back(&nodes.emplace_back(std::move(node)));
}

Guard Guards::joined(Kind kind, Guard left, Guard right) {
  constexpr unsigned Heaviest = 1 << 20;
  Guard &made = pairs[{left, right, llvm::to_underlying(kind)}];
  if (!made)
    made = &nodes.emplace_back(GuardNode{kind, left->roles | right->roles,
                                         std::min(left->weight + right->weight, Heaviest),
                                         kind == Kind::Both ? left->length + 1 : 1, left, right});
  return made;
}

Guard Guards::both(Guard a, Guard b) {
  if (a == Never || b == Never)
    return Never;
  if (a == Always || b == Always)
    return a == Always ? b : a;
  for (Guard conjunct : conjunctsAfter(commonStartOf(a, b), b)) {
    if (conjunct->negation && hasConjunct(a, conjunct->negation))
      return Never;
    if (!hasConjunct(a, conjunct))
      a = joined(Kind::Both, a, conjunct);
  }
  return a;
}

Guard Guards::either(Guard a, Guard b) {
  if (a == Never || b == Never)
    return a == Never ? b : a;
  Guard start = commonStartOf(a, b);
  if (a == start || b == start)
    return start;
  auto rest = [&](Guard guard) {
    Guard tail = Always;
    for (Guard conjunct : conjunctsAfter(start, guard))
      tail = both(tail, conjunct);
    return tail;
  };
  Guard left = rest(a);
  Guard right = rest(b);
  return left->negation == right ? start : both(start, joined(Kind::Either, left, right));
}

Guard Guards::negated(Guard guard) {
  if (guard->negation)
    return guard->negation;
  if (guard->kind == Kind::Test)
    guard->negation = test(guard->test.negated());
  else if (guard->kind == Kind::Both)
    guard->negation = either(negated(guard->left), negated(guard->right));
  else
    guard->negation = both(negated(guard->left), negated(guard->right));
  if (!guard->negation->negation)
    guard->negation->negation = guard;
  return guard->negation;
}

Guard Guards::given(Guard guard, Guard known) {
  if (Guard made = rests.lookup({guard, known}))
    return made;
  Guard rest = Always;
  for (Guard conjunct : conjunctsAfter(commonStartOf(guard, known), guard)) {
    if (conjunct->negation && hasConjunct(known, conjunct->negation))
      return Never;
    if (!hasConjunct(known, conjunct))
      rest = both(rest, conjunct);
  }
  return rests[{guard, known}] = rest;
}

Guard Guards::mapped(Guard guard, llvm::function_ref<Guard(Guard)> replacement) {
  if (guard->kind == Kind::Test)
    return replacement(guard);
  if (!guard->left)
    return guard;
  Guard left = mapped(guard->left, replacement);
  Guard right = mapped(guard->right, replacement);
  if (left == guard->left && right == guard->right)
    return guard;
  return guard->kind == Kind::Both ? both(left, right) : either(left, right);
}

} // namespace clang::gputidy
