#include "Folders.h"

#include "gpu-tidy/frontend/SourceScanner.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

llvm::Error checkIsText(StringRef path) {
  auto text = readFile(path);
  if (!text)
    return text.takeError();
  StringRef bytes = *text;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
    return fileError(path, "it is UTF-16, which Clang cannot read; save it as UTF-8");
  return bytes.contains('\0') ? fileError(path, "it is a binary file, not source code")
                              : llvm::Error::success();
}

llvm::Expected<std::vector<std::string>> entriesOf(StringRef folder) {
  std::vector<std::string> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error))
    entries.push_back(entry->path());
  if (error)
    return fileError(folder, error.message());
  llvm::sort(entries);
  return entries;
}

void forEachSourceIn(StringRef folder, llvm::function_ref<void(const std::string &)> visit,
                     llvm::function_ref<void(llvm::Error)> fail) {
  auto entries = entriesOf(folder);
  if (!entries)
    return fail(entries.takeError());
  for (const std::string &entry : *entries) {
    StringRef name = llvm::sys::path::filename(entry);
    if (name.starts_with("."))
      continue;
    if (!fs::is_directory(entry)) {
      if (isSourceName(entry) || isHeaderName(entry))
        visit(entry);
    } else if (!fs::is_symlink_file(entry) && name != "CMakeFiles" &&
               !fs::exists(joinPath(entry, "CMakeCache.txt"))) {
      forEachSourceIn(entry, visit, fail);
    }
  }
}

} // namespace clang::gputidy
