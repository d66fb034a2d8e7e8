#include "Padding.h"

#include "EveryBuild.h"
#include "LaunchesInSight.h"
#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/patterns/FlatTiles.h"
#include "gpu-tidy/patterns/Indexing.h"
#include "gpu-tidy/program/SharedVariables.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/Occupancy.h"
#include "gpu-tidy/threads/AccessPattern.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/TargetInfo.h"

namespace clang::gputidy {
namespace {

constexpr Integer MostPadding = 16;

class Padder {
public:
  Padder(const VarDecl &array, CheckContext &context)
      : array(array), context(context), facts(context.facts),
        wave(context.threads.waves.firstIn(facts)) {}

  Padding choose() {
    if (!findRow() || !findUses() || context.hasUnseenVariants(*facts.function.getBody()))
      return {};
    Integer best = bestUpTo(MostPadding);
    if (best == 0)
      return {.wasPossible = true};
    Room room = findRoom();
    Integer columnBytes = facts.values.sizeOf(array.getType()).value_or(0) / rowLength;
    if (best * columnBytes > room.bytes)
      best = bestUpTo(room.bytes / columnBytes);
    if (best == 0)
      return {};
    CodeBuilder builder = context.newFix(*facts.tree.declarationOf(array));
    builder.allowNewTypes();
    builder.setEffect(Fix::Effect::RemovesConflicts);
    if (room.isSharedWithLaunch)
      builder.assume("the launch's dynamic shared memory still fits beside it");
    if (room.hasChosenSizes)
      builder.assume("the shared arrays still fit with the sizes that other builds choose");
    if (mayWrap)
      builder.assume("no index into '" + array.getNameAsString() + "' wraps");
    if (mayLeaveRow)
      builder.assume("no index into '" + array.getNameAsString() + "' leaves its row");
    if (costsBlock(room.usedBytes, best * columnBytes))
      builder.assume("fewer blocks at once on a multiprocessor are acceptable");
    if (flatLengths.empty())
      lengthen(*row.getSizeExpr(), best, builder);
    for (const Expr *length : flatLengths)
      builder.replace(
          builder.spanOf(length->getSourceRange()),
          CodeBuilder::binary(BO_Add, builder.copyBare(*length, *length), builder.number(best))
              .within(Precedence::Prefix));
    // Another fix in the function may spell out the old length of a row.
    Padding padding{
        builder.finish("pad the rows of '" + array.getNameAsString() + "' by " + toString(best),
                       facts.function.getBody()->getSourceRange())};
    padding.wasPossible = true;
    for (const Use &use : uses)
      if (degreeOf(use, best) < degreeOf(use, 0))
        padding.helped.insert(use.access);
    return padding;
  }

private:
  struct Room {
    Integer bytes = 0;
    bool isSharedWithLaunch = false;
    bool hasChosenSizes = false;
    /// By the kernel that uses the most.
    Integer usedBytes = 0;
  };

  /// An access, and how many whole rows lie before it in each lane.
  struct Use {
    const Access *access;
    AccessPattern pattern;
    LaneValues rows;
  };

  static void lengthen(const Expr &length, Integer padding, CodeBuilder &builder) {
    const auto *binary = dyn_cast<BinaryOperator>(length.IgnoreImplicit());
    const auto *earlier = binary && binary->getOpcode() == BO_Add
                              ? dyn_cast<IntegerLiteral>(binary->getRHS()->IgnoreImpCasts())
                              : nullptr;
    bool adds = earlier && !earlier->getBeginLoc().isMacroID();
    Code longer =
        adds ? builder.number(earlier->getValue().getZExtValue() + padding)
             : CodeBuilder::binary(BO_Add, builder.copy(length, length), builder.number(padding));
    builder.replace(builder.spanOf(adds ? earlier->getSourceRange() : length.getSourceRange()),
                    longer.text);
  }

