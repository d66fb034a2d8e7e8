// Code that looks wrong and is not, each beside the same code where it is.
#include "support/Sandbox.h"

using namespace testing;

TEST_CASE("a product that only numbers the rows is not expected to overflow") {
  auto storing = [](const std::string &index) {
    return "__global__ void k(float *out, int plane, int height, int pitch) {\n  out[" + index +
           "] = 0;\n}\n";
  };
  CHECK(warningsOf("gpu-index-overflow", storing("(size_t)(plane * height) + pitch")) == 1);
  CHECK(warningsOf("gpu-index-overflow", storing("(size_t)(plane * height) * pitch")) == 0);
}

TEST_CASE("a hash of an index is no part of the address that has the index") {
  auto storing = [](const std::string &store) {
    return kernel("k", "long long hash = t * 100003;\n" + store);
  };
  CHECK(warningsOf("gpu-index-overflow", storing("out[hash] = 0;")) == 1);
  CHECK(warningsOf("gpu-index-overflow", storing("out[t] = hash;")) == 0);
}

TEST_CASE("threads leave a loop together if only its earlier branches part them") {
  auto leavingIf = [](const std::string &test) {
    return warningsOf("gpu-divergent-barrier", kernel("k", R"(int i = 0;
  for (; i < n; ++i) {
    if (threadIdx.x < 3)
      out[t] = 2;
    if ()" + test + R"()
      break;
  }
  if (i > 3)
    __syncthreads();)"));
  };
  CHECK(leavingIf("in[i] == 7") == 0);
  CHECK(leavingIf("in[i + t] == 7") == 1);
}

TEST_CASE("a parameter whose address gets out is not thereby shown to differ") {
  auto withBranch = [](const std::string &statement) {
    return warningsOf("gpu-divergent-barrier", R"(__device__ void log(const int &);
__global__ void k(int n) {
  if (threadIdx.x == 0)
    )" + statement + R"(
  for (int i = 0; i < n; ++i)
    __syncthreads();
})",
                      "a.cu");
  };
  CHECK(withBranch("{ const int *p = &n; asm volatile(\"\" :: \"l\"(p)); }") == 0);
  CHECK(withBranch("n = 1;") == 1);
}

TEST_CASE("one race is one finding, though it starts on another line in each instantiation") {
  CHECK(warningsOf("gpu-data-race", R"(template <int Size> __global__ void k(float *out) {
  __shared__ float part[64];
  part[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  if (Size >= 32) part[threadIdx.x] += part[threadIdx.x + 16];
  if (Size >= 16) part[threadIdx.x] += part[threadIdx.x + 8];
  if (Size >= 8) part[threadIdx.x] += part[threadIdx.x + 4];
}
void run(float *out) { k<32><<<1, 32>>>(out); k<16><<<1, 32>>>(out); }
)",
                   "a.cu") == 1);
}

TEST_CASE("an index is expected to be large where more than a counter is wide") {
  auto storingAt = [](const std::string &index) {
    return warningsOf("gpu-index-overflow",
                      "__global__ void k(float *out, int width, size_t first) {\n"
                      "  for (size_t i = threadIdx.x; i < 512; i += blockDim.x)\n    out[" +
                          index + "] = 0;\n}",
                      "a.cu");
  };
  CHECK(storingAt("blockIdx.x * width + first + i") == 1);
  CHECK(storingAt("blockIdx.x * width + i") == 0);
}

TEST_CASE("an overflow's witness keeps each factor within its own type") {
  auto withRows = [](const std::string &rows) {
    return warningsOf("gpu-index-overflow",
                      R"(static __global__ void k(float *out, int heads, int size) {
  int width = heads * size;
  for (size_t i = threadIdx.x; i < width; i += blockDim.x) {
    size_t column = i;
    out[blockIdx.y * width + column] = 0;
  }
}
void run(float *out, int heads, int size) { k<<<dim3(1, )" +
                          rows + "), 32>>>(out, heads, size); }",
                      "a.cu");
  };
  CHECK(withRows("4") == 1);
  CHECK(withRows("3") == 0);
}

