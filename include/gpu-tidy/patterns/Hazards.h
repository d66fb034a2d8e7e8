#pragma once

#include "gpu-tidy/patterns/Flaws.h"
#include "gpu-tidy/program/Program.h"
#include "gpu-tidy/support/Limits.h"
#include "gpu-tidy/target/Targets.h"

namespace clang::gputidy {

/// The flaws of one translation unit that take a whole kernel to see, by the function that they are
/// reported in. The first question makes all the searches.
class Hazards {
public:
  Hazards(Program &program, const Target &target, bool keepsRecords)
      : program(program), target(target), keepsRecords(keepsRecords) {}

  /// A kernel, or a lambda or functor that a library launches.
  void addKernel(const FunctionDecl &function) { roots.push_back({&function, true}); }
  /// A function that nothing calls.
  void addHelper(const FunctionDecl &function) { roots.push_back({&function, false}); }

  const Flaws &in(const FunctionDecl &function);
  /// Products that index global memory and are never widened.
  ArrayRef<IndexOverflow> narrowIndicesIn(const FunctionDecl &function);

private:
  struct Root {
    const FunctionDecl *function;
    bool isKernel;
  };
  struct Entry {
    Flaws flaws;
    std::vector<IndexOverflow> narrowIndices;
    SmallVector<const Limit *, 0> limits;
  };
  void searchAll(bool isForNarrowIndices);
  void file(Flaws found, const FunctionDecl &root);

  Program &program;
  const Target target;
  const bool keepsRecords;
  std::vector<Root> roots;
  std::map<const FunctionDecl *, Entry> entries;
  bool hasSearched = false;
  bool hasSearchedNarrow = false;
};

} // namespace clang::gputidy
