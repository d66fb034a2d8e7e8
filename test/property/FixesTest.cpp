// Every fix of every check, on random kernels, judged by executing them.
#include "KernelGenerator.h"
#include "Vocabulary.h"
#include "support/Cpu.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <iostream>
#include <set>

using namespace testing;
using llvm::StringRef;

namespace {

/// Enough to spread the cost of starting the tool and the compiler.
constexpr unsigned KernelsPerFile = 50;
constexpr const char *Divider = "\n// next kernel\n";

/// The kernels of consecutive seeds.
struct Batch {
  unsigned firstSeed;
  std::vector<RandomKernel> kernels;
  std::string source;

  Batch(unsigned firstSeed, unsigned endSeed, Language language)
      : firstSeed(firstSeed), source(preamble(language)) {
    for (unsigned seed = firstSeed; seed < endSeed; ++seed) {
      kernels.push_back(randomKernel(seed));
      source += Divider + kernels.back().source;
    }
  }

  /// The position of the kernel that has this line of the source.
  size_t kernelAt(unsigned line) const {
    StringRef rest = source;
    for (; line > 1; --line)
      rest = rest.split('\n').second;
    return kernels.size() - 1 - rest.count(Divider);
  }
};

/// A batch after one run of the tool.
struct Fixed {
  Words arguments;
  std::string preamble;
  Words kernels;
  /// What went wrong with each kernel.
  Words problems;
};

Fixed fix(const Batch &batch, const std::string &file, Words arguments, const std::string &option) {
  Sandbox box;
  box.write(file, batch.source);
  arguments.push_back(option);
  Words command = {setting("GPU_TIDY_BINARY", Tool), file};
  llvm::append_range(command, arguments);
  Result result = box.run(command);

  Fixed fixed{arguments};
  std::string text = box.read(file);
  for (StringRef part : llvm::split(text, Divider))
    fixed.kernels.push_back(part.str());
  fixed.preamble = fixed.kernels.front();
  fixed.kernels.erase(fixed.kernels.begin());
  REQUIRE(fixed.kernels.size() == batch.kernels.size());

  fixed.problems.resize(batch.kernels.size());
  bool isExplained = result.status == 0;
  for (StringRef line : llvm::split(result.err, '\n')) {
    StringRef place = line.split(file + ":").second;
    if (unsigned number = 0; line.contains("left out") && !place.consumeInteger(10, number)) {
      fixed.problems.at(batch.kernelAt(number)) += line.str() + "\n";
      isExplained |= result.status == 2;
    }
  }
  INFO(llvm::join(command, " ") << "\n" << result.err);
  CHECK(isExplained);
  CHECK_THAT(result.err, Contains(" 0 skipped,") && Contains("Applied "));
  return fixed;
}

/// Some of a batch's kernels, which run together and in the same way.
struct Trial {
  Fixed *fixed;
  Side side;
  std::vector<size_t> positions;
};

struct Totals {
  unsigned kernels = 0;
  unsigned changedSafely = 0;
  unsigned changed = 0;
  unsigned failed = 0;
};

class Judge {
public:
  explicit Judge(const Batch &batch) : batch(batch) {
    // They depend on the seed alone, so that one kernel can be run again as it was.
    unsigned variant = batch.firstSeed / KernelsPerFile;
    std::string sdk = variant % 2 == 0 ? "--sdk=auto" : "--sdk=none";
    // Expansion goes first and would hide many loops from the other checks. It is slow, too.
    std::string checks = variant % 5 == 0 ? "--checks=*" : "--checks=";
    // Their fixes say that they change the rounding.
    checks += ",-gpu-double-promotion,-gpu-invariant-division";
    // Moving a guard that is off by one is meant to change a result.
    checks += ",-gpu-out-of-bounds";
    safe = fix(batch, "kernels.hip", {sdk, checks}, "--fix");
    assumed = fix(batch, "kernels.hip", {sdk, checks}, "--fix-notes");
  }

  void judge(Totals &totals) {
    execute();
    for (size_t at = 0; at < batch.kernels.size(); ++at) {
      ++totals.kernels;
      totals.changedSafely += ran.contains({&safe, at});
      totals.changed += ran.contains({isSameAsSafe(at) ? &safe : &assumed, at});
      const Fixed &blamed = safe.problems[at].empty() ? assumed : safe;
      if (blamed.problems[at].empty())
        continue;
      ++totals.failed;
      // Not through Catch, which would wrap the lines.
      std::cout << "\nGPU_TIDY_SEED=" << batch.firstSeed + at << " GPU_TIDY_KERNELS=1, with "
                << llvm::join(blamed.arguments, " ") << "\n"
                << blamed.problems[at] << "Before:\n"
                << batch.kernels[at].source << "After:\n"
                << blamed.kernels[at] << std::flush;
      FAIL_CHECK("a fix is wrong for the seed " << batch.firstSeed + at);
    }
  }

private:
  bool isSameAsSafe(size_t at) const { return assumed.kernels[at] == safe.kernels[at]; }

