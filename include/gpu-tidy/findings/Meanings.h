// The second line of defence for fixes: what the code means, before and after, as plain data.
#pragma once

#include "gpu-tidy/findings/Edit.h"
#include "gpu-tidy/support/Archive.h"

namespace clang::gputidy {

/// What one name, operator or declaration stands for. A template has one for each instantiation.
struct Meaning {
  static constexpr unsigned NotLocal = ~0U;

  unsigned offset = 0;
  /// The name, or "" for an operator.
  std::string name;
  /// A hash of its types and, for what is no local, of its full name.
  std::uint64_t kind = 0;
  /// Where a local is declared.
  unsigned declaredAt = NotLocal;
  bool isSystems = false;

  auto operator<=>(const Meaning &) const = default;
};

struct FileMeanings {
  std::string path;
  /// Sorted.
  std::vector<Meaning> meanings;
};

/// How the fixes, which do not conflict, changed what some code means; "" when they did not. What
/// they left must mean what it did, and a name in their text what it meant where they took it from.
std::string changeOfMeaning(llvm::ArrayRef<Meaning> before, llvm::ArrayRef<Meaning> after,
                            llvm::ArrayRef<const Fix *> fixes);

void transfer(Archive &archive, Meaning &it);
void transfer(Archive &archive, FileMeanings &it);

} // namespace clang::gputidy
