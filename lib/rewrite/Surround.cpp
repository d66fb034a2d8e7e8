// The part of FixBuilder that lays out new statements, braces and pragmas.
#include "gpu-tidy/rewrite/FixBuilder.h"

#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

/// The `)`, `else` or `do` after which an unbraced statement stands.
SourceLocation tokenBefore(const Stmt &statement, const Stmt &parent) {
  if (const auto *branch = dyn_cast<IfStmt>(&parent))
    return &statement == branch->getElse() ? branch->getElseLoc() : branch->getRParenLoc();
  if (const auto *loop = dyn_cast<ForStmt>(&parent))
    return loop->getRParenLoc();
  if (const auto *loop = dyn_cast<WhileStmt>(&parent))
    return loop->getRParenLoc();
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(&parent))
    return loop->getRParenLoc();
  if (const auto *loop = dyn_cast<DoStmt>(&parent))
    return loop->getDoLoc();
  return {};
}

/// The `else` or `while` that continues the parent after the statement.
SourceLocation tokenAfter(const Stmt &statement, const Stmt &parent) {
  if (const auto *branch = dyn_cast<IfStmt>(&parent); branch && &statement == branch->getThen())
    return branch->getElseLoc();
  const auto *loop = dyn_cast<DoStmt>(&parent);
  return loop ? loop->getWhileLoc() : SourceLocation();
}

/// In another build such a macro may well be a pragma for the statement.
bool followsEmptyMacro(unsigned start, const Stmt &statement, const Stmt &parent,
                       const Source &source) {
  SourceLocation before = tokenBefore(statement, parent);
  if (isa<CompoundStmt>(parent)) {
    before = parent.getBeginLoc();
    for (const Stmt *earlier :
         llvm::make_range(parent.child_begin(), llvm::find(parent.children(), &statement)))
      before = earlier->getEndLoc();
  }
  if (before.isInvalid())
    return false;
  ArrayRef<RawToken> tokens =
      source.tokensIn({std::min(source.expansionOf(before).end, start), start});
  return !tokens.empty() && !llvm::is_contained({tok::semi, tok::r_brace}, tokens.back().kind) &&
         !source.text({source.lineStart(tokens.back().span.begin), start}).ltrim().starts_with("#");
}

/// New lines of code at a growing and shrinking indentation.
class Lines {
public:
  Lines(const Source &source, std::string indentation)
      : unit(source.indentUnit()), bracesOnOwnLine(source.putsBracesOnOwnLine()),
        indentation(std::move(indentation)) {}

  void add(StringRef code) {
    for (StringRef line : llvm::split(code, '\n'))
      lines.push_back(line.empty() ? "" : indentation + line.str());
  }
  void open(const std::string &header) {
    add(header.empty() ? "{" : header + (bracesOnOwnLine ? "\n{" : " {"));
    indentation += unit;
  }
  void close() {
    indentation.resize(indentation.size() - unit.size());
    add("}");
  }
  std::string take(StringRef before, StringRef after) {
    std::string text;
    for (const std::string &line : std::exchange(lines, {}))
      text += (before + line + after).str();
    return text;
  }

  const std::string unit;
  const bool bracesOnOwnLine;
  std::string indentation;

private:
  std::vector<std::string> lines;
};

} // namespace

/// Before the statement's pragmas, however they are spelled.
unsigned FixBuilder::startOf(const Stmt &statement, const Stmt &parent) {
  unsigned start = statementSpanOf(statement).begin;
  SmallVector<unsigned> pragmas;
  for (const Stmt *level = &statement; isa<AttributedStmt>(level);
       level = cast<AttributedStmt>(level)->getSubStmt()) {
    pragmas.push_back(source.expansionOf(level->getBeginLoc()).begin);
    for (const Attr *attribute : cast<AttributedStmt>(level)->getAttrs())
      pragmas.push_back(source.expansionOf(attribute->getLocation()).begin);
  }
  llvm::erase(pragmas, 0U);
  unsigned keyword = start;
  for (unsigned at : pragmas)
    if (!source.text({source.lineStart(at), at + 1}).ltrim().starts_with("#")) {
      start = std::min(start, at);
      // A macro may hold other code beside its pragma.
      failed |= source.withMacrosExpanded({at, std::min(keyword, source.lineEnd(at))}).holdsCode;
    }
  if (source.startsLine(start))
    start = source.startOfPreamble(start);
  failed = failed || llvm::any_of(pragmas, [&](unsigned at) { return at < start; }) ||
           followsEmptyMacro(start, statement, parent, source);
  return start;
}

void FixBuilder::indent(Span span, StringRef extra) {
  if (extra.empty())
    return;
  failed |= source.text(span).contains("R\"");
  std::vector<Edit> indents;
  for (unsigned line = source.startsLine(span.begin) ? source.lineStart(span.begin)
                                                     : source.nextLineStart(span.begin);
       line < span.end; line = source.nextLineStart(line)) {
    StringRef text = source.text({line, source.lineEnd(line)});
    bool isContinued = source.text({0, line}).rtrim("\r\n").ends_with("\\");
    bool isEdited = llvm::any_of(fix.edits, [&](const Edit &edit) {
      return line < edit.span.end &&
             (edit.span.begin < line || (edit.span.begin == line && edit.text.empty()));
    });
    if (!text.trim().empty() && !text.starts_with("#") && !isContinued && !isEdited)
      indents.push_back({{line, line}, extra.str()});
  }
  char lineBreak = source.newlineAt(span.begin).back();
  for (Edit &edit : fix.edits)
    if (span.touches(edit.span))
      for (size_t at = 0; (at = edit.text.find(lineBreak, at)) != std::string::npos;)
        edit.text.insert(++at, extra);
  fix.edits.insert(fix.edits.begin(), indents.begin(), indents.end());
}

