// What a run must not cut, run, wait for or change.
#include "support/Sandbox.h"

#include "llvm/Support/FileSystem.h"

using namespace testing;

TEST_CASE("a fix whose text is not UTF-8 is not exported, and a note says so") {
  Sandbox box;
  std::string source = "__global__ void k(float *out, float x, int n) {\n"
                       "  for (int i = 0; i < n; ++i) {\n"
                       "    float root = sqrtf(x); /* caf\xE9 */\n"
                       "    out[i] = root;\n  }\n}\n";
  box.write("a.hip", source + SafeFinding);
  box.shell("mkdir fixes");
  CHECK_THAT(box.tidy({"--export-fixes=fixes/a.yaml", "a.hip"}).err,
             Contains("a.hip:3: note: the fix of gpu-loop-invariant is not exported"));
  CHECK(box.run({GPU_TIDY_LLVM_ROOT "/bin/clang-apply-replacements", "fixes"}).status == 0);
  CHECK_THAT(box.read("a.hip"), Catch::StartsWith(source) && Contains("sqrt_x"));
}

TEST_CASE("a pipe with the name of an input is refused at once") {
  std::string name =
      GENERATE("b.hip", "Makefile", "compile_commands.json", "compile_flags.txt", ".gpu-tidy");
  Sandbox box;
  box.write("a.hip", SafeFinding);
  Result result = box.shell("mkfifo " + name + "; timeout 60 " + Tool + " .");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains(name + ": not a regular file"));
}

TEST_CASE("an included pipe is named, and one that an option names is read") {
  Sandbox box;
  box.write("a.hip", "#include \"pipe.h\"\n" + SafeFinding);
  Result result = box.shell("mkfifo pipe.h; timeout 60 " + Tool +
                            " --config-file=<(echo 'Checks: -*,gpu-loop-invariant') a.hip");
  CHECK(result.status == 0);
  CHECK_THAT(result.err, Contains("pipe.h") && Contains("1 remark"));
}

// The sanitizers need more address space than any such limit leaves.
#if !defined(__SANITIZE_ADDRESS__)
TEST_CASE("running out of memory is no crash") {
  Sandbox box;
  std::string doubling = "#define A0 0,\n";
  for (int level = 1; level <= 30; ++level)
    doubling += "#define A" + std::to_string(level) + " A" + std::to_string(level - 1) + " A" +
                std::to_string(level - 1) + "\n";
  box.write("a.hip", doubling + "int huge[] = {A30};\n" + SafeFinding);
  // The first limit has no room for the stack, and the second none for the parse.
  std::string kilobytes = GENERATE("500000", "900000");
  Result result =
      box.shell("ulimit -v " + kilobytes + "; " + Tool + " --no-cache --sdk=none a.hip");
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains("a.hip: ran out of memory") && !Contains("crashed"));
}
#endif

TEST_CASE("only a toolkit that the user names has its programs run") {
  if (!llvm::sys::fs::exists("/usr/local/cuda/nvvm")) {
    WARN("There is no CUDA toolkit, so nothing can be measured.");
    return;
  }
  auto [setUp, arguments, isRun] = GENERATE(table<std::string, std::string, bool>({
      {"echo \"ExtraArgs: [-I$PWD/kit/include]\" >.gpu-tidy", "", false},
      {"echo \"ExtraArgs: [--cuda-path=$PWD/kit]\" >.gpu-tidy", "", false},
      {R"(echo "[{\"directory\": \"$PWD\", \"file\": \"a.cu\", \"command\": \"kit/bin/nvcc a.cu\"}]" >compile_commands.json)",
       "", false},
      {"true", "-- --cuda-path=kit", true},
      {"export CUDA_PATH=$PWD/kit", "", true},
  }));
  Sandbox box;
  box.write("a.cu", AssumedFinding.substr(AssumedFinding.find('\n')));
  box.write("kit/bin/nvcc", "#!/bin/sh\ntouch " + box.path("ran") + "\nexit 1\n");
  Result result =
      box.shell("chmod +x kit/bin/nvcc; ln -s /usr/local/cuda/include /usr/local/cuda/nvvm kit; " +
                setUp + "; " + Tool + " --no-cache --measure --format=json a.cu " + arguments);
  CHECK_THAT(result.out, Contains("\"verdict\""));
  CHECK(llvm::StringRef(result.out).contains("nvcc failed") == isRun);
  CHECK(llvm::sys::fs::exists(box.path("ran")) == isRun);
}

TEST_CASE("a header of another work tree is fixed only when it is named") {
  auto [header, marker] = GENERATE(table<std::string, std::string>({
      {"project/module/k.h", "project/module/.git"},
      {"elsewhere/k.h", "elsewhere/unrelated"},
  }));
  Sandbox box;
  box.write("project/.git/HEAD", "");
  box.write(marker, "");
  box.write(header, SafeFinding);
  box.write("project/own.h", AssumedFinding);
  box.write("project/a.hip", "#include \"../" + header + "\"\n#include \"own.h\"\n");
  CHECK_THAT(box.tidy({"--fix-notes", GENERATE("project", "project/a.hip")}).err,
             Contains(header + ": note: not fixed"));
  CHECK(box.read(header) == SafeFinding);
  CHECK(box.read("project/own.h") != AssumedFinding);
  box.tidy({"--fix", "project/a.hip", header});
  CHECK(box.read(header) != SafeFinding);
}
