#include "../../lib/report/LineHashes.h"
#include "support/Sandbox.h"

using clang::gputidy::lineHashesOf;
using testing::Words;

TEST_CASE("line hashes are the ones that GitHub's upload action works out") {
  CHECK(lineHashesOf("") == Words{"c129715d7a2bc9a3:1"});
  Words expected = {"271789c17abda88f:1", "54703d4cd895b18:1", "180aee12dab6264:1",
                    "a23a3dc5e078b07b:1"};
  CHECK(lineHashesOf("a\nb\nc\nd") == expected);
  CHECK(lineHashesOf("a \r\n\tb\rc\r\n  d") == expected);
}

TEST_CASE("equal stretches of text are numbered") {
  std::string line = std::string(120, 'x') + "\n";
  Words hashes = lineHashesOf(line + line);
  CHECK(hashes.at(1) == hashes.at(0).substr(0, hashes[0].size() - 1) + "2");
}
