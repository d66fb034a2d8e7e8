#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Names `ext_vector_type` types for code that goes before one statement, and declares those that
/// the function does not have yet.
class VectorSpelling {
public:
  VectorSpelling(const Stmt &place, CodeBuilder &builder, CheckContext &context)
      : place(place), builder(builder), context(context) {}

  std::string typeName(QualType element, unsigned components);

  /// The declarations to put first.
  const std::vector<std::string> &declarations() const { return newDeclarations; }

private:
  const Stmt &place;
  CodeBuilder &builder;
  CheckContext &context;
  std::map<std::pair<const Type *, unsigned>, std::string> declared;
  std::vector<std::string> newDeclarations;
};

/// "x", "y", "z" or "w".
/// Gives up the fix if the user has a macro of that name.
std::string componentName(unsigned component, FixBuilder &builder, const ASTContext &context);

} // namespace clang::gputidy
