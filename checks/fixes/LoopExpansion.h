#pragma once

#include "LoopCopies.h"
#include "gpu-tidy/analysis/loops/LoopRequests.h"
#include "gpu-tidy/patterns/Distribution.h"

namespace clang::gputidy {

/// Writes out one transformation of a loop. Each method gives the code that takes the loop's place.
class LoopExpansion {
public:
  LoopExpansion(const Loop &loop, CheckContext &context);

  std::string unrollFully();
  std::string unrollBy(Integer factor);
  std::string distribute(ArrayRef<StatementGroup> groups, const LoopHintAttr &request);

  /// Replaces the loop and all its pragmas by the code.
  std::optional<Fix> finish(const std::string &code, std::string title);

  CodeBuilder builder;

private:
  const Induction *soleCounter();
  std::optional<std::vector<Code>> literalValues(const Induction &counter);
  std::string steppedCopies(Integer count, bool stepsAfterLast);
  Code roomTest(const Induction &counter, Integer reach);
  std::string initStatement();
  std::string textOf(const Expr &headerPart);
  void requireSameHeaderInEveryBuild();
  void requireNamesInSight(ArrayRef<StatementGroup> groups);
  Span header();

  const Loop &loop;
  CheckContext &context;
  FunctionFacts &facts;
  const TripCount &trips;
  LoopCopies copies;
  bool isOneStatement = false;
};

} // namespace clang::gputidy
