#include "gpu-tidy/frontend/Outline.h"

#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/support/RawTokens.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

/// Such as `hipMalloc` for "hip".
bool isApiName(StringRef name, StringRef prefix) {
  return name.consume_front(prefix) && !name.empty() && llvm::isUpper(name.front());
}

GpuSigns signsOfName(StringRef name) {
  // Libraries have their own macros for `__device__`.
  return {name == "__global__" || name == "__device__" || name.ends_with("_LAMBDA") ||
              name.ends_with("GPU_DEVICE") || name.ends_with("HOST_DEVICE"),
          isApiName(name, "hip"), isApiName(name, "cuda")};
}

GpuSigns signsOfInclude(StringRef name) {
  return {startsWithAny(name, {"rocprim/", "hipcub/", "cub/", "thrust/", "Kokkos", "RAJA/",
                               "cutlass/", "cute/", "ck/", "ck_tile/"}),
          startsWithAny(name, {"hip/", "hipcub/", "hiprand", "rocprim/", "ATen/hip/", "c10/hip/"}),
          startsWithAny(name, {"cuda.h", "cuda_", "cuda/", "cub/", "curand", "cublas", "ATen/cuda/",
                               "c10/cuda/"})};
}

class OutlineReader {
public:
  explicit OutlineReader(StringRef text) : text(text) {}

  Outline read() {
    bool followsHash = false;
    forEachRawToken(text, [&](const TextToken &token) {
      if (std::exchange(followsHash, token.startsLine && token.kind == tok::hash)) {
        readDirective(token.text, text.substr(token.offset + token.text.size()).ltrim(" \t"));
      } else if (token.kind == tok::raw_identifier) {
        add(signsOfName(token.text));
        if (token.text == "__global__" && !token.isInDirective && !outline.firstKernel)
          outline.firstKernel = token.offset;
      }
    });
    return std::move(outline);
  }

private:
  bool isConditional() const { return llvm::is_contained(areBranchesSure, false); }

  void add(GpuSigns signs) {
    outline.signs.add(signs);
    if (!isConditional())
      outline.sure.add(signs);
  }

  void readDirective(StringRef name, StringRef rest) {
    if (name.starts_with("if")) {
      areBranchesSure.push_back(name == "ifndef" || rest.starts_with("!defined"));
    } else if (name.starts_with("el") && !areBranchesSure.empty()) {
      areBranchesSure.back() = false;
    } else if (name == "endif" && !areBranchesSure.empty()) {
      areBranchesSure.pop_back();
    } else if (name == "include" && startsWithAny(rest, {"<", "\""})) {
      StringRef header = rest.slice(1, rest.find_first_of(">\"\n", 1));
      outline.includes.push_back({header.str(), rest.starts_with("<"), isConditional()});
      add(signsOfInclude(header));
    }
  }

  StringRef text;
  SmallVector<bool> areBranchesSure;
  Outline outline;
};

} // namespace

void GpuSigns::add(GpuSigns other) {
  deviceCode |= other.deviceCode;
  hip |= other.hip;
  cuda |= other.cuda;
}

Outline outlineOf(StringRef text) { return OutlineReader(text).read(); }

} // namespace clang::gputidy
