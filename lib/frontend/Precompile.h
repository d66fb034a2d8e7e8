#pragma once

#include "gpu-tidy/support/Cache.h"

#include "clang/Frontend/FrontendAction.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang::gputidy {

/// What could have made a precompiled header differ, other than its files.
struct Footprint {
  /// The names that it includes or asks about. A folder with one of them would take its place.
  std::vector<std::string> includeNames;
  /// Sorted hashes. A macro of any other name cannot have changed it.
  std::vector<std::uint64_t> identifiers;

  bool mentions(StringRef identifier) const;
  bool isChangedBy(StringRef option, Lookups &lookups) const;
};

inline void transfer(Archive &archive, Footprint &it) { archive(it.includeNames, it.identifiers); }

/// A precompiled header that a parse starts from, with the user's options that it was made with.
struct Foundation {
  std::string header;
  std::vector<std::string> options;

  void putUnder(CompilerInstance &compiler) const;
};

/// Unlike Clang's own action it writes no file, as a full disk would then end the process.
class PrecompileAction : public ASTFrontendAction {
public:
  /// False if the header did not come about.
  bool runOn(CompilerInstance &compiler);
  /// Nothing when the disk refuses it.
  std::optional<FileStamp> saveIn(StringRef folder) const;

  Footprint footprint;
  std::set<std::string> files;
  /// The angled includes that do nothing when they come again.
  std::vector<std::string> spentIncludes;

protected:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef file) override;

  /// The last moment at which the parse can be looked at.
  virtual void hasWritten(ASTWriter & /*writer*/) {}

private:
  class Generator;
  class Recorder;

  void takeStock();

  std::shared_ptr<PCHBuffer> result = std::make_shared<PCHBuffer>();
  std::set<std::string> names;
  std::map<std::string, FileEntryRef> angled;
};

/// The file that precompiling starts from. All else comes in through forced includes.
std::string emptySource();

/// Runs `build` while no other process does so for this cache entry, unless the folder cannot take
/// a header.
void buildAlone(StringRef entry, llvm::function_ref<void()> build);

} // namespace clang::gputidy
