#include "SourceLoops.h"

#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/support/RawTokens.h"

namespace clang::gputidy {

SourceLoops::SourceLoops(const BuildInput &input, LoopNamer nameLoop) : overlay(input.overlay) {
  for (const std::string &path : input.userFiles) {
    File &file = files[path];
    file.text = overlay.contains(path) ? overlay.at(path)
                                       : llvm::expectedToOptional(readFile(path)).value_or("");
    StringRef text = file.text;
    unsigned line = 1;
    unsigned counted = 0;
    int braces = 0;
    int parentheses = 0;
    std::optional<size_t> open;
    // The `do` loops whose `while` is still to come, with their depth in braces.
    std::vector<std::pair<size_t, int>> waiting;
    forEachRawToken(text, [&](const TextToken &token) {
      if (token.isInDirective)
        return;
      line += text.slice(std::exchange(counted, token.offset), token.offset).count('\n');
      braces += static_cast<int>(token.kind == tok::l_brace) -
                static_cast<int>(token.kind == tok::r_brace);
      parentheses += static_cast<int>(token.kind == tok::l_paren) -
                     static_cast<int>(token.kind == tok::r_paren);
      if (open && token.kind == tok::r_paren && parentheses == 0)
        file.loops[*std::exchange(open, std::nullopt)].lastLine = line;
      if (token.text != "for" && token.text != "while" && token.text != "do")
        return;
      size_t index = file.loops.size();
      if (token.text == "while" && !waiting.empty() && waiting.back().second == braces) {
        index = waiting.back().first;
        waiting.pop_back();
      } else {
        unsigned column = token.offset - text.take_front(token.offset).rfind('\n');
        file.loops.push_back({nameLoop(path, line, column), token.offset});
      }
      if (token.text == "do")
        return waiting.push_back({index, braces});
      file.loops[index].firstLine = line;
      open = index;
      parentheses = 0;
    });
  }
}

LoopId SourceLoops::at(const std::string &file, unsigned line, unsigned skipped) const {
  if (auto found = files.find(file); found != files.end())
    for (const Loop &loop : llvm::reverse(found->second.loops))
      if (loop.firstLine <= line && line <= loop.lastLine && line > 0 && skipped-- == 0)
        return loop.id;
  return "";
}

Overlay SourceLoops::withRolled(const std::set<LoopId> &rolled) const {
  Overlay texts = overlay;
  for (const auto &[path, file] : files)
    for (const Loop &loop : llvm::reverse(file.loops))
      // Of two pragmas, nvcc obeys the later.
      if (rolled.contains(loop.id))
        texts.try_emplace(path, file.text)
            .first->second.insert(loop.offset, R"(_Pragma("unroll 1") )");
  return texts;
}

} // namespace clang::gputidy