  bool costsBlock(Integer bytes, Integer more) const {
    auto wavesWith = [&](Integer shared) {
      unsigned threads = wave.shape.threads();
      auto occupancy = occupancyOf(
          {.vectorRegisters = 1, .sharedBytes = static_cast<unsigned>(shared)},
          LaunchSize{threads, threads, 0},
          {facts.context.getTargetInfo().getTargetOpts().CPU, context.threads.target.waveSize});
      return occupancy ? occupancy->waves : 0;
    };
    return wavesWith(bytes + more) < wavesWith(bytes);
  }

  bool findFlatRow() {
    auto tile = flatTileOf(array, *row.getSizeExpr(), facts);
    if (!tile)
      return false;
    // The columns are proved against this build's length alone.
    mayLeaveRow = context.variants.reach(*tile->lengths.front(), Variant::Value);
    flatRows = std::move(tile->rows);
    flatLengths = std::move(tile->lengths);
    rowLength = tile->rowLength;
    return elementSize > 0;
  }

  bool findRow() {
    if (!facts.tree.declarationOf(array) || array.hasExternalStorage())
      return false;
    for (TypeLoc level = array.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc();
         auto inner = level.getAs<ConstantArrayTypeLoc>();
         level = inner.getElementLoc().getUnqualifiedLoc()) {
      row = inner;
      ++dimensions;
    }
    if (dimensions == 0 || !row.getSizeExpr() || row.getElementLoc().getType()->isArrayType())
      return false;
    rowLength = row.getTypePtr()->getZExtSize();
    elementSize = facts.values.sizeOf(row.getElementLoc().getType()).value_or(0);
    return dimensions == 1 ? findFlatRow() : rowLength > 0 && elementSize > 0;
  }

  /// It reaches the array through subscripts and members alone, and through no pointer or cast.
  bool isSpelledOut(const Access &access) const {
    const Expr *part = access.lvalue;
    if (auto address = access.pointer ? unaryOf(written(*access.pointer)) : std::nullopt;
        address && address->opcode == UO_AddrOf)
      part = address->operand;
    while (part && !isa<ExplicitCastExpr>(part) && objectOf(*part))
      part = objectOf(*part);
    return part && variableOf(*part) == &array;
  }

  /// The result of an assignment or of `std::max` is the element again, and an address made of it
  /// can leave the row.
  bool handsOnElement(const Access &access) const {
    const auto *change = dyn_cast<Expr>(access.at);
    return change && change->isGLValue() && useOf(*change, facts.tree).kind > LValueUse::Kind::Read;
  }

  /// An access of one element or a part of it, with every subscript written out.
  bool addUse(const Access &access) {
    auto site = indexSiteOf(access, facts);
    auto size = facts.values.sizeOf(access);
    if (!site || !isSpelledOut(access) || handsOnElement(access) ||
        variableOf(*site->base) != &array || site->indices.size() < dimensions || !size ||
        !isa<ArraySubscriptExpr>(site->expr) || *size > site->elementSize)
      return false;
    Polynomial rows =
        dimensions == 1 ? facts.values.valueOf(*flatRows.lookup(&access)) : Polynomial();
    for (const IndexSite::Index &index : ArrayRef(site->indices).take_front(dimensions - 1))
      rows = rows + facts.values.valueOf(*index.expr) * (index.scale / (rowLength * elementSize));
    Use use{&access, patternOf(facts.values.addressOf(access), *size, *access.at, wave),
            wave.valuesOf(rows, *access.at)};
    use.pattern.isRead = !access.writes;
    if (use.pattern.isExact() && use.rows.isKnown())
      uses.push_back(std::move(use));
    Polynomial column = facts.values.valueOf(*site->indices[dimensions - 1].expr);
    if (dimensions == 1)
      column = facts.inductions.conditionsAt(*access.at).simplified(column) - rows * rowLength;
    if (dimensions == 1 && !staysInRow(column, access)) {
      column = facts.symbols.unwrapWide(column).assuming(mayWrap);
      mayLeaveRow = true;
    }
    if (staysInRow(column, access)) {
      mayLeaveRow |= dimensions == 1 && isBoundedByChosen(access, context);
      mayLeaveRow |=
          !staysInRow(column, access, boundExtentsOf(facts.function, context.threads.program)) &&
          !(isKernel(facts.function) && areAllBlocksInSight(&facts.function, context));
      return true;
    }
    if (Conditions known = facts.inductions.conditionsAt(*access.at);
        known.provesNotNegative(column - rowLength) || known.provesNotNegative(column * -1 - 1))
      return false;
    mayLeaveRow = true;
    // Some code runs off the end of one row into the next. A fixed row, as in `tile[0][i]`, hints
    // at it.
    return !rows.constant() && !isSeenToLeaveRow(column, access);
  }

