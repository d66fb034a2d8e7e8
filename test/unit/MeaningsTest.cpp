// The check after each round, given fixes that no rewriter should ever make.
#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/lint/Linter.h"
#include "support/Sandbox.h"

#include "clang/AST/ASTContext.h"

using namespace testing;
using namespace clang::gputidy;

namespace {

const std::string Original = R"(__device__ float pick(int) { return 1; }
__device__ float pick(long) { return 2; }
__global__ void k(float *out, float x, int n) {
  /*before*/
  for (int i = 0; i < n; ++i) {
    float x = n;
    auto half = n / 2;
    out[i] = sqrtf(x) * pick(n + 1) + half;
  }
  out[0] = x;
}
)";

std::vector<Meaning> meaningsOf(const std::string &source) {
  Sandbox box;
  box.write("k.hip", source);
  Config config;
  UnitReport report;
  llvm::cantFail(
      parse({.file = box.path("k.hip"), .architecture = "gfx90a", .sdk = SdkChoice::None}, {},
            BUILD_FOLDER "/test-cache/gpu-tidy", [&](const ParsedUnit &unit) {
              CHECK(unit.log.errors.empty());
              llvm::SmallVector<const clang::Decl *> roots(
                  unit.context.getTranslationUnitDecl()->noload_decls());
              report = lint({unit.context, unit.preprocessor, unit.log, config, Dialect::Hip, roots,
                             false, "", true});
            }));
  REQUIRE(report.meanings.size() == 1);
  return report.meanings.front().meanings;
}

Span spanOf(const std::string &text) {
  auto begin = static_cast<unsigned>(Original.find(text));
  return {begin, begin + static_cast<unsigned>(text.size())};
}

/// Moves `moved` into the declaration before the loop, and leaves `name` in its place.
std::string changeByHoisting(const std::string &moved, const std::string &declarator,
                             const std::string &name) {
  Fix fix{
      .edits = {{spanOf("/*before*/"), declarator + " = " + moved + ";"}, {spanOf(moved), name}},
      .sources = {spanOf(moved)}};
  return changeOfMeaning(meaningsOf(Original), meaningsOf(applyEdits(Original, fix.edits)), &fix);
}

} // namespace

TEST_CASE("a fix that keeps every meaning passes the check") {
  CHECK(changeByHoisting("n + 1", "const int next", "next").empty());
}

TEST_CASE("the check notices a name that is captured, another overload and another type") {
  CHECK(changeByHoisting("sqrtf(x)", "const float root", "root") ==
        "'x' would mean something else");
  CHECK(changeByHoisting("n + 1", "const long next", "next") == "'pick' would mean something else");
  CHECK(changeByHoisting("n / 2", "const long part", "part") == "'half' would mean something else");
  CHECK(changeByHoisting("pick(n + 1)", "const double picked", "picked") ==
        "an expression would change its type");
}
