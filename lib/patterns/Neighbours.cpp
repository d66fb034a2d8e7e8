#include "gpu-tidy/patterns/Neighbours.h"

#include "gpu-tidy/analysis/loops/Dependence.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/MapVector.h"

namespace clang::gputidy {
namespace {

/// Accesses further apart than this are in different steps of an algorithm.
constexpr size_t MostAccessesBetween = 256;

struct Element {
  const Access *access;
  Integer index;
};

bool isScalarElement(const Access &access, FunctionFacts &facts) {
  if (!access.lvalue || access.origin.isLocal() || access.lvalue->isTypeDependent() ||
      !access.type->isBuiltinType() || access.type.isVolatileQualified() ||
      isa<MemberExpr>(access.lvalue) || vectorOfComponent(*access.lvalue) ||
      !(isa<ArraySubscriptExpr>(access.lvalue) || pointerOf(*access.lvalue)))
    return false;
  Space space = facts.objects.likelySpaceOf(access.origin);
  return space == Space::Global || space == Space::Shared ||
         (space == Space::Unknown && access.origin.kind != Origin::Kind::Unknown);
}

class NeighbourFinder {
public:
  explicit NeighbourFinder(FunctionFacts &facts)
      : facts(facts), hasLabels(llvm::any_of(facts.tree.nodes(), llvm::IsaPred<LabelStmt>)) {
    for (const Access &access : facts.effects.accesses())
      if (isMemoryAccess(access, facts) || facts.objects.isReachedBy(access.origin, Effect::Opaque))
        accesses.push_back(&access);
    llvm::stable_sort(accesses,
                      [&](const Access *a, const Access *b) { return orderOf(*a) < orderOf(*b); });
    for (const EffectSite &site : facts.effects.sites())
      if (hasAny(site.effects, Effect::Wall | Effect::MayNotReturn))
        walls.push_back(orderOf(facts.flow.positionOf(*site.at)));
    llvm::sort(walls);
  }

  std::vector<Neighbours> find() {
    using Key =
        std::tuple<const CFGBlock *, const Loop *, bool, Polynomial, const Type *, size_t, size_t>;
    llvm::MapVector<Key, std::vector<Element>, std::map<Key, unsigned>> rows;
    for (auto [position, access] : llvm::enumerate(accesses)) {
      auto size = isScalarElement(*access, facts) && !isAlone(*access)
                      ? facts.values.sizeOf(*access)
                      : std::nullopt;
      if (!size)
        continue;
      Polynomial address = facts.symbols.unwrapWide(facts.values.addressOf(*access)).asMeant();
      Integer misfit = modulo(address.constantTerm(), *size);
      size_t stretch = llvm::lower_bound(walls, orderOf(*access)) - walls.begin();
      if (address.isKnown())
        rows[{leaderOf(*access), facts.loops.around(*access->at), access->writes,
              address.variablePart() + misfit, access->type.getCanonicalType().getTypePtr(),
              stretch, position / MostAccessesBetween}]
            .push_back({access, (address.constantTerm() - misfit) / *size});
    }
    for (auto &[key, row] : rows) {
      llvm::stable_sort(row, [](const Element &a, const Element &b) { return a.index < b.index; });
      for (size_t first = 0, end = 1; first < row.size(); first = end++) {
        Integer components = WidestAccess / *facts.values.sizeOf(*row[first].access);
        while (end < row.size() && row[end].index <= row[end - 1].index + 1 &&
               row[end].index - row[first].index < components)
          ++end;
        consider(ArrayRef(row).slice(first, end - first));
      }
    }
    return std::move(found);
  }

private:
  using Order = std::pair<unsigned, unsigned>;

  /// Clang numbers blocks from the function's end, so what runs between two points nearly always
  /// sorts between them.
  static Order orderOf(Position position) {
    return {~position.block->getBlockID(), position.index};
  }
  Order orderOf(const Access &access) const { return orderOf(facts.flow.positionOf(access)); }

  bool isAlone(const Access &access) const {
    return facts.effects.accessesTo(access.origin).size() == 1;
  }

