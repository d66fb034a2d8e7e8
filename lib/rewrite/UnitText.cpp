#include "gpu-tidy/rewrite/UnitText.h"
#include "gpu-tidy/support/ParseLog.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

bool selectsMember(tok::TokenKind kind) { return kind == tok::period || kind == tok::arrow; }

/// It could be a part of a pragma's words, and of nothing that runs.
bool suitsPragma(tok::TokenKind kind) {
  return tok::isLiteral(kind) ||
         llvm::is_contained({tok::identifier, tok::raw_identifier, tok::l_paren, tok::r_paren,
                             tok::comma, tok::hash},
                            kind);
}

/// The words of one line that starts with `#`.
struct Directive {
  SmallVector<StringRef, 4> words;
  Span span;

  StringRef word(size_t index) const { return index < words.size() ? words[index] : ""; }
  bool testsTarget() const {
    return llvm::any_of(words, [](StringRef it) {
      return it.starts_with("__") && it != "__cplusplus" && !it.starts_with("__has_");
    });
  }
};

/// A name after a type or a keyword, and the last of a `using`.
SmallVector<StringRef> namesDeclaredIn(ArrayRef<StringRef> line) {
  auto isName = [](StringRef it) { return llvm::isAlpha(it.front()) || it.front() == '_'; };
  SmallVector<StringRef> names;
  for (auto [before, word, after] :
       llvm::zip(line, line.drop_front(), line.drop_front(std::min<size_t>(2, line.size()))))
    if (isName(word) &&
        (before == "::" ? after == ";" && line.front() == "using"
                        : isName(before) && !llvm::is_contained<StringRef>(
                                                {"return", "else", "case", "do"}, before)))
      names.push_back(word);
  return names;
}

/// Pairs up the directives of one file.
class ConditionalReader {
public:
  void addCode() {
    for (Open &level : open) {
      level.conditional.holdsCode = true;
      ++level.items;
    }
  }

  void addLine(ArrayRef<StringRef> words) {
    addCode();
    if (open.empty())
      return;
    SmallVector<StringRef> names = namesDeclaredIn(words);
    for (Open &level : open)
      level.conditional.declared.insert_range(names);
  }

  void add(const Directive &directive) {
    StringRef name = directive.word(0);
    if (name.starts_with("if"))
      open.push_back({{directive.span, false, directive.testsTarget()},
                      name == "ifndef" || directive.word(1) == "!" ? lastName(directive) : ""});
    else if (open.empty() || name == "pragma")
      return;
    else if (name == "endif")
      close(directive);
    else if (name.starts_with("el"))
      addBranch(directive);
    else
      addOther(directive);
  }

  std::vector<Conditional> conditionals;
  llvm::StringSet<> macros;

private:
  struct Open {
    Conditional conditional;
    /// The macro that it tests, while it may still turn out to be an include guard.
    StringRef guard;
    SmallVector<StringRef> macros;
    unsigned items = 0;
  };

  static StringRef lastName(const Directive &directive) {
    return directive.words.back() == ")" ? directive.word(directive.words.size() - 2)
                                         : directive.words.back();
  }

  void addBranch(const Directive &directive) {
    open.back().conditional.testsTarget |= directive.testsTarget();
    open.back().guard = "";
  }

  void addOther(const Directive &directive) {
    if (directive.word(0) == "define" || directive.word(0) == "undef")
      open.back().macros.push_back(directive.word(1));
    addCode();
  }

  void close(const Directive &end) {
    Open level = open.pop_back_val();
    if (level.items > 1 && !level.macros.empty() && level.macros.front() == level.guard &&
        open.empty())
      return;
    level.conditional.span.end = end.span.end;
    conditionals.push_back(std::move(level.conditional));
    macros.insert_range(level.macros);
  }

  SmallVector<Open> open;
};

} // namespace

unsigned widthOf(StringRef line) {
  constexpr unsigned TabWidth = 4;
  StringRef code = line.split("//").first.rtrim();
  return code.size() + ((TabWidth - 1) * code.count('\t'));
}

ArrayRef<RawToken> UnitText::tokensIn(FileID file, Span span) const {
  auto [entry, isNew] = lexed.try_emplace({file, span.begin, span.end});
  std::vector<RawToken> &tokens = entry->second;
  if (!isNew)
    return tokens;
  const SourceManager &sources = preprocessor.getSourceManager();
  StringRef buffer = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), preprocessor.getLangOpts(), buffer.begin(),
              buffer.begin() + span.begin, buffer.end());
  for (Token token; (lexer.LexFromRawLexer(token), !token.is(tok::eof));) {
    unsigned begin = sources.getFileOffset(token.getLocation());
    if (begin >= span.end)
      break;
    tokens.push_back(
        {token.getKind(), {begin, begin + token.getLength()}, token.isAtStartOfLine()});
  }
  return tokens;
}

