#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// The text of a loop's body, for fixes that write it out again.
class LoopCopies {
public:
  LoopCopies(const Loop &loop, FixBuilder &builder, CheckContext &context);

  /// The body's statements, without its braces or its indentation.
  std::string statements(const Substitutions &substitutions = {});
  /// Likewise, in braces where that is needed to put one copy after another.
  std::string copy(const Substitutions &substitutions = {});

  /// Every use of the counter in the body is a plain read that can be replaced.
  bool canSubstitute(const VarDecl &counter) const;
  /// For each use. `value` gets parentheses where it `bindsLoosely` and the context needs them.
  Substitutions substitute(const VarDecl &counter, const std::string &value,
                           bool bindsLoosely) const;

  /// The comment after the loop's header, as a line of its own; "" when there is none.
  std::string headerComment() const;
  /// Gives the loop a new body.
  void replaceBody(const std::string &code);

  /// `header {`, the code indented, and `}`.
  std::string block(const std::string &header, const std::string &code) const;

private:
  unsigned endOfHeader() const;
  Span inside() const;

  const Loop &loop;
  FixBuilder &builder;
  CheckContext &context;
};

/// The edit that takes one hint out of its pragma, and the pragma's line too if nothing is left.
std::optional<Edit> removalOf(const LoopHintAttr &hint, const Loop &loop, const Source &source);

} // namespace clang::gputidy