TEST_CASE("a value stays uniform though threads part after it is set") {
  auto settingIf = [](const std::string &test) {
    return warningsOf("gpu-divergent-barrier", kernel("k", R"(int limit = n;
  if ()" + test + R"() {
    limit = m;
    if (threadIdx.x == 0)
      out[0] = 1;
  }
  if (limit > 3)
    __syncthreads();)"));
  };
  CHECK(settingIf("m > 0") == 0);
  CHECK(settingIf("threadIdx.x > 9") == 1);
  CHECK(settingIf("m > 0 || threadIdx.x > 9") == 1);
  CHECK(settingIf("m > 0 && threadIdx.x > 9") == 1);
}

TEST_CASE("a thread's flat rank does not show that its block has rows") {
  std::string file = GENERATE("a.hip", "a.cu");
  auto storing = [&](const std::string &value) {
    return warningsOf(
        "gpu-data-race",
        "__global__ void k(int *out) {\n  __shared__ int slots[256];\n  slots[threadIdx.x] = " +
            value + ";\n  __syncthreads();\n  atomicAdd(out, slots[0]);\n}",
        file);
  };
  CHECK(storing("threadIdx.y * blockDim.x + threadIdx.x") == 0);
  CHECK(storing("threadIdx.y") == 1);
}

TEST_CASE("a bound that every launch makes a multiple of the block parts no threads") {
  auto launchedBy = [](const std::string &launch) {
    return warningsOf("gpu-divergent-barrier", R"(__global__ void k(float *out, int n) {
  for (int i = blockIdx.x * 32 + threadIdx.x; i < n; i += gridDim.x * 32) {
    out[i] = 0;
    __syncthreads();
  }
}
void run(float *out, int n) { )" + launch + " }",
                      "a.cu");
  };
  CHECK(launchedBy("k<<<4, 32>>>(out, n);") == 1);
  CHECK(launchedBy("if (n % 16 == 0) k<<<4, 32>>>(out, n);") == 1);
  CHECK(launchedBy("if (n % 32 == 0) k<<<4, 32>>>(out, n); else k<<<1, 32>>>(out, n);") == 1);
  CHECK(launchedBy("if (n % 32 == 0) k<<<4, 32>>>(out, n);") == 0);
  CHECK(launchedBy("k<<<4, 32>>>(out, n * 64);") == 0);
}

TEST_CASE("dynamic shared memory of a size that only the caller knows is large enough") {
  auto given = [](const std::string &bytes) {
    return warningsOf("gpu-out-of-bounds", R"(__global__ void k() {
  extern __shared__ int cells[];
  cells[1602 + threadIdx.x] = 0;
}
void run(int bytes) { k<<<1, 32, )" + bytes + ">>>(); }",
                      "a.cu");
  };
  CHECK(given("6408") == 1);
  CHECK(given("bytes") == 0);
}

TEST_CASE("a place within a slice is not expected to overflow once the slice's start is wide") {
  auto storing = [](const std::string &index) {
    return warningsOf(
        "gpu-index-overflow",
        "__global__ void k(float *out, int z, int y, int height, int width, int pitch) {\n  out[" +
            index + "] = 0;\n}\n");
  };
  CHECK(storing("size_t(z) * height * width + size_t(y * width)") == 0);
  CHECK(storing("size_t(z * height * width + y * width)") == 1);
  CHECK(storing("size_t(z) * pitch + size_t(y * width)") == 1);
}

TEST_CASE("a plain counter times a number is not expected to overflow") {
  auto startingAt = [](const std::string &start) {
    return warningsOf("gpu-index-overflow",
                      kernel("k", "for (int i = " + start +
                                      "; i < n; ++i) {\nlong at = i * 4;\nout[at] = 0;\n}"));
  };
  CHECK(startingAt("0") == 0);
  CHECK(startingAt("t") == 1);
}

