#include "gpu-tidy/threads/BlockShape.h"

#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/ThreadIndex.h"

#include "llvm/ADT/SetVector.h"

#include <set>

namespace clang::gputidy {
namespace {

using Source = BlockShape::Source;

constexpr unsigned UsualThreads = 256;
constexpr unsigned UsualRowLength = 32;
constexpr unsigned UsualEdge = 8;
constexpr unsigned MostThreads = 1024;
constexpr Limit CalleesSearched{64, "callees that are searched for the block's axes"};
constexpr Limit ShapesSampled{8, "shapes of a kernel's blocks that are sampled"};

struct Launched {
  SmallVector<BlockShape> shapes;
  /// Some launch in the file does not show its block.
  bool hasOthers = false;
};

std::optional<BlockShape> shapeOf(const Extents &block) {
  BlockShape shape{.source = Source::Launch};
  for (auto [extent, given] : llvm::zip(shape.extents, block)) {
    if (!given || *given < 1 || *given > MostThreads)
      return std::nullopt;
    extent = *given;
  }
  return shape.threads() <= MostThreads ? std::optional(shape) : std::nullopt;
}

Launched shapesOf(const KernelLaunches &launches) {
  Launched launched;
  for (const Launch &launch : launches.all)
    if (auto shape = shapeOf(launch.block))
      launched.shapes.push_back(*shape);
    else
      launched.hasOthers = true;
  return launched;
}

/// Those on which every launch agrees.
Extents commonExtentsOf(const KernelLaunches &launches) {
  Extents common = launches.all.empty() ? Extents() : launches.all.front().block;
  for (const Launch &launch : launches.all)
    for (auto [extent, given] : llvm::zip(common, launch.block))
      if (extent != given)
        extent.reset();
  return common;
}

std::optional<unsigned> boundOf(const FunctionDecl &kernel, Program &program) {
  auto bound = program.launches.mostThreadsOf(kernel);
  return bound > 0 && bound <= MostThreads ? std::optional<unsigned>(*bound) : std::nullopt;
}

/// As in `threadIdx.y * blockDim.x` or `blockDim.x * blockDim.y * threadIdx.z`.
bool isTimesLowerExtent(const Expr &index, unsigned axis, const SyntaxTree &tree) {
  const Stmt *user = tree.userOf(index);
  auto product = user ? binaryOf(*user) : std::nullopt;
  return product && product->opcode == BO_Mul &&
         llvm::any_of(operandsOfChain(*cast<Expr>(user), BO_Mul), [&](const Expr *it) {
           auto factor = threadIndexOf(written(*it));
           return factor && factor->kind == ThreadIndex::Kind::BlockSize && factor->axis < axis;
         });
}

/// A usual shape for the axes that the function uses, with those extents that are shown.
BlockShape guessedShapeOf(const FunctionDecl &function, const Extents &shown, Program &program) {
  auto bound = boundOf(function, program);
  unsigned threads = bound.value_or(UsualThreads);
  bool hasOneRow = shown[1] == 1;
  unsigned highestAxis = hasOneRow && shown[2] == 1 ? 0 : axisUseOf(function, program).highest;
  if (highestAxis == 2 && shown[2] == 1)
    highestAxis = 1;
  if (highestAxis == 1 && hasOneRow)
    highestAxis = 0;
  if (highestAxis > 0 && shown[0] > 0 && shown[0] < threads) {
    auto row = unsigned(*shown[0]);
    return {{row, hasOneRow ? 1 : threads / row, hasOneRow ? threads / row : 1}, Source::Assumed};
  }
  if (hasOneRow && highestAxis == 2 && threads > UsualRowLength)
    return {{UsualRowLength, 1, threads / UsualRowLength}, Source::Assumed};
  if (threads > UsualEdge * UsualEdge && highestAxis == 2)
    return {{UsualEdge, UsualEdge, threads / UsualEdge / UsualEdge}, Source::Assumed};
  if (threads > UsualRowLength && highestAxis > 0)
    return {{UsualRowLength, threads / UsualRowLength, 1}, Source::Assumed};
  return {{threads, 1, 1}, bound ? Source::LaunchBounds : Source::Assumed};
}

} // namespace

unsigned BlockShape::coordinate(unsigned thread, unsigned axis) const {
  for (unsigned lower = 0; lower < axis; ++lower)
    thread /= extents[lower];
  return thread % extents[axis];
}

std::array<unsigned, 3> largestExtentsOf(const FunctionDecl &function, Program &program) {
  SmallVector<const FunctionDecl *> kernels = program.calls.kernelsUsing(function);
  std::array<unsigned, 3> largest{};
  largest.fill(kernels.empty() ? MostThreads : 1);
  for (const FunctionDecl *kernel : kernels) {
    const KernelLaunches &launches = program.launches.of(*kernel);
    auto [shapes, hasOthers] = shapesOf(launches);
    if (unsigned bound = boundOf(*kernel, program).value_or(MostThreads);
        hasOthers || launches.coverage == KernelLaunches::Coverage::Some)
      shapes = {{{bound, bound, bound}}};
    for (const BlockShape &shape : shapes)
      for (auto [most, extent] : llvm::zip(largest, shape.extents))
        most = std::max(most, extent);
  }
  return largest;
}

std::array<unsigned, 3> boundExtentsOf(const FunctionDecl &function, Program &program) {
  unsigned most =
      isKernel(function) ? boundOf(function, program).value_or(MostThreads) : MostThreads;
  return {most, most, most};
}

AxisUse axisUseOf(const FunctionDecl &function, Program &program) {
  AxisUse use;
  llvm::SetVector<const FunctionDecl *> functions;
  functions.insert(&function);
  for (size_t next = 0; next < functions.size() && !CalleesSearched.isPassedBy(next + 1); ++next) {
    const SyntaxTree &tree = program.trees.of(*functions[next]);
    for (const Expr *expr : tree.wholes())
      if (auto index = threadIndexOf(*expr); index && index->kind == ThreadIndex::Kind::Thread) {
        use.highest = std::max(use.highest, index->axis);
        if (!isTimesLowerExtent(*expr, index->axis, tree))
          use.highestOwn = std::max(use.highestOwn, index->axis);
      }
    for (const Stmt *call : tree.calls())
      if (const FunctionDecl *callee = CallSite::of(*call)->callee;
          callee && !functions.contains(callee) && callee->getBody() && !isFromSdk(*callee))
        functions.insert(callee);
  }
  return use;
}

BlockShape blockShapeOf(const FunctionDecl &function, Program &program) {
  const KernelLaunches &launches = program.launches.of(function);
  auto [shapes, hasOthers] = shapesOf(launches);
  const auto *largest = std::ranges::max_element(shapes, {}, &BlockShape::threads);
  if (!shapes.empty() && (!hasOthers || largest->threads() >= UsualRowLength))
    return {largest->extents, hasOthers ? Source::Assumed : Source::Launch};
  return guessedShapeOf(function, commonExtentsOf(launches), program);
}

SmallVector<BlockShape> everyShapeOf(const FunctionDecl &function, Program &program) {
  SmallVector<BlockShape> shapes = {blockShapeOf(function, program)};
  auto add = [&](const BlockShape &shape) {
    if (!llvm::is_contained(llvm::map_range(shapes, std::mem_fn(&BlockShape::extents)),
                            shape.extents) &&
        !ShapesSampled.isPassedBy(shapes.size() + 1))
      shapes.push_back(shape);
  };
  // A guess at a length would contradict launches that are written to fit, but not one at an axis.
  auto addIfWider = [&](const Extents &shown) {
    BlockShape guess = guessedShapeOf(function, shown, program);
    if (llvm::any_of(llvm::seq(3), [&](int axis) {
          return guess.extents[axis] > 1 &&
                 llvm::all_of(shapes, [&](const BlockShape &it) { return it.extents[axis] == 1; });
        }))
      add(guess);
  };
  const KernelLaunches &launches = program.launches.of(function);
  for (const BlockShape &shape : shapesOf(launches).shapes)
    add(shape);
  std::set<Extents> tried;
  for (const Launch &launch : launches.all)
    if (!shapeOf(launch.block) && tried.insert(launch.block).second)
      addIfWider(launch.block);
  if (program.calls.mayBeLaunchedUnseen(function))
    addIfWider({});
  return shapes;
}

} // namespace clang::gputidy
