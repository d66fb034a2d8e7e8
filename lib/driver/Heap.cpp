#include "Heap.h"

#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

namespace clang::gputidy {

#ifdef M_TOP_PAD
constexpr int Step = 4 << 20;
constexpr int Reserve = 256 << 20;
constexpr int LargePage = 2 << 20;

void tuneHeapForParsing() {
  // A parse only ever grows, and a thread's own arena would grow by a system call for each page.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TOP_PAD, Step);
  // Each function's tables then reuse the pages of the one before.
  mallopt(M_MMAP_THRESHOLD, Step);
  mallopt(M_TRIM_THRESHOLD, 2 * Reserve);
}

void reserveLargePages() {
  auto *before = static_cast<char *>(sbrk(0));
  mallopt(M_TOP_PAD, Reserve);
  void *volatile growth = std::malloc(LargePage);
  mallopt(M_TOP_PAD, Step);
  if (auto *after = static_cast<char *>(sbrk(0)); after > before)
    madvise(before, after - before, MADV_HUGEPAGE);
  std::free(growth);
}
#else
void tuneHeapForParsing() {}
void reserveLargePages() {}
#endif

} // namespace clang::gputidy
