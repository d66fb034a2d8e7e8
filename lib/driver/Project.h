#pragma once

#include "KernelSurvey.h"
#include "gpu-tidy/report/Outcome.h"

#include <deque>

namespace clang::gputidy {

/// The files of one run: which were named, which get parsed, and which get reported.
class Project {
public:
  Project(const RunOptions &options, ConfigSource &configs, CommandSource &commands)
      : options(options), configs(configs), commands(commands) {}

  /// Finds the files under the run's paths and lints each once: a fragment through the files that
  /// include it, and on its own only if none does.
  void lintAll();

  /// Compiles the kernels for `--resources`. Later outcomes have their figures and spills.
  void surveyKernels();

  /// Merges the units' latest reports, and keeps what the configuration asks to see.
  /// With `--measure`, remarks stay until `followVerdicts`, as they may turn out to pay.
  Outcome outcome();

  /// Sets the severities of measured reports, and drops those that are then too low.
  void followVerdicts(std::vector<Report> &reports) const;

  /// Each file that was named or found, and each project header that it may include.
  const std::set<std::string> &scannedFiles() const { return scanned; }

  /// The headers whose fixes `outcome` withheld, as they belong to another git work tree.
  const std::set<std::string> &foreignHeaders() const { return foreign; }

  /// For a file that the latest `outcome` reports in.
  const Config &configOf(const std::string &file) const { return *reported.at(file); }

  std::deque<Unit> units;
  KernelSurvey survey;

private:
  struct Input : PlannedCommand {
    const Config *config = nullptr;
  };

  void addPath(const std::string &given);
  void addFile(const std::string &given, bool isNamed);
  std::optional<Input> plan(const std::string &file);
  void addUnits(const Input &input, bool isContext);
  bool addContext(const std::string &source, const std::string &included);
  bool addIncludersBeside(const std::string &file);
  void addIncludersOfNamedHeaders();
  void lintFrom(size_t first);
  void findReported();
  std::vector<Gap> gaps();
  bool isReported(const std::string &file, const Unit &unit);
  bool isForeign(const std::string &file) const;
  bool isSevereEnough(const Report &report) const;
  /// Those that no other includes.
  std::vector<std::string> rootsOfInputs() const;
  void keepOnly(Shard shard);
  void fail(llvm::Error error);

  const RunOptions &options;
  ConfigSource &configs;
  CommandSource &commands;
  /// By canonical path.
  std::map<std::string, Input> inputs;
  std::map<std::string, std::string> names;
  std::map<std::string, const Config *> reported;
  std::set<std::string> scanned;
  std::set<std::string> leftToOtherShards;
  /// Those of `scanned` that are reported in and belong to their includer's project.
  std::map<std::string, const Config *> ownHeaders;
  /// The files that the user named one by one.
  std::set<std::string> namedFiles;
  /// The work trees of the named folders and sources, or else the outermost of the database's.
  std::set<std::string> ownTrees;
  std::set<std::string> foreign;
  std::vector<std::string> errors;
  std::vector<Report> spills;
};

} // namespace clang::gputidy
