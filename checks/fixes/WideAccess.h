#pragma once

#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Spells one access of `components` elements that starts where a scalar one does.
class WideAccess {
public:
  /// `address` is where it starts. Nothing when there is no such type, or its alignment is
  /// doubtful.
  static std::optional<WideAccess> at(const Access &scalar, const Polynomial &address,
                                      unsigned components, CheckContext &context);

  /// `*reinterpret_cast<float4 *>(&p[i])`. Adds the assumption that it needs.
  Code lvalue(bool isWritten, const Stmt &place, CodeBuilder &builder) const;
  /// Likewise at a pointer that has the alignment.
  Code through(const Code &pointer, bool isWritten, CodeBuilder &builder) const;

  const Access *scalar;
  /// Such as "float4".
  std::string type;
  Integer bytes;
  Alignment alignment;
  const SyntaxTree *tree = nullptr;
};

} // namespace clang::gputidy