TEST_CASE("no race rests on a guessed shape that the host may rule out") {
  auto launchedIf = [](const std::string &test) {
    return warningsOf("gpu-data-race", R"(__global__ void k(float *out, const float *in) {
  __shared__ float value;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (threadIdx.x == 0)
    value = in[row];
  __syncthreads();
  out[row * 1024 + threadIdx.x] = value;
}
void choose(int *extents);
void run(float *out, const float *in) {
  int extents[2];
  choose(extents);
  if ()" + test + ")\n    k<<<1, dim3(extents[0], extents[1])>>>(out, in);\n}\n");
  };
  CHECK(launchedIf("extents[1] == 1") == 0);
  CHECK(launchedIf("out") == 1);
}

TEST_CASE("an assertion is no guard that could be off by one") {
  auto testing = [](const std::string &test) {
    return warningsOf("gpu-out-of-bounds",
                      "#include <cassert>\n" + kernel("k", test + "\nout[t] = 0;"));
  };
  CHECK(testing("if (t > n) return;") == 1);
  CHECK(testing("assert(t <= n);") == 0);
}

TEST_CASE("the steps of a reduction that each race with themselves are one finding") {
  CHECK(warningsOf("gpu-data-race", kernel("k", R"(__shared__ float sums[512];
  sums[threadIdx.x] = in[t];
  __syncthreads();
  sums[threadIdx.x] += sums[threadIdx.x + 16];
  __syncthreads();
  sums[threadIdx.x] += sums[threadIdx.x + 8];
  __syncthreads();
  out[t] = sums[threadIdx.x];)")) == 1);
}

TEST_CASE("a path that needs a pointer is not taken where the launch passes none") {
  auto [arguments, warnings] = GENERATE(table<std::string, size_t>(
      {{"out, nullptr", 0}, {"out, (int *)0", 0}, {"out", 0}, {"out, out + 1", 1}}));
  CHECK(warningsOf("gpu-data-race", R"(__global__ void k(int *out, int *pool = nullptr) {
  if (pool != nullptr)
    *out += 1;
}
void run(int *out) {
  k<<<1, 64>>>(out, nullptr);
  k<<<1, 64>>>()" + arguments + ");\n}\n",
                   "a.cu") == warnings);
}

TEST_CASE("a bound that is a multiple of the block parts no threads") {
  auto launching = [](const std::string &condition, const std::string &count) {
    return warningsOf("gpu-divergent-barrier", R"(__global__ void k(int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    __syncthreads();
}
long sizeOf(int axis);
void run(int rows) {
  const int width = sizeOf(1);
  const int threads = width > 1024 ? 1024 : width;
  if ()" + condition + ")\n    k<<<8, threads>>>(" +
                                                   count + ");\n}\n");
  };
  CHECK(launching("width < 64", "rows * width") == 0);
  CHECK(launching("width < 64", "rows * width + 1") == 1);
  CHECK(launching("width < 2048", "rows * width") == 1);
  CHECK(launching("width > 1024", "rows * width") == 1);
  CHECK(launching("width > 1024 && (width & 1023) == 0", "rows * width") == 0);
  CHECK(launching("width > 1024 && width % 1024 == 0", "rows * width") == 0);
  CHECK(launching("width > 1024 && (width & 63) == 0", "rows * width") == 1);
}

TEST_CASE("an index that nothing uses gives the block no further axis") {
  auto storing = [](const std::string &value) {
    return outputFor(R"(__global__ void k(int *out) {
  int flat = threadIdx.y * 64 + threadIdx.x;
  __shared__ int sums[1024];
  sums[threadIdx.x] += )" +
                         value + ";\n}\n",
                     {"--checks=-*,gpu-data-race"});
  };
  CHECK_THAT(storing("1"), Contains("0 warnings, 0 remarks"));
  CHECK_THAT(storing("flat"),
             Contains("is updated by two threads") && Contains("assuming a block of"));
}