  /// For every thread of every launch in the file, in every iteration.
  bool staysInRow(const Polynomial &column, const Access &access) {
    return staysInRow(column, access, largestExtentsOf(facts.function, context.threads.program));
  }

  bool staysInRow(const Polynomial &column, const Access &access, std::array<unsigned, 3> extents) {
    Conditions known = facts.inductions.conditionsAt(*access.at);
    for (auto [axis, extent] : llvm::enumerate(extents)) {
      auto valueOf = [&, axis = axis](ThreadIndex::Kind kind) {
        return facts.values.valueOf(ThreadIndex{kind, static_cast<unsigned>(axis)});
      };
      known.assume({Comparison::Kind::NotNegative,
                    Polynomial(extent - 1) - valueOf(ThreadIndex::Kind::Thread)});
      known.assume({Comparison::Kind::NotNegative,
                    Polynomial(extent) - valueOf(ThreadIndex::Kind::BlockSize)});
    }
    Polynomial plain = known.simplified(column);
    return known.provesNotNegative(plain, 3) &&
           known.provesNotNegative(Polynomial(rowLength - 1) - plain, 3);
  }

  bool isLinear(const Polynomial &column, const Access &access) {
    const Loop *loop = facts.loops.around(*access.at);
    return !loop || facts.inductions.strideOf(column, *loop).isKnown();
  }

  bool isSeenToLeaveRow(const Polynomial &column, const Access &access) {
    constexpr Integer MostStepsFollowed = 32;
    Polynomial last = column;
    for (const Loop *loop = facts.loops.around(*access.at); loop; loop = loop->parent) {
      Polynomial stride = facts.inductions.strideOf(last, *loop);
      const TripCount &trips = facts.tripsOf(*loop);
      auto bound = trips.bound;
      if (!stride.isKnown() && trips.counter && trips.exact > 0 &&
          trips.exact <= MostStepsFollowed) {
        Polynomial value = trips.counter->start;
        for (Integer step = 1; step < *trips.exact; ++step)
          value = facts.symbols.substitute(trips.counter->next, trips.counter->symbol, value);
        last = facts.symbols.substitute(last, trips.counter->symbol, value);
        continue;
      }
      last = stride == 0 ? last
                         : facts.inductions.atStart(last, *loop) +
                               stride * (bound ? Polynomial(*bound - 1) : Polynomial::unknown());
    }
    SampleWave &block = context.threads.waves.firstIn(facts, Waves::Extent::WholeBlock);
    bool isShapeKnown = block.shape.source != BlockShape::Source::Assumed;
    LaneSet active = block.lanesAt(*access.at);
    // Nothing but the shape of its index says that a flat tile has rows.
    if (dimensions == 1) {
      LaneValues first = block.valuesOf(column, *access.at);
      if (!first.isKnown() || !isLinear(column, access) ||
          llvm::any_of(active.set_bits(), [&](unsigned lane) { return !first[lane].constant(); }))
        return true;
      isShapeKnown = true;
    }
    return llvm::any_of(std::array{column, last}, [&](const Polynomial &end) {
      LaneValues values = block.valuesOf(end, *access.at);
      return values.isKnown() && (values.isUniform() || isShapeKnown) &&
             llvm::any_of(active.set_bits(), [&](unsigned lane) {
               auto value = values[lane].constant();
               return value && (*value < 0 || *value >= rowLength);
             });
    });
  }

