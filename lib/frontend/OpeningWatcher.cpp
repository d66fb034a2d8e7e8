#include "OpeningWatcher.h"

namespace clang::gputidy {

/// A user's header is included by its whole path here, which has no place in the search path.
void OpeningWatcher::noteSearchFrom(SourceLocation location) {
  knowsItsPlace |= !preprocessor.getSourceManager().isInSystemHeader(location);
}

void OpeningWatcher::InclusionDirective(SourceLocation hash, const Token &keyword,
                                        StringRef /*name*/, bool /*isAngled*/,
                                        CharSourceRange /*range*/, OptionalFileEntryRef file,
                                        StringRef /*searchPath*/, StringRef /*relativePath*/,
                                        const Module * /*module*/, bool /*isImported*/,
                                        SrcMgr::CharacteristicKind /*kind*/) {
  const SourceManager &sources = preprocessor.getSourceManager();
  if (file && !sources.getFileEntryRefForID(sources.getFileID(hash)))
    included.push_back(file->getName().str());
  if (keyword.getIdentifierInfo()->isStr("include_next"))
    noteSearchFrom(hash);
}

void OpeningWatcher::FileSkipped(const FileEntryRef &file, const Token &name,
                                 SrcMgr::CharacteristicKind kind) {
  const SourceManager &sources = preprocessor.getSourceManager();
  if (SrcMgr::isSystem(kind))
    return;
  for (SourceLocation at = sources.getExpansionLoc(name.getLocation()); at.isValid();
       at = sources.getIncludeLoc(sources.getFileID(at)))
    cycleSeen |= sources.getFileEntryForID(sources.getFileID(at)) == file;
}

void OpeningWatcher::MacroExpands(const Token &name, const MacroDefinition &definition,
                                  SourceRange /*range*/, const MacroArgs * /*arguments*/) {
  if (!definition.getMacroInfo()->isBuiltinMacro())
    return;
  StringRef word = name.getIdentifierInfo()->getName();
  knowsItsPlace |= word == "__BASE_FILE__" || word == "__INCLUDE_LEVEL__";
  if (word == "__has_include_next")
    noteSearchFrom(name.getLocation());
}

void OpeningWatcher::PragmaDirective(SourceLocation /*location*/, PragmaIntroducerKind introducer) {
  if (introducer == PIK___pragma)
    return;
  // For `_Pragma` too, the lexer now stands before the pragma's words.
  const char *text =
      static_cast<const Lexer *>(preprocessor.getCurrentLexer())->getBufferLocation();
  StringRef words = StringRef(text, std::strcspn(text, "\r\n\"/"));
  pushed += int(words.contains("push")) - int(words.contains("pop"));
}

} // namespace clang::gputidy
