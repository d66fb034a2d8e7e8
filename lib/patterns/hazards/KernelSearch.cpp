#include "KernelSearch.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/program/BlockSizes.h"
#include "gpu-tidy/program/LaunchTerms.h"
#include "gpu-tidy/threads/BlockShape.h"

#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {

constexpr Limit Scenarios{4, "different launches of one kernel"};
/// The walk of this many nodes takes as long as one linear system.
constexpr size_t NodesPerSystem = 200;

/// The blocks to try where no launch shows one, from the likeliest, by the number of axes.
constexpr std::array<std::array<BlockExtents, 4>, 3> Shapes = {{
    {{{256, 1, 1}, {128, 1, 1}, {64, 1, 1}, {32, 1, 1}}},
    {{{16, 16, 1}, {32, 8, 1}, {8, 8, 1}, {4, 4, 1}}},
    {{{8, 8, 4}, {8, 8, 2}, {4, 4, 4}, {2, 2, 2}}},
}};

static const std::array<BlockExtents, 4> &shapesFor(const std::array<bool, 3> &axes) {
  return Shapes[axes[2] ? 2 : unsigned(axes[1])];
}

constexpr BlockExtents Smallest = {2, 2, 2};
/// Many kernels take the first 32 threads for the first row.
constexpr BlockExtents RowsOfWarps = {32, 2, 2};

/// A test around it fails for the numbers that it is made with, as `case 3` does for `n % 2`.
static bool isNeverMade(const Launch &launch, Program &program) {
  const ASTContext &context = launch.caller->getASTContext();
  if (!launch.blockArgument() || llvm::any_of(launch.conditions, [&](const Launch::Condition &it) {
        auto value = integerConstantOf(*it.test, context);
        return value && value->getBoolValue() != it.holds;
      }))
    return true;
  Symbols symbols;
  return (!launch.conditions.empty() || !launch.cases.empty()) &&
         llvm::any_of(termsOf(launch, symbols, program).conditions, [&](const Comparison &it) {
           if (auto number = it.slack.constant())
             return !it.holdsFor(*number);
           Interval range = symbols.rangeOf(it.slack);
           return (range.highest < 0 && !it.holdsFor(-1)) || (range.lowest > 0 && !it.holdsFor(1));
         });
}

static std::vector<std::optional<Integer>> numbersOf(const Launch &launch) {
  std::vector<std::optional<Integer>> numbers = {launch.dynamicSharedBytes};
  llvm::append_range(numbers,
                     llvm::concat<const std::optional<Integer>>(launch.block, launch.grid));
  for (auto [position, argument] : llvm::enumerate(launch.arguments))
    numbers.push_back(launch.passesNull(position) ? 0 : argument.constant);
  return numbers;
}

Flaws KernelSearch::run() {
  std::map<std::vector<std::optional<Integer>>, SharedNeeds> searched;
  ArrayRef<Launch> launches = program.launches.of(function).all;
  for (const Launch &launch : launches) {
    if (isNeverMade(launch, program))
      continue;
    // The threads of a launch that fails never run.
    auto bad = findBadLaunch(launch, function, {}, program, target);
    auto numbers = numbersOf(launch);
    if (!bad && !searched.contains(numbers) && !Scenarios.isPassedBy(searched.size() + 1))
      searched[numbers] = search(&launch);
    if (!bad && searched.contains(numbers))
      bad = findBadLaunch(launch, function, searched[numbers], program, target);
    if (bad)
      found.launches.push_back(std::move(*bad));
  }
  if (llvm::none_of(launches, std::mem_fn(&Launch::blockArgument)))
    search(nullptr);
  return std::move(found);
}

std::unique_ptr<Inquiry> KernelSearch::inquire(const BlockFacts &facts, BlockExtents guess) {
  std::array<bool, 3> guessed = {};
  Scenario scenario{&function, root, facts.launch};
  for (unsigned axis = 0; axis < guess.size(); ++axis) {
    guessed[axis] = !facts.extents[axis] && (read[axis] || axis == 0);
    scenario.block[axis] = facts.extents[axis].value_or(read[axis] ? guess[axis] : 1);
  }
  auto threads = [&] { return scenario.block[0] * scenario.block[1] * scenario.block[2]; };
  for (unsigned axis = guess.size(); axis-- > 0;)
    while (guessed[axis] && scenario.block[axis] > 1 && threads() > facts.mostThreads)
      scenario.block[axis] /= 2;
  auto inquiry = std::make_unique<Inquiry>(modelOf(scenario, program, target, products), guessed);
  spent += inquiry->model->effort;
  return inquiry;
}

KernelSearch::Attempt KernelSearch::withRaces(std::unique_ptr<Inquiry> inquiry) {
  Attempt made{std::move(inquiry)};
  // Only its number tells the threads of a lambda or functor apart.
  if (products == Products::Widened &&
      (root == Scenario::Root::Kernel ||
       (root == Scenario::Root::Callable && made.inquiry->model->readsThread[0])))
    made.races = findRaces(*made.inquiry, keepsRecords ? &made.verdicts : nullptr);
  return made;
}

/// What goes wrong in a much smaller block too does not come from the guess.
const Flaws &KernelSearch::secondOpinion(const BlockFacts &facts, BlockExtents shape) {
  auto [entry, isNew] = opinions.try_emplace(shape);
  if (isNew) {
    Attempt made = withRaces(inquire(facts, shape));
    entry->second = {.races = std::move(made.races), .overruns = findOverruns(*made.inquiry)};
  }
  return entry->second;
}

