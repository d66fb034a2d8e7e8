#pragma once

#include "gpu-tidy/analysis/values/Integer.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

/// What one thread does in a witness.
struct Deed {
  const Expr *expr = nullptr;
  const FunctionDecl *function = nullptr;
  /// Those that lead to it, from the nearest.
  SmallVector<const Stmt *, 0> calls;
  /// Such as "thread 70", "tile[185]" and " in iteration 0".
  std::string thread;
  std::string element;
  std::string iteration;
  bool reads = false;
  bool writes = false;
};

/// Something that goes wrong, with its witness in words. It outlives the model that showed it.
struct Flaw {
  /// Where to report it.
  Deed deed;
  /// What else the witness rests on, such as ", with n = 65".
  std::string values;
  /// Other places with the same cause.
  SmallVector<const Expr *, 0> fellows;
  bool isRemark = false;
};

struct Race : Flaw {
  enum class Kind : std::uint8_t { EarlyRead, EarlyOverwrite, TwoWrites, Update };
  enum class Reach : std::uint8_t { Wave, Block, Grid };
  enum class Memory : std::uint8_t { Global, Static, Dynamic };
  Kind kind = Kind::EarlyRead;
  Reach reach = Reach::Block;
  Deed other;
  /// `deed` is the one that should come first.
  bool isReportedFirst = false;
  bool crossesIterations = false;
  Memory memory = Memory::Global;
  /// A statement of `deed`'s function, beside which a barrier orders the two. May be null.
  const Stmt *barrierPlace = nullptr;
  bool isBarrierAfter = false;
};

struct Overrun : Flaw {
  enum class Kind : std::uint8_t { Past, Before, LooseGuard, Unchecked };
  Kind kind = Kind::Past;
  /// For the first two kinds.
  Integer bytes = 0;
  bool isDynamic = false;
  /// For a loose guard, the access that it lets through. For an unchecked index, the test.
  Deed other;
};

struct WaveFlaw : Flaw {
  enum class Kind : std::uint8_t {
    NarrowedBallot,
    NarrowLaneBit,
    MixedSizes,
    SpansGroups,
    JoinsGroups,
    HalfReduction,
    FarDistance,
    WideWidth,
    MaskAsValue,
  };
  Kind kind = Kind::NarrowedBallot;
  /// The lane, distance or width of the witness.
  Integer number = 0;
  /// Where the code takes the wave to have another size. May be null.
  const Expr *other = nullptr;
};

struct IndexOverflow : Flaw {
  /// `blockIdx.x * blockDim.x`, or the like with `gridDim`.
  bool isUsual = false;
  std::array<Integer, 2> factors = {};
  const Expr *access = nullptr;
};

struct BadLaunch {
  enum class Kind : std::uint8_t {
    PastBounds,
    TooManyThreads,
    LongAxis,
    Empty,
    TooMuchShared,
    NoShared,
  };
  Kind kind = Kind::Empty;
  const CUDAKernelCallExpr *expr = nullptr;
  /// The calls that give it its numbers.
  SmallVector<const Stmt *, 0> calls;
  Integer asked = 0;
  Integer allowed = 0;
  /// Such as "gridDim.y".
  std::string extent;
  /// The access that needs dynamic shared memory.
  const Expr *access = nullptr;
};

/// Two accesses to one object with no sure barrier between them.
struct PairVerdict {
  enum class Kind : std::uint8_t { Apart, Unknown, Racing };
  const Expr *first = nullptr;
  const Expr *later = nullptr;
  Kind kind = Kind::Apart;
};

/// How far the searches came in one way to run a kernel.
struct SearchRecord {
  /// Such as "blocks of 256 x 1 x 1 (a guess), one block".
  std::string scenario;
  std::vector<PairVerdict> pairs;
  /// Accesses of which the object is not known.
  std::vector<const Expr *> strays;
};

struct Flaws {
  std::vector<Race> races;
  std::vector<Overrun> overruns;
  std::vector<WaveFlaw> waveFlaws;
  std::vector<IndexOverflow> overflows;
  std::vector<BadLaunch> launches;
  std::vector<SearchRecord> records;
};

} // namespace clang::gputidy
