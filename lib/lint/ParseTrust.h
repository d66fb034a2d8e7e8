#pragma once

#include "gpu-tidy/support/ParseLog.h"

#include "clang/AST/Decl.h"
#include "llvm/ADT/StringMap.h"

#include <map>

namespace clang {
class Preprocessor;
} // namespace clang

namespace clang::gputidy {

/// Decides which functions of a file with errors can be trusted. Clang drops statements and turns
/// unknown types into `int` without a trace, so the AST's own error flags are not enough.
class ParseTrust {
public:
  ParseTrust(ArrayRef<const Decl *> roots, Preprocessor &preprocessor, const ParseLog &log);

  /// What is wrong with the declaration or with anything that it uses; "" when nothing is.
  std::string problemWith(const Decl &decl);

  /// The first error from `location` on in its file.
  std::string problemAfter(SourceLocation location) const;

  /// The first error in the declaration's own text; "" when there is none.
  std::string errorIn(const Decl &decl) const;
  /// Likewise from the start of the location's line to the next `;`.
  std::string errorAround(SourceLocation location) const;

private:
  std::string findProblem(const Decl &decl);
  std::string describe(const ParseLog::Error &error) const;
  std::string droppedUseIn(const FunctionDecl &function,
                           const llvm::DenseSet<SourceLocation> &explained);

  Preprocessor &preprocessor;
  const SourceManager &sources;
  std::map<std::pair<FileID, unsigned>, const ParseLog::Error *> errors;
  bool hasSystemErrors = false;
  llvm::StringMap<const Decl *> invalidNames;
  llvm::DenseMap<const Decl *, std::string> problems;
};

} // namespace clang::gputidy
