// gpu-clangd over the real protocol.
#include "LanguageClient.h"
#include "support/Sandbox.h"

#include "llvm/Support/FormatVariadic.h"

using namespace testing;
using llvm::json::Array;
using llvm::json::Object;

namespace {

const std::string Server = setting("GPU_TIDY_SERVER", BUILD_FOLDER "/bin/gpu-clangd");

/// One "line severity code" for each diagnostic.
Words brief(const Array &diagnostics) {
  Words lines;
  for (const llvm::json::Value &item : diagnostics) {
    const Object &it = *item.getAsObject();
    lines.push_back(
        llvm::formatv("{0} {1} {2}",
                      it.getObject("range")->getObject("start")->getInteger("line").value_or(0) + 1,
                      it.getInteger("severity").value_or(0), it.getString("code").value_or("")));
  }
  llvm::sort(lines);
  return lines;
}

Object quickFixOf(const llvm::json::Value &diagnostic, LanguageClient &client) {
  llvm::json::Value actions = client.request(
      "textDocument/codeAction",
      Object{{"range", *diagnostic.getAsObject()->get("range")},
             {"context", Object{{"diagnostics", Array{diagnostic}}, {"only", Array{"quickfix"}}}}});
  REQUIRE(actions.getAsArray()->size() == 1);
  return *actions.getAsArray()->front().getAsObject();
}

Object at(int line, int character) {
  return Object{{"position", Object{{"line", line}, {"character", character}}}};
}

} // namespace

TEST_CASE("open, edit, apply the quick fix, and see the finding go") {
  std::string name = GENERATE("a.hip", "a.cpp");
  Sandbox box;
  box.write(name, SafeFinding);
  LanguageClient client(Server, box.path(name));
  CHECK(brief(client.setText(SafeFinding)) == Words{"4 4 gpu-loop-invariant"});

  Array diagnostics = client.setText(AssumedFinding);
  REQUIRE(brief(diagnostics) == Words{"4 2 gpu-loop-invariant"});
  CHECK(diagnostics[0].getAsObject()->getString("source") == "gpu-tidy");
  Object fix = quickFixOf(diagnostics[0], client);
  CHECK_THAT(fix.getString("title").value_or("").str(),
             Contains("assuming that 'in' and 'out' never overlap"));
  std::string text = client.textAfter(fix);
  CHECK_THAT(text, Contains("out[i] *= in_0;"));
  CHECK(client.setText(text).empty());
}

TEST_CASE("the editor shows what the command line does, with any kind of command") {
  auto [name, command] = GENERATE(table<std::string, std::string>({
      {"a.cu", ""},
      {"a.cuh", ""},
      {"a.cu", "ccache /usr/bin/nvcc -gencode arch=compute_80,code=sm_80 -Xcompiler -fPIC -DGAIN=2 "
               "-c a.cu"},
      {"a.cpp", "hipcc --offload-arch=gfx90a --offload-arch=gfx1100 -fgpu-rdc -DGAIN=2 -c a.cpp"},
  }));
  INFO(name << " " << command);
  Sandbox box;
  box.write("helper.h", "__device__ inline float curve(float x) { return x / (1 + x); }\n");
  std::string source =
      std::string("#include \"helper.h\"\n") + (command.empty() ? "#define GAIN 2\n" : "\n") +
      "__global__ void k(float *out, float x, int n) {\n"
      "  for (int i = 0; i < n; ++i)\n    out[i] = curve(x * GAIN);\n  __syncthreads();\n}\n"
      "void launch(int n) { k<<<1, 1>>>(nullptr, 1, n); }\n";
  box.write(name, source);
  if (!command.empty())
    box.write("compile_commands.json",
              llvm::formatv(R"([{{"directory": "{0}", "file": "{1}", "command": "{2}"}])",
                            box.path(), name, command));
  CHECK(box.lint({name}).findings.size() == 1);
  CHECK(brief(LanguageClient(Server, box.path(name)).setText(source)) ==
        Words{"5 4 gpu-loop-invariant"});
}