bool KernelSearch::holdsIn(BlockExtents shape, const Race &race, const BlockFacts &facts) {
  return llvm::any_of(secondOpinion(facts, shape).races, [&](const Race &it) {
    return it.deed.expr == race.deed.expr || llvm::is_contained(it.fellows, race.deed.expr);
  });
}

/// Takes the first block that fits the kernel's shared arrays and gives each thread its own slots.
KernelSearch::Attempt KernelSearch::guess(const BlockFacts &facts, std::unique_ptr<Inquiry> first) {
  const auto &shapes = shapesFor(read);
  for (const BlockExtents &shape : shapes) {
    std::unique_ptr<Inquiry> inquiry = first ? std::move(first) : inquire(facts, shape);
    bool fits = !outgrowsTile(*inquiry);
    if (!fits && &shape != &shapes.back())
      continue;
    Attempt made = withRaces(std::move(inquiry));
    fits &= llvm::none_of(made.races, [&](const Race &it) {
      return it.memory == Race::Memory::Static && it.deed.writes && it.other.writes &&
             !holdsIn(Smallest, it, facts);
    });
    if (!fits && &shape != &shapes.back())
      continue;
    llvm::erase_if(made.races, [&](const Race &it) {
      if (fits && it.memory == Race::Memory::Static)
        return false;
      bool needsWaves =
          fits && it.memory == Race::Memory::Dynamic && it.deed.writes != it.other.writes;
      if (needsWaves)
        return !holdsIn(shapes[target.waveSize == 64 ? 1 : 2], it, facts);
      return !holdsIn(Smallest, it, facts) || (read[1] && !holdsIn(RowsOfWarps, it, facts));
    });
    return made;
  }
  llvm_unreachable("the last shape is always taken");
}

KernelSearch::Attempt KernelSearch::attempt(const BlockFacts &facts) {
  AxisUse use = axisUseOf(function, program);
  auto toGuess = [&](std::array<bool, 3> axes) {
    axes[0] |= facts.extents[0].has_value();
    for (unsigned axis : {1U, 2U})
      axes[axis] &= !facts.extents[axis] && (facts.launch || !use.isOnlyForRank(axis));
    return axes;
  };
  // Only a walk shows which axes are put to use, but those that are named usually are.
  read = toGuess({true, use.highest >= 1, use.highest >= 2});
  std::unique_ptr<Inquiry> inquiry = inquire(facts, shapesFor(read).front());
  if (auto walked = toGuess(inquiry->model->readsThread); std::exchange(read, walked) != walked)
    inquiry = inquire(facts, shapesFor(read).front());
  if (!inquiry->isGuess())
    return withRaces(std::move(inquiry));
  // With no launch, the bounds of a kernel of one axis are the size of its block.
  if (auto bounds = program.launches.mostThreadsOf(function);
      !facts.launch && read == std::array{true, false, false} && bounds > 0 &&
      bounds <= MostThreadsInBlock)
    return withRaces(inquire({nullptr, {bounds, 1, 1}, facts.mostThreads}, {}));
  return guess(facts, std::move(inquiry));
}

void KernelSearch::record(Attempt &attempt) {
  const KernelModel &model = *attempt.inquiry->model;
  const BlockExtents &block = model.scenario.block;
  bool hasBlocks = llvm::any_of(llvm::seq(3), [&](int axis) {
    return model.hasLaunchedGrid[axis] && !model.block[axis].constant();
  });
  SearchRecord &kept = found.records.emplace_back(SearchRecord{
      llvm::formatv("{0} of {1} x {2} x {3} threads{4}", hasBlocks ? "blocks" : "one block",
                    block[0], block[1], block[2], attempt.inquiry->isGuess() ? " (a guess)" : ""),
      std::move(attempt.verdicts)});
  llvm::SetVector<const Expr *> strays;
  for (const Moment &stray : model.strays)
    strays.insert(stray.expr);
  kept.strays.assign(strays.begin(), strays.end());
}

SharedNeeds KernelSearch::search(const Launch *launch) {
  BlockFacts facts{launch, launch ? launch->block : Extents(), MostThreadsInBlock};
  if (launch && llvm::is_contained(launch->block, std::nullopt))
    facts.mostThreads = blockSizesOf(*launch, program).size.mostThreads;
  if (auto bounds = program.launches.mostThreadsOf(function); bounds > 0)
    facts.mostThreads = std::min<Integer>(facts.mostThreads, *bounds);
  opinions.clear();
  Attempt made = attempt(facts);
  Inquiry &inquiry = *made.inquiry;
  if (products == Products::All) {
    llvm::append_range(found.overflows, findOverflows(inquiry, Sighting::Kind::Product));
    return {};
  }

  // A guess at the rows may be a shape that the host rules out.
  if (!launch || launch->block[1] || !read[1] || !isBlockTested(*launch))
    llvm::append_range(found.races, made.races);
  for (Overrun &overrun : findOverruns(inquiry))
    if (!inquiry.isGuess() ||
        llvm::any_of(secondOpinion(facts, Smallest).overruns, [&](const Overrun &it) {
          return it.deed.expr == overrun.deed.expr &&
                 (it.deed.element == overrun.deed.element ||
                  (it.isDynamic && inquiry.model->areBytesByBlock));
        }))
      found.overruns.push_back(std::move(overrun));
  llvm::append_range(found.overruns, findLooseGuards(inquiry));
  llvm::append_range(found.waveFlaws, findWaveFlaws(inquiry));
  llvm::append_range(found.overflows, findOverflows(inquiry, Sighting::Kind::WidenedProduct));
  if (keepsRecords && root != Scenario::Root::Helper)
    record(made);
  SharedNeeds needs = sharedNeedsOf(inquiry);
  spent += inquiry.prover.effort() * NodesPerSystem;
  return needs;
}

} // namespace clang::gputidy
