#include "gpu-tidy/support/Limits.h"

#include <utility>

namespace clang::gputidy {

static thread_local LimitLog *current = nullptr;

void Limit::noteReached() const {
  if (current)
    current->limits.insert(this);
}

LimitLog::LimitLog() : outer(std::exchange(current, this)) {}

LimitLog::~LimitLog() { current = outer; }

} // namespace clang::gputidy