TEST_CASE("a launch under a case that cannot come is no witness") {
  auto choosing = [](const std::string &selector, const std::string &end) {
    return warningsOf("gpu-out-of-bounds", R"(template <int N> __global__ void k(float *out) {
  float own[2] = {};
  for (int i = 0; i < N; ++i) own[i] = out[i];
  *out = own[0];
}
void run(float *out, int n) {
  switch ()" + selector + ") {\n  case 1: k<1><<<1, 1>>>(out);" +
                                               end + "\n  case 3: k<3><<<1, 1>>>(out);\n  }\n}\n");
  };
  CHECK(choosing("n % 2", " break;") == 0);
  CHECK(choosing("n % 4", " break;") == 1);
  CHECK(choosing("n % 2", "") == 1);
}

TEST_CASE("a guard that no thread of the grid fails parts no threads") {
  auto launching = [](const std::string &blocks) {
    return warningsOf("gpu-divergent-barrier", R"(__global__ void k(int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) __syncthreads();
}
void run(int n) { k<<<)" + blocks + ", 128>>>(n); }\n");
  };
  CHECK(launching("n / 128") == 0);
  CHECK(launching("(n + 127) / 128") == 1);
  CHECK(launching("(n + 1) / 128") == 1);
  CHECK(launching("n / 64") == 1);
}

TEST_CASE("a grid that divides by a run-time block leaves no thread past the end") {
  auto launching = [](const std::string &blocks) {
    return warningsOf("gpu-divergent-barrier", R"(__global__ void k(unsigned long size) {
  unsigned long i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < size >> 5) __syncthreads();
}
void run(unsigned long size) {
  unsigned long n = size >> 5;
  dim3 block(1, 8);
  block.x = n <= 32 ? n : 32;
  unsigned grid = )" + blocks + ";\n  k<<<grid, block>>>(size);\n}\n");
  };
  CHECK(launching("n / block.x") == 0);
  CHECK(launching("(n + block.x - 1) / block.x") == 1);
  CHECK(launching("size / block.x") == 1);
}

TEST_CASE("waves that each keep to their own loop of barriers are a remark") {
  auto splitting = [](const std::string &bound, const std::string &other) {
    return warningsOf("gpu-divergent-barrier", kernel("k", "if (threadIdx.x < " + bound + R"()
    for (int i = 0; i < n; ++i) __syncthreads();
  else
    for (int i = 0; i < n; ++i) )" + other));
  };
  CHECK(splitting("64", "__syncthreads();") == 0);
  CHECK(splitting("48", "__syncthreads();") == 1);
  CHECK(splitting("64", "out[t] = i;") == 1);
}

TEST_CASE("an axis that only numbers the threads is not guessed to be there") {
  auto storing = [](const std::string &value) {
    return warningsOf("gpu-data-race",
                      R"(__global__ void k(int *out) {
  __shared__ int sums[32][32];
  sums[threadIdx.y][threadIdx.x] += )" +
                          value + ";\n}\n",
                      "a.cu");
  };
  CHECK(storing("blockDim.x * blockDim.y * threadIdx.z") == 0);
  CHECK(storing("threadIdx.z") == 1);
}

TEST_CASE("an axis that only a library reads is not guessed to be there") {
  Sandbox box;
  box.write("library/rank.h",
            "inline __device__ int rank() { return threadIdx.z * 7 + threadIdx.y; }\n");
  box.write("a.hip",
            "#include <rank.h>\n__global__ void k(int *out) { out[threadIdx.x] += rank(); }\n");
  CHECK(box.lint({"--checks=-*,gpu-data-race", "a.hip", "--", "-isystem", "library"})
            .findings.empty());
  CHECK(box.lint({"--checks=-*,gpu-data-race", "a.hip", "--", "-Ilibrary"}).findings.size() == 1);
}
