#pragma once

#include "Unit.h"

namespace clang::gputidy {

/// What an earlier run found for one unit, valid while all that it looked at stays the same.
class CachedResult {
public:
  /// `work` tells other results of the unit from its report.
  CachedResult(const Unit &unit, const RunOptions &options, llvm::ArrayRef<std::string> work = {});

  template <class T> std::optional<T> load() const { return Archive::unpack<T>(loadBytes()); }
  void store(std::string bytes, llvm::ArrayRef<ParsedFile> userFiles, const Lookups &lookups) const;

private:
  std::string loadBytes() const;

  std::string path;
};

} // namespace clang::gputidy
