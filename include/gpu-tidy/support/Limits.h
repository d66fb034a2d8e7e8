#pragma once

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringRef.h"

namespace clang::gputidy {

/// A bound on some analysis's work, past which it answers "unknown".
struct Limit {
  size_t most;
  /// Follows the number: "levels of calls".
  llvm::StringRef what;

  /// Tells the current LimitLog when it is.
  bool isPassedBy(size_t count) const {
    if (count > most)
      noteReached();
    return count > most;
  }
  void noteReached() const;
};

/// Lists the limits that this thread reaches while the log is its newest.
class LimitLog {
public:
  LimitLog();
  LimitLog(const LimitLog &) = delete;
  ~LimitLog();

  llvm::ArrayRef<const Limit *> reached() const { return limits.getArrayRef(); }

private:
  friend struct Limit;
  LimitLog *outer;
  llvm::SetVector<const Limit *> limits;
};

} // namespace clang::gputidy
