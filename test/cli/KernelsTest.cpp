// Lints, fixes and executes the annotated kernels. docs/architecture.md describes the marks.
#include "support/Cpu.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <fstream>

using namespace testing;
using llvm::StringRef;

namespace {

/// The checks that the first line of a kernel file names.
std::string checksOf(StringRef source) {
  StringRef line = source.split('\n').first;
  REQUIRE(line.consume_front("// checks: "));
  return "--checks=-*," + line.str();
}

void checkMarks(const std::string &source, std::vector<Found> findings) {
  llvm::Regex mark(R"re(\[(warning|remark) (safe|assumed|none)( "([^"]*)")?\])re");
  long number = 0;
  for (StringRef line : llvm::split(source, '\n')) {
    ++number;
    for (llvm::SmallVector<StringRef> parts; mark.match(line, &parts);
         line = line.substr(parts[0].end() - line.begin())) {
      auto found = llvm::find_if(findings, [&](const Found &it) {
        return it.line == number && it.severity == parts[1] && it.fix == parts[2] &&
               StringRef(it.message).contains(parts[4]);
      });
      if (found == findings.end())
        FAIL_CHECK("line " << number << " lacks " << parts[0].str());
      else
        findings.erase(found);
    }
  }
  for (const Found &extra : findings)
    FAIL_CHECK("line " << extra.line << " has [" << extra.severity << " " << extra.fix << "] "
                       << extra.message);
}

void checkFix(const std::string &file, const std::string &sdk, const std::string &flag) {
  std::string source = contentsOf(file);
  bool isSafe = flag == "--fix";
  std::string result = fixed(source, {checksOf(source), sdk, flag});
  // A file without an expected result must stay as it was, or as --fix leaves it.
  std::string safeFile = file + ".fixed";
  std::string expectedFile = isSafe ? safeFile : file + ".assumed";
  std::string fallback = !isSafe && llvm::sys::fs::exists(safeFile) ? contentsOf(safeFile) : source;
  if (std::getenv("GPU_TIDY_UPDATE") && sdk == "--sdk=auto" && result != fallback)
    std::ofstream(expectedFile) << result;
  CHECK(result == (llvm::sys::fs::exists(expectedFile) ? contentsOf(expectedFile) : fallback));
  if (result != fallback && sdk == "--sdk=auto")
    CHECK(differences(source, result, isSafe ? Pointers::Any : Pointers::ApartAndAligned).empty());
}

void checkKernels(const std::string &sdk) {
  Words files = sourceFiles("test/kernels", ".hip");
  REQUIRE_FALSE(files.empty());
  for (const std::string &file : files)
    DYNAMIC_SECTION(llvm::sys::path::stem(file).str()) {
      std::string source = contentsOf(file);
      Linted linted = Sandbox().lint({"--config={}", checksOf(source), sdk, file});
      INFO(linted.err);
      CHECK(linted.skipped.empty());
      checkMarks(source, linted.findings);
      checkFix(file, sdk, "--fix");
      checkFix(file, sdk, "--fix-notes");
    }
}

} // namespace

TEST_CASE("annotated kernels with the installed HIP") { checkKernels("--sdk=auto"); }

TEST_CASE("annotated kernels with the built-in headers") { checkKernels("--sdk=none"); }

// These kernels are wrong, so there is no result to compare before and after.
TEST_CASE("annotated flaws are found, and their fixes mend them") {
  std::string sdk = GENERATE("--sdk=auto", "--sdk=none");
  std::string suffix = GENERATE(".hip", ".cu");
  Words files = sourceFiles("test/flaws", suffix);
  REQUIRE_FALSE(files.empty());
  for (const std::string &file : files) {
    INFO(file << " " << sdk);
    std::string source = contentsOf(file);
    Sandbox box;
    box.write("a" + suffix, source);
    Words arguments = {checksOf(source), sdk, "a" + suffix};
    Linted linted = box.lint(arguments);
    CHECK(linted.skipped.empty());
    checkMarks(source, linted.findings);

    box.tidy({checksOf(source), sdk, "--fix-notes", "a" + suffix});
    Linted mended = box.lint(arguments);
    CHECK(mended.skipped.empty());
    CHECK(std::ssize(mended.findings) ==
          llvm::count_if(linted.findings, [](const Found &it) { return it.fix == "none"; }));
  }
}

TEST_CASE("the CPU harness notices wrong rewrites") {
  auto verdict = [](const std::string &before, const std::string &after) {
    return differences(kernel("k", before), kernel("k", after), Pointers::Any);
  };
  CHECK_THAT(verdict("for (int i = 0; i < n; ++i) out[i] *= in[0];",
                     "if (n > 0) { float x = in[0]; for (int i = 0; i < n; ++i) out[i] *= x; }"),
             Contains("differs with pointers same"));
  CHECK_THAT(verdict("for (int i = 0; i < m; ++i) out[i] = n / m;",
                     "int q = n / m; for (int i = 0; i < m; ++i) out[i] = q;"),
             Contains("faults"));
  CHECK_THAT(verdict("out[t] = in[4 * t];", "out[t] = reinterpret_cast<const float4 *>(in)[t].x;"),
             Contains("faults with pointers unaligned"));
}

TEST_CASE("a barrier stops a partial unroll in HIP, but not in CUDA") {
  std::string source = "__global__ void k(int n) {\n#pragma unroll 4\n"
                       "for (int i = 0; i < n; ++i) __syncthreads(); }";
  CHECK_THAT(outputFor(source, {}), Contains("cannot be unrolled by 4"));
  CHECK_THAT(outputFor(source, {"--sdk=none"}, "a.cu"),
             Contains("1 kernel analysed") && Contains(" 0 warnings"));
}

TEST_CASE("a counter that nothing moves never reaches its bound") {
  auto [loop, isEndless] = GENERATE(table<std::string, bool>({
      {"for (int i = 0, j = 0; i < 8; ++j) out[j] = 0;", true},
      {"int i = t; while (i < n) out[i] += 1;", true},
      {"int i = t; while (i < n) if (in[i] > out[0]++) break;", false},
      {"int i = t; auto next = [&] { ++i; }; while (i < n) next();", false},
      {"while (idx[0] < n) __syncthreads();", false},
  }));
  std::string output = outputFor(kernel("k", loop), {});
  CHECK_THAT(output, Contains("1 kernel analysed"));
  CHECK((output.find("' never changes") != std::string::npos) == isEndless);
}

TEST_CASE("instantiations that nothing calls are told apart by whatever differs in them") {
  auto [body, finding] = GENERATE(table<std::string, std::string>({
      {"constexpr int n = N; for (int i = 0; i < n; ++i) p[i] = 0;", "trip count of 12"},
      {"for (int i = 0; i < N; ++i) p[i] = 0;", "trip count of 12"},
      {"for (int i = 0; i < sizeof(char[N]); ++i) p[i] = 0;", "trip count of 12"},
      {"for (int i = 0; i < Size<N>::value; ++i) p[i] = 0;", "trip count of 12"},
      {"_Pragma(\"unroll N\") for (int i = 0; i < 32; ++i) p[i] = 0;", "unrolling by 12"},
      {"constexpr int n = N / 100 + 5; for (int i = 0; i < n; ++i) p[i] = 0;", "trip count of 5"},
  }));
  CHECK_THAT(outputFor("template <int N> struct Size { static const int value = N; };\n"
                       "template <int N> __device__ void f(float *p) { " +
                           body +
                           " }\n"
                           "__device__ void (*table[])(float *) = {f<8>, f<12>};",
                       {}),
             Contains(finding));
}
