#include "gpu-tidy/rewrite/Source.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

namespace clang::gputidy {
namespace {

constexpr size_t LongestQuote = 48;

/// The statement that ends where this one does, such as a loop's body.
const Stmt &lastStatementOf(const Stmt &stmt) {
  if (!isa<ForStmt, WhileStmt, CXXForRangeStmt, IfStmt, SwitchStmt, AttributedStmt, LabelStmt,
           SwitchCase>(stmt))
    return stmt;
  const Stmt *last = nullptr;
  for (const Stmt *child : stmt.children())
    last = child ? child : last;
  return last ? lastStatementOf(*last) : stmt;
}

/// The word after the `#`, or "" when the line is no directive.
StringRef directiveOn(StringRef line) {
  line = line.ltrim();
  return line.consume_front("#") ? line.ltrim().take_while(llvm::isAlpha) : "";
}

/// It is about the loop that follows, and changes no result.
bool isLoopPragma(StringRef line) {
  StringRef rest = line.split('"').second.split('"').second.split("//").first.split("/*").first;
  bool isOperator = line.ltrim().starts_with("_Pragma") && rest.trim() == ")";
  static const llvm::Regex wordsPattern(
      "^[ \t]*((clang|GCC)[ "
      "\t]+)?(nounroll|unroll|loop|ivdep|omp|acc)(_and_jam)?([^[:alnum:]_]|$)");
  return (directiveOn(line) == "pragma" || isOperator) &&
         wordsPattern.match(isOperator ? line.split('"').second : line.split("pragma").second);
}

} // namespace

Source::Source(const FunctionDecl &function, UnitText &unitText)
    : function(function), unitText(unitText), sources(function.getASTContext().getSourceManager()),
      language(function.getASTContext().getLangOpts()),
      fileId(sources.getFileID(sources.getExpansionLoc(function.getBody()->getBeginLoc()))),
      buffer(sources.getBufferData(fileId)), unit(findIndentUnit()),
      bracesOnOwnLine(findsBraceOnOwnLine()) {}

std::optional<Span> Source::spanOf(SourceRange range) const {
  SourceLocation begin = range.getBegin();
  SourceLocation end = range.getEnd();
  if (range.isInvalid() ||
      (begin.isMacroID() && !Lexer::isAtStartOfMacroExpansion(begin, sources, language, &begin)) ||
      (end.isMacroID() && !Lexer::isAtEndOfMacroExpansion(end, sources, language, &end)))
    return std::nullopt;
  Span span;
  if (!sources.isInFileID(begin, fileId, &span.begin) ||
      !sources.isInFileID(end, fileId, &span.end))
    return std::nullopt;
  span.end += Lexer::MeasureTokenLength(end, sources, language);
  return span.begin <= span.end ? std::optional(span) : std::nullopt;
}

Span Source::expansionOf(SourceRange range) const {
  return spanOf(sources.getExpansionRange(range).getAsRange()).value_or(Span{});
}

std::optional<Span> Source::statementSpanOf(const Stmt &stmt) const {
  if (const auto *attributed = dyn_cast<AttributedStmt>(&stmt))
    return statementSpanOf(*attributed->getSubStmt());
  auto span = spanOf(stmt);
  // The keyword belongs to a declaration, though its node does not say so.
  if (ArrayRef<RawToken> before = tokensBefore(span ? span->begin : 0);
      isa<DeclStmt>(stmt) && !before.empty() && before.back().kind == tok::raw_identifier &&
      withMacrosExpanded(before.back().span).names.contains("__extension__"))
    return std::nullopt;
  if (!span || isa<CompoundStmt, DeclStmt, NullStmt>(lastStatementOf(stmt)))
    return span;
  SourceLocation last = sources.getExpansionRange(stmt.getEndLoc()).getEnd();
  auto semicolon = Lexer::findNextToken(last, sources, language);
  if (!semicolon || !semicolon->is(tok::semi))
    return std::nullopt;
  span->end = sources.getFileOffset(semicolon->getEndLoc());
  return span;
}

std::string Source::quote(const Stmt &stmt) const {
  std::string printed;
  if (auto span = spanOf(stmt)) {
    printed = text(*span);
  } else {
    llvm::raw_string_ostream out(printed);
    PrintingPolicy policy(language);
    policy.SuppressImplicitBase = true;
    stmt.printPretty(out, nullptr, policy);
  }
  SmallVector<StringRef> words;
  llvm::SplitString(printed, words);
  std::string line = llvm::join(words, " ");
  if (line.size() > LongestQuote) {
    size_t cut = LongestQuote - 3;
    while (cut > 0 && !llvm::isASCII(line[cut]))
      --cut;
    line = line.substr(0, cut) + "...";
  }
  return "'" + line + "'";
}

bool Source::hasDirective(Span span) const {
  if (!text(span).contains('#'))
    return false;
  SmallVector<StringRef> lines;
  text(span).split(lines, '\n');
  // A conditional that holds nothing but pragmas is harmless.
  unsigned depth = 0;
  for (StringRef line : lines) {
    StringRef directive = directiveOn(line);
    if (directive.starts_with("if"))
      ++depth;
    else if (depth > 0 && directive == "endif")
      --depth;
    else if (!isLoopPragma(line) && !(depth > 0 && directive.starts_with("el")) &&
             (!directive.empty() || (depth > 0 && !line.trim().empty())))
      return true;
  }
  return depth > 0;
}

unsigned Source::lineStart(unsigned offset) const { return lineStartIn(buffer, offset); }

unsigned Source::lineEnd(unsigned offset) const { return lineEndIn(buffer, offset); }

unsigned Source::nextLineStart(unsigned offset) const {
  return std::min<size_t>(lineEnd(offset) + newlineAt(offset).size(), buffer.size());
}

StringRef Source::indentAt(unsigned offset) const {
  return buffer.substr(lineStart(offset)).take_while([](char c) { return c == ' ' || c == '\t'; });
}

bool Source::startsLine(unsigned offset) const {
  return lineStart(offset) + indentAt(offset).size() >= offset;
}

bool Source::endsLine(unsigned offset) const {
  StringRef rest = text({offset, lineEnd(offset)}).trim();
  bool isBlockComment = rest.starts_with("/*") && rest.find("*/") == rest.size() - 2;
  return rest.empty() || isBlockComment || (rest.starts_with("//") && !rest.ends_with("\\"));
}

StringRef Source::newlineAt(unsigned offset) const {
  StringRef rest = buffer.substr(lineEnd(offset));
  if (rest.empty())
    return buffer.contains("\r\n") ? "\r\n" : "\n";
  return rest.take_front(rest.starts_with("\r\n") ? 2 : 1);
}

ArrayRef<RawToken> Source::tokensBefore(unsigned offset) const {
  ArrayRef<RawToken> body = tokensIn(expansionOf(function.getBody()->getSourceRange()));
  return body.take_front(
      llvm::partition_point(body, [&](const RawToken &it) { return it.span.begin < offset; }) -
      body.begin());
}

bool Source::holdsNoCode(Span lines) const {
  ArrayRef<RawToken> tokens = tokensBefore(lines.end).drop_front(tokensBefore(lines.begin).size());
  bool isInDirective = false;
  while (!tokens.empty()) {
    const RawToken &token = tokens.consume_front();
    if (token.startsLine)
      isInDirective = token.kind == tok::hash;
    if (isInDirective)
      continue;
    if (text(token.span) != "_Pragma" || tokens.size() < 3)
      return false;
    tokens = tokens.drop_front(3);
  }
  return true;
}

bool Source::isInComment(unsigned offset) const {
  ArrayRef<RawToken> before = tokensBefore(offset);
  if (before.empty() || before.back().span.end > offset)
    return true;
  StringRef gap = text({before.back().span.end, offset});
  while (!(gap = gap.ltrim(" \t\r\n")).empty()) {
    size_t end = gap.starts_with("/*") ? gap.find("*/", 2) : gap.find_first_of("\r\n");
    if (end == StringRef::npos || gap.take_front(end).ends_with("\\"))
      return true;
    gap = gap.drop_front(end + (gap.starts_with("/*") ? 2 : 0));
  }
  return false;
}

unsigned Source::startOfPreamble(unsigned offset) const {
  unsigned start = lineStart(offset);
  unsigned depth = 0;
  bool inComment = false;
  for (unsigned at = start; at > 0;) {
    at = lineStart(at - (buffer.take_front(at).ends_with("\r\n") ? 2 : 1));
    StringRef line = text({at, lineEnd(at)}).trim();
    StringRef directive = directiveOn(line);
    if (inComment || (line.ends_with("*/") && directive.empty())) {
      inComment = !line.contains("/*");
      if (!inComment && line.rfind("/*") != 0)
        break;
    } else if (directive == "endif") {
      ++depth;
    } else if (depth > 0 && directive.starts_with("if")) {
      --depth;
    } else if (line.empty()) {
      continue;
    } else if (line.starts_with("//")) {
      // A comment that a blank line parts from the statement is about something else.
      if (nextLineStart(at) != start || line.contains("NOLINTBEGIN") || line.contains("NOLINTEND"))
        continue;
    } else if (!isLoopPragma(line) && !(depth > 0 && directive.starts_with("el"))) {
      break;
    }
    if (!holdsNoCode({at, start}))
      break;
    if (depth == 0 && !inComment && !isInComment(at))
      start = at;
  }
  return start;
}

std::string Source::findIndentUnit() const {
  const auto *body = dyn_cast<CompoundStmt>(function.getBody());
  if (!body)
    return "  ";
  StringRef outer = indentAt(expansionOf(body->getRBracLoc()).begin);
  for (const Stmt *statement : body->body()) {
    StringRef inner = indentAt(expansionOf(statement->getBeginLoc()).begin);
    if (inner.consume_front(outer) && !inner.empty())
      return inner.str();
  }
  return "  ";
}

bool Source::findsBraceOnOwnLine() const {
  for (const Stmt *statement : function.getBody()->children())
    if (const Stmt &last = lastStatementOf(*statement);
        &last != statement && isa<CompoundStmt>(last))
      return startsLine(expansionOf(last.getBeginLoc()).begin);
  return false;
}

} // namespace clang::gputidy
