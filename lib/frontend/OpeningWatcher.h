#pragma once

#include "clang/Lex/Preprocessor.h"

namespace clang::gputidy {

/// Notes the files of an opening's own includes, and whatever ties it to its place in a source.
class OpeningWatcher : public PPCallbacks {
public:
  OpeningWatcher(const Preprocessor &preprocessor, std::vector<std::string> &included)
      : preprocessor(preprocessor), included(included) {}

  bool canStandAlone() const { return pushed == 0 && !knowsItsPlace; }

  void InclusionDirective(SourceLocation hash, const Token &keyword, StringRef name, bool isAngled,
                          CharSourceRange range, OptionalFileEntryRef file, StringRef searchPath,
                          StringRef relativePath, const Module *module, bool isImported,
                          SrcMgr::CharacteristicKind kind) override;
  void FileSkipped(const FileEntryRef &file, const Token &name,
                   SrcMgr::CharacteristicKind kind) override;
  void MacroExpands(const Token &name, const MacroDefinition &definition, SourceRange range,
                    const MacroArgs *arguments) override;
  void PragmaDirective(SourceLocation location, PragmaIntroducerKind introducer) override;

  /// A header was included while it was being read.
  bool hasCycle() const { return cycleSeen; }

private:
  void noteSearchFrom(SourceLocation location);

  const Preprocessor &preprocessor;
  std::vector<std::string> &included;
  int pushed = 0;
  bool knowsItsPlace = false;
  bool cycleSeen = false;
};

} // namespace clang::gputidy
