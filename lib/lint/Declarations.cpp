#include "Declarations.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::gputidy {

/// A template's instances, as they were made.
template <class Template> static auto inOrder(const Template &generic, const ParseLog &log) {
  auto instances = llvm::to_vector(generic.specializations());
  auto rankOf = [&](const Decl *it) {
    return log.precompiledInstances.lookup_or(it->getCanonicalDecl(), UINT_MAX);
  };
  llvm::stable_sort(instances, [&](const Decl *a, const Decl *b) { return rankOf(a) < rankOf(b); });
  return instances;
}

void forEachDeclaration(ArrayRef<const Decl *> roots, const ParseLog &log,
                        llvm::function_ref<void(const Decl &)> visit) {
  llvm::DenseSet<const Decl *> seen;
  std::vector<const Decl *> queue = roots;
  for (size_t next = 0; next < queue.size(); ++next) {
    const Decl *decl = queue[next];
    if (!decl || !seen.insert(decl).second)
      continue;
    visit(*decl);
    if (const auto *scope = dyn_cast<DeclContext>(decl))
      llvm::append_range(queue, scope->decls());
    if (const auto *befriended = dyn_cast<FriendDecl>(decl))
      queue.push_back(befriended->getFriendDecl());
    if (const auto *generic = dyn_cast<TemplateDecl>(decl))
      queue.push_back(generic->getTemplatedDecl());
    if (const auto *functions = dyn_cast<FunctionTemplateDecl>(decl))
      for (const FunctionDecl *instance : inOrder(*functions, log))
        queue.push_back(instance->getDefinition());
    if (const auto *classes = dyn_cast<ClassTemplateDecl>(decl))
      llvm::append_range(queue, inOrder(*classes, log));
  }
}

const FunctionDecl &asWritten(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  return pattern ? *pattern : function;
}

} // namespace clang::gputidy
