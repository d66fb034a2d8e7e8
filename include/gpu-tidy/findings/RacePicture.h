#pragma once

#include "gpu-tidy/support/Archive.h"

#include <string>

namespace clang::gputidy {

/// The two threads of a race, in the order of the code. Empty for any other finding.
struct RacePicture {
  struct Side {
    /// Such as "thread 70".
    std::string thread;
    /// Such as "reads tile[185] in iteration 0".
    std::string deed;
    unsigned line = 0;
  };

  Side earlier;
  Side later;
  /// What would have to come between them.
  std::string missing;
};

inline void transfer(Archive &archive, RacePicture::Side &it) {
  archive(it.thread, it.deed, it.line);
}
inline void transfer(Archive &archive, RacePicture &it) {
  archive(it.earlier, it.later, it.missing);
}

} // namespace clang::gputidy
