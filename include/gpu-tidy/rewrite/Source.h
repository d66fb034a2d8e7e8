#pragma once

#include "gpu-tidy/rewrite/UnitText.h"

#include "clang/AST/Expr.h"

#include <optional>

namespace clang::gputidy {

/// The text of the file that a function is written in.
class Source {
public:
  Source(const FunctionDecl &function, UnitText &unitText);

  FileID file() const { return fileId; }

  /// Nothing for code that is only a part of a macro's expansion, or lies in another file.
  std::optional<Span> spanOf(SourceRange range) const;
  std::optional<Span> spanOf(const Stmt &stmt) const { return spanOf(stmt.getSourceRange()); }
  /// With its final `;`, and without its pragmas.
  std::optional<Span> statementSpanOf(const Stmt &stmt) const;
  /// With every macro that the range starts or ends in taken whole.
  Span expansionOf(SourceRange range) const;

  StringRef text(Span span) const { return buffer.slice(span.begin, span.end); }
  /// In quotes, on one line and shortened, for a message.
  std::string quote(const Stmt &stmt) const;

  /// Comments are left out.
  ArrayRef<RawToken> tokensIn(Span span) const { return unitText.tokensIn(fileId, span); }
  Expansion withMacrosExpanded(Span span) const { return unitText.expansionOf(fileId, span); }
  ArrayRef<Conditional> conditionals() const { return unitText.conditionalsIn(fileId); }
  bool isLaunchedInText(StringRef name) const { return unitText.isLaunchedInText(name, fileId); }
  /// Holds a directive other than a loop's pragma, so another build or place may see other code.
  bool hasDirective(Span span) const;

  unsigned lineStart(unsigned offset) const;
  /// Before the line break.
  unsigned lineEnd(unsigned offset) const;
  unsigned nextLineStart(unsigned offset) const;
  StringRef indentAt(unsigned offset) const;
  bool startsLine(unsigned offset) const;
  /// Only blanks or a comment follow on this line.
  bool endsLine(unsigned offset) const;
  StringRef newlineAt(unsigned offset) const;

  /// The start of the pragmas and comments on the lines directly above this one.
  unsigned startOfPreamble(unsigned offset) const;

  /// The author's style, as this function shows it.
  const std::string &indentUnit() const { return unit; }
  unsigned lineLimit() const { return unitText.lineLimitOf(fileId); }
  bool putsBracesOnOwnLine() const { return bracesOnOwnLine; }

private:
  /// Those of the function's body.
  ArrayRef<RawToken> tokensBefore(unsigned offset) const;
  /// Only comments, directives and `_Pragma` operators.
  bool holdsNoCode(Span lines) const;
  /// Also within a token or a continued line.
  bool isInComment(unsigned offset) const;
  std::string findIndentUnit() const;
  bool findsBraceOnOwnLine() const;

  const FunctionDecl &function;
  UnitText &unitText;
  const SourceManager &sources;
  const LangOptions &language;
  FileID fileId;
  StringRef buffer;
  std::string unit;
  bool bracesOnOwnLine;
};

} // namespace clang::gputidy
