#include "SkippedIncludes.h"

#include "gpu-tidy/support/Wrap.h"

#include "clang/Basic/FileManager.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::gputidy {

/// The next one is the last.
static thread_local std::vector<std::string> awaited;

void skipIncludesOf(llvm::ArrayRef<std::string> files) {
  awaited.assign(files.rbegin(), files.rend());
}

bool endSkipping() { return std::exchange(awaited, {}).empty(); }

/// What it includes is the system's too, which it was not when it was precompiled alone.
static bool isInSystemFile(const Preprocessor &preprocessor) {
  FileID file = preprocessor.getCurrentFileLexer()->getFileID();
  return SrcMgr::isSystem(
      preprocessor.getSourceManager().getSLocEntry(file).getFile().getFileCharacteristic());
}

GPU_TIDY_WRAP(bool, ShouldEnter,
              "_ZN5clang12HeaderSearch22ShouldEnterIncludeFileERNS_12PreprocessorENS_"
              "12FileEntryRefEbbPNS_6ModuleERb",
              void *search, Preprocessor &preprocessor, FileEntryRef file, bool isImport,
              bool hasModules, Module *module, bool &isFirst) {
  if (awaited.empty() || preprocessor.getFileManager().getOptionalFileRef(awaited.back()) != file ||
      isInSystemFile(preprocessor))
    return realShouldEnter(search, preprocessor, file, isImport, hasModules, module, isFirst);
  awaited.pop_back();
  return false;
}

} // namespace clang::gputidy