bool UnitText::isLaunchedInText(StringRef name, FileID file) {
  auto [entry, isNew] = launchedNames.try_emplace(file);
  if (StringRef text = preprocessor.getSourceManager().getBufferData(file); isNew)
    for (size_t at = text.find("<<"); at != StringRef::npos; at = text.find("<<", at + 2))
      if (StringRef word = text.take_front(at).rtrim();
          text.drop_front(at + 2).ltrim(' ').starts_with("<")) {
        auto start = llvm::find_if_not(llvm::reverse(word),
                                       [](char it) { return isAsciiIdentifierContinue(it); });
        entry->second.insert(word.take_back(start - word.rbegin()));
      }
  return entry->second.contains(name);
}

void UnitText::expand(StringRef name, SourceLocation at, Expansion &expansion) const {
  const IdentifierInfo &identifier = *preprocessor.getIdentifierInfo(name);
  expansion.pragmas += name == "_Pragma";
  expansion.holdsCode |= identifier.isKeyword(preprocessor.getLangOpts());
  const MacroInfo *macro = macroAt(preprocessor, identifier, at);
  if (!macro || !expansion.macros.insert({name, macro}))
    return;
  tok::TokenKind previous = tok::unknown;
  for (const Token &token : macro->tokens()) {
    expansion.holdsCode |= !suitsPragma(token.getKind());
    if (token.is(tok::identifier) && macro->getParameterNum(token.getIdentifierInfo()) < 0) {
      if (!selectsMember(previous))
        expansion.names.insert(token.getIdentifierInfo()->getName());
      expand(token.getIdentifierInfo()->getName(), at, expansion);
    }
    previous = token.getKind();
  }
}

const Expansion &UnitText::expansionOf(FileID file, Span span) const {
  auto [entry, isNew] = expansions.try_emplace({file, span.begin, span.end});
  Expansion &expansion = entry->second;
  if (!isNew)
    return expansion;
  const SourceManager &sources = preprocessor.getSourceManager();
  StringRef buffer = sources.getBufferData(file);
  tok::TokenKind previous = tok::unknown;
  for (const RawToken &token : tokensIn(file, span)) {
    expansion.holdsCode |= !suitsPragma(token.kind);
    if (token.kind == tok::raw_identifier) {
      StringRef name = buffer.slice(token.span.begin, token.span.end);
      if (!selectsMember(previous) || buffer.substr(token.span.end).ltrim().starts_with("::"))
        expansion.names.insert(name);
      expand(name, sources.getComposedLoc(file, token.span.begin), expansion);
    }
    previous = token.kind;
  }
  return expansion;
}

const UnitText::Directives &UnitText::directivesIn(FileID file) {
  auto [entry, isNew] = directives.try_emplace(file);
  StringRef buffer = preprocessor.getSourceManager().getBufferData(file);
  if (!isNew)
    return entry->second;
  ConditionalReader reader;
  for (ArrayRef<RawToken> rest = tokensIn(file, {0, static_cast<unsigned>(buffer.size())});
       !rest.empty();) {
    const RawToken &first = rest.consume_front();
    Directive directive{.span = first.span};
    for (; !rest.empty() && !rest.front().startsLine; rest.consume_front()) {
      directive.words.push_back(buffer.slice(rest.front().span.begin, rest.front().span.end));
      directive.span.end = rest.front().span.end;
    }
    if (first.kind == tok::hash) {
      reader.add(directive);
    } else {
      directive.words.insert(directive.words.begin(),
                             buffer.slice(first.span.begin, first.span.end));
      reader.addLine(directive.words);
    }
  }
  return entry->second = {std::move(reader.conditionals), std::move(reader.macros)};
}

unsigned UnitText::lineLimitOf(FileID file) {
  auto [entry, isNew] = lineLimits.try_emplace(file);
  if (!isNew)
    return entry->second;
  std::vector<size_t> lengths;
  for (StringRef line : llvm::split(preprocessor.getSourceManager().getBufferData(file), '\n'))
    lengths.push_back(line.rtrim().size());
  llvm::sort(lengths);
  // A few long lines do not make a habit.
  auto usual = static_cast<unsigned>(lengths[lengths.size() * 49 / 50]);
  for (unsigned customary : {80, 100, 120})
    if (usual <= customary)
      return entry->second = customary;
  return entry->second = usual;
}

} // namespace clang::gputidy
