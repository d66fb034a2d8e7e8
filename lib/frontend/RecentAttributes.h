#pragma once

#include "clang/AST/DeclBase.h"

#include <vector>

namespace clang::gputidy {

/// While it lives, this thread's Clang finds a declaration's attributes without a search. CUDA's
/// rules ask for them at every name. No AST may be freed and another made meanwhile.
class RecentAttributes {
public:
  RecentAttributes();
  ~RecentAttributes();
  RecentAttributes(const RecentAttributes &) = delete;
  RecentAttributes &operator=(const RecentAttributes &) = delete;

  struct Entry {
    const Decl *decl = nullptr;
    const AttrVec *attributes = nullptr;
  };
  /// The one place where it can be.
  Entry &slotOf(const Decl *decl) {
    return entries[llvm::DenseMapInfo<const Decl *>::getHashValue(decl) % Slots];
  }

private:
  static constexpr unsigned Slots = 4096;
  std::vector<Entry> entries{Slots};
  RecentAttributes *outer;
};

} // namespace clang::gputidy
