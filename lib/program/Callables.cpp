#include "gpu-tidy/program/Callables.h"

#include "llvm/ADT/MapVector.h"

namespace clang::gputidy {

void Callables::addFrom(const FunctionDecl &kernel,
                        llvm::function_ref<bool(const FunctionDecl &)> isLibrarys) {
  // Each function, with the call that first led to it.
  llvm::MapVector<const FunctionDecl *, Call> reached;
  reached[&kernel] = {};
  for (size_t next = 0; next < reached.size(); ++next) {
    const FunctionDecl &function = *reached.begin()[static_cast<std::ptrdiff_t>(next)].first;
    if (isLibrarys(function)) {
      for (const Stmt *node : trees.of(function).calls())
        if (CallSite site = *CallSite::of(*node); site.callee && site.callee->getBody())
          reached.try_emplace(site.callee, site, &function);
    } else if (function.getOverloadedOperator() == OO_Call && !launches.contains(&function)) {
      LibraryLaunch &launch = launches[&function] = {&kernel};
      for (const FunctionDecl *at = &function; at != &kernel; at = reached[at].caller)
        launch.path.insert(launch.path.begin(), reached[at]);
    }
  }
}

const LibraryLaunch *Callables::launchOf(const FunctionDecl &function) const {
  auto found = launches.find(&function);
  return found == launches.end() ? nullptr : &found->second;
}

} // namespace clang::gputidy
