#pragma once

#include "gpu-tidy/support/ParseLog.h"

#include "clang/Basic/LLVM.h"

namespace clang {
class ASTContext;
class ASTWriter;
class CompilerInstance;
} // namespace clang

namespace clang::gputidy {

struct Instantiated {
  /// Those of the user's classes and functions, as they were made.
  std::vector<const Decl *> ofUser;
  std::vector<const Decl *> variables;
};

/// What a parse of some headers noted, and what Clang leaves out when it precompiles them.
/// Locations and declarations are numbered as in that precompiled header.
struct HeaderLog {
  struct DeferredError {
    std::uint64_t function = 0;
    std::uint32_t location = 0;
    std::string message;
  };

  FileStamp header;
  std::vector<std::uint64_t> roots;
  /// Those of `roots` that are the user's.
  std::vector<std::uint64_t> userRoots;
  std::vector<std::uint64_t> instances;
  /// The variables of earlier headers that turned out to be constants of the device's.
  std::vector<std::uint64_t> constants;
  /// They count once a kernel turns out to call the function.
  std::vector<DeferredError> deferredErrors;
  std::vector<std::uint32_t> kernelKeywords;
  std::vector<std::uint32_t> deviceKeywords;
  std::vector<std::uint32_t> names;
  /// The start and the end of each.
  std::vector<std::uint32_t> inactive;

  static HeaderLog of(const ParseLog &log, const Instantiated &instantiated,
                      CompilerInstance &compiler, ASTWriter &writer);

  /// Before a parse that starts from the header.
  void restoreConstants(CompilerInstance &compiler) const;
  void restoreErrors(CompilerInstance &compiler) const;
  /// After it. Puts what the header had in front of the rest.
  void prependTo(ParseLog &log, std::vector<const Decl *> &allRoots,
                 CompilerInstance &compiler) const;
};

void transfer(Archive &archive, HeaderLog &it);

/// The top-level declarations that this very parse read.
std::vector<const Decl *> parsedRootsOf(const ASTContext &context);

} // namespace clang::gputidy
