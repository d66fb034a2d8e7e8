// Times how long diagnostics take to follow an edit of a 500-line kernel file, in gpu-clangd and in
// stock clangd. Usage: gpu-tidy-editor-latency STOCK_CLANGD [HIP_FILE]
#include "editor/LanguageClient.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <chrono>
#include <fstream>

namespace {

/// While these are made, clangd is still indexing the standard library.
constexpr int WarmUpEdits = 25;
constexpr int Edits = 40;

std::string kernels() {
  std::string source = "#include <hip/hip_runtime.h>\n";
  for (int number = 0; number < 25; ++number)
    source += llvm::formatv(R"(
__global__ void tiled{0}(float *c, const float *a, const float *b, const float *gain, int n) {{
  __shared__ float left[16][16], right[16][16];
  int row = blockIdx.y * 16 + threadIdx.y;
  int column = blockIdx.x * 16 + threadIdx.x;
  float sum = 0.0f;
  for (int tile = 0; tile < n; tile += 16) {{
    left[threadIdx.y][threadIdx.x] = a[row * n + tile + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(tile + threadIdx.y) * n + column];
    __syncthreads();
    for (int k = 0; k < 16; ++k)
      sum += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  if (row >= n || column >= n)
    return;
  float norm = sqrtf(fabsf(sum) + 1.0f);
  c[row * n + column] = gain[row] * sum / norm;
}
)",
                            number);
  return source;
}

struct Server {
  Server(const std::string &program, const std::string &file)
      : program(program), client(program, file) {}

  void edit(const std::string &text) {
    auto start = std::chrono::steady_clock::now();
    diagnostics = client.setText(text).size();
    times.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
            .count());
  }

  double printMedian() {
    times.erase(times.begin(), times.begin() + WarmUpEdits);
    llvm::sort(times);
    llvm::outs() << llvm::formatv("{0}: {1:F1} ms, {2} diagnostics\n", program, times[Edits / 2],
                                  diagnostics);
    return times[Edits / 2];
  }

  std::string program;
  testing::LanguageClient client;
  std::vector<double> times;
  size_t diagnostics = 0;
};

} // namespace

int main(int argc, char **argv) {
  llvm::SmallString<128> made;
  if (argc < 2 || argc > 3 || llvm::sys::fs::createUniqueDirectory("gpu-tidy-latency", made)) {
    llvm::errs() << "Usage: gpu-tidy-editor-latency STOCK_CLANGD [HIP_FILE]\n";
    return 2;
  }
  std::string folder(made);
  std::string source = kernels();
  llvm::SmallString<128> headers(made);
  if (argc == 3) {
    auto file = llvm::MemoryBuffer::getFile(argv[2]);
    if (!file) {
      llvm::errs() << argv[2] << ": " << file.getError().message() << '\n';
      return 2;
    }
    source = (*file)->getBuffer();
    headers = argv[2];
    std::ignore = llvm::sys::fs::make_absolute(headers);
    llvm::sys::path::remove_filename(headers);
  }
  std::ofstream(folder + "/a.hip") << source;
  // What stock clangd needs to parse the same side of the file.
  std::ofstream(folder + "/compile_flags.txt")
      << "-xhip\n--cuda-device-only\n--offload-arch=gfx90a\n-nogpulib\n"
      << "-D__AMDGCN_WAVEFRONT_SIZE=64\n-I" << headers.c_str() << '\n';
  Server stockServer(argv[1], folder + "/a.hip");
  Server ourServer(BUILD_FOLDER "/bin/gpu-clangd", folder + "/a.hip");
  // Taking turns gives both the same share of the machine's noise.
  for (int edit = 0; edit < WarmUpEdits + Edits; ++edit)
    for (Server *server : {&stockServer, &ourServer})
      server->edit(source + "int edit" + std::to_string(edit) + ";\n");
  double stock = stockServer.printMedian();
  double ours = ourServer.printMedian();
  llvm::outs() << llvm::formatv("ratio: {0:F2}\n", ours / stock);
  return llvm::sys::fs::remove_directories(folder) ? 1 : 0;
}
