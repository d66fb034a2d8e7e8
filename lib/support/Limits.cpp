#include "gpu-tidy/support/Limits.h"

#include "gpu-tidy/support/Assert.h"

namespace clang::gputidy {

static thread_local LimitLog *current = nullptr;

void Limit::noteReached() const {
  if (current)
    current->limits.insert(this);
}

LimitLog::LimitLog() {
  GPU_TIDY_ASSERT(!current, "one log is kept at a time");
  current = this;
}

LimitLog::~LimitLog() { current = nullptr; }

} // namespace clang::gputidy
