#pragma once

#include "gpu-tidy/support/Archive.h"

#include <cstdint>

namespace clang::gputidy {

/// A whole wave over the segments or banks that it touches. Empty where a run decides them.
struct WavePicture {
  struct Lane {
    unsigned number = 0;
    std::int64_t cell = 0;
    /// It shares its bank with a lane that wants another word, or fetches a segment too many.
    bool isWasteful = false;
  };
  /// "segment" or "bank".
  std::string cellName;
  std::vector<Lane> lanes;
};

inline void transfer(Archive &archive, WavePicture::Lane &it) {
  archive(it.number, it.cell, it.isWasteful);
}
inline void transfer(Archive &archive, WavePicture &it) { archive(it.cellName, it.lanes); }

} // namespace clang::gputidy
