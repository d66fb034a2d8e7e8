#pragma once

#include "LoopCopies.h"
#include "gpu-tidy/analysis/Distribution.h"
#include "gpu-tidy/analysis/LoopRequests.h"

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

  FixBuilder builder;

private:
  const Induction *soleCounter();
  std::optional<std::vector<std::string>> literalValues(const Induction &counter);
  std::string steppedCopies(Integer count, bool stepsAfterLast);
  std::string roomTest(const Induction &counter, Integer reach);
  std::string initStatement();
  Span header();

  const Loop &loop;
  CheckContext &context;
  FunctionFacts &facts;
  const TripCount &trips;
  LoopCopies copies;
  bool isOneStatement = false;
};

} // namespace clang::gputidy
