#include "Declarations.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"

namespace clang::gputidy {

void forEachDeclaration(ArrayRef<const Decl *> roots,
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
      for (const FunctionDecl *instance : functions->specializations())
        queue.push_back(instance->getDefinition());
    if (const auto *classes = dyn_cast<ClassTemplateDecl>(decl))
      llvm::append_range(queue, classes->specializations());
  }
}

const FunctionDecl &asWritten(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  return pattern ? *pattern : function;
}

} // namespace clang::gputidy