  bool findUses() {
    ArrayRef<const Access *> accesses = facts.effects.accessesTo(Origin::of(array));
    // Every other mention takes an address or a size, or lies in a lambda.
    return context.names().mentionsOf(array.getName()).size() == accesses.size() + 1 &&
           llvm::all_of(accesses, [&](const Access *it) { return addUse(*it); });
  }

  unsigned degreeOf(const Use &use, Integer padding) const {
    AccessPattern pattern = use.pattern;
    for (AccessPattern::Lane &lane : pattern.lanes)
      lane.offset += use.rows[lane.number].constantTerm() * padding * elementSize;
    return conflictDegreeOf(pattern, context.threads.target);
  }

  Integer conflictsWith(Integer padding) const {
    Integer total = 0;
    for (const Use &use : uses)
      total += degreeOf(use, padding);
    return total;
  }

  Integer bestUpTo(Integer most) const {
    Integer best = 0;
    for (Integer padding = 1, fewest = conflictsWith(0); padding <= most; ++padding)
      if (Integer conflicts = conflictsWith(padding); conflicts < fewest) {
        best = padding;
        fewest = conflicts;
      }
    return best;
  }

  /// Each kernel's spare bytes are shared out among its functions with arrays, since all of
  /// them may be padded in one round.
  Room findRoom() const {
    if (!context.threads.program.calls.areAllUsersInSight(facts.function))
      return {};
    Integer limit = context.threads.target.sharedBytes;
    for (const std::string &processor : context.settings.processors)
      if (auto other = targetNamed(processor))
        limit = std::min<Integer>(limit, other->sharedBytes);
    Room room{limit};
    SmallVector<const FunctionDecl *> users =
        context.threads.program.calls.kernelsUsing(facts.function);
    users.push_back(&facts.function);
    for (const FunctionDecl *user : users) {
      Integer spare = limit;
      llvm::SmallPtrSet<const DeclContext *, 4> sharers = {array.getDeclContext()};
      auto variables = sharedVariablesOf(*user);
      if (!variables)
        return {};
      for (const VarDecl *variable : *variables) {
        // Each may have to start at a multiple of its alignment.
        Integer bytes = facts.values.sizeOf(variable->getType()).value_or(0);
        Integer alignment =
            std::max<Integer>(facts.context.getDeclAlign(variable).getQuantity(), WidestAccess);
        spare -= divideRoundingUp(bytes, alignment) * alignment + (alignment - WidestAccess);
        room.isSharedWithLaunch |= variable->hasExternalStorage();
        room.hasChosenSizes |= hasAny(context.variants.inWhole(*variable), Variant::Value);
        if (const auto *rows = facts.context.getAsConstantArrayType(variable->getType()); rows)
          sharers.insert(variable->getDeclContext());
      }
      Integer launched = 0;
      if (isKernel(*user))
        for (const Launch &launch : context.threads.program.launches.of(*user).all) {
          room.isSharedWithLaunch |= launch.dynamicSharedBytes != 0;
          // A launch that asks for more has opted in to a higher limit.
          if (launch.dynamicSharedBytes <= spare)
            launched = std::max(launched, launch.dynamicSharedBytes.value_or(0));
        }
      room.usedBytes = std::max(room.usedBytes, limit - spare);
      room.bytes = std::min(room.bytes, (spare - launched) / static_cast<Integer>(sharers.size()));
    }
    return room;
  }

  const VarDecl &array;
  CheckContext &context;
  FunctionFacts &facts;
  SampleWave &wave;
  ConstantArrayTypeLoc row;
  size_t dimensions = 0;
  Integer rowLength = 0;
  Integer elementSize = 0;
  std::vector<Use> uses;
  llvm::DenseMap<const Access *, const Expr *> flatRows;
  std::vector<const Expr *> flatLengths;
  bool mayLeaveRow = false;
  bool mayWrap = false;
};

} // namespace

Padding paddingOf(const VarDecl &array, CheckContext &context) {
  return Padder(array, context).choose();
}

} // namespace clang::gputidy
