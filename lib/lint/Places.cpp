#include "Places.h"

#include "gpu-tidy/support/Files.h"

#include "clang/Lex/Lexer.h"

namespace clang::gputidy {

const std::string &Places::pathOf(FileID file) {
  auto [entry, isNew] = paths.try_emplace(file);
  if (OptionalFileEntryRef found = isNew ? sources.getFileEntryRefForID(file) : std::nullopt) {
    SmallString<256> name = found->getName();
    sources.getFileManager().makeAbsolutePath(name);
    entry->second = canonicalPath(name);
  }
  return entry->second;
}

Place Places::of(SourceRange range) {
  SourceLocation begin = sources.getFileLoc(range.getBegin());
  SourceLocation last = range.getEnd().isMacroID() && !sources.isMacroArgExpansion(range.getEnd())
                            ? sources.getExpansionRange(range.getEnd()).getEnd()
                            : sources.getFileLoc(range.getEnd());
  auto [file, offset] = sources.getDecomposedLoc(begin);
  if (sources.getFileID(last) != file || sources.getFileOffset(last) < offset)
    last = begin;
  unsigned end = sources.getFileOffset(last) + Lexer::MeasureTokenLength(last, sources, language);
  return {pathOf(file), offset, end - offset, sources.getLineNumber(file, offset),
          sources.getColumnNumber(file, offset)};
}

} // namespace clang::gputidy
