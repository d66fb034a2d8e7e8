#pragma once

#include "gpu-tidy/frontend/CommandSource.h"
#include "gpu-tidy/options/ConfigSource.h"
#include "gpu-tidy/options/LineFilter.h"

namespace clang::gputidy {

enum class Format : std::uint8_t { Text, Json, Sarif, GitHub, Html };
enum class Fixing : std::uint8_t { None, Safe, Assumed };
/// Where to report: in the files of the run's paths, in those that they include, or in both.
enum class Scope : std::uint8_t { All, Sources, Headers };

/// One of `count` even parts of the files, from 0.
struct Shard {
  unsigned index = 0;
  unsigned count = 1;
};

struct RunOptions {
  std::vector<std::string> paths;
  Format format = Format::Text;
  Fixing fixing = Fixing::None;
  bool printsDiff = false;
  bool explainsLoops = false;
  bool dumpsFacts = false;
  bool measures = false;
  unsigned mostKernelsMeasured = 3;
  bool listsResources = false;
  /// Of one kernel, for each target.
  unsigned mostInstantiations = 16;
  bool profilesChecks = false;
  bool isQuiet = false;
  /// On a terminal, where there are many.
  bool foldsFindings = true;
  std::string exportFixes;
  std::string baseline;
  std::string writeBaseline;
  std::string stamp;
  LineFilter lineFilter;
  Scope scope = Scope::All;
  SdkChoice sdk = SdkChoice::Auto;
  unsigned jobs = 1;
  /// For one file, in seconds. 0 for none.
  unsigned timeLimit = 0;
  std::optional<Shard> shard;
  /// "" for no cache.
  std::string cacheFolder;
  unsigned cacheMegabytes = 512;

  bool listsLoops() const { return explainsLoops || format == Format::Html; }
  bool compiles() const { return measures || listsResources; }
};

enum ExitStatus : std::uint8_t { Completed = 0, WarningsAsErrors = 1, Failed = 2 };

/// Lints, prints and fixes. An error means that it could not begin.
llvm::Expected<ExitStatus> run(const RunOptions &options, ConfigSource &configs,
                               CommandSource &commands);

} // namespace clang::gputidy
