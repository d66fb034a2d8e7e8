#include "Paging.h"

#include "llvm/Support/MathExtras.h"

#include <cstdlib>
#include <link.h>
#include <malloc.h>
#include <span>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace clang::gputidy {

constexpr std::uintptr_t LargePage = 2 << 20;

void mapCodeInLargePages() {
  // `MADV_COLLAPSE`, which is newer than Debian 12's headers.
  constexpr int Collapse = 25;
  auto onProgram = [](dl_phdr_info *program, size_t, void *) {
    for (const auto &segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
      std::uintptr_t start = program->dlpi_addr + segment.p_vaddr;
      std::uintptr_t first = llvm::alignTo(start, LargePage);
      std::uintptr_t last = llvm::alignDown(start + segment.p_memsz, LargePage);
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0 && first < last)
        syscall(SYS_madvise, first, last - first, Collapse);
    }
    return 1;
  };
  dl_iterate_phdr(onProgram, nullptr);
}

#ifdef M_TOP_PAD
constexpr int Step = 4 << 20;
constexpr int Reserve = 256 << 20;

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
