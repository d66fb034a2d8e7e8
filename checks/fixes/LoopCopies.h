#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// The text of a loop's body, for fixes that write it out again.
class LoopCopies {
public:
  LoopCopies(const Loop &loop, CodeBuilder &builder, CheckContext &context);

  /// The body's statements, without its braces or its indentation.
  std::string statements(const Substitutions &substitutions = {});
  /// Likewise, in braces where that is needed to put one copy after another.
  std::string copy(const Substitutions &substitutions = {});

  /// Every use of the counter in the body is a plain read that can be replaced.
  bool canSubstitute(const VarDecl &counter) const;
  /// `value` for each use.
  Substitutions substitute(const VarDecl &counter, const Code &value) const;
  /// The loop's increment changes the counter and does nothing else, so another can take its place.
  bool onlySteps(const VarDecl &counter) const;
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
  CodeBuilder &builder;
  CheckContext &context;
};

} // namespace clang::gputidy
