// Lambdas and functors that a library launches, and PyTorch's dispatch.
#include "support/Sandbox.h"

using namespace testing;

namespace {

/// Like the real ones, it wraps the user's code in objects and hides the index behind calls.
const std::string Library = R"(#pragma once
namespace lib {
struct Range { int first, count; __device__ int at(int i) const { return first + i; } };
template <class F> struct Driver {
  F body;
  Range range;
  __device__ void call(int i) const { body(range.at(i)); }
  __device__ void operator()() const {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < range.count; i += gridDim.x * blockDim.x)
      call(i);
  }
};
template <class D> __global__ void entry(const D driver) { driver(); }
template <class F> void each(int n, const F &body) { entry<<<n / 128, 128>>>(Driver<F>{body, {0, n}}); }

template <class F> __global__ void flat(int width, F body) {
  int cell = blockIdx.x * blockDim.x + threadIdx.x;
  int row = cell / width;
  body(cell - row * width, row);
}
template <class F> void each(int width, int height, F body) { flat<<<height, 256>>>(width, body); }

struct Layout { long columns; __device__ long operator()(int i, int j) const { return i * columns + j; } };
struct View {
  float *data;
  Layout layout;
  template <class... I> __device__ float &operator()(I... at) const { return data[layout(at...)]; }
};

__device__ void complain();
__device__ inline float &element(float *const &data, const long &at) { return data[at]; }
struct Checked {
  View view;
  __device__ float &operator()(int i, int j) const {
    if (i < 0)
      complain();
    return element(view.data, view.layout(i, j));
  }
};
}
)";

const Words AllThree = {"5 gpu-uncoalesced-access", "6 gpu-loop-accumulator",
                        "7 gpu-double-promotion"};

std::string threeFaults(const std::string &header, const std::string &launch,
                        const std::string &cell, const std::string &total) {
  return "#include " + header + "\nvoid run(float *y, float *z, const float *a, int n) {\n" +
         launch +
         "[=] __device__(int i) {\n  for (int j = 0; j < n; ++j) {\n    float cell = " + cell +
         ";\n    " + total + " += cell;\n    z[i] = cell * 0.9 + 0.05; }\n});\n}\n";
}

Linted lintWithLibrary(const std::string &source, const std::string &file, Words arguments = {}) {
  Sandbox box;
  box.write("system/lib.h", Library);
  box.write(file, source);
  arguments.insert(arguments.end(), {file, "--", "-isystem", "system"});
  return box.lint(arguments);
}

} // namespace

TEST_CASE("a library's lambda gets every check, through pointers and through views") {
  std::string file = GENERATE("a.hip", "a.cu");
  std::string source = GENERATE(
      threeFaults("<lib.h>", "lib::each(n, ", "a[i * n + j]", "y[i]"),
      threeFaults("<lib.h>", "lib::View v{y, {n}}, w{z, {n}}; lib::each(n, ", "v(i, j)", "w(0, i)"),
      threeFaults("<lib.h>", "lib::Checked v{y, n}, w{z, n}; lib::each(n, ", "v(i, j)", "w(0, i)"));
  INFO(source);
  Linted linted = lintWithLibrary(source, file);
  CHECK(linted.warnings() == AllThree);
  CHECK(linted.kernels == 1);
  CHECK(linted.gaps.empty());
  CHECK(linted.findings.at(0).text("kernels.0") == "run");
}

TEST_CASE("a view's element that moves with the loop is no total") {
  Linted linted = lintWithLibrary(
      threeFaults("<lib.h>", "lib::Checked v{y, n}, w{z, n}; lib::each(n, ", "v(j, i)", "w(j, i)"),
      "a.hip");
  CHECK(linted.warnings() == Words{"7 gpu-double-promotion"});
}

TEST_CASE("of a flat index's parts, only the fastest is a lane") {
  Linted linted = lintWithLibrary(R"(#include <lib.h>
void run(lib::View v, int n) {
  lib::each(n, n, [=] __device__(int x, int y) { v(y, x) = 1; });
  lib::each(n, n, [=] __device__(int x, int y) { v(x, y) = 1; });
})",
                                  "a.hip");
  CHECK(linted.warnings() == Words{"4 gpu-uncoalesced-access"});
  CHECK(linted.kernels == 2);
}

TEST_CASE("a functor is a kernel of its own name, and its barriers are checked") {
  Linted linted = lintWithLibrary(R"(#include <lib.h>
struct Step {
  float *p;
  __device__ void operator()(int i) const {
    if (i % 2)
      __syncthreads();
  }
};
void run(float *p) { lib::each(1024, Step{p}); })",
                                  "a.hip");
  REQUIRE(linted.warnings() == Words{"6 gpu-divergent-barrier"});
  CHECK(linted.findings[0].text("kernels.0") == "Step");
}

