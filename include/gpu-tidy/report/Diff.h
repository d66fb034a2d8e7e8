#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace clang::gputidy {

/// Each line with its line break.
std::vector<llvm::StringRef> linesOf(llvm::StringRef text);

/// Lines `oldBegin` up to `oldEnd` became lines `newBegin` up to `newEnd`. They count from 0.
struct Change {
  size_t oldBegin = 0;
  size_t oldEnd = 0;
  size_t newBegin = 0;
  size_t newEnd = 0;
};

std::vector<Change> changesBetween(llvm::ArrayRef<llvm::StringRef> before,
                                   llvm::ArrayRef<llvm::StringRef> after);

/// The lines without their indentation and line breaks, to compare code regardless of them.
std::vector<llvm::StringRef> trimmed(llvm::ArrayRef<llvm::StringRef> lines);

/// A patch that `git apply` takes.
std::string unifiedDiff(llvm::StringRef path, llvm::StringRef before, llvm::StringRef after);

} // namespace clang::gputidy
