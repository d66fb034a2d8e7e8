#pragma once

#include "gpu-tidy/analysis/memory/Callers.h"
#include "gpu-tidy/program/Program.h"
#include "gpu-tidy/prove/Terms.h"
#include "gpu-tidy/target/Targets.h"

namespace clang::gputidy {

using BlockExtents = std::array<unsigned, 3>;

/// One way to run a function.
struct Scenario {
  enum class Root : std::uint8_t {
    Kernel,
    /// A lambda or functor that a library launches. Its one integer is the thread's number.
    Callable,
    /// Nothing calls it, so nothing says which threads share its pointers.
    Helper,
  };
  const FunctionDecl *function = nullptr;
  Root root = Root::Kernel;
  /// Null where the file has none.
  const Launch *launch = nullptr;
  BlockExtents block = {1, 1, 1};
};

/// A variable, or what a pointer of unknown descent leads into.
struct MemoryObject {
  Space space = Space::Global;
  /// Either may be null.
  const VarDecl *variable = nullptr;
  QualType type;
  Polynomial bytes = Polynomial::unknown();
  bool isDynamic = false;
  /// Its address. A local gets one when that is taken.
  std::optional<SymbolId> symbol;
  /// Counts the stores to it, as far as the walk has come.
  unsigned version = 0;
  /// For a local: its place among the objects.
  size_t number = 0;
};

/// The calls and loops around a point of the kernel, from the innermost.
struct Nest {
  const Nest *outer = nullptr;
  /// The call or the loop.
  const Stmt *at = nullptr;
  const FunctionDecl *callee = nullptr;
  /// For a loop: what tells its runs apart, and the iteration from 0.
  unsigned run = 0;
  Polynomial iteration;
  /// It is the second of two iterations that stand for any two in a row.
  bool isFollowing = false;
  unsigned depth = 0;
  /// Threads may leave the loop in different iterations.
  bool isDivergent = false;
};

/// A point of the kernel, with the condition under which a thread comes there.
struct Moment {
  /// In the user's code: for what a library does, the call of it.
  const Expr *expr = nullptr;
  const FunctionDecl *function = nullptr;
  const Nest *nest = nullptr;
  Guard guard = Always;
  unsigned order = 0;
};

struct Touch : Moment {
  const MemoryObject *object = nullptr;
  /// In bytes.
  Polynomial offset;
  Integer size = 0;
  bool reads = false;
  bool writes = false;
  bool isAtomic = false;
  bool isVolatile = false;
  Polynomial stored;
};

/// What may order accesses. Code that was not followed counts as one, so that it ends a witness.
struct Ordering {
  enum class Kind : std::uint8_t {
    None,
    /// Whoever uses one synchronises global memory by hand.
    Fence,
    /// The lanes of a wave meet, so their earlier loads are done. Stores need not be.
    Meeting,
    Wave,
    Block,
    Grid,
  };
  Kind kind = Kind::Block;
  Guard guard = Always;
  unsigned order = 0;
  /// The source has no barrier here.
  bool isPresumed = false;
};

/// A place between statements.
struct Seam {
  const Stmt *statement = nullptr;
  bool isAfter = false;
  Moment moment;
};

/// An operation that one of the searches looks at.
struct Sighting : Moment {
  enum class Kind : std::uint8_t {
    /// The operands are the value, the lane or distance, and the width.
    Shuffle,
    NarrowedBallot,
    /// The upper half of a ballot is taken out.
    SplitBallot,
    /// A shift in 32 bits, of a number by the operand.
    LaneBit,
    /// The operand meets `warpSize`.
    WithWaveSize,
    /// The operands are a product's two factors.
    WidenedProduct,
    Product,
    /// The first operand, an index, is compared with the second.
    IndexTest,
  };
  Kind kind = Kind::Shuffle;
  SmallVector<Polynomial, 0> operands;
};

/// All that one thread of a kernel does, with its callees, in the order of the code.
struct KernelModel {
  KernelModel(const Scenario &scenario, const Target &target)
      : scenario(scenario), target(target), terms(scenario.function->getASTContext()) {}

  /// Its number in the block.
  Polynomial threadNumber() const;
  unsigned threadCount() const { return scenario.block[0] * scenario.block[1] * scenario.block[2]; }

  const Scenario scenario;
  const Target target;
  Terms terms;
  std::array<Polynomial, 3> thread, block, grid;
  /// The axes of `threadIdx` and `blockIdx` that the code names.
  std::array<bool, 3> readsThread = {}, readsBlock = {};
  /// The launch shows how many blocks there are, if only as an expression.
  std::array<bool, 3> hasLaunchedGrid = {};
  Polynomial dynamicSharedBytes = Polynomial::unknown();
  /// The launch works those bytes out from a size of the block that it does not show.
  bool areBytesByBlock = false;

  std::deque<MemoryObject> objects;
  std::deque<Nest> nests;
  std::deque<Touch> touches;
  std::vector<Ordering> orderings;
  std::vector<Seam> seams;
  std::deque<Sighting> sightings;
  /// Accesses of which the object is not known.
  std::vector<Moment> strays;
  /// The syntax nodes that were walked, and whether that reached the end.
  size_t effort = 0;
  bool isWhole = true;
};

enum class Products : bool { Widened, All };

/// The function is no template, and has parsed well.
std::unique_ptr<KernelModel> modelOf(const Scenario &scenario, Program &program,
                                     const Target &target, Products products = Products::Widened);

} // namespace clang::gputidy
