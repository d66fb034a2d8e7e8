#include "gpu-tidy/frontend/Makefile.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;
using Variables = llvm::StringMap<std::string>;

constexpr unsigned DeepestExpansion = 4;

/// What cannot be expanded keeps its `$`, and is dropped later.
std::string expand(StringRef text, const Variables &variables, unsigned depth) {
  std::string result;
  for (size_t at = 0; (at = text.find('$')) != StringRef::npos;) {
    size_t close = text.find_first_of(")}", at);
    auto value = variables.find(text.slice(at + 2, close));
    if (close == StringRef::npos || value == variables.end() || depth > DeepestExpansion) {
      result += text.take_front(at + 1);
      text = text.drop_front(at + 1);
      continue;
    }
    result += text.take_front(at).str() + expand(value->second, variables, depth + 1);
    text = text.drop_front(close + 1);
  }
  return result + text.str();
}

std::vector<std::string> unconditionalLines(StringRef text) {
  std::vector<std::string> lines;
  std::string line;
  int depth = 0;
  for (StringRef part : llvm::split(text, '\n')) {
    part = part.split('#').first.trim();
    bool continues = part.consume_back("\\");
    line += part.str() + " ";
    if (continues)
      continue;
    StringRef word = StringRef(line).take_while(llvm::isAlpha);
    depth += llvm::is_contained<StringRef>({"ifeq", "ifneq", "ifdef", "ifndef"}, word);
    if (depth == 0)
      lines.push_back(line);
    depth -= word == "endif" && depth > 0;
    line.clear();
  }
  return lines;
}

} // namespace

llvm::Expected<std::optional<Flags>> flagsFromMakefile(StringRef folder) {
  std::string path = joinPath(folder, "Makefile");
  auto text = readFile(path);
  if (bool isSpecial = false; !text && !llvm::sys::fs::is_other(path, isSpecial) && isSpecial)
    return text.takeError();
  if (llvm::errorToBool(text.takeError()))
    return std::nullopt;
  std::vector<std::string> lines = unconditionalLines(*text);
  Variables variables;
  for (StringRef line : lines)
    if (auto [name, value] = line.split('='); !value.empty())
      variables.try_emplace(name.rtrim(" \t:?+"), value.trim());

  std::vector<std::string> arguments;
  for (const std::string &line : lines) {
    std::string expanded = expand(line, variables, 0);
    llvm::SmallVector<StringRef> words;
    llvm::SplitString(expanded, words);
    for (size_t at = 0; at < words.size(); ++at) {
      StringRef word = words[at].starts_with("-") ? words[at] : words[at].split('=').second;
      std::string option =
          word == "-I" && at + 1 < words.size() ? ("-I" + words[++at]).str() : word.str();
      word = option;
      bool isWanted = word.starts_with("-D") || word.starts_with("-std=") ||
                      (word.starts_with("-I") &&
                       llvm::sys::fs::is_directory(absolutePath(word.drop_front(2), folder)));
      if (isWanted && word.size() > 2 && word.find_first_of("$\"'\\`") == StringRef::npos &&
          !llvm::is_contained(arguments, option))
        arguments.push_back(option);
    }
  }
  // The C++ library and SDKs that are parsed here need more than old programs ask for.
  llvm::erase_if(arguments, [](StringRef it) {
    return it.ends_with("++11") || it.ends_with("++0x") || it.ends_with("++14");
  });
  Flags flags;
  llvm::cantFail(flags.add(arguments, folder));
  StringRef all = *text;
  if (all.contains("hipcc") != all.contains("nvcc"))
    flags.dialect = all.contains("hipcc") ? Dialect::Hip : Dialect::Cuda;
  return flags;
}

} // namespace clang::gputidy
