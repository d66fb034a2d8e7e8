// What the first release wrote, kept in test/released exactly as it was, still opens whole.
#include "support/Sandbox.h"

#include "llvm/ADT/StringExtras.h"

using namespace testing;

static const std::string Folder = SOURCE_FOLDER "/test/released/";

TEST_CASE("the first release's configuration keeps every value") {
  std::string dumped =
      Sandbox().tidy({"--config-file=" + Folder + "config.yaml", "--dump-config"}).out;
  std::string expected = contentsOf(Folder + "config.dump");
  for (llvm::StringRef line : llvm::split(expected, '\n'))
    CHECK_THAT(dumped, Contains(line.str()));
}

TEST_CASE("the first release's baseline still hides all that it accepted") {
  Sandbox box;
  Words arguments = {"--config={}", Folder + "kernels.hip",
                     "--checks=-*,gpu-loop-*,gpu-bank-conflict,gpu-constant-trip-count,gpu-double-"
                     "promotion,gpu-adjacent-access"};
  CHECK(box.lint(arguments).findings.size() >= 6);
  arguments.push_back("--baseline=" + Folder + "baseline.json");
  CHECK(box.lint(arguments).findings.empty());
}
