#include "Opening.h"

#include "IncludeOrder.h"

#include "gpu-tidy/support/Files.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {

namespace {

/// Past this many openings, only the source's own includes add more.
constexpr size_t MostNestedOpenings = 128;

struct Include {
  std::string name;
  bool isAngled = false;
  std::optional<unsigned> rank;
};

/// The directives at the top of a file, up to the first that could change what an include means.
struct Head {
  std::string guard;
  std::vector<Include> includes;
};

Head headOf(const std::string &text) {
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
    } else if (words[0] != "pragma" || rest != "once") {
      break;
    }
  }
  return head;
}

class OpeningFinder {
public:
  OpeningFinder(const Command &command, const Overlay &overlay, ArrayRef<std::string> spent)
      : command(command), overlay(overlay), spent(spent) {}

  std::vector<Opening> run() {
    Opening opening{.openFiles = {canonicalPath(command.file)},
                    .isOfLibraries = command.torchHeaders.empty()};
    for (const std::string &name : command.flags.forcedIncludes) {
      opening.includes.push_back('"' + name + '"');
      opening.names.push_back(name);
      opening.isOfLibraries &= name.starts_with("gpu-tidy/");
      all.push_back(opening);
    }
    opening.openFiles.clear();
    addFrom(command.file, opening);
    return std::move(all);
  }

private:
  std::string find(StringRef name, StringRef kind) const {
    for (StringRef option : command.flags.searchPath)
      if (option.starts_with(kind) &&
          llvm::sys::fs::is_regular_file(joinPath(folderOf(option), name)))
        return joinPath(folderOf(option), name);
    return "";
  }

  /// Clang takes a folder that is the system's too for the system's alone.
  bool mayBeSystems(StringRef path) const {
    return path.starts_with("/usr/") ||
           llvm::any_of(command.flags.systemFolders(),
                        [&](const std::string &it) { return path.starts_with(it + "/"); });
  }

  /// Sorts each run of those includes whose order means nothing.
  void putInOrder(std::vector<Include> &includes) const {
    for (Include &include : includes)
      if (auto rank = rankOfHeader(include.name);
          rank && include.isAngled && find(include.name, "-I").empty())
        include.rank = rank;
    for (auto first = includes.begin(); first != includes.end();) {
      auto end = std::find_if(first, includes.end(), [](const Include &it) { return !it.rank; });
      std::ranges::stable_sort(first, end, {}, &Include::rank);
      first = end == first ? end + 1 : end;
    }
  }

  void addFrom(const std::string &file, Opening opening) {
    std::string key = canonicalPath(file);
    if (!visited.insert(key).second)
      return;
    auto changed = overlay.find(key);
    Head head =
        headOf(changed == overlay.end() ? llvm::expectedToOptional(readFile(file)).value_or("")
                                        : changed->second);
    putInOrder(head.includes);
    opening.openFiles.push_back(key);
    if (!head.guard.empty())
      opening.guards.push_back(head.guard);
    for (const Include &include : head.includes) {
      if (opening.openFiles.size() > 1 && all.size() > MostNestedOpenings)
        return;
      std::string path = llvm::sys::path::is_absolute(include.name)
                             ? include.name
                             : joinPath(llvm::sys::path::parent_path(file), include.name);
      if (include.isAngled || !llvm::sys::fs::is_regular_file(path))
        path = include.isAngled ? "" : find(include.name, "-iquote");
      std::string spelling = "<" + include.name + ">";
      if (path.empty())
        path = find(include.name, "-I");
      else
        spelling = '"' +
                   joinPath(canonicalPath(llvm::sys::path::parent_path(path)),
                            llvm::sys::path::filename(path)) +
                   '"';
      if (path.empty() && opening.isOfLibraries && llvm::is_contained(spent, include.name))
        continue;
      if (!path.empty() && !mayBeSystems(path))
        addFrom(path, opening);
      opening.includes.push_back(spelling);
      opening.names.push_back(include.name);
      opening.isOfLibraries &= path.empty();
      all.push_back(opening);
    }
  }

  const Command &command;
  const Overlay &overlay;
  ArrayRef<std::string> spent;
  std::set<std::string> visited;
  std::vector<Opening> all;
};

} // namespace

std::vector<Opening> openingsOf(const Command &command, const Overlay &overlay,
                                ArrayRef<std::string> spent) {
  return OpeningFinder(command, overlay, spent).run();
}

} // namespace clang::gputidy
