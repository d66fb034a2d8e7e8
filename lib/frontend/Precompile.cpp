#include "Precompile.h"

#include "gpu-tidy/frontend/BuiltinHeaders.h"
#include "gpu-tidy/frontend/Command.h"
#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>

namespace clang::gputidy {

namespace fs = llvm::sys::fs;

/// With less room, each file would build the header only to lose it.
constexpr std::uint64_t RoomForHeader = 64ULL << 20;

static StringRef macroNameOf(StringRef definition) {
  return definition.take_while([](char c) { return c != '=' && c != '('; });
}

static bool isMacroOption(StringRef option) { return startsWithAny(option, {"-D", "-U"}); }

bool Footprint::mentions(StringRef identifier) const {
  return llvm::binary_search(identifiers, llvm::xxh3_64bits(identifier));
}

bool Footprint::isChangedBy(StringRef option, Lookups &lookups) const {
  if (isMacroOption(option))
    return mentions(macroNameOf(option.drop_front(2)));
  StringRef folder = folderOf(option);
  return llvm::any_of(includeNames, [&](StringRef name) {
    // One look at `bits` settles a hundred names.
    if (auto [top, rest] = name.split('/');
        !rest.empty() && !top.empty() && !lookups.isFolder(joinPath(folder, top)))
      return false;
    std::string path = joinPath(folder, name);
    return lookups.note(path).identity != 0 && fs::is_regular_file(path);
  });
}

void Foundation::putUnder(CompilerInstance &compiler) const {
  PreprocessorOptions &settings = compiler.getPreprocessorOpts();
  settings.ImplicitPCHInclude = header;
  // Clang's own validation misses changed macros and search paths; the cache's does not.
  settings.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  // Defining these again would undo what the header made of them.
  llvm::erase_if(settings.Macros, [&](const auto &macro) {
    return llvm::is_contained(options, (macro.second ? "-U" : "-D") + macro.first);
  });
}

void dropNeedlessRechecks(Sema &sema) {
  sema.UnusedFileScopedDecls.erase(sema.UnusedFileScopedDecls.begin(nullptr, true),
                                   sema.UnusedFileScopedDecls.end());
  sema.DeclsToCheckForDeferredDiags.remove_if([](const Decl *it) { return isFromSdk(*it); });
}

class PrecompileAction::Recorder : public PPCallbacks {
public:
  explicit Recorder(PrecompileAction &action) : action(action) {}

  void InclusionDirective(SourceLocation /*hash*/, const Token &keyword, StringRef name,
                          bool isAngled, CharSourceRange /*range*/, OptionalFileEntryRef file,
                          StringRef /*searchPath*/, StringRef /*relativePath*/,
                          const Module * /*module*/, bool /*isImported*/,
                          SrcMgr::CharacteristicKind /*kind*/) override {
    record(name, file);
    if (file && isAngled && keyword.getIdentifierInfo()->isStr("include"))
      action.angled.try_emplace(name.str(), *file);
  }

  void HasInclude(SourceLocation /*location*/, StringRef name, bool /*isAngled*/,
                  OptionalFileEntryRef file, SrcMgr::CharacteristicKind /*kind*/) override {
    record(name, file);
  }

private:
  void record(StringRef name, OptionalFileEntryRef file) {
    action.names.insert(name.str());
    if (file)
      action.files.insert(file->getName().str());
  }

  PrecompileAction &action;
};

class PrecompileAction::Generator : public PCHGenerator {
public:
  // Without times, a file that was only touched is still known to be included.
  Generator(PrecompileAction &action, CompilerInstance &compiler)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), "", "", action.result,
                     compiler.getCodeGenOpts(), {}, /*AllowASTWithErrors=*/true,
                     /*IncludeTimestamps=*/false),
        action(action) {}

  bool shouldSkipFunctionBody(Decl *decl) override { return isNeedlessBody(*decl); }

  void HandleTranslationUnit(ASTContext &context) override {
    action.takeStock();
    if (getDiagnostics().hasErrorOccurred())
      return;
    dropNeedlessRechecks(action.getCompilerInstance().getSema());
    // Clang cannot tell where the last entry of a loaded header ends, so it must not be a macro's.
    context.getSourceManager().createFileID(llvm::MemoryBuffer::getMemBuffer("", "<end>"),
                                            SrcMgr::C_System);
    PCHGenerator::HandleTranslationUnit(context);
    action.hasWritten(getWriter());
  }

private:
  PrecompileAction &action;
};

std::unique_ptr<ASTConsumer> PrecompileAction::CreateASTConsumer(CompilerInstance &compiler,
                                                                 StringRef /*file*/) {
  compiler.getLangOpts().CompilingPCH = true;
  compiler.getPreprocessor().addPPCallbacks(std::make_unique<Recorder>(*this));
  return std::make_unique<Generator>(*this, compiler);
}

void PrecompileAction::takeStock() {
  Preprocessor &preprocessor = getCompilerInstance().getPreprocessor();
  names.insert(footprint.includeNames.begin(), footprint.includeNames.end());
  footprint.includeNames = {names.begin(), names.end()};
  for (const auto &identifier : preprocessor.getIdentifierTable())
    footprint.identifiers.push_back(llvm::xxh3_64bits(identifier.getKey()));
  llvm::sort(footprint.identifiers);
  footprint.identifiers.erase(llvm::unique(footprint.identifiers), footprint.identifiers.end());
  for (const auto &[name, file] : angled) {
    HeaderFileInfo &info = preprocessor.getHeaderSearchInfo().getFileInfo(file);
    const IdentifierInfo *guard = info.getControllingMacro(preprocessor.getExternalSource());
    if (info.isPragmaOnce || (guard && guard->hasMacroDefinition()))
      spentIncludes.push_back(name);
  }
}

bool PrecompileAction::runOn(CompilerInstance &compiler) {
  compiler.getFrontendOpts().ProgramAction = frontend::GeneratePCH;
  // The parse that follows reuses the memory.
  compiler.getFrontendOpts().DisableFree = false;
  compiler.ExecuteAction(*this);
  return result->IsComplete;
}

std::optional<FileStamp> PrecompileAction::saveIn(StringRef folder) const {
  StringRef bytes(result->Data.data(), result->Data.size());
  // Other processes may still be reading the header that this one supersedes.
  std::string path = cachePath(folder, {std::to_string(llvm::xxh3_64bits(bytes))}, ".pch");
  if (llvm::errorToBool(replaceFile(path, bytes)))
    return std::nullopt;
  return FileStamp::of(path);
}

std::string emptySource() { return joinPath(builtinFolder(), "gpu-tidy/empty.h"); }

void buildAlone(StringRef entry, llvm::function_ref<void()> build) {
  StringRef folder = llvm::sys::path::parent_path(entry);
  int file = -1;
  if (fs::create_directories(folder) ||
      fs::openFileForWrite(joinPath(folder, "lock"), file, fs::CD_OpenAlways))
    return;
  // Each entry has a byte of its own in that file.
  flock lock{.l_type = F_WRLCK,
             .l_whence = SEEK_SET,
             .l_start =
                 static_cast<off_t>(llvm::xxh3_64bits(llvm::sys::path::filename(entry)) >> 34),
             .l_len = 1};
  fcntl(file, F_SETLKW, &lock);
  if (auto space = fs::disk_space(folder); !space || space->available >= RoomForHeader)
    build();
  std::ignore = fs::closeFile(file);
}

} // namespace clang::gputidy
