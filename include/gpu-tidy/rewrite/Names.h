#pragma once

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"
#include "gpu-tidy/rewrite/Source.h"

#include "llvm/ADT/StringMap.h"

namespace clang::gputidy {

/// Which names a function uses, and what they mean where.
class Names {
public:
  Names(const FunctionDecl &function, const SyntaxTree &tree, const Source &source);

  /// Joins words that underscores part, in the style of the names in them or around them.
  std::string styled(StringRef words) const;
  bool isFree(StringRef name) const;
  /// Where the function mentions or declares the name, in its text or through a macro.
  ArrayRef<unsigned> mentionsOf(StringRef name) const;
  /// A `goto` or a `switch` may jump into the middle of this block.
  bool hasJumpInto(const Stmt &block) const { return jumpedInto.contains(&block); }

  /// The name finds the same declaration just before both nodes, or one that is `moving` along.
  bool meansSame(StringRef name, const Stmt &from, const Stmt &to,
                 ArrayRef<const Decl *> moving) const;
  /// Anywhere in the function, nothing but the file's outermost scope declares the name.
  bool isGlobal(DeclarationName name) const;
  /// Likewise, and there nothing but the system's headers do.
  bool isSystems(DeclarationName name) const;

private:
  struct Local {
    const Decl *decl;
    Region scope;
  };

  /// Read on demand, as most fixes are given up before they need a name.
  struct Vocabulary {
    Vocabulary(const FunctionDecl &function, const Source &source);
    void collect(const Stmt &root, const Source &source);
    void addStyleOf(StringRef name);

    llvm::StringMap<SmallVector<unsigned, 2>> mentions;
    int camelCaseLead = 0;
  };

  const Vocabulary &vocabulary() const;
  void addLocal(const Decl &decl, Region scope);

  const FunctionDecl &function;
  const SyntaxTree &tree;
  const Source &source;
  mutable std::optional<Vocabulary> known;
  /// Under "" are those that may bring in any name, as `using namespace` does.
  llvm::StringMap<SmallVector<Local, 1>> locals;
  llvm::SmallPtrSet<const Stmt *, 4> jumpedInto;
};

} // namespace clang::gputidy
