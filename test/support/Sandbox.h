#pragma once

#include "llvm/Support/JSON.h"

#include <catch2/catch.hpp>

#include <string>
#include <vector>

namespace testing {

using Catch::Contains;
using Words = std::vector<std::string>;

inline const std::string Tool = BUILD_FOLDER "/bin/gpu-tidy";

struct Result {
  int status = 0;
  std::string out;
  std::string err;
};

struct Found {
  std::string check;
  std::string severity;
  std::string fix;
  std::string file;
  std::string function;
  std::string message;
  long line = 0;
  /// The whole object.
  llvm::json::Value json = nullptr;

  /// A text or number in it, by keys and indices parted by dots.
  std::string text(llvm::StringRef path) const;
  double number(llvm::StringRef path) const;
};

/// A run with `--format=json`.
struct Linted : Result {
  std::vector<Found> findings;
  /// Their reasons are in `message`.
  std::vector<Found> skipped;
  std::vector<Found> gaps;
  /// The rows of `--resources`.
  std::vector<Found> resources;
  long kernels = 0;
  long skippedKernels = 0;

  /// One "line check" for each warning.
  Words warnings() const;
  /// One "line kind" for each gap.
  Words gapKinds() const;
};

/// A temporary folder to write files and run programs in.
class Sandbox {
public:
  Sandbox();
  ~Sandbox();
  Sandbox(const Sandbox &) = delete;
  Sandbox &operator=(const Sandbox &) = delete;

  std::string path(const std::string &name = "") const { return root + "/" + name; }
  void write(const std::string &name, const std::string &text) const;
  std::string read(const std::string &name) const;

  Result run(const Words &command) const;
  Result shell(const std::string &script) const { return run({"bash", "-ec", script}); }
  Result tidy(Words arguments) const;
  Linted lint(Words arguments) const;

private:
  std::string root;
};

/// All that the tool prints for one file with this text.
std::string outputFor(const std::string &source, Words arguments,
                      const std::string &file = "a.hip");

/// How many warnings one check gives for one file with this text.
size_t warningsOf(const std::string &check, const std::string &source,
                  const std::string &file = "a.hip");

/// The kind of the one finding's fix, in HIP code.
std::string fixOf(const std::string &check, const std::string &source, Words arguments = {});

std::string contentsOf(const std::string &path);

/// An environment variable's value, or else the usual one.
std::string setting(const char *name, const std::string &usual);

/// The files in a folder of the source tree that end in `suffix`, as full paths.
Words sourceFiles(const std::string &folder, const std::string &suffix);

/// A kernel with the parameters that the CPU harness passes, and `t` as its global index.
std::string kernel(const std::string &name, const std::string &body, bool isRestrict = false);

/// One remark with a safe fix on line 4.
inline const std::string SafeFinding = R"(#include <hip/hip_runtime.h>
__global__ void safe(float *out, float x, int n) {
  for (int i = 0; i < n; ++i)
    out[i] = sqrtf(x);
}
)";

/// One warning with an assumed fix on line 4.
inline const std::string AssumedFinding = R"(#include <hip/hip_runtime.h>
__global__ void assumed(float *out, const float *in, int n) { // NOLINT(gpu-missing-restrict)
  for (int i = 0; i < n; ++i)
    out[i] *= in[0];
}
)";

} // namespace testing
