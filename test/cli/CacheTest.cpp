// The result cache, and what both caches survive.
#include "support/Sandbox.h"

#include <filesystem>

using namespace testing;

namespace {

/// Its finding tells the value of COUNT.
const std::string Counting = R"(
#ifndef COUNT
#define COUNT 2
#endif
__global__ void k(float *out) {
  for (int i = 0; i < COUNT; ++i) out[i] = i;
}
)";

const std::string Quick = Tool + " --sdk=none --cache-dir=cache ";

std::string entriesOf(const Sandbox &box) { return box.shell("ls -i cache/*.result").out; }

} // namespace

TEST_CASE("an unchanged file is not linted again") {
  Sandbox box;
  box.write("a.hip", "#include <vector>\n#include \"b.h\"\n" + AssumedFinding);
  box.write("b.h", "");
  Result first = box.shell(Quick + "a.hip");
  std::string entries = entriesOf(box);
  Result second = box.shell("touch a.hip b.h other; rm cache/*.pch; " + Quick + "a.hip");
  CHECK_THAT(first.out, Contains("warning"));
  CHECK(second.out == first.out);
  CHECK(second.err == first.err);
  CHECK(entriesOf(box) == entries);
}

TEST_CASE("a file that lacks only a library's names is parsed once") {
  auto [type, parses] = GENERATE(table<std::string, int>({{"solverHandle_t", 1}, {"Handle", 2}}));
  Sandbox box;
  box.write("a.hip", "#include <solver/solver.h>\n__global__ void k(" + type + " h) {}\n");
  box.shell(Quick + "a.hip");
  CHECK(std::ranges::count(entriesOf(box), '\n') == parses);
}

TEST_CASE("whatever changes the answer gets past the result cache") {
  auto [head, before, change,
        flags] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"#ifdef NDEBUG\n#define COUNT 3\n#endif", "", "", "-DNDEBUG"},
      {"#include <hip/hip_runtime.h>", "", "sed -i '1i #define COUNT 3' a.hip", ""},
      {"#include \"b.h\"", "echo '#define COUNT 2' >b.h",
       "cp -p b.h old; echo '#define COUNT 3' >b.h; touch -r old b.h", ""},
      {"#include \"b.h\"", "", "echo '#define COUNT 3' >b.h", ""},
      {"#include <sub/b.h>", "mkdir -p two/sub; touch two/sub/b.h",
       "mkdir -p one/sub; echo '#define COUNT 3' >one/sub/b.h", ""},
      {"#if __has_include(<b.h>)\n#define COUNT 3\n#endif", "mkdir one", "touch one/b.h", ""},
      {"#include \"b.h\"", "touch x; echo '#define COUNT 3' >y; ln -s x b.h", "ln -sf y b.h", ""},
      {"#include <s.h>", "mkdir system; touch system/s.h", "echo '#define COUNT 3' >system/s.h",
       ""},
      {"", "mkdir one", "printf '#include_next <time.h>\\n#define COUNT 3\\n' >one/time.h", ""},
      {"", "", "echo 'ExtraArgs: [-DCOUNT=3]' >.gpu-tidy", ""},
  }));
  INFO(head << "\n" << change);
  Sandbox box;
  box.write("a.hip", head + Counting);
  std::string lint = "\n" + Quick + "a.hip -- -Ione -Itwo -isystem system ";
  CHECK_THAT(box.shell(before + lint).out, Contains("trip count of 2"));
  CHECK_THAT(box.shell(change + lint + flags).out, Contains("trip count of 3"));
}

TEST_CASE("a changed SDK or check option gets past the result cache") {
  Sandbox box;
  box.write("a.hip", Counting);
  box.write("sdk/include/hip/hip_runtime.h", "#define HIP_VERSION_MAJOR 7\n");
  std::string lint = "ROCM_PATH=sdk " + Tool + " --cache-dir=cache a.hip ";
  CHECK_THAT(box.shell(lint).out, Contains("trip count of 2"));
  CHECK_THAT(box.shell("echo '#define COUNT 3' >>sdk/include/hip/hip_runtime.h;" + lint).out,
             Contains("trip count of 3") && Contains("unroll"));
  box.write(".gpu-tidy", "CheckOptions: {gpu-constant-trip-count.MaxUnrolledSize: 1}");
  CHECK_THAT(box.shell(lint).out, Contains("trip count of 3") && !Contains("unroll"));
}

TEST_CASE("trouble with the cache costs only time") {
  Sandbox box;
  box.write("a.hip", AssumedFinding);
  std::string expected = box.shell(Quick + "--no-cache a.hip").out;
  CHECK_FALSE(std::filesystem::exists(box.path("cache")));
  std::string filled = Quick + "a.hip >/dev/null; ";
  std::string setUp = GENERATE_COPY(
      filled + "for f in cache/*; do truncate -s $(($(stat -c %s $f) / 2)) $f; done",
      filled + "rm cache/*.result; for f in cache/*.pch; do echo broken 1<>$f; done",
      filled + "sed -i 's/loaded again/LOADED AGAIN/' cache/*.result", std::string("touch cache"),
      // Writes fail as on a full disk.
      std::string("trap '' XFSZ; ulimit -f 4"));
  INFO(setUp);
  Result result = box.shell(setUp + "; " + Quick + "a.hip");
  CHECK(result.status == 0);
  CHECK(result.out == expected);
  CHECK(box.shell("find . -name '*.tmp'").out.empty());
}

TEST_CASE("a home that cannot be written is no error") {
  Sandbox box;
  box.write("a.hip", AssumedFinding);
  Result result = box.run({"env", "-u", "XDG_CACHE_HOME", "HOME=/proc", Tool, "a.hip"});
  CHECK(result.status == 0);
  CHECK_THAT(result.out, Contains("warning"));
}

TEST_CASE("runs that share an empty cache agree") {
  Sandbox box;
  box.write("a.hip", AssumedFinding);
  box.shell("for n in 1 2 3 4; do " + Quick + "a.hip >out$n & done; wait");
  CHECK_THAT(box.read("out1"), Contains("warning"));
  for (const char *name : {"out2", "out3", "out4"})
    CHECK(box.read(name) == box.read("out1"));
  CHECK(box.shell("ls cache/*.pch | wc -l").out == "1\n");
}

TEST_CASE("the cache keeps to its size, and removes only its own files") {
  Sandbox box;
  box.write("a.hip", AssumedFinding);
  box.write("cache/notes.txt", "mine");
  box.shell(Quick + "--cache-size=1 a.hip");
  CHECK(std::stol(box.shell("cat cache/* | wc -c").out) <= 1 << 20);
  CHECK(box.read("cache/notes.txt") == "mine");
}
