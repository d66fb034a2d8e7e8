#pragma once

#include "gpu-tidy/driver/Run.h"
#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/lint/Reports.h"

namespace clang::gputidy {

/// One file to parse.
struct Unit {
  Command command;
  const Config *config = nullptr;
  /// Parsed only because it includes a file that the user named.
  bool isContext = false;
  UnitReport report;
};

/// Lints the units in parallel. The results are in the units' order.
std::vector<UnitReport> lintUnits(llvm::ArrayRef<const Unit *> units, const Overlay &overlay,
                                  const RunOptions &options);

} // namespace clang::gputidy
