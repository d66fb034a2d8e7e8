#pragma once

#include "gpu-tidy/program/CallGraph.h"

#include <map>

namespace clang::gputidy {

/// How a library's own kernel comes to call a lambda or functor of the user's.
struct LibraryLaunch {
  const FunctionDecl *kernel = nullptr;
  /// From the call in the kernel to that of the user's code.
  SmallVector<Call> path;
};

/// The lambdas and functors that libraries launch. They are the user's kernels.
class Callables {
public:
  explicit Callables(SyntaxTrees &trees) : trees(trees) {}

  /// Follows a library's kernel as far as the calls stay in libraries.
  void addFrom(const FunctionDecl &kernel,
               llvm::function_ref<bool(const FunctionDecl &)> isLibrarys);
  /// The shortest way from the first kernel that has one. Null for any other function.
  const LibraryLaunch *launchOf(const FunctionDecl &function) const;

private:
  SyntaxTrees &trees;
  std::map<const FunctionDecl *, LibraryLaunch> launches;
};

} // namespace clang::gputidy
