#include "SkippedIncludes.h"

#include "gpu-tidy/support/Wrap.h"

#include "clang/Basic/FileManager.h"
#include "clang/Lex/Preprocessor.h"

namespace clang::gputidy {

static thread_local std::vector<std::string> awaited;

void skipIncludesOf(llvm::ArrayRef<std::string> files) { awaited = files; }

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
  auto found = awaited.empty() || isInSystemFile(preprocessor)
                   ? awaited.end()
                   : llvm::find_if(awaited, [&](StringRef it) {
                       return preprocessor.getFileManager().getOptionalFileRef(it) == file;
                     });
  if (found == awaited.end())
    return realShouldEnter(search, preprocessor, file, isImport, hasModules, module, isFirst);
  awaited.erase(found);
  return false;
}

} // namespace clang::gputidy
