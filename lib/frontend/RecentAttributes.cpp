#include "RecentAttributes.h"

#include "gpu-tidy/support/Wrap.h"

namespace clang::gputidy {

static thread_local RecentAttributes *current = nullptr;

RecentAttributes::RecentAttributes() : outer(std::exchange(current, this)) {}
RecentAttributes::~RecentAttributes() { current = outer; }

GPU_TIDY_WRAP(const AttrVec *, GetAttributes, "_ZNK5clang4Decl8getAttrsEv", const Decl *decl) {
  if (!current)
    return realGetAttributes(decl);
  RecentAttributes::Entry &entry = current->slotOf(decl);
  if (entry.decl != decl)
    entry = {decl, realGetAttributes(decl)};
  return entry.attributes;
}

GPU_TIDY_WRAP(void, EraseAttributes, "_ZN5clang10ASTContext14eraseDeclAttrsEPKNS_4DeclE",
              ASTContext *context, const Decl *decl) {
  if (current)
    current->slotOf(decl) = {};
  realEraseAttributes(context, decl);
}

} // namespace clang::gputidy
