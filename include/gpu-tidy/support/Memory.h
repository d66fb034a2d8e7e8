#pragma once

namespace clang::gputidy {

/// From now on a failed allocation calls `giveUp`, which must end the process without allocating.
void onOutOfMemory(void (*giveUp)());

} // namespace clang::gputidy
