#pragma once

#include "ParseTrust.h"
#include "UserCode.h"

namespace clang::gputidy {

/// Finds the errors in host code that may have cost a kernel template its instantiations.
class LostLaunches {
public:
  LostLaunches(const ParseLog &log, UserCode &code, ParseTrust &trust, SyntaxTrees &trees,
               const SourceManager &sources);

  /// Such an error; "" when there is none.
  std::string causeFor(const FunctionDecl &kernel);

private:
  const FunctionDecl *functionAround(SourceLocation location) const;

  ParseTrust &trust;
  const SourceManager &sources;
  llvm::DenseMap<const IdentifierInfo *, SmallVector<SourceLocation, 2>> mentions;
  /// Where the names are that the AST has resolved, and those of the functions' own definitions.
  llvm::DenseSet<SourceLocation> resolved;
  /// The outermost functions as they are written, by where they begin.
  std::map<FileIDAndOffset, const FunctionDecl *> written;
};

} // namespace clang::gputidy
