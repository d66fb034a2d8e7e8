#include "gpu-tidy/frontend/BuiltinHeaders.h"

#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;

constexpr std::pair<StringRef, StringRef> Headers[] = {
#include "BuiltinHeaders.inc"
};

/// The text of headers that only lead to another, and their names.
constexpr std::pair<StringRef, StringRef> Aliases[] = {
    {"#include <cuda_runtime.h>\n",
     "cuda.h cuda_runtime_api.h cuda_profiler_api.h cuda_device_runtime_api.h "
     "device_launch_parameters.h "
     "device_functions.h device_atomic_functions.h driver_types.h builtin_types.h vector_types.h "
     "vector_functions.h math_functions.h"},
    {"#include <hip/hip_runtime.h>\n",
     "hip/device_functions.h hip/hip_common.h hip/hip_ext.h hip/hip_runtime_api.h "
     "hip/hip_vector_types.h hip/math_functions.h"},
    {"#include <gpu-tidy/groups.h>\n", "hip/hip_cooperative_groups.h"},
    {"#include <cooperative_groups.h>\n",
     "cooperative_groups/reduce.h cooperative_groups/scan.h cooperative_groups/memcpy_async.h"},
    {"#include <gpu-tidy/half.h>\n", "hip/hip_fp16.h"},
    {"#include <hiprand/hiprand_kernel.h>\n", "hiprand_kernel.h"},
    {"#include <gpu-tidy/thrust_values.h>\n",
     "thrust/pair.h thrust/tuple.h thrust/complex.h thrust/functional.h thrust/swap.h"},
    {"#include <cub/cub.cuh>\n",
     "cub/block/block_load.cuh cub/block/block_store.cuh cub/block/block_reduce.cuh "
     "cub/block/block_scan.cuh cub/block/block_radix_sort.cuh cub/block/block_exchange.cuh "
     "cub/block/block_discontinuity.cuh cub/warp/warp_reduce.cuh cub/warp/warp_scan.cuh "
     "cub/thread/thread_operators.cuh cub/util_type.cuh cub/util_ptx.cuh"},
    {"#include <hipcub/hipcub.hpp>\n",
     "hipcub/block/block_load.hpp hipcub/block/block_store.hpp hipcub/block/block_reduce.hpp "
     "hipcub/block/block_scan.hpp hipcub/block/block_radix_sort.hpp "
     "hipcub/block/block_exchange.hpp "
     "hipcub/block/block_discontinuity.hpp hipcub/warp/warp_reduce.hpp hipcub/warp/warp_scan.hpp "
     "hipcub/thread/thread_operators.hpp hipcub/util_type.hpp hipcub/util_ptx.hpp"},
};

/// Debian puts its SDKs among the system's headers, where any parse would find them.
class WithoutSystemSdk : public llvm::vfs::ProxyFileSystem {
public:
  /// `kept` is the dialect whose SDK is the system's, if any.
  explicit WithoutSystemSdk(std::optional<Dialect> kept)
      : ProxyFileSystem(llvm::vfs::getRealFileSystem()), kept(kept) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override {
    if (isHidden(path))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::status(path);
  }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override {
    if (isHidden(path))
      return std::make_error_code(std::errc::no_such_file_or_directory);
    return ProxyFileSystem::openFileForRead(path);
  }

private:
  bool isHidden(const llvm::Twine &path) const {
    std::string text = path.str();
    return (kept != Dialect::Hip && text.starts_with("/usr/include/hip/")) ||
           (kept != Dialect::Cuda &&
            startsWithAny(text, {"/usr/include/cuda", "/usr/include/cooperative_groups"}));
  }

  std::optional<Dialect> kept;
};

} // namespace

StringRef builtinFolder() { return "/gpu-tidy-builtin"; }

std::vector<BuiltinHeader> builtinHeadersFor(const Command &command) {
  std::vector<BuiltinHeader> all;
  for (auto [name, text] : Headers)
    all.push_back({name.str(), text});
  for (auto [text, names] : Aliases)
    for (StringRef name : llvm::split(names, ' '))
      all.push_back({name.str(), text});
  for (const std::string &name : command.torchHeaders)
    if (!StringRef(name).contains(".."))
      all.push_back({"pytorch/names/" + name, "#include <pytorch/tensor.h>\n"});
  return all;
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystemFor(const Command &command) {
  auto disk = llvm::makeIntrusiveRefCnt<WithoutSystemSdk>(
      findSdk(command) == "/usr" ? std::optional(command.dialect) : std::nullopt);
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  for (const BuiltinHeader &header : builtinHeadersFor(command))
    memory->addFile(joinPath(builtinFolder(), header.name), 0,
                    llvm::MemoryBuffer::getMemBuffer(header.text, header.name));
  auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(disk);
  both->pushOverlay(memory);
  return both;
}

} // namespace clang::gputidy
