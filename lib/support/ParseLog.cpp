#include "gpu-tidy/support/ParseLog.h"

#include "gpu-tidy/support/Files.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/xxhash.h"

namespace clang::gputidy {

std::vector<ParsedFile> ParseLog::userFiles(const SourceManager &sources) const {
  std::vector<ParsedFile> files;
  for (unsigned index = 1; index < sources.local_sloc_entry_size(); ++index) {
    const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
    if (!entry.isFile() || SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      continue;
    FileID file = sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset()));
    OptionalFileEntryRef found = sources.getFileEntryRefForID(file);
    if (auto text = sources.getBufferDataOrNone(file); text && found) {
      SmallString<256> name = found->getName();
      sources.getFileManager().makeAbsolutePath(name);
      files.push_back({canonicalPath(name), llvm::xxh3_64bits(*text)});
    }
  }
  llvm::append_range(files, precompiledFiles);
  return files;
}

static bool precedes(SourceLocation a, SourceLocation b, const SourceManager &sources) {
  if (!sources.isLoadedSourceLocation(a) || !sources.isLoadedSourceLocation(b))
    return sources.isBeforeInTranslationUnit(a, b);
  FileIDAndOffset left = sources.getDecomposedLoc(a);
  FileIDAndOffset right = sources.getDecomposedLoc(b);
  auto [isInSameHeader, isBefore] = sources.isInTheSameTranslationUnit(left, right);
  // Each header is loaded below the one that it builds on.
  return isInSameHeader ? isBefore : right.first < left.first;
}

llvm::StringRef missingNameIn(llvm::StringRef error) {
  for (llvm::StringRef words : {"undeclared identifier '", "unknown type name '", "named '"})
    if (error.contains(words))
      return error.split(words).second.split('\'').first;
  return "";
}

const MacroInfo *macroAt(Preprocessor &preprocessor, const IdentifierInfo &name,
                         SourceLocation at) {
  const SourceManager &sources = preprocessor.getSourceManager();
  const MacroDirective *history =
      name.hadMacroDefinition() ? preprocessor.getLocalMacroDirectiveHistory(&name) : nullptr;
  while (history && history->getLocation().isValid() &&
         !precedes(history->getLocation(), at, sources))
    history = history->getPrevious();
  return history && history->isDefined() ? history->getMacroInfo() : nullptr;
}

} // namespace clang::gputidy