  std::vector<Trial> trials() {
    std::vector<Trial> all;
    for (Fixed *fixed : {&safe, &assumed})
      for (Side side : {Side::Device, Side::Host}) {
        Trial trial{fixed, side};
        for (auto [at, kernel] : llvm::enumerate(batch.kernels))
          if (fixed->kernels[at] != kernel.source && (fixed == &safe || !isSameAsSafe(at)) &&
              (side == Side::Device || kernel.hasHostSide))
            trial.positions.push_back(at);
        if (!trial.positions.empty())
          all.push_back(trial);
      }
    return all;
  }

  Rewrite rewriteOf(const Trial &trial) const {
    Rewrite rewrite{preamble(Language::Hip), trial.fixed->preamble,
                    trial.fixed == &safe ? Pointers::Any : Pointers::ApartAndAligned, trial.side};
    for (size_t at : trial.positions) {
      rewrite.original += batch.kernels[at].source;
      rewrite.rewritten += trial.fixed->kernels[at];
    }
    return rewrite;
  }

  void execute() {
    std::vector<Trial> all = trials();
    std::vector<Rewrite> rewrites;
    rewrites.reserve(all.size());
    for (const Trial &trial : all)
      rewrites.push_back(rewriteOf(trial));
    Words verdicts = differences(rewrites);
    for (auto [trial, lines] : llvm::zip_equal(all, verdicts))
      for (size_t at : trial.positions) {
        std::string name = "k" + std::to_string(batch.firstSeed + at) + " ";
        std::string verdict = StringRef(lines).split(name).second.split('\n').first.str();
        if (verdict == "never survives")
          continue;
        ran.insert({trial.fixed, at});
        if (!verdict.empty())
          trial.fixed->problems[at] +=
              (trial.side == Side::Host ? "The host side " : "It ") + verdict + "\n";
      }
  }

  const Batch &batch;
  Fixed safe;
  Fixed assumed;
  std::set<std::pair<const Fixed *, size_t>> ran;
};

} // namespace

TEST_CASE("fixes of random kernels change no result") {
  unsigned firstSeed = std::stoul(setting("GPU_TIDY_SEED", "0"));
  unsigned endSeed = firstSeed + std::stoul(setting("GPU_TIDY_KERNELS", "150"));
  Totals totals;
  for (unsigned seed = firstSeed, next = 0; seed < endSeed; seed = next) {
    next = std::min(endSeed, (seed / KernelsPerFile + 1) * KernelsPerFile);
    INFO("among the seeds " << seed << " to " << next - 1);
    Batch batch(seed, next, Language::Hip);
    Judge(batch).judge(totals);
  }
  // The share says little about a few kernels, such as one that is run again.
  if (totals.kernels >= KernelsPerFile)
    CHECK(2 * totals.changedSafely >= totals.kernels);
  // scripts/fuzz-fixes.sh adds these lines up.
  std::cout << "Of " << totals.kernels << " kernels, " << totals.changedSafely
            << " ran changed by --fix and " << totals.changed << " by --fix-notes; "
            << totals.failed << " failed\n";
}

TEST_CASE("nvcc compiles random kernels after their fixes") {
  std::string nvcc = setting("CUDA_PATH", "/usr/local/cuda") + "/bin/nvcc";
  if (!llvm::sys::fs::can_execute(nvcc)) {
    WARN("There is no " << nvcc << ", so fixed CUDA was not compiled.");
    return;
  }
  auto compile = [&](const std::string &source) {
    Sandbox box;
    box.write("kernels.cu", source);
    Result result = box.run({nvcc, "-std=c++17", "-w", "-G", "-c", "kernels.cu"});
    INFO(result.out << result.err);
    REQUIRE(result.status == 0);
  };
  unsigned firstSeed = std::stoul(setting("GPU_TIDY_SEED", "0"));
  Batch batch(firstSeed, firstSeed + KernelsPerFile, Language::Cuda);
  compile(batch.source);
  Fixed fixed = fix(batch, "kernels.cu", {"--checks=*"}, "--fix-notes");
  CHECK(llvm::join(fixed.problems, "").empty());
  std::string result = fixed.preamble + Divider + llvm::join(fixed.kernels, Divider);
  REQUIRE(result != batch.source);
  compile(result);
}
