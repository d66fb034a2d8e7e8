// Names, text and single edits. Surround.cpp lays out new statements around old ones.
#include "gpu-tidy/rewrite/FixBuilder.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

void FixBuilder::assume(std::string fact) {
  if (!llvm::is_contained(fix.assumptions, fact))
    fix.assumptions.push_back(std::move(fact));
}

std::string FixBuilder::freshName(StringRef words) {
  std::string stem = names.styled(words);
  if (stem.empty() || llvm::isDigit(stem.front()))
    stem = names.styled(("value_" + words).str());
  std::string name = stem;
  for (unsigned number = 2; !names.isFree(name) || llvm::is_contained(fix.newNames, name); ++number)
    name = stem + (llvm::isDigit(stem.back()) ? "_" : "") + std::to_string(number);
  keepName(name);
  return name;
}

Span FixBuilder::spanOf(SourceRange range) {
  auto span = source.spanOf(range);
  failed |= !span;
  return span.value_or(Span{});
}

Span FixBuilder::statementSpanOf(const Stmt &stmt) {
  auto span = source.statementSpanOf(stmt);
  failed |= !span;
  return span.value_or(Span{});
}

std::string FixBuilder::changedText(Span span, ArrayRef<Edit> changes) {
  std::vector<Edit> sorted = changes;
  sortEdits(sorted);
  std::vector<Edit> relative;
  for (const Edit &change : sorted) {
    failed |= !span.contains(change.span) ||
              (!relative.empty() && relative.back().span.end + span.begin > change.span.begin);
    relative.push_back(
        {{change.span.begin - span.begin, change.span.end - span.begin}, change.text});
  }
  StringRef original = source.text(span);
  failed |= source.hasDirective(span) || original.contains("R\"") || original.contains("\\\n") ||
            original.contains("\\\r");
  // Each use of `__COUNTER__` changes all the later ones.
  failed = failed || source.withMacrosExpanded(span).names.contains("__COUNTER__");
  noteSource(span);
  return failed ? "" : applyEdits(original, relative);
}

std::string FixBuilder::linesOf(Span span, ArrayRef<Edit> changes) {
  std::string changed = changedText(span, changes);
  SmallVector<StringRef> lines;
  StringRef(changed).split(lines, source.newlineAt(span.begin).take_back());
  bool startsMidLine = span.begin != source.lineStart(span.begin);
  size_t shared = StringRef::npos;
  for (StringRef &line : lines) {
    line = line.rtrim();
    if (!line.empty() && !line.ltrim().starts_with("#") &&
        !(startsMidLine && &line == lines.begin()))
      shared = std::min(shared, line.size() - line.ltrim().size());
  }
  for (StringRef &line : lines)
    line = startsMidLine && &line == lines.begin()
               ? line.ltrim()
               : line.drop_front(std::min(shared, line.size() - line.ltrim().size()));
  return StringRef(llvm::join(lines, "\n")).trim('\n').str();
}

/// The best blank within `room` to break a line at: outside as many brackets as can be, after an
/// `=` or a comma if there is one, and else after an operator.
static size_t breakIn(StringRef line, size_t room) {
  size_t best = StringRef::npos;
  int lowestCost = INT_MAX;
  int depth = 0;
  for (size_t at = line.size() - line.ltrim().size() + 1; at < std::min(line.size(), room + 1);
       ++at) {
    char last = line[at - 1];
    depth += static_cast<int>(StringRef("([{").contains(last)) -
             static_cast<int>(StringRef(")]}").contains(last));
    if (line[at] != ' ' || !StringRef("=,?:+-*/&|").contains(last) ||
        line.take_front(at).ends_with("auto *"))
      continue;
    bool leavesLongRest = line.size() - at > room;
    int cost = (4 * depth) + (StringRef("=,").contains(last) ? 0 : 2) + (leavesLongRest ? 5 : 0);
    if (cost <= lowestCost)
      std::tie(best, lowestCost) = std::pair(at, cost);
  }
  return best;
}

std::string FixBuilder::fitted(StringRef statement, const Stmt &anchor, unsigned deeper) const {
  if (statement.find_first_of("\n\"'") != StringRef::npos || statement.contains("/*"))
    return statement.str();
  StringRef unit = source.indentUnit();
  size_t margin =
      widthOf((source.indentAt(source
                                   .expansionOf((isa<AttributedStmt>(anchor)
                                                     ? *cast<AttributedStmt>(anchor).getSubStmt()
                                                     : anchor)
                                                    .getBeginLoc())
                                   .begin) +
               ".")
                  .str()) +
      (deeper * unit.size());
  size_t room = source.lineLimit() - std::min<size_t>(margin, source.lineLimit() / 2);
  std::string lines;
  std::string rest = statement.str();
  for (size_t at = 0; rest.size() > room && (at = breakIn(rest, room)) != StringRef::npos;) {
    lines += rest.substr(0, at) + "\n";
    rest = (unit + unit + rest.substr(at + 1)).str();
  }
  return lines + rest;
}

void FixBuilder::replaceLines(Span span, StringRef code, std::optional<unsigned> anchor) {
  StringRef indentation = source.indentAt(anchor.value_or(span.begin));
  SmallVector<StringRef> lines;
  code.split(lines, '\n');
  std::string text = lines.front().str();
  for (StringRef line : llvm::drop_begin(lines))
    text += (source.newlineAt(span.begin) + (line.empty() ? "" : indentation) + line).str();
  replace(span, text);
}

