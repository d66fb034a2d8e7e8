#pragma once

#include "Searches.h"

namespace clang::gputidy {

/// Chooses the ways in which to run one function, and makes the searches in each.
class KernelSearch {
public:
  KernelSearch(const FunctionDecl &function, Scenario::Root root, Program &program,
               const Target &target, Products products, bool keepsRecords)
      : function(function), root(root), program(program), target(target), products(products),
        keepsRecords(keepsRecords) {}

  Flaws run();
  /// In syntax nodes walked, or what takes as long.
  size_t effort() const { return spent; }

private:
  /// What a launch, or the lack of one, says of the block.
  struct BlockFacts {
    const Launch *launch = nullptr;
    Extents extents;
    unsigned mostThreads = 0;
  };
  struct Attempt {
    std::unique_ptr<Inquiry> inquiry;
    std::vector<Race> races;
    std::vector<PairVerdict> verdicts;
  };

  SharedNeeds search(const Launch *launch);
  Attempt attempt(const BlockFacts &facts);
  Attempt guess(const BlockFacts &facts, std::unique_ptr<Inquiry> first);
  std::unique_ptr<Inquiry> inquire(const BlockFacts &facts, BlockExtents guess);
  Attempt withRaces(std::unique_ptr<Inquiry> inquiry);
  const Flaws &secondOpinion(const BlockFacts &facts, BlockExtents shape);
  bool holdsIn(BlockExtents shape, const Race &race, const BlockFacts &facts);
  void record(Attempt &attempt);

  const FunctionDecl &function;
  const Scenario::Root root;
  Program &program;
  const Target &target;
  const Products products;
  const bool keepsRecords;
  /// The axes of `threadIdx` that the code names.
  std::array<bool, 3> read = {};
  std::map<BlockExtents, Flaws> opinions;
  Flaws found;
  size_t spent = 0;
};

} // namespace clang::gputidy
