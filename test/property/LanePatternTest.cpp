// The memory checks' numbers, against those of one wave that is executed on the CPU.
#include "Random.h"
#include "support/Cpu.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace testing;
using llvm::formatv;
using llvm::StringRef;

namespace {

constexpr int PatternsPerTarget = 125;

struct Hardware {
  std::string name;
  long lanes;
  long segment;
  long banks;
  /// The pass of each four lanes in a read of 16 bytes, where they are not served in order.
  std::vector<long> wideReads = {};
};

struct Pattern {
  std::string type;
  long size = 0;
  long width = 0;
  long height = 0;
  /// Hands indices to `TOUCH`.
  std::string body;
  /// Each iteration doubles the index.
  bool spreads = false;
};

/// The index of each lane that takes part in one access.
using Touch = std::map<long, long>;

std::string randomIndex(Random &random, bool hasRows) {
  std::string lane = hasRows ? random.pick({"x", "(y * blockDim.x + x)", "(x * 4 + y)"})
                             : random.pick({"x", "t", "lane_of(t)"});
  std::string stride =
      random.chance(50) ? random.pick({"2", "4", "8", "16", "32", "64"}) : random.number(1, 40);
  std::string group = random.pick({"2", "4", "8", "16"});
  return random.pick({
             lane + " * " + stride,
             lane + " * " + stride,
             "(" + lane + " << " + random.number(1, 5) + ")",
             lane + " / " + group + " * " + stride + " * " + group + " + " + lane + " % " + group,
             lane + " % " + group + " * " + stride + " + " + lane + " / " + group,
             "(" + lane + " ^ " + random.number(1, 31) + ") * " + stride,
             "(" + lane + " & 15) * " + stride + " + (" + lane + " >> 4)",
             "(255 - " + lane + ") * " + stride,
             "flat(" + lane + ", y, " + stride + ")",
         }) +
         " + " + random.number(0, 9);
}

Pattern randomPattern(Random &random) {
  static const std::vector<std::pair<std::string, long>> types = {
      {"char", 1}, {"short", 2}, {"float", 4}, {"int", 4}, {"double", 8}, {"Quad", 16}};
  static const std::vector<std::pair<long, long>> shapes = {{256, 1}, {64, 1}, {48, 1},
                                                            {16, 16}, {32, 4}, {8, 8}};
  auto [type, size] = types[random.between(0, 5)];
  auto [width, height] = shapes[random.between(0, 5)];
  std::string index = randomIndex(random, height > 1);
  bool spreads = random.chance(20);
  std::string body = "TOUCH(" + index + ");";
  if (spreads)
    body = "for (int i = " + random.number(1, 3) + "; i < n; i *= 2) TOUCH((" + index + ") * i);";
  else if (random.chance(25))
    body = "for (int i = 0; i < n; i += 4) TOUCH(" + index + " + i * 64);";
  std::string guard =
      random.pick({"", "", "", "if (x < " + random.number(9, 40) + ") ", "if (x % 2 == 0) ",
                   "if (t >= 24) return; ", "if (x < 4 || x > 6) "});
  return {type,
          size,
          width,
          height,
          "int x = threadIdx.x, y = threadIdx.y, t = blockIdx.x * blockDim.x + x; " + guard + body,
          spreads};
}

const std::string Helpers = "struct alignas(16) Quad { int parts[4]; }; "
                            "__device__ int lane_of(int t) { return t % 64; } "
                            "__device__ int flat(int a, int b, int w) { return a * w + b; }\n";

/// For each pattern, every access that the wave makes.
std::vector<std::vector<Touch>> execute(const std::vector<Pattern> &patterns, long lanes) {
  std::string program = "#include <hip/hip_runtime.h>\n#include <cstdio>\nint lane;\n"
                        "#define TOUCH(i) printf(\"%d:%ld \", lane, long(i))\n" +
                        Helpers + "int main() {\n";
  for (const Pattern &it : patterns)
    program += formatv("blockDim = {{{0}, {1}, 1}; for (lane = 0; lane < {2}; ++lane) {{ threadIdx "
                       "= {{lane % {0}u, lane / {0}u, 0}; [](int n) {{ {3} }(20); } puts(\"\");\n",
                       it.width, it.height, std::min(lanes, it.width * it.height), it.body);
  std::vector<std::vector<Touch>> all;
  std::string output = runOnCpu(program + "}");
  for (StringRef line : llvm::split(StringRef(output).drop_back(), '\n')) {
    std::vector<Touch> &touches = all.emplace_back();
    std::map<long, size_t> made;
    for (StringRef pair : llvm::split(line.trim(), ' ')) {
      long lane = std::stol(pair.str());
      touches.resize(std::max(touches.size(), ++made[lane]));
      touches[made[lane] - 1][lane] = std::stol(pair.split(':').second.str());
    }
  }
  return all;
}

/// Between lanes that are next to each other in a row of the block, in elements.
std::vector<std::pair<long, long>> stepsInRows(const Touch &indices, const Pattern &pattern) {
  std::vector<std::pair<long, long>> steps;
  for (auto [left, right] : llvm::zip(indices, llvm::drop_begin(indices)))
    if (left.first / pattern.width == right.first / pattern.width)
      steps.emplace_back(right.first - left.first, right.second - left.second);
  return steps;
}

long numberAfter(StringRef words, StringRef message) {
  return std::stol(message.split(words).second.str());
}

void checkSegments(const std::string &message, const Touch &indices, bool hasSpread,
                   const Pattern &pattern, const Hardware &hardware) {
  std::set<long> bytes;
  std::set<long> segments;
  for (auto [lane, index] : indices)
    for (long byte = index * pattern.size; byte < (index + 1) * pattern.size; ++byte) {
      bytes.insert(byte);
      segments.insert(byte / hardware.segment);
    }
  size_t fewest = (bytes.size() + hardware.segment - 1) / hardware.segment;
  if (hasSpread) {
    CHECK((message.empty() || std::ssize(segments) >= numberAfter("touches ", message)));
    return;
  }
  if (message.empty()) {
    // Silence is right for a few addresses, for little waste, and for waste between rows alone.
    bool areRowsDense = llvm::all_of(stepsInRows(indices, pattern),
                                     [](auto it) { return std::abs(it.second) <= 1; });
    std::set<long> ifAligned;
    for (long byte : bytes)
      ifAligned.insert((byte - *bytes.begin()) / hardware.segment);
    CHECK((bytes.size() / pattern.size < 8 || ifAligned.size() < 2 * fewest || areRowsDense));
    return;
  }
  CHECK_THAT(message, Contains(formatv("touches {0} segments of {1} bytes where {2} would do",
                                       segments.size(), hardware.segment, fewest)));
  if (StringRef(message).contains("stride of "))
    for (auto [lanes, elements] : stepsInRows(indices, pattern))
      CHECK(elements == numberAfter("stride of ", message) * lanes);
}

/// The lanes that the hardware serves together have one number.
long passOf(long lane, const Pattern &pattern, const Hardware &hardware) {
  if (pattern.size == 16 && !hardware.wideReads.empty())
    return (lane / 32 * 32) + hardware.wideReads[lane % 32 / 4];
  // As many as would fill each bank once, or else one per bank.
  return lane / std::min(hardware.banks, hardware.banks * 4 / pattern.size);
}

long degreeOf(const Touch &indices, const Pattern &pattern, const Hardware &hardware) {
  std::map<std::pair<long, long>, std::set<long>> queues;
  long worst = 1;
  for (auto [lane, index] : indices)
    for (long byte = 0; byte < pattern.size; ++byte) {
      long word = ((index * pattern.size) + byte) / 4;
      std::set<long> &queue = queues[{passOf(lane, pattern, hardware), word % hardware.banks}];
      queue.insert(word);
      worst = std::max<long>(worst, std::ssize(queue));
    }
  return worst;
}

/// The stated degree is that of some iteration, and no less than that of the first two.
void checkBanks(const std::string &message, const std::vector<Touch> &touches,
                const Pattern &pattern, const Hardware &hardware) {
  long stated = message.empty() ? 1 : numberAfter("' has ", message);
  std::vector<long> degrees;
  degrees.reserve(touches.size());
  for (const Touch &touch : touches)
    degrees.push_back(degreeOf(touch, pattern, hardware));
  CAPTURE(stated, degrees);
  CHECK((degrees.empty() ? stated == 1 : llvm::is_contained(degrees, stated)));
  for (long degree : llvm::ArrayRef(degrees).take_front(2))
    CHECK(stated >= degree);
}

} // namespace

