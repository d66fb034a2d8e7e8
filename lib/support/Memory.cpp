#include "gpu-tidy/support/Memory.h"

#include "llvm/Support/ErrorHandling.h"

#include <new>

namespace clang::gputidy {

void onOutOfMemory(void (*giveUp)()) {
  std::set_new_handler(giveUp);
  llvm::remove_bad_alloc_error_handler();
  llvm::install_bad_alloc_error_handler([](void * /*data*/, const char * /*reason*/,
                                           bool /*diagnose*/) { std::get_new_handler()(); });
}

} // namespace clang::gputidy
