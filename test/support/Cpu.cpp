#include "support/Cpu.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace testing {

std::string runOnCpu(const std::string &program, bool fuses) {
  Sandbox box;
  box.write("program.cpp", program);
  // Contraction within an expression makes a parted multiply and add show as other bits.
  Result built = box.run({GPU_TIDY_LLVM_ROOT "/bin/clang++", "-std=c++20", "-w", "-march=native",
                          fuses ? "-ffp-contract=on" : "-ffp-contract=off", "-fno-strict-aliasing",
                          "-fsanitize=alignment,null,integer-divide-by-zero,array-bounds",
                          "-fsanitize-trap=all", "-I" SOURCE_FOLDER "/test/cpu", "program.cpp",
                          "-o", "program"});
  INFO(built.err);
  REQUIRE(built.status == 0);
  Result ran = box.run({"./program"});
  REQUIRE(ran.status == 0);
  return ran.out;
}

std::string differences(const std::string &original, const std::string &rewritten,
                        Pointers pointers) {
  std::string calls;
  llvm::Regex definition(R"(^__global__ void ([A-Za-z0-9_]+)\(float \*(__restrict__ )?out)");
  for (llvm::StringRef line : llvm::split(original, '\n'))
    if (llvm::SmallVector<llvm::StringRef> parts; definition.match(line, &parts))
      calls +=
          llvm::formatv("  cpu::compare(\"{0}\", before::{0}, after::{0}, {1}, {2});\n", parts[1],
                        pointers == Pointers::Any && parts[2].empty(), pointers == Pointers::Any);
  REQUIRE_FALSE(calls.empty());
  return runOnCpu("#include <Compare.h>\nnamespace before {\n" + original +
                      "\n}\nnamespace after {\n" + rewritten + "\n}\nint main() {\n" + calls +
                      "}\n",
                  pointers == Pointers::Any);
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

} // namespace testing
