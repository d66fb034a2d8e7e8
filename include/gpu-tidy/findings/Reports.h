#pragma once

#include "gpu-tidy/findings/Edit.h"
#include "gpu-tidy/findings/Gap.h"
#include "gpu-tidy/findings/LoopReport.h"
#include "gpu-tidy/findings/Meanings.h"
#include "gpu-tidy/findings/Measurement.h"
#include "gpu-tidy/findings/RacePicture.h"
#include "gpu-tidy/findings/Severity.h"
#include "gpu-tidy/findings/WavePicture.h"
#include "gpu-tidy/support/Archive.h"
#include "gpu-tidy/support/Dependencies.h"
#include "gpu-tidy/target/Resources.h"

// Findings as plain data, which outlive the AST and travel between processes.

namespace clang::gputidy {

struct PlacedNote {
  Place place;
  std::string message;
};

/// A kernel, or an instantiation of one, in the unit that is parsed to get it.
struct KernelUse {
  std::string unit;
  std::string symbol;
  std::string name;
  /// Never empty.
  std::vector<LaunchSize> launches;

  auto operator<=>(const KernelUse &) const = default;
};

struct Report {
  std::string check;
  Category category = Category::Performance;
  /// Of fixes that conflict, the one with the lowest goes first.
  unsigned checkOrder = 0;
  Severity severity = Severity::Remark;
  bool isError = false;
  Place place;
  /// Tells apart the findings within one use of a macro.
  unsigned spellingOffset = 0;
  std::string function;
  std::string message;
  std::string variant;
  bool needsAllInstances = false;
  std::vector<PlacedNote> notes;
  std::optional<Fix> fix;
  std::string fixFile;

  /// The kernels whose code holds it, each once.
  std::vector<std::string> kernelNames;
  /// Those of the run's targets for which it was found.
  std::vector<std::string> targets;
  /// Only for a run that compiles: the loops around it, innermost first, and the kernels that hold
  /// it.
  std::vector<Place> loops;
  std::vector<KernelUse> kernels;
  /// The severity that the source alone suggests.
  Severity predicted = Severity::Remark;
  std::optional<Measurement> measurement;
  /// The estimated share of its kernel's work that is wasted.
  double waste = 0;
  /// Among the run's warnings, from 1; 0 for a remark.
  unsigned rank = 0;
  WavePicture wave;
  RacePicture race;

  /// It has a fix, and no measurement speaks against that. None does against mending a bug.
  bool isFixOffered() const { return fix && (!measurement || improves() || isBug()); }
  bool isBug() const { return category == Category::Correctness; }
  bool improves() const { return measurement && measurement->verdict == Verdict::Improves; }

  /// "safe", "assumed" or "none".
  llvm::StringRef fixKind() const;
  /// The fix's title with its assumptions.
  std::string fixDescription() const;
};

/// One function, or one instantiation of it, as one translation unit sees it.
struct FunctionReport {
  Place place;
  std::string name;
  /// Such as "scale<float, 8>". "" outside templates.
  std::string instance;
  /// Such as "gfx90a".
  std::string target;
  /// A `__global__` function of the user's, or a lambda or functor that a library launches.
  bool isKernel = false;
  /// A template that this unit does not instantiate.
  bool isPattern = false;
  /// Why it was not analysed, and what to do about it.
  std::string whySkipped;
  std::vector<Report> reports;
  std::vector<LoopReport> loops;
  /// What `--dump-facts` prints.
  std::string facts;
  /// Only for `--resources`: what to compile for this kernel, and the findings that stand if the
  /// figures bear them out.
  std::vector<KernelUse> compiled;
  std::vector<Report> drafts;
};

struct UnitReport {
  /// Each makes the run fail.
  std::vector<std::string> failures;
  std::vector<FunctionReport> functions;
  /// As far as this unit can tell. Another may well see that code.
  std::vector<Gap> gaps;
  /// The user's files that it read.
  std::vector<ParsedFile> files;
  std::vector<std::string> compileErrors;
  std::vector<std::string> missingIncludes;
  /// For each of `allChecks`, and last for all the rest that follows the parse.
  std::vector<double> seconds;
  /// Only for a run that fixes.
  std::vector<FileMeanings> meanings;
  /// Undefined macros such as `HAVE_CUDA` that left code out.
  std::vector<std::string> unsetSwitches;
  /// Some device function has assembly that only NVIDIA takes.
  bool hasPtx = false;
  bool isFromCache = false;

  bool includes(llvm::StringRef path) const;
  llvm::ArrayRef<Meaning> meaningsIn(llvm::StringRef path) const;
};

void transfer(Archive &archive, Span &it);
void transfer(Archive &archive, Edit &it);
void transfer(Archive &archive, Fix &it);
void transfer(Archive &archive, PlacedNote &it);
void transfer(Archive &archive, KernelUse &it);
void transfer(Archive &archive, Report &it);
void transfer(Archive &archive, AccessReport &it);
void transfer(Archive &archive, LoopReport &it);
void transfer(Archive &archive, FunctionReport &it);

void transfer(Archive &archive, UnitReport &it);

} // namespace clang::gputidy
