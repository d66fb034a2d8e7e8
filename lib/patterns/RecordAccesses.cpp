#include "gpu-tidy/patterns/RecordAccesses.h"

#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/analysis/values/Conditions.h"
#include "gpu-tidy/patterns/OptimizerModel.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"

namespace clang::gputidy {

using Lane = AccessPattern::Lane;

constexpr Integer LongestShortLoop = 32;
constexpr unsigned IterationsTried = 10;

/// A short loop that walks through neighbours is unrolled, which leaves its accesses side by side.
static Integer bytesCoveredInLoop(const Access &access, Integer bytes, FunctionFacts &facts) {
  OptimizerModel optimizer(facts);
  Integer element = bytes;
  Polynomial address = facts.values.addressOf(access);
  for (const Loop *loop = facts.loops.around(*access.at); loop; loop = loop->parent) {
    auto trips = facts.tripsOf(*loop).exact;
    OptimizerModel::Unrolling unrolling = optimizer.unrollingOf(*loop);
    if (!trips || unrolling == OptimizerModel::Unrolling::Unlikely)
      break;
    auto step =
        facts.symbols.unwrapWide(facts.inductions.strideOf(address, *loop)).asMeant().constant();
    bool walks = step && magnitude(*step) == bytes;
    if (*trips * bytes > LongestShortLoop * element &&
        (walks || unrolling != OptimizerModel::Unrolling::Certain))
      break;
    // Once this loop is unrolled, its counter is a constant to the loops around it.
    address = facts.inductions.atStart(address, *loop);
    if (walks)
      bytes *= *trips;
  }
  return bytes;
}

/// What unrolled loops reach of one record in any order, as `p[3 * j + i]` does with `i` outside.
static Integer bytesReachedInLoops(const Access &access, Integer recordBytes,
                                   FunctionFacts &facts) {
  OptimizerModel optimizer(facts);
  Polynomial address = facts.values.addressOf(access);
  std::set<Integer> offsets = {0};
  for (const Loop *loop = facts.loops.around(*access.at); loop; loop = loop->parent) {
    auto trips = facts.tripsOf(*loop).exact;
    auto step =
        facts.symbols.unwrapWide(facts.inductions.strideOf(address, *loop)).asMeant().constant();
    if (trips.value_or(0) == 0 || !step || *trips * offsets.size() > LongestShortLoop ||
        magnitude(*step) * *trips > recordBytes ||
        optimizer.unrollingOf(*loop) == OptimizerModel::Unrolling::Unlikely)
      break;
    for (Integer first : std::exchange(offsets, {}))
      for (Integer trip = 0; trip < *trips; ++trip)
        offsets.insert(first + (trip * *step));
    address = facts.inductions.atStart(address, *loop);
  }
  Integer size = *facts.values.sizeOf(access);
  Integer bytes = size * offsets.size();
  // Bytes that lie far apart are in segments of their own.
  return 2 * bytes > *offsets.rbegin() + size - *offsets.begin() ? bytes : size;
}

static void addRecords(ArrayRef<const Access *> accesses, FunctionFacts &facts, SampleWave &wave,
                       std::vector<RecordAccesses> &records) {
  auto constantOf = [&](const Access *it) {
    return facts.symbols.unwrapWide(facts.values.addressThroughCall(*it)).asMeant().constantTerm();
  };
  auto patternAt = [&](const Access &it) {
    AccessPattern pattern =
        patternOf(facts.values.addressThroughCall(it), *facts.values.sizeOf(it), *it.at, wave);
    pattern.isRead = !it.writes;
    return pattern;
  };
  AccessPattern sample = patternAt(*accesses.front());
  if (sample.state == LaneValues::State::Unknown)
    return;
  // Without a constant stride that leaves gaps there are no records, and the first speaks for all.
  Integer stride = sample.hasGaps ? magnitude(sample.stride.constant().value_or(0)) : 0;
  SmallVector<std::pair<Integer, const Access *>> rest;
  for (const Access *access : accesses)
    rest.emplace_back(constantOf(access), access);
  llvm::sort(rest);
  for (ArrayRef pending(rest); !pending.empty();) {
    ArrayRef record = pending.take_while(
        [&](const auto &it) { return stride == 0 || it.first - pending.front().first < stride; });
    pending = pending.drop_front(record.size());
    RecordAccesses &found = records.emplace_back(RecordAccesses{.wave = &wave});
    Integer end = record.front().first;
    for (auto [begin, access] : record) {
      Integer last = std::max(end, begin + *facts.values.sizeOf(*access));
      found.coveredBytes += last - std::max(end, begin);
      if (found.coveredBytes == last - record.front().first)
        found.runBytes = found.coveredBytes;
      end = last;
      found.members.push_back(access);
    }
    llvm::sort(found.members);
    found.runBytes = bytesCoveredInLoop(*found.members.front(), found.runBytes, facts);
    found.coveredBytes =
        std::max(bytesCoveredInLoop(*found.members.front(), found.coveredBytes, facts),
                 bytesReachedInLoops(*found.members.front(), stride, facts));
    found.pattern =
        found.members.front() == accesses.front() ? sample : patternAt(*found.members.front());
  }
}

/// The iteration with the gravest conflict, where the loop's counter doubles, halves or the like.
static std::optional<RecordAccesses> worstLaterIterationOf(const Access &access,
                                                           FunctionFacts &facts, SampleWave &wave,
                                                           const Target &target) {
  const Loop *loop = facts.loops.around(*access.at);
  const Induction *counter = loop ? facts.tripsOf(*loop).counter : nullptr;
  Polynomial address = facts.values.addressOf(access);
  if (!counter || counter->step.isKnown() || !facts.inductions.dependsOn(address, *counter))
    return std::nullopt;
  Conditions known(facts.values, facts.flow, *facts.flow.positionOf(access).block);
  Integer size = *facts.values.sizeOf(access);
  std::optional<RecordAccesses> worst;
  unsigned degree = 1;
  Polynomial value = counter->start;
  for (unsigned iteration = 0; iteration < IterationsTried && value.isKnown(); ++iteration) {
    auto now = [&](const Polynomial &it) {
      return facts.symbols.substitute(it, counter->symbol, value);
    };
    AccessPattern pattern = patternOf(now(address), size, *access.at, wave);
    pattern.isRead = !access.writes;
    for (const Comparison &fact : known.facts())
      if (facts.inductions.dependsOn(fact.slack, *counter))
        llvm::erase_if(
            pattern.lanes, [&, slack = wave.valuesOf(now(fact.slack), *access.at)](const Lane &it) {
              auto constant = slack.isKnown() ? slack[it.number].constant() : std::nullopt;
              return !constant || !fact.holdsFor(*constant);
            });
    if (!pattern.isExact())
      break;
    if (unsigned own = conflictDegreeOf(pattern, target); own > degree) {
      degree = own;
      worst = {{&access}, std::move(pattern), &wave, size, size, iteration};
    }
    value = now(counter->next);
  }
  return worst && worst->iteration > 0 ? worst : std::nullopt;
}

/// The lanes' distances follow a loop that makes no iteration the first time it is reached, as in
/// `for (j = i - 1; j >= 5; --j)`. The sample then shows a pattern that never occurs.
static bool isSampledOutsideLoop(const Access &access, FunctionFacts &facts, SampleWave &wave) {
  Polynomial address = facts.values.addressOf(access);
  for (const Loop *loop = facts.loops.around(*access.at); loop; loop = loop->parent) {
    if (!loop->condition || isa<DoStmt>(loop->stmt) || !facts.inductions.varies(address, *loop) ||
        facts.inductions.strideOf(address, *loop).isKnown())
      continue;
    if (LaneValues truth = wave.truthOf(*loop->condition); truth.isUniform() && truth[0] == 0)
      return true;
  }
  return false;
}

static void addAccesses(ArrayRef<const Access *> accesses, Space space, FunctionFacts &facts,
                        SampleWave &wave, const Target &target,
                        std::vector<RecordAccesses> &records) {
  using Key = std::tuple<Origin, Polynomial, const Loop *, unsigned>;
  llvm::MapVector<Key, SmallVector<const Access *>, std::map<Key, unsigned>> groups;
  for (const Access &access : llvm::make_pointee_range(accesses)) {
    if (auto later = space == Space::Shared ? worstLaterIterationOf(access, facts, wave, target)
                                            : std::nullopt) {
      records.push_back(std::move(*later));
      continue;
    }
    Polynomial address =
        facts.symbols.unwrapWide(facts.values.addressThroughCall(access)).asMeant();
    // In shared memory, the rows that are served together can collide too.
    unsigned row = wave.shape.extents[0];
    if (auto stride = wave.plainStrideOf(address, *access.at);
        stride && magnitude(*stride) <= *facts.values.sizeOf(access) &&
        (space == Space::Shared ? row % target.banks == 0 : row > 1))
      continue;
    if (unsigned active = address.isKnown() ? wave.lanesTogetherAt(*access.at).count() : 0;
        active > 1 && !isSampledOutsideLoop(access, facts, wave))
      groups[{access.origin, address.variablePart(), facts.loops.around(*access.at), active}]
          .push_back(&access);
  }
  for (const auto &[key, group] : groups)
    addRecords(group, facts, wave, records);
}

/// A helper may be handed a record piece by piece, as in `store(p + 4 * i, p + 4 * i + 1)`, in one
/// call or in several.
static void joinPassedPieces(MutableArrayRef<RecordAccesses> records, FunctionFacts &facts) {
  std::map<std::pair<Polynomial, Integer>, SmallVector<RecordAccesses *>> arrays;
  for (RecordAccesses &record : records)
    if (auto stride = record.pattern.stride.constant(); stride && record.pattern.hasGaps) {
      const Access &first = *record.members.front();
      LaneValues address = record.wave->valuesOf(facts.values.addressThroughCall(first), *first.at);
      arrays[{address[record.pattern.lanes.front().number].variablePart(), magnitude(*stride)}]
          .push_back(&record);
    }
  for (const auto &[key, pieces] : arrays) {
    std::map<Integer, Integer> bytesAt;
    for (const RecordAccesses *piece : pieces)
      bytesAt.try_emplace(piece->pattern.lanes.front().offset, piece->pattern.size);
    std::map<Integer, Integer> bytesOfRecord;
    auto recordAt = [&](Integer offset) { return (offset - bytesAt.begin()->first) / key.second; };
    for (auto [offset, bytes] : bytesAt)
      bytesOfRecord[recordAt(offset)] += bytes;
    for (RecordAccesses *piece : pieces)
      piece->coveredBytes = std::max(
          piece->coveredBytes,
          std::min(key.second, bytesOfRecord[recordAt(piece->pattern.lanes.front().offset)]));
  }
}

/// Also through slices, as in `rows[i][j]`, and variables that hold one.
static bool leadsFromHostsView(const Expr &expr, FunctionFacts &facts) {
  if (auto call = CallSite::of(*expr.IgnoreImplicit()->IgnoreParens()))
    return call->object && leadsFromHostsView(*call->object, facts);
  Origin view = facts.origins.ofLValue(written(expr), facts.function);
  const VarDecl *slice = view.variable();
  if (slice && facts.tree.declarationOf(*slice) && slice->getInit() &&
      !facts.tree.contains(*slice->getInit(), expr))
    return leadsFromHostsView(*slice->getInit(), facts);
  return (isa_and_nonnull<ParmVarDecl>(slice) && isKernel(*enclosingFunction(*slice))) ||
         (view.decl && facts.objects.callers.isFilledByHost(*view.decl));
}

Space likelySpaceOf(const Access &access, FunctionFacts &facts) {
  if (const auto *holder = dyn_cast_or_null<VarDecl>(access.origin.decl);
      access.origin.kind == Origin::Kind::Indirect && holder && holder->isFileVarDecl() &&
      !isSharedVariable(*holder))
    return Space::Global;
  if (access.origin.kind != Origin::Kind::Unknown)
    return facts.objects.likelySpaceOf(access.origin);
  // So does a view that the host made, however it keeps its pointer.
  if (access.lvalue && CallSite::of(*access.lvalue) && leadsFromHostsView(*access.lvalue, facts))
    return Space::Global;
  for (SymbolId id : facts.values.addressOf(access).symbols()) {
    const Symbol &pointer = facts.symbols[id];
    if (pointer.kind != Symbol::Kind::Stored || pointer.type)
      continue;
    const Symbol *name = facts.symbols.match(pointer.operands[0], Symbol::Kind::Named);
    Origin holder;
    if (pointer.expr)
      holder = facts.origins.ofLValue(*pointer.expr, facts.function);
    else if (name && isa<VarDecl>(name->decl))
      holder = Origin::of(*cast<VarDecl>(name->decl));
    if (facts.objects.likelySpaceOf(holder) == Space::Global)
      return Space::Global;
  }
  return Space::Unknown;
}

std::vector<RecordAccesses> accessesBySpace(Space space, FunctionFacts &facts, Threads &threads) {
  SmallVector<const Access *> accesses;
  for (const Access &access : facts.effects.accesses())
    if (!access.declared && likelySpaceOf(access, facts) == space &&
        facts.values.sizeOf(access).value_or(0) != 0)
      accesses.push_back(&access);
  std::vector<RecordAccesses> records;
  if (!accesses.empty())
    for (const auto &wave : threads.waves.in(facts, Waves::Extent::OneWave))
      addAccesses(accesses, space, facts, *wave, threads.target, records);
  if (space == Space::Global && !isKernel(facts.function))
    joinPassedPieces(records, facts);
  return records;
}

bool wastesSegments(AccessPattern pattern, const Target &target) {
  Integer lowest = llvm::min_element(pattern.lanes, [](const Lane &a, const Lane &b) {
                     return a.offset < b.offset;
                   })->offset;
  for (Lane &lane : pattern.lanes)
    lane.offset -= lowest;
  SegmentCount count = segmentsOf(pattern, target);
  return pattern.distinctAddresses() >= FewestAddressesThatWaste &&
         count.touched >= 2 * count.fewest;
}

bool hasConflictWithinRows(AccessPattern pattern, const BlockShape &shape, const Target &target) {
  unsigned row = shape.extents[0];
  llvm::erase_if(pattern.lanes, [&, first = pattern.lanes.front().number](const Lane &it) {
    return row > 1 && it.number / row != first / row;
  });
  return conflictDegreeOf(pattern, target) > 1;
}

AccessPattern asCompiled(const RecordAccesses &record, FunctionFacts &facts) {
  AccessPattern pattern = record.pattern;
  const Access &access = *record.members.front();
  // A record moves in pieces as wide as its alignment, and the optimizer joins a whole small one.
  pattern.size = std::min<Integer>(
      {pattern.size, facts.context.getTypeAlignInChars(access.type).getQuantity(), WidestAccess});
  if (isa_and_nonnull<MemberExpr>(access.lvalue) && pattern.stride == record.coveredBytes &&
      (record.coveredBytes == WidestAccess || record.coveredBytes == WidestAccess / 2))
    return {};
  // Neighbours are merged as far as every lane's address is aligned for it.
  Integer first = pattern.lanes.empty() ? 0 : pattern.lanes.front().offset;
  while (pattern.size < WidestAccess &&
         (pattern.isRead ? record.runBytes >= 2 * pattern.size
                         : record.runBytes % (2 * pattern.size) == 0) &&
         llvm::all_of(
             pattern.lanes,
             [&](const Lane &it) { return (it.offset - first) % (2 * pattern.size) == 0; }))
    pattern.size *= 2;
  // If the shape is only assumed, lanes past the array's end are not there.
  const VarDecl *array = access.origin.variable();
  if (auto bytes = array ? facts.values.sizeOf(array->getType()) : std::nullopt;
      bytes && record.wave->shape.source != BlockShape::Source::Launch)
    llvm::erase_if(pattern.lanes, [&](const Lane &it) { return it.offset >= *bytes; });
  return pattern;
}

} // namespace clang::gputidy
