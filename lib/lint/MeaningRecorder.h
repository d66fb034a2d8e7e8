#pragma once

#include "Places.h"
#include "gpu-tidy/analysis/syntax/SyntaxTree.h"
#include "gpu-tidy/findings/Meanings.h"

#include <set>

namespace clang::gputidy {

/// Notes what the names and operators of functions mean, in terms that outlive the AST.
class MeaningRecorder {
public:
  explicit MeaningRecorder(const ASTContext &context);

  void add(const SyntaxTree &tree);
  std::vector<FileMeanings> take(Places &places);

private:
  void addExpression(const Expr &expr);
  void addName(SourceLocation at, const ValueDecl &decl);
  void add(SourceLocation at, Meaning meaning);
  std::uint64_t hashOf(QualType type);

  const ASTContext &context;
  PrintingPolicy policy;
  llvm::DenseMap<const Type *, std::uint64_t> types;
  llvm::DenseMap<const ValueDecl *, Meaning> names;
  std::map<FileID, std::set<Meaning>> byFile;
};

} // namespace clang::gputidy
