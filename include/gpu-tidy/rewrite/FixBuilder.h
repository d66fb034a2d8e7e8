#pragma once

#include "gpu-tidy/rewrite/Names.h"

namespace clang::gputidy {

/// Statements to put around an existing one. Their lines are not yet indented.
struct Surroundings {
  std::vector<std::string> before;
  std::vector<std::string> after;
  /// When set, all of it goes inside `if (guard)`.
  std::string guard;
  /// Later statements use what `before` declares, so it cannot get a block of its own.
  bool isUsedLater = false;
};

/// Collects the edits of one fix. An edit that cannot be made surely, as in a macro's body, gives
/// up the whole fix, so callers need not test each step. It knows statements and layout;
/// expressions come from CodeBuilder.
class FixBuilder {
public:
  FixBuilder(const Source &source, const Names &names) : source(source), names(names) {}

  void giveUp() { failed = true; }
  bool hasFailed() const { return failed; }
  void assume(std::string fact);
  /// The result is right, but no author would take it for nothing.
  void markAwkward() { fix.readsWell = false; }
  void allowNewTypes() { fix.changesTypes = true; }
  void setEffect(Fix::Effect effect) { fix.effect = effect; }

  /// A name that shadows nothing. `words` are parted by underscores.
  std::string freshName(StringRef words);
  void keepName(StringRef name) { fix.newNames.push_back(name.str()); }

  /// The source text, with later lines indented relative to the first.
  std::string textOf(Span span, ArrayRef<Edit> changes = {});
  /// Whole statements, without the blank lines around them or the indentation that they share.
  std::string linesOf(Span span, ArrayRef<Edit> changes = {});
  /// A new statement, broken where it would be too long at the indentation of `anchor`.
  std::string fitted(StringRef statement, const Stmt &anchor, unsigned deeper = 0) const;
  Span spanOf(SourceRange range);
  Span statementSpanOf(const Stmt &stmt);

  void replace(Span span, std::string text);
  /// For code of several lines, which is indented like the line at `anchor`, by default its first.
  void replaceLines(Span span, StringRef code, std::optional<unsigned> anchor = std::nullopt);
  /// Removes a statement, but no comment.
  void remove(const Stmt &statement, const Stmt &parent);
  /// Removes a statement, and returns its text with `changes` made and its own comments attached.
  std::string cut(const Stmt &statement, const Stmt &parent, ArrayRef<Edit> changes = {});
  /// Puts a directive on a line of its own above the statement.
  void addPragma(const Stmt &statement, const Stmt &parent, StringRef pragma);
  /// Requires that no other build has a pragma for the statement that this one does not see.
  void requireAllPragmasInSight(const Stmt &statement, const Stmt &parent);
  /// Adds braces where they are needed. Call it after all edits inside the statement.
  void surround(const Stmt &statement, const Stmt &parent, const Surroundings &surroundings);

  /// `scope` is the code whose analysis the fix relies on.
  std::optional<Fix> finish(std::string title, SourceRange scope);

protected:
  /// Its names may appear in the new text.
  void noteSource(Span span) { fix.sources.push_back(span); }

  const Source &source;
  const Names &names;

private:
  bool keepsLinesShort() const;
  /// Takes a blank line along that would otherwise open a block or follow another.
  void removeLines(Span lines);
  std::string changedText(Span span, ArrayRef<Edit> changes);
  void indent(Span span, StringRef extra);
  unsigned startOf(const Stmt &statement, const Stmt &parent);

  Fix fix;
  bool failed = false;
};

} // namespace clang::gputidy
