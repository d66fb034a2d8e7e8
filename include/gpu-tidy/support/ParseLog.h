#pragma once

#include "gpu-tidy/support/Dependencies.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"

#include <string>
#include <vector>

namespace clang {
class Decl;
class IdentifierInfo;
class MacroInfo;
class Preprocessor;
class SourceManager;
} // namespace clang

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
  /// The user's headers that came precompiled.
  std::vector<ParsedFile> precompiledFiles;
  /// In which order those headers made the instances of their templates. Clang loads them in any.
  llvm::DenseMap<const Decl *, unsigned> precompiledInstances;

  /// Each file outside the system's that the parse read.
  std::vector<ParsedFile> userFiles(const SourceManager &sources) const;
};

/// The name that an error's text says is not declared, or "".
llvm::StringRef missingNameIn(llvm::StringRef error);

/// As the preprocessor's own answer, which misplaces one precompiled header against another.
const MacroInfo *macroAt(Preprocessor &preprocessor, const IdentifierInfo &name, SourceLocation at);

} // namespace clang::gputidy