TEST_CASE("a library in another work tree needs no -isystem") {
  Sandbox box;
  box.shell("git init -q app; git init -q lib");
  box.write("lib/lib.h", Library);
  box.write("app/a.hip", threeFaults("<lib.h>", "lib::each(n, ", "a[i * n + j]", "y[i]"));
  Linted linted = box.lint({"app/a.hip", "--", "-Ilib"});
  CHECK(linted.warnings() == AllThree);
  CHECK(linted.kernels == 1);
}

TEST_CASE("a fix in a lambda is measured in the library's kernel") {
  Linted linted = lintWithLibrary(threeFaults("<lib.h>", "lib::each(n, ", "a[i * n + j]", "y[i]"),
                                  "a.hip", {"--measure", "--checks=-*,gpu-loop-accumulator"});
  CHECK(linted.findings.at(0).text("verdict") == "improves");
}

TEST_CASE("Thrust's lambdas are kernels") {
  Sandbox box;
  if (box.shell("test -d /usr/local/cuda/include/cccl/thrust -o -d /usr/local/cuda/include/thrust")
          .status != 0) {
    WARN("no CUDA toolkit is installed");
    return;
  }
  box.write("all.h", "#include <thrust/execution_policy.h>\n#include <thrust/for_each.h>\n"
                     "#include <thrust/iterator/counting_iterator.h>\n");
  box.write("a.cu",
            threeFaults("\"all.h\"",
                        "thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), n, ",
                        "a[i * n + j]", "y[i]"));
  Linted linted = box.lint({"a.cu"});
  CHECK(linted.warnings() == AllThree);
  CHECK(linted.kernels == 1);
}

TEST_CASE("a PyTorch extension's kernels are instantiated without torch's headers") {
  Sandbox box;
  box.write("a.cu", R"(#include <torch/extension.h>
#include <c10/cuda/CUDAStream.h>
template <class T> using Rows = torch::PackedTensorAccessor32<T, 2, torch::RestrictPtrTraits>;
template <class T> __global__ void scale(Rows<T> rows, T *out) {
  T across = rows[0][threadIdx.x];
  T down = rows[threadIdx.x][0];
  auto row = rows[threadIdx.x]; out[threadIdx.x] = across > down ? across : row[1];
  if constexpr (sizeof(T) == 2)
    out[128 + threadIdx.x * 64] = 0;
}
void run(torch::Tensor rows, torch::Tensor out) {
  TORCH_CHECK(rows.is_cuda(), "rows must be on the GPU, not ", rows.device());
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(rows.scalar_type(), "scale", [&] {
    scale<scalar_t><<<1, 128, 0, c10::cuda::getCurrentCUDAStream()>>>(
        rows.packed_accessor32<scalar_t, 2, torch::RestrictPtrTraits>(), out.data_ptr<scalar_t>());
  });
}
PYBIND11_MODULE(TORCH_EXTENSION_NAME, m) { m.def("run", &run); }
)");
  std::string option = GENERATE("--sdk=none", "--sdk=auto", "--offload-arch=gfx942");
  INFO(option);
  Linted linted = box.lint({option, "--strict", "a.cu"});
  CHECK(linted.warnings() == Words{"6 gpu-uncoalesced-access", "9 gpu-uncoalesced-access"});
  CHECK_THAT(linted.out, Contains("'row[1]' has the same stride"));
  CHECK_THAT(linted.out, Contains("128 threads (as launched)"));
  CHECK(linted.status == 0);
}

TEST_CASE("torch's halves compare with any number, under the list form of dispatch") {
  Sandbox box;
  box.write("a.cu", R"(#include <torch/extension.h>
template <class T> __global__ void clip(T *p) {
  if (*p > 0 && *p < 1.5 && *p != p[1] && 2.0f >= *p)
    p[2 + threadIdx.x * 64] = 0;
}
void run(torch::Tensor t) {
  AT_CUDA_CHECK(cudaGetLastError());
  AT_DISPATCH_V2(t.scalar_type(), "clip", AT_WRAP([&] { clip<<<1, 64>>>(t.data_ptr<scalar_t>()); }),
                 AT_EXPAND(AT_FLOATING_TYPES), at::kHalf, at::kBFloat16);
})");
  Linted linted = box.lint({GENERATE("--sdk=none", "--sdk=auto"), "--strict", "a.cu"});
  INFO(linted.err);
  CHECK(linted.status == 0);
  CHECK(linted.warnings() == Words{"4 gpu-uncoalesced-access"});
}