TEST_CASE("the editor honours .gpu-tidy and NOLINT") {
  Sandbox box;
  box.write(".gpu-tidy", "MinSeverity: warning\n");
  LanguageClient client(Server, box.path("unsaved.hip"));
  CHECK(brief(client.setText(SafeFinding + AssumedFinding)) == Words{"9 2 gpu-loop-invariant"});
  std::string silenced = AssumedFinding;
  silenced.insert(silenced.find("in[0];") + 6, " // NOLINT");
  CHECK(client.setText(silenced).empty());
  box.write(".gpu-tidy", "Cheks: '*'\n");
  Array diagnostics = client.setText(SafeFinding);
  REQUIRE(diagnostics.size() == 1);
  CHECK_THAT(diagnostics[0].getAsObject()->getString("message").value_or("").str(),
             Contains("unknown key 'Cheks'"));
}

TEST_CASE("the editor offers no fix in a kernel whose header is broken") {
  Sandbox box;
  box.write("helper.h", "__device__ inline void bump(float &x) { x += missing(); }\n");
  Array diagnostics =
      LanguageClient(Server, box.path("a.hip"))
          .setText(
              "#include \"helper.h\"\n__global__ void k(float *out, float x, int n) {\n"
              "  for (int i = 0; i < n; ++i) {\n    out[i] = sqrtf(x);\n    bump(x);\n  }\n}\n");
  CHECK_THAT(llvm::formatv("{0}", llvm::json::Value(std::move(diagnostics))).str(),
             Contains("skipped 'k'") && !Contains("every iteration"));
}

TEST_CASE("the editor shows an error that arises only once a kernel calls the function") {
  Sandbox box;
  LanguageClient client(Server, box.path("a.hip"));
  std::string start = "#include <hip/hip_runtime.h>\nint onHost();\n"
                      "__host__ __device__ inline int both() { return onHost(); }\n"
                      "__global__ void k(int *out) { out[threadIdx.x] = ";
  CHECK(client.setText(start + "0; }\n").empty());
  CHECK(brief(client.setText(start + "both(); }\n")) == Words{"3 1 ref_bad_target", "4 4 unseen"});
}

TEST_CASE("completion and navigation work in a kernel") {
  Sandbox box;
  LanguageClient client(Server, box.path("a.hip"));
  client.setText("__device__ int helper();\n__global__ void k(int *out) {\n  out[0] = helper() + "
                 "threadIdx.x;\n}\n");
  CHECK_THAT(llvm::formatv("{0}", client.request("textDocument/completion", at(2, 32))).str(),
             Contains(R"("insertText":"y")"));
  CHECK_THAT(llvm::formatv("{0}", client.request("textDocument/definition", at(2, 12))).str(),
             Contains(R"("line":0)"));
}

TEST_CASE("ordinary C++ is treated as stock clangd treats it") {
  Sandbox box;
  std::string source = "#include <stddef.h>\n#include <vector>\nint threadIdx = "
                       "missing;\nstd::vector<size_t> sizes;\nstruct dim3 {};\n";
  box.write("a.cpp", source);
  Words ours = brief(LanguageClient(Server, box.path("a.cpp")).setText(source));
  CHECK(ours == Words{"3 1 undeclared_var_use"});
  CHECK(ours == brief(LanguageClient("clangd-22", box.path("a.cpp")).setText(source)));
}

TEST_CASE("the editor takes nvcc's syntax and a PyTorch extension, and shows gaps") {
  std::string source = R"(#include <torch/extension.h>
struct Counter { int count = 0; };
template <class T> __global__ void k(T *p) {
  __shared__ Counter counter;
  __stcs(p + 4096 + threadIdx.x, p[threadIdx.x * 64] + counter.count);
}
template <class T> __global__ void unused(T *p) {}
void run(at::Tensor t) {
  AT_DISPATCH_FLOATING_TYPES(t.scalar_type(), "k", [&] { k << <1, 64 >> >(t.data_ptr<scalar_t>()); });
}
)";
  Sandbox box;
  box.write("a.cu", source);
  CHECK(brief(LanguageClient(Server, box.path("a.cu")).setText(source)) ==
        Words{"5 2 gpu-uncoalesced-access", "7 4 unseen"});
}
