#pragma once

#include "gpu-tidy/patterns/Indexing.h"
#include "gpu-tidy/patterns/OptimizerModel.h"

namespace clang::gputidy {

/// Index sites of one loop that move in step, a constant apart.
struct AddressWalk {
  const Loop *loop = nullptr;
  SmallVector<IndexSite, 2> sites;
  /// In elements.
  Polynomial step;
  bool mayWrap = false;
  bool usesPointer = false;
  Space space = Space::Unknown;
};

/// A vector access whose address never moves, though its contents may.
struct StillAddress {
  const Loop *loop = nullptr;
  IndexSite site;
  Motion motion;
};

/// The addresses that loops work out on every iteration.
struct LoopAddresses {
  std::vector<AddressWalk> walks;
  std::vector<StillAddress> still;
};
LoopAddresses findLoopAddresses(FunctionFacts &facts, Invariance &invariance,
                                OptimizerModel &optimizer);

/// The index of a subscript, or else the whole sum.
const Expr &addressIn(const IndexSite &site);

/// The index as it stands is what people expect: it moves as the counter does, or by a short
/// record.
bool isIdiomatic(const AddressWalk &walk, FunctionFacts &facts);

/// Then the index may become a constant.
bool mayBeUnrolled(const Loop &loop, FunctionFacts &facts, OptimizerModel &optimizer);

} // namespace clang::gputidy