void FixBuilder::requireAllPragmasInSight(const Stmt &statement, const Stmt &parent) {
  Span preamble{startOf(statement, parent), statementSpanOf(statement).begin};
  failed |= llvm::any_of(source.conditionals(), [&](const Conditional &it) {
    return preamble.contains({it.span.end, it.span.end});
  });
}

void FixBuilder::addPragma(const Stmt &statement, const Stmt &parent, StringRef pragma) {
  requireAllPragmasInSight(statement, parent);
  // A `NOLINTNEXTLINE` must stay directly above its line, and so must a pragma.
  unsigned start = spanOf(statement.getBeginLoc()).begin;
  unsigned line = source.lineStart(start);
  if (failed || statement.getBeginLoc().isMacroID() || !source.startsLine(start) ||
      source.text({0, line}).rtrim("\r\n").ends_with("\\"))
    return giveUp();
  StringRef above = source.text({source.startOfPreamble(start), line});
  if (above.contains("NOLINTNEXTLINE") || above.contains("unroll") ||
      above.contains("pragma omp") || above.contains("pragma acc"))
    return giveUp();
  replace({line, line}, (source.indentAt(start) + pragma + source.newlineAt(start)).str());
}

void FixBuilder::surround(const Stmt &statement, const Stmt &parent,
                          const Surroundings &surroundings) {
  Span span = statementSpanOf(statement);
  unsigned start = startOf(statement, parent);
  SourceLocation opener = tokenBefore(statement, parent);
  // A jump must not pass a new variable's initialization, so it gets a block of its own.
  bool mayBeJumpedOver =
      opener.isInvalid() && (!isa<CompoundStmt>(parent) || names.hasJumpInto(parent));
  bool needsBlock = mayBeJumpedOver && surroundings.guard.empty();
  // After a label, a new `if` could take the `else` of one further out.
  bool mayTakeElse =
      opener.isInvalid() && !isa<CompoundStmt>(parent) && !surroundings.guard.empty();
  if (failed || opener.isMacroID() || mayTakeElse ||
      (needsBlock && (isa<DeclStmt>(statement) || surroundings.isUsedLater)))
    return giveUp();

  StringRef newline = source.newlineAt(span.begin);
  bool ownsLine = source.startsLine(start);
  StringRef oldIndent = source.indentAt(span.begin);
  unsigned openerEnd = opener.isValid() ? spanOf(opener).end : 0;
  StringRef parentIndent;
  if (opener.isValid()) {
    bool isElse = isa<IfStmt>(parent) && &statement == cast<IfStmt>(parent).getElse();
    parentIndent =
        source.indentAt(source.expansionOf(isElse ? opener : parent.getBeginLoc()).begin);
    failed |= source.hasDirective({openerEnd, start});
  }
  Lines lines(source, oldIndent.str());
  bool sharesLineWithParent =
      !ownsLine &&
      (opener.isValid() || source.text({source.lineStart(start), start}).contains('{'));
  if (sharesLineWithParent || (opener.isValid() && oldIndent.size() <= parentIndent.size()))
    lines.indentation = (opener.isValid() ? parentIndent : oldIndent).str() + lines.unit;

  bool opensBlock = needsBlock || !surroundings.guard.empty();
  if (opensBlock)
    lines.open(needsBlock ? "" : "if (" + surroundings.guard + ")");
  for (const std::string &code : surroundings.before)
    lines.add(code);
  indent({start, span.end}, StringRef(lines.indentation).substr(oldIndent.size()));
  Edit opening{{start, start}, lines.take("", newline)};
  if (!ownsLine) {
    opening.span.begin = source.text({0, start}).rtrim(" \t").size();
    opening.text = newline.str() + opening.text + lines.indentation;
  }
  fix.edits.insert(fix.edits.begin(), opening);

  for (const std::string &code : surroundings.after)
    lines.add(code);
  if (opensBlock)
    lines.close();
  unsigned end = source.endsLine(span.end) ? source.lineEnd(span.end) : span.end;
  Edit closing{{end, end}, lines.take(newline, "")};
  if (opener.isValid()) {
    std::string brace = lines.bracesOnOwnLine ? (newline + parentIndent + "{").str() : " {";
    fix.edits.insert(fix.edits.begin(), Edit{{openerEnd, openerEnd}, brace});
    closing.text += (newline + parentIndent + "}").str();
    SourceLocation next = tokenAfter(statement, parent);
    unsigned nextStart = next.isValid() ? source.expansionOf(next).begin : 0;
    if (nextStart >= end && !lines.bracesOnOwnLine && source.text({end, nextStart}).trim().empty())
      closing = {{end, nextStart}, closing.text + " "};
  }
  if (!closing.text.empty())
    fix.edits.push_back(closing);
}

} // namespace clang::gputidy
