#include "IncludeOrder.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

std::optional<unsigned> rankOfHeader(llvm::StringRef name) {
  auto headers = llvm::split(
      "random hip/hip_fp16.h cuda_fp16.h cuda_bf16.h hip/hip_bf16.h cuda_fp8.h execution regex "
      "filesystem future cooperative_groups.h hip/hip_cooperative_groups.h fstream math.h vector "
      "iomanip functional map unordered_map memory complex sstream iostream algorithm chrono "
      "thread "
      "mutex set unordered_set queue deque list stack bitset atomic numeric iterator string "
      "string_view optional variant tuple array utility limits stdexcept exception type_traits "
      "hip/hip_bfloat16.h hip/hip_fp8.h hip/hip_runtime.h hip/hip_runtime_api.h cuda.h "
      "cuda_runtime.h cuda_runtime_api.h cassert cctype cerrno cfloat cinttypes climits cmath "
      "cstdarg cstddef cstdint cstdio cstdlib cstring ctime assert.h ctype.h errno.h fcntl.h "
      "float.h getopt.h inttypes.h limits.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h "
      "string.h sys/stat.h sys/time.h sys/types.h time.h unistd.h",
      ' ');
  auto found = llvm::find(headers, name);
  return found == headers.end() ? std::nullopt
                                : std::optional<unsigned>(std::distance(headers.begin(), found));
}

} // namespace clang::gputidy