void FixBuilder::removeLines(Span lines) {
  // Earlier removals may border on this one.
  unsigned first = lines.begin;
  for (bool hasGrown = true; std::exchange(hasGrown, false);)
    for (const Edit &edit : fix.edits)
      if (edit.text.empty() && edit.span.begin < first && edit.span.end == first) {
        first = edit.span.begin;
        hasGrown = true;
      }
  StringRef above = source.text({0, first});
  StringRef newline = source.newlineAt(first);
  bool leavesGap =
      above.rtrim().ends_with("{") || above.rtrim(" \t").ends_with((newline + newline).str());
  bool precedesBlank = source.text({lines.end, source.lineEnd(lines.end)}).trim().empty();
  replace({lines.begin, leavesGap && precedesBlank ? source.nextLineStart(lines.end) : lines.end},
          "");
}

void FixBuilder::remove(const Stmt &statement, const Stmt &parent) {
  Span span = statementSpanOf(statement);
  failed = failed || source.withMacrosExpanded(span).names.contains("__COUNTER__");
  StringRef rest = source.text({span.end, source.lineEnd(span.end)});
  if (!isa<CompoundStmt>(parent))
    replace(span, "{}");
  else if (source.startsLine(span.begin) && rest.trim().empty())
    removeLines({source.lineStart(span.begin), source.nextLineStart(span.end)});
  else if (rest.trim().empty())
    replace({static_cast<unsigned>(source.text({0, span.begin}).rtrim(" \t").size()), span.end},
            "");
  else
    replace({span.begin, span.end + static_cast<unsigned>(rest.size() - rest.ltrim().size())}, "");
}

std::string FixBuilder::textOf(Span span, ArrayRef<Edit> changes) {
  std::string changed = changedText(span, changes);
  SmallVector<StringRef> lines;
  StringRef(changed).split(lines, source.newlineAt(span.begin).take_back());
  for (StringRef &line : lines) {
    line = line.rtrim('\r');
    if (&line != lines.begin())
      line.consume_front(source.indentAt(span.begin));
  }
  return llvm::join(lines, "\n");
}

void FixBuilder::replace(Span span, std::string text) {
  fix.edits.push_back({span, std::move(text)});
}

std::string FixBuilder::cut(const Stmt &statement, const Stmt &parent, ArrayRef<Edit> changes) {
  Span span = statementSpanOf(statement);
  if (failed)
    return "";
  if (isa<CompoundStmt>(parent) && source.startsLine(span.begin) && source.endsLine(span.end)) {
    unsigned first = source.lineStart(span.begin);
    // A comment above goes along only where it cannot be about the following statements as well.
    unsigned above = source.startOfPreamble(span.begin);
    unsigned next = source.nextLineStart(span.end);
    StringRef comment = source.text({above, first});
    StringRef following = source.text({next, source.lineEnd(next)}).trim();
    if (!comment.contains('#') && !comment.contains("_Pragma") &&
        (comment.contains("NOLINTNEXTLINE") || following.empty() || following.starts_with("/")))
      first = above;
    removeLines({first, next});
    return textOf(
        {first + static_cast<unsigned>(source.indentAt(first).size()), source.lineEnd(span.end)},
        changes);
  }
  remove(statement, parent);
  return textOf(span, changes);
}

/// No line grows past the file's usual length, unless one of those that it replaces was as long.
bool FixBuilder::keepsLinesShort() const {
  Span lines{source.lineStart(fix.edits.front().span.begin),
             source.lineEnd(fix.edits.back().span.end)};
  std::vector<Edit> relative = fix.edits;
  for (Edit &edit : relative)
    edit.span = {edit.span.begin - lines.begin, edit.span.end - lines.begin};
  auto longLinesOf = [&](StringRef text) {
    std::vector<unsigned> widths;
    for (StringRef line : llvm::split(text, '\n'))
      if (widthOf(line) > source.lineLimit())
        widths.push_back(widthOf(line));
    llvm::sort(widths, std::greater());
    return widths;
  };
  std::vector<unsigned> before = longLinesOf(source.text(lines));
  std::vector<unsigned> after = longLinesOf(applyEdits(source.text(lines), relative));
  return after.size() <= before.size() &&
         std::equal(after.begin(), after.end(), before.begin(), std::less_equal());
}

std::optional<Fix> FixBuilder::finish(std::string title, SourceRange scope) {
  fix.title = std::move(title);
  fix.scope = source.expansionOf(scope);
  sortEdits(fix.edits);
  std::vector<Edit> merged;
  for (const Edit &edit : fix.edits) {
    fix.scope = {std::min(fix.scope.begin, edit.span.begin),
                 std::max(fix.scope.end, edit.span.end)};
    if (merged.empty() || merged.back().span.end < edit.span.begin) {
      merged.push_back(edit);
      continue;
    }
    failed |= merged.back().span.end > edit.span.begin;
    merged.back().span.end = edit.span.end;
    merged.back().text += edit.text;
  }
  fix.edits = std::move(merged);
  if (failed || fix.edits.empty())
    return std::nullopt;
  fix.readsWell &= keepsLinesShort();
  return std::move(fix);
}

} // namespace clang::gputidy
