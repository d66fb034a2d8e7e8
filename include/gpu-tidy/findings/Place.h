#pragma once

#include "gpu-tidy/support/Archive.h"

namespace clang::gputidy {

struct Place {
  /// Canonical.
  std::string file;
  unsigned offset = 0;
  unsigned length = 0;
  unsigned line = 0;
  /// In bytes, from 1.
  unsigned column = 0;
};

void transfer(Archive &archive, Place &it);

} // namespace clang::gputidy
