#pragma once

#include "gpu-tidy/findings/Edit.h"

#include "clang/Lex/Token.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

#include <map>

namespace clang {
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace clang::gputidy {

struct RawToken {
  tok::TokenKind kind;
  Span span;
  bool startsLine;
};

/// All that some text may turn into, through its macros and theirs.
struct Expansion {
  /// Other than those that follow a `.` or `->`.
  llvm::SetVector<StringRef> names;
  llvm::SetVector<std::pair<StringRef, const MacroInfo *>> macros;
  unsigned pragmas = 0;
  /// A keyword, a semicolon, a brace or an operator.
  bool holdsCode = false;
};

/// From an `#if` to its `#endif`.
struct Conditional {
  Span span;
  /// It holds more than pragmas.
  bool holdsCode = false;
  /// It asks which compiler, side or processor this is.
  bool testsTarget = false;
  /// What any of its branches seems to declare, with "namespace" for a `using namespace`.
  llvm::DenseSet<StringRef> declared;
};

/// What the files of one translation unit say before the preprocessor has had its way.
class UnitText {
public:
  explicit UnitText(Preprocessor &preprocessor) : preprocessor(preprocessor) {}

  /// Comments are left out.
  ArrayRef<RawToken> tokensIn(FileID file, Span span) const;
  const Expansion &expansionOf(FileID file, Span span) const;
  /// Without include guards.
  ArrayRef<Conditional> conditionalsIn(FileID file) { return directivesIn(file).conditionals; }
  /// Some branch of a conditional in the file defines or undefines it.
  bool isSetConditionally(StringRef macro, FileID file) {
    return directivesIn(file).macros.contains(macro);
  }
  /// It stands before a `<<<` somewhere in the file, if only in a comment.
  bool isLaunchedInText(StringRef name, FileID file);
  /// The length that the file's lines keep to.
  unsigned lineLimitOf(FileID file);

private:
  struct Directives {
    std::vector<Conditional> conditionals;
    llvm::StringSet<> macros;
  };

  const Directives &directivesIn(FileID file);
  void expand(StringRef name, SourceLocation at, Expansion &expansion) const;

  Preprocessor &preprocessor;
  std::map<FileID, Directives> directives;
  std::map<FileID, unsigned> lineLimits;
  std::map<FileID, llvm::DenseSet<StringRef>> launchedNames;
  // Each instantiation asks again, so the answers are kept.
  mutable std::map<std::tuple<FileID, unsigned, unsigned>, std::vector<RawToken>> lexed;
  mutable std::map<std::tuple<FileID, unsigned, unsigned>, Expansion> expansions;
};

/// In columns, without a comment at its end.
unsigned widthOf(StringRef line);

} // namespace clang::gputidy
