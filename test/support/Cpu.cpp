#include "support/Cpu.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace testing {

using llvm::formatv;
using llvm::StringRef;

/// Stops an original. A rewrite may do these things, as long as it makes no use of the result.
static constexpr const char *HarmlessIfUnused =
    R"("signed-integer-overflow", "shift", "float-cast-overflow", "array-bounds", "null")";

std::string runOnCpu(const std::string &program, bool fuses, const Words &flags) {
  Sandbox box;
  box.write("program.cpp", program);
  Words command = {GPU_TIDY_LLVM_ROOT "/bin/clang++",
                   "-std=c++20",
                   "-w",
                   "-march=native",
                   fuses ? "-ffp-contract=on" : "-ffp-contract=off",
                   "-fno-strict-aliasing",
                   "-fsanitize=alignment,null,integer-divide-by-zero,array-bounds",
                   "-fsanitize-trap=all",
                   "-fuse-ld=lld",
                   "-I" SOURCE_FOLDER "/test/cpu",
                   "program.cpp",
                   "-oprogram"};
  llvm::append_range(command, flags);
  Result built = box.run(command);
  INFO(built.err);
  REQUIRE(built.status == 0);
  Result ran = box.run({"./program"});
  INFO(ran.err);
  REQUIRE(ran.status == 0);
  return ran.out;
}

/// The source in a namespace, with nothing that would clash with another version of it.
static std::string isolated(const std::string &name, StringRef source) {
  std::string code = "namespace " + name + " {\n";
  std::string cleanUp;
  for (StringRef line : llvm::split(source, '\n')) {
    if (line.starts_with(R"(extern "C" __global__)"))
      line = line.substr(line.find("__global__"));
    if (StringRef macro = line.ltrim(); macro.consume_front("#define "))
      cleanUp += "#undef " + macro.substr(0, macro.find_first_of("( ")).str() + "\n";
    auto [target, cast] = line.split("= *reinterpret_cast<");
    code += cast.empty() ? line.str() : (target + "= *cpu::castForReading<" + cast).str();
    code += "\n";
  }
  return code + "}\n" + cleanUp;
}

static std::string bothVersions(const Rewrite &rewrite, size_t number) {
  // Contraction within an expression makes a parted multiply and add show as other bits. Only an
  // assumed fix may part them.
  return formatv("#pragma clang fp contract({0})\n"
                 "#{1}\n"
                 "{2}"
                 "#pragma clang attribute push([[clang::no_sanitize({3})]], apply_to = function)\n"
                 "{4}"
                 "#pragma clang attribute pop\n",
                 rewrite.pointers == Pointers::Any ? "on" : "off",
                 rewrite.side == Side::Device ? "define __HIP_DEVICE_COMPILE__ 1"
                                              : "undef __HIP_DEVICE_COMPILE__",
                 isolated("before" + std::to_string(number), rewrite.original), HarmlessIfUnused,
                 isolated("after" + std::to_string(number), rewrite.rewritten));
}

static std::string comparisons(const Rewrite &rewrite, size_t number) {
  static const llvm::Regex definition(
      R"(^(extern "C" )?__global__ void ([A-Za-z0-9_]+)\(float ?\* ?(__restrict__ )?out)");
  bool isAny = rewrite.pointers == Pointers::Any;
  std::string calls;
  for (StringRef line : llvm::split(rewrite.original, '\n'))
    if (llvm::SmallVector<StringRef> parts;
        line.contains("__global__") && definition.match(line, &parts))
      calls += formatv("  cpu::Comparison(\"{0} {1}\", before{0}::{1}, after{0}::{1}, {2}, {3})"
                       ".run();\n",
                       number, parts[2], isAny && parts[3].empty(), isAny);
  REQUIRE_FALSE(calls.empty());
  return calls;
}

Words differences(const std::vector<Rewrite> &rewrites, const Words &flags) {
  // In sections of their own, the kernels' variables can be put back before each launch.
  std::string program = "#include <Compare.h>\n"
                        "#pragma clang section bss = \"cpu_bss\" data = \"cpu_data\"\n";
  std::string calls;
  for (auto [number, rewrite] : llvm::enumerate(rewrites)) {
    program += bothVersions(rewrite, number);
    calls += comparisons(rewrite, number);
  }
  program += "int main() {\n  cpu::watchForFaults();\n" + calls + "}\n";

  Words allFlags = {"-fsanitize=shift,float-cast-overflow"};
  if (!llvm::is_contained(flags, "-fwrapv") && !llvm::is_contained(flags, "-fno-strict-overflow"))
    allFlags.emplace_back("-fsanitize=signed-integer-overflow");
  llvm::append_range(allFlags, flags);

  Words verdicts(rewrites.size());
  std::string output = runOnCpu(program, false, allFlags);
  for (StringRef line : llvm::split(output, '\n'))
    if (auto [number, verdict] = line.split(' '); !line.empty())
      verdicts.at(std::stoul(number.str())) += verdict.str() + "\n";
  return verdicts;
}

std::string differences(const std::string &original, const std::string &rewritten,
                        Pointers pointers, Side side, const Words &flags) {
  return differences({Rewrite{original, rewritten, pointers, side}}, flags).front();
}

std::string fixed(const std::string &source, const Words &arguments) {
  Sandbox box;
  box.write("kernel.hip", source);
  Words command = arguments;
  INFO("in " << box.path());
  command.emplace_back("kernel.hip");
  Result first = box.tidy(command);
  INFO(first.err);
  REQUIRE(first.status == 0);
  CHECK_THAT(first.err, !Contains("left out") && Contains(" 0 skipped,"));
  std::string result = box.read("kernel.hip");
  CHECK_THAT(box.tidy(command).err, Contains("Applied 0 fixes"));
  return result;
}

bool isFixedSafely(const std::string &check, const std::string &code) {
  std::string source = "#include <hip/hip_runtime.h>\n#include <algorithm>\n" + code;
  INFO(source);
  return fixed(source, {"--fix", "--checks=-*," + check}) != source;
}

} // namespace testing
