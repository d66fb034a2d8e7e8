#include "gpu-tidy/driver/Saving.h"

#include "gpu-tidy/report/Diff.h"
#include "gpu-tidy/support/Files.h"

#include "clang/Format/Format.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace clang::gputidy {

llvm::Expected<std::string> formatChanges(StringRef path, StringRef original, StringRef fixed,
                                          StringRef styleName) {
  if (styleName == "none" || styleName.empty())
    return fixed.str();
  auto style = format::getStyle(styleName, path, "none");
  if (!style)
    return fileError(path, "cannot format it in the style '" + styleName +
                               "': " + llvm::toString(style.takeError()));
  std::vector<StringRef> lines = linesOf(fixed);
  std::vector<tooling::Range> ranges;
  for (const Change &change : changesBetween(linesOf(original), lines))
    for (size_t line = change.newBegin; line < change.newEnd; ++line)
      ranges.emplace_back(lines[line].data() - fixed.data(), lines[line].rtrim().size());
  return tooling::applyAllReplacements(fixed, format::reformat(*style, fixed, ranges, path));
}

llvm::Error saveFixedFile(StringRef path, StringRef original, StringRef fixed) {
  namespace fs = llvm::sys::fs;
  // The folder is locked, since the file is about to be another one. Two runs take turns.
  int folder = open(llvm::sys::path::parent_path(path).str().c_str(), O_RDONLY | O_CLOEXEC);
  llvm::scope_exit unlock([&] { close(folder); });
  flock(folder, LOCK_EX);
  auto current = readFile(path);
  if (!current)
    return current.takeError();
  if (*current == fixed)
    return llvm::Error::success();
  if (*current != original)
    return fileError(path,
                     "it changed on disk while it was linted, so it was left alone; run again");
  if (auto permissions = fs::getPermissions(path);
      !fs::can_write(path) || (permissions && (*permissions & fs::all_write) == 0))
    return fileError(path, "it is read-only, so it was left alone");
  return replaceFile(path, fixed);
}

} // namespace clang::gputidy
