// Races and overruns in random kernels, against a record of every access that they make.
#include "property/ExchangeGenerator.h"
#include "support/Cpu.h"

#include "llvm/Support/Regex.h"

#include <set>

using namespace testing;
using llvm::formatv;
using llvm::StringRef;

namespace {

constexpr unsigned BatchSize = 250;
/// For a kernel whose launch does not show `n`.
constexpr int UsualCount = 3;

struct Tally {
  long flawed = 0;
  long found = 0;
  long witnesses = 0;
};

std::string textOf(const ExchangeKernel &kernel, size_t number) {
  return formatv("__global__ void k{0}(PARAMETERS) {{\nARRAYS({1});\n"
                 "int t = threadIdx.y * blockDim.x + threadIdx.x, v = OWN;\n{2}\nKEEP; }\n",
                 number, kernel.elements(), llvm::join(kernel.lines, "\n"));
}

std::vector<Found> lint(const std::string &kernels, const std::vector<ExchangeKernel> &all) {
  std::string source = kernels + "void launch(int *p, int n) {\n";
  for (auto [number, it] : llvm::enumerate(all))
    source += formatv("k{0}<<<1, dim3({1}, {2})>>>(p, {3});\n", number, it.width, it.height,
                      it.shownCount > 0 ? std::to_string(it.shownCount) : "n");
  Sandbox box;
  box.write("a.cu", source + "}");
  Linted linted = box.lint({"--sdk=none", "--checks=-*,gpu-data-race,gpu-out-of-bounds", "a.cu",
                            "--", "-DPARAMETERS=int *p, int n", "-DOWN=p[t]", "-DKEEP=p[t] = v",
                            "-DARRAYS(size)=__shared__ int a[size], b[size]"});
  REQUIRE(linted.kernels == std::ssize(all));
  return linted.findings;
}

/// A C++ expression that is true if running the kernel shows what the finding says.
std::string replayOf(const Found &finding, const ExchangeKernel &kernel, size_t number) {
  llvm::Regex deed(
      R"(thread \(?([0-9]+)(, ([0-9]+)\))? (reads|writes|updates) ([ab])\[(-?[0-9]+)\])");
  std::string note = finding.text("notes.0.message");
  Words places;
  Words accesses;
  StringRef rest = note;
  for (llvm::SmallVector<StringRef> parts; deed.match(rest, &parts);
       rest = rest.substr(parts[0].end() - rest.begin())) {
    places.push_back(formatv("'{0}', {1}", parts[5], parts[6]));
    accesses.push_back(formatv(
        "{{{0} + {1} * {2}, {3}, {4}}", parts[1], kernel.width, parts[3].empty() ? "0" : parts[3],
        places.size() == 1 ? long(finding.number("notes.0.line")) : finding.line,
        parts[4] != "reads"));
  }
  INFO(note);
  bool isRace = finding.check == "gpu-data-race";
  REQUIRE(places.size() == (isRace ? 2 : 1));
  REQUIRE(places.front() == places.back());
  StringRef given = StringRef(note).split("with n = ").second;
  long index = std::stol(places[0].substr(5));
  return formatv("(run(k{0}, {1}, {2}, {3}), shows({4}, {5}, {6}) && {7})", number, kernel.width,
                 kernel.height, given.empty() ? std::to_string(UsualCount) : given.str(), places[0],
                 accesses.front(), accesses.back(),
                 isRace ? formatv("conflict({0}, {1})", accesses[0], accesses[1]).str()
                        : std::to_string(index < 0 || index >= kernel.elements()));
}

/// A kernel and its helpers have its number in their names.
size_t kernelOf(const Found &finding) {
  return std::stoul(finding.function.substr(finding.function.find_first_of("0123456789")));
}

void checkBatch(unsigned firstSeed, unsigned count, Tally &tally) {
  std::vector<ExchangeKernel> kernels;
  std::string text;
  for (unsigned number = 0; number < count; ++number) {
    std::string own =
        ExchangeHelpers + textOf(kernels.emplace_back(randomExchange(firstSeed + number)), number);
    // A place is reported once, so each kernel gets helpers of its own.
    for (std::string name : {"put", "get", "swapped"})
      for (size_t at = 0; (at = own.find(name + "(", at)) != std::string::npos;)
        own.insert(at += name.size(), std::to_string(number));
    text += own;
  }
  std::vector<Found> findings = lint(text, kernels);

  std::string program = "#include \"Recording.h\"\n#include <cstdio>\nusing namespace recording;\n"
                        "#define __syncthreads barrier\n#define PARAMETERS int n\n#define OWN 0\n"
                        "#define KEEP\n#define ARRAYS(size) Array a{'a'}, b{'b'}\n#line 1\n" +
                        text + "int main() {\n";
  for (auto [number, it] : llvm::enumerate(kernels))
    program += formatv("run(k{0}, {1}, {2}, {3}); putchar('0' + (hasRace() || hasOverrun({4})));\n",
                       number, it.width, it.height, UsualCount, it.elements());
  for (const Found &it : findings)
    program += "putchar('0' + " + replayOf(it, kernels[kernelOf(it)], kernelOf(it)) + ");\n";
  std::string verdicts = runOnCpu(program + "}");
  REQUIRE(verdicts.size() == count + findings.size());

  std::set<size_t> reported;
  for (auto [finding, verdict] : llvm::zip(findings, verdicts.substr(count))) {
    size_t number = kernelOf(finding);
    INFO("seed " << firstSeed + number << ": " << finding.message << '\n'
                 << finding.text("notes.0.message") << '\n'
                 << textOf(kernels[number], number));
    CHECK(verdict == '1');
    reported.insert(number);
  }
  tally.witnesses += std::ssize(findings);
  for (size_t number = 0; number < count; ++number)
    if (verdicts[number] == '1') {
      ++tally.flawed;
      tally.found += static_cast<long>(reported.count(number));
      if (!reported.contains(number) && std::getenv("GPU_TIDY_KERNELS"))
        WARN("missed, seed " << firstSeed + number << ":\n" << textOf(kernels[number], number));
    }
}

} // namespace

TEST_CASE("every witness of a race or an overrun replays, and most flaws have one") {
  unsigned count = std::stoul(setting("GPU_TIDY_KERNELS", std::to_string(BatchSize)));
  unsigned seed = std::stoul(setting("GPU_TIDY_SEED", "1"));
  Tally tally;
  for (unsigned done = 0; done < count; done += BatchSize)
    checkBatch(seed + done, std::min(BatchSize, count - done), tally);
  WARN(count << " kernels, " << tally.flawed << " flawed, " << tally.found << " of them found, "
             << tally.witnesses << " witnesses");
  CHECK(tally.flawed > count / 3);
  CHECK(tally.found * 10 >= tally.flawed * 9);
}