  /// The first of the blocks that run exactly when the access does.
  const CFGBlock *leaderOf(const Access &access) {
    const CFGBlock *block = facts.flow.positionOf(access).block;
    auto [entry, isNew] = leaders.try_emplace(block, block);
    if (!isNew || hasLabels)
      return entry->second;
    // Accesses come in order, so the blocks above have their leaders by now.
    for (const CFGBlock *inner = block; !facts.flow.isLoopHeader(*inner);) {
      inner = facts.flow.immediateDominator(*inner);
      if (!inner || !facts.flow.postDominates(*block, *inner))
        break;
      if (auto known = leaders.find(inner); known != leaders.end())
        return entry->second = known->second;
    }
    return block;
  }

  /// It does not hold for the cases of a `switch`.
  bool sortsAllBetween(const Access &first, const Access &last) const {
    const CFGBlock *from = facts.flow.positionOf(first).block;
    const CFGBlock *to = facts.flow.positionOf(last).block;
    llvm::SmallSetVector<const CFGBlock *, 8> between;
    between.insert(from);
    for (size_t next = 0; next < between.size(); ++next) {
      const CFGBlock *block = between[next];
      if (block->getBlockID() > from->getBlockID() || block->getBlockID() < to->getBlockID())
        return false;
      for (const CFGBlock *successor : block->succs())
        if (successor && block != to)
          between.insert(successor);
    }
    return true;
  }

  /// Loads would all be made at the first one, and stores at the last.
  bool findHazards(Neighbours &group) {
    Order first = orderOf(*group.members.front().access);
    Order last = orderOf(*group.members.back().access);
    for (const Neighbours::Member &member : group.members) {
      Order own = orderOf(*member.access);
      Order from = group.areStores() ? own : first;
      Order to = group.areStores() ? last : own;
      auto passed =
          llvm::partition_point(accesses, [&](const Access *it) { return orderOf(*it) <= from; });
      for (; passed != accesses.end() && orderOf(**passed) <= to; ++passed) {
        Dependence dependence = dependenceOf(*member.access, **passed, facts);
        if (dependence.kind == Dependence::Kind::IfOverlapping)
          group.hazards.push_back({member.access, *passed, dependence.overlap});
        else if (dependence.kind != Dependence::Kind::None)
          return false;
      }
    }
    return true;
  }

  void consider(ArrayRef<Element> run) {
    Neighbours group{.components = static_cast<unsigned>(run.back().index - run.front().index + 1),
                     .elementSize = *facts.values.sizeOf(*run.front().access)};
    if (group.components < 2)
      return;
    for (const Element &element : run)
      group.members.push_back(
          {element.access, static_cast<unsigned>(element.index - run.front().index)});
    llvm::stable_sort(group.members, [&](const auto &a, const auto &b) {
      return orderOf(*a.access) < orderOf(*b.access);
    });
    if (!sortsAllBetween(*group.members.front().access, *group.members.back().access) ||
        !findHazards(group))
      return;
    Conditions known = facts.inductions.conditionsAt(*run.front().access->at);
    Polynomial start = facts.values.addressOf(*run.front().access);
    for (const Element &element : run) {
      Polynomial distance = known.simplified(facts.values.addressOf(*element.access) - start);
      // A 64-bit index wraps where the address itself does.
      group.mayWrap |= !facts.symbols.lowBitsOf(distance, 64).constant();
    }
    found.push_back(std::move(group));
  }

  FunctionFacts &facts;
  bool hasLabels;
  std::vector<const Access *> accesses;
  std::vector<Order> walls;
  llvm::DenseMap<const CFGBlock *, const CFGBlock *> leaders;
  std::vector<Neighbours> found;
};

} // namespace

const Access &Neighbours::lowest() const {
  return *llvm::find_if(members, [](const Member &it) { return it.component == 0; })->access;
}

std::vector<Neighbours> findNeighbours(FunctionFacts &facts) {
  if (llvm::none_of(facts.effects.accesses(),
                    [&](const Access &it) { return isScalarElement(it, facts); }))
    return {};
  return NeighbourFinder(facts).find();
}

} // namespace clang::gputidy
