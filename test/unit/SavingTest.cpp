#include "gpu-tidy/driver/Saving.h"
#include "gpu-tidy/report/Diff.h"
#include "property/Random.h"
#include "support/Sandbox.h"

using namespace clang::gputidy;
using namespace testing;

TEST_CASE("a file that changed on disk is left alone") {
  Sandbox box;
  box.write("a.hip", "edited meanwhile");
  CHECK_THAT(llvm::toString(saveFixedFile(box.path("a.hip"), "as linted", "fixed")),
             Contains("changed on disk"));
  CHECK(box.read("a.hip") == "edited meanwhile");
}

TEST_CASE("the changes between random texts rebuild the second from the first") {
  Random random(1);
  auto text = [&] {
    std::string lines;
    for (int count = random.between(0, 11); count > 0; --count)
      lines += random.pick({"a\n", "b\n", "c\n"});
    return lines;
  };
  for (int round = 0; round < 2000; ++round) {
    std::string before = text();
    std::string after = text();
    std::string rebuilt = before;
    std::vector<Change> changes = changesBetween(linesOf(before), linesOf(after));
    for (const Change &it : llvm::reverse(changes))
      rebuilt.replace(2 * it.oldBegin, 2 * (it.oldEnd - it.oldBegin), after, 2 * it.newBegin,
                      2 * (it.newEnd - it.newBegin));
    REQUIRE(rebuilt == after);
  }
}
