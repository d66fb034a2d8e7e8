#pragma once

#include "gpu-tidy/threads/SampleWave.h"

namespace clang::gputidy {

/// Which calls make a thread wait for its whole block.
class Barriers {
public:
  explicit Barriers(SyntaxTrees &trees) : trees(trees) {}

  /// A barrier of the block or the grid, or a call that can lead the wave to one.
  bool waitsForBlock(const Stmt &node, SampleWave &wave);
  /// Likewise under any condition, which is quicker to tell.
  bool mayWaitForBlock(const Stmt &node);

private:
  SyntaxTrees &trees;
  std::map<const FunctionDecl *, bool> waiters;
  unsigned depth = 0;
};

} // namespace clang::gputidy