TEST_CASE("stated strides, segments and conflicts equal the executed ones") {
  Hardware hardware = GENERATE(
      Hardware{"gfx90a", 64, 64, 32}, Hardware{"gfx950", 64, 128, 64, {0, 1, 1, 0, 1, 0, 0, 1}},
      Hardware{"gfx1100", 32, 128, 32, {0, 1, 2, 3, 1, 0, 3, 2}}, Hardware{"sm_80", 32, 32, 32});
  Random random(hardware.lanes + hardware.segment + hardware.banks);
  std::vector<Pattern> patterns;
  std::string source = "#define TOUCH(i) global[i] = shared[i]\n" + Helpers;
  for (int number = 0; number < PatternsPerTarget; ++number) {
    const Pattern &it = patterns.emplace_back(randomPattern(random));
    source +=
        formatv("__global__ void k{0}({1} *global, int n) {{ __shared__ {1} shared[99999]; {2} }"
                " void f{0}() {{ k{0}<<<9, dim3({3}, {4})>>>(nullptr, 20); }\n",
                number, it.type, it.body, it.width, it.height);
  }
  Sandbox box;
  std::string file = hardware.name.starts_with("sm") ? "a.cu" : "a.hip";
  box.write(file, source);
  Linted linted = box.lint({"--sdk=none", "--offload-arch=" + hardware.name, file,
                            "--checks=-*,gpu-bank-conflict,gpu-uncoalesced-access"});
  REQUIRE(linted.skipped.empty());
  CHECK(linted.findings.size() > PatternsPerTarget);
  std::map<std::pair<std::string, std::string>, std::string> messages;
  for (const Found &found : linted.findings)
    messages[{found.function, found.check}] = found.message;

  std::vector<std::vector<Touch>> touches = execute(patterns, hardware.lanes);
  REQUIRE(touches.size() == patterns.size());
  for (auto [number, pattern] : llvm::enumerate(patterns)) {
    INFO(hardware.name << ": " << pattern.type << ", " << pattern.width << " x " << pattern.height
                       << ": " << pattern.body);
    std::string name = "k" + std::to_string(number);
    // The segments are of the first iteration. Where later ones spread out, they are the least.
    for (auto [iteration, touch] : llvm::enumerate(touches[number])) {
      bool hasSpread = pattern.spreads && iteration > 0;
      checkSegments(messages[{name, "gpu-uncoalesced-access"}], touch, hasSpread, pattern,
                    hardware);
    }
    checkBanks(messages[{name, "gpu-bank-conflict"}], touches[number], pattern, hardware);
  }
}
