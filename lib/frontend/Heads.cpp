#include "Heads.h"

#include "IncludeOrder.h"
#include "gpu-tidy/support/Files.h"

#include "clang/Lex/Lexer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {

static Head headOf(const std::string &text) {
  LangOptions language;
  language.CPlusPlus = language.CPlusPlus11 = language.LineComment = true;
  Lexer lexer(SourceLocation(), language, text.data(), text.data(), text.data() + text.size());
  Token token;
  lexer.LexFromRawLexer(token);
  auto nextDirective = [&] {
    SmallVector<StringRef> words;
    if (token.is(tok::hash))
      for (lexer.LexFromRawLexer(token); token.isNot(tok::eof) && !token.isAtStartOfLine();
           lexer.LexFromRawLexer(token))
        words.emplace_back(lexer.getBufferLocation() - token.getLength(), token.getLength());
    return words;
  };
  Head head;
  for (auto words = nextDirective(); words.size() >= 2; words = nextDirective()) {
    StringRef rest(words[1].begin(), words.back().end() - words[1].begin());
    bool isAngled = rest.starts_with("<") && rest.ends_with(">");
    if (words[0] == "include" && !rest.contains('\\') &&
        (isAngled || (rest.starts_with("\"") && words.size() == 2))) {
      head.includes.push_back({rest.drop_front().drop_back().str(), isAngled});
    } else if (words[0] == "ifndef" && head.guard.empty()) {
      auto next = nextDirective();
      if (next.size() < 2 || next[0] != "define" || next[1] != rest)
        break;
      head.guard = rest;
    } else if (words[0] == "pragma" && rest == "once") {
      head.hasPragmaOnce = true;
    } else {
      break;
    }
  }
  return head;
}

static void sortRuns(std::vector<Include> &includes) {
  for (auto first = includes.begin(); first != includes.end();) {
    auto end = std::find_if(first, includes.end(), [](const Include &it) { return !it.rank; });
    std::ranges::stable_sort(first, end, {}, &Include::rank);
    first = end == first ? end + 1 : end;
  }
}

std::string Heads::find(StringRef name, StringRef kind) const {
  for (StringRef option : command.flags.searchPath)
    if (option.starts_with(kind) &&
        llvm::sys::fs::is_regular_file(joinPath(folderOf(option), name)))
      return joinPath(folderOf(option), name);
  return "";
}

/// Clang takes a folder that is the system's too for the system's alone.
bool Heads::mayBeSystems(StringRef path) const {
  return path.starts_with("/usr/") ||
         llvm::any_of(command.flags.systemFolders(),
                      [&](const std::string &it) { return path.starts_with(it + "/"); });
}

void Heads::resolve(Include &include, StringRef includer) const {
  std::string &path = include.path;
  path = llvm::sys::path::is_absolute(include.name)
             ? include.name
             : joinPath(llvm::sys::path::parent_path(includer), include.name);
  if (include.isAngled || !llvm::sys::fs::is_regular_file(path))
    path = include.isAngled ? "" : find(include.name, "-iquote");
  bool isSearched = path.empty();
  if (isSearched)
    path = find(include.name, "-I");
  include.isOwn = !path.empty() && !mayBeSystems(path);
  include.spelling = isSearched && !include.isOwn
                         ? "<" + include.name + ">"
                         : '"' +
                               joinPath(canonicalPath(llvm::sys::path::parent_path(path)),
                                        llvm::sys::path::filename(path)) +
                               '"';
  if (path.empty())
    include.rank = rankOfHeader(include.name);
}

const Head &Heads::of(const std::string &file) {
  auto [entry, isNew] = known.try_emplace(file);
  if (!isNew)
    return entry->second;
  auto changed = overlay.find(canonicalPath(file));
  Head head =
      headOf(changed == overlay.end() ? llvm::expectedToOptional(readFile(file)).value_or("")
                                      : changed->second);
  for (Include &include : head.includes)
    resolve(include, file);
  sortRuns(head.includes);
  return entry->second = std::move(head);
}

bool Heads::isReadOnce(const Include &include) {
  return include.isOwn ? of(include.path).hasPragmaOnce && of(include.path).guard.empty()
                       : include.rank && !StringRef(include.name).contains("assert");
}

} // namespace clang::gputidy
