#pragma once

#include "gpu-tidy/support/Cache.h"

#include "clang/Basic/SourceLocation.h"

#include <string>
#include <vector>

namespace clang {
class IdentifierInfo;
}

namespace clang::gputidy {

/// What happened while a file was parsed, which its AST alone does not show.
struct ParseLog {
  struct Error {
    SourceLocation location;
    std::string message;
  };
  std::vector<Error> errors;
  /// Includes that were not found and were left out.
  std::vector<std::string> missingIncludes;
  /// Each use of `__global__`, to notice a kernel that an error removed from the AST.
  std::vector<SourceLocation> kernelKeywords;
  /// In the user's files: the identifiers that reached the parser, what `#if` left out, and each
  /// lambda's mark, such as `__device__`.
  std::vector<std::pair<const IdentifierInfo *, SourceLocation>> names;
  std::vector<SourceRange> inactive;
  std::vector<SourceLocation> deviceKeywords;
  Lookups lookups;
};

} // namespace clang::gputidy
