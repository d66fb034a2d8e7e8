#pragma once

#include "gpu-tidy/driver/Run.h"
#include "gpu-tidy/findings/Reports.h"
#include "gpu-tidy/frontend/Parser.h"

namespace clang::gputidy {

/// One file to parse.
struct Unit {
  Command command;
  const Config *config = nullptr;
  /// Parsed only because it includes a file that the user named.
  bool isContext = false;
  UnitReport report;
  /// The run's headers that it may include from outside its own project.
  std::vector<std::string> namedHeaders;
  /// Takes the place of a hipified command that cannot read the file.
  std::optional<Command> forNvidia;
  bool hasLeftAmd = false;
  /// How and why it was read otherwise than planned.
  std::set<std::string> notes;

  std::vector<std::string> userFiles() const;
};

/// Lints the units in parallel. The results are in the units' order.
std::vector<UnitReport> lintUnits(llvm::ArrayRef<const Unit *> units, const Overlay &overlay,
                                  const RunOptions &options);

} // namespace clang::gputidy
