#include "support/Sandbox.h"

using namespace testing;

namespace {

const std::string Quick = Tool + " --sdk=none --cache-dir=cache ";

/// Five sources that share a header which does not parse alone, and a header that none includes.
void writeProject(const Sandbox &box) {
  box.write("src/common.h", "__global__ void common(Real *p) { p[threadIdx.x * 64] = 0; }\n");
  box.write("src/lone.cuh", "__global__ void lone(float *p) { p[threadIdx.x * 64] = 0; }\n");
  for (std::string name : {"a", "b", "c", "d", "e"})
    box.write("src/" + name + ".hip", "typedef float Real;\n#include \"common.h\"\n" + SafeFinding);
}

} // namespace

TEST_CASE("each file is in one shard, and a header goes with its includers") {
  Sandbox box;
  writeProject(box);
  std::map<std::string, int> shardsWith;
  for (std::string shard : {"1/3", "2/3", "3/3"}) {
    Linted linted =
        box.lint({"--sdk=none", "--strict", "--checks=-*,gpu-loop-invariant,gpu-uncoalesced-access",
                  "--shard=" + shard, "src"});
    CHECK(linted.status == 0);
    CHECK(linted.findings.size() == 3);
    CHECK_THAT(linted.err, Contains("in 3 files"));
    for (const Found &found : linted.findings)
      ++shardsWith[found.file];
  }
  CHECK(shardsWith.size() == 7);
  CHECK(shardsWith["src/common.h"] == 3);
  CHECK(box.tidy({"--sdk=none", "--shard=9/9", "src"}).status == 0);
}

TEST_CASE("a last run reports and fixes from the shards' results, as one run would") {
  Sandbox box;
  writeProject(box);
  box.shell(Quick + "--shard=1/2 src; " + Quick + "--shard=2/2 src");
  std::string entries = box.shell("ls -i cache/*.result").out;
  for (std::string options : {"--format=json src", "--diff src"}) {
    std::string whole = box.shell(Tool + " --sdk=none --no-cache " + options).out;
    CHECK_THAT(whole, Contains("src/e.hip"));
    CHECK(box.shell(Quick + options).out == whole);
  }
  CHECK(box.shell("ls -i cache/*.result").out == entries);
}

TEST_CASE("a shard that makes no sense, or that would change files, is refused") {
  Sandbox box;
  box.write("a.hip", SafeFinding);
  Words options =
      GENERATE(Words{"--shard=0/2"}, Words{"--shard=3/2"}, Words{"--shard=2"},
               Words{"--shard=1/2", "--fix"}, Words{"--shard=1/2", "--write-baseline=b"});
  options.emplace_back("a.hip");
  Result result = box.tidy(options);
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains("--shard"));
  CHECK(box.read("a.hip") == SafeFinding);
}
