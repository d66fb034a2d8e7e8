#include "Places.h"

#include "gpu-tidy/support/Files.h"

#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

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

std::vector<ParsedFile> Places::userFiles() {
  std::vector<ParsedFile> files;
  for (unsigned index = 1; index < sources.local_sloc_entry_size(); ++index) {
    const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile() || SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      continue;
    FileID file = sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset()));
    if (auto text = sources.getBufferDataOrNone(file); text && !pathOf(file).empty())
      files.push_back({pathOf(file), llvm::xxh3_64bits(*text)});
  }
  return files;
}

} // namespace clang::gputidy
