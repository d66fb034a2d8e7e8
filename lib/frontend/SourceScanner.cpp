#include "gpu-tidy/frontend/SourceScanner.h"
#include "gpu-tidy/frontend/Installation.h"

#include "gpu-tidy/support/Files.h"

#include "gpu-tidy/frontend/BuiltinHeaders.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {
namespace {

namespace fs = llvm::sys::fs;
using llvm::ArrayRef;
using llvm::StringRef;

/// How far above a file its project's shared headers are looked for.
constexpr size_t MostFoldersUp = 5;

bool hasExtension(StringRef path, ArrayRef<StringRef> extensions) {
  return llvm::is_contained(extensions, llvm::sys::path::extension(path));
}

bool isLibraryHeader(StringRef name) {
  static const std::vector<BuiltinHeader> builtin = builtinHeadersFor({});
  bool isRuntimes = startsWithAny(name, {"hip", "cuda"}) &&
                    llvm::any_of(builtin, [&](const BuiltinHeader &it) { return it.name == name; });
  return !name.contains('.') || isRuntimes || startsWithAny(name, {"hip/", "sys/"}) ||
         fs::exists(joinPath("/usr/include", name)) ||
         (!bundleFolder().empty() && fs::exists(joinPath(bundleFolder(), "usr/include/" + name)));
}

} // namespace

bool isSourceName(StringRef path) {
  return hasExtension(path, {".hip", ".cu", ".cpp", ".cc", ".cxx", ".c++", ".C", ".c"});
}

bool isHeaderName(StringRef path) {
  return hasExtension(path, {".h", ".hpp", ".cuh", ".hh", ".hxx", ".hiph"});
}

const Outline &SourceScanner::outline(StringRef path) {
  auto [entry, isNew] = files.try_emplace(path);
  // An unreadable file is reported when it is linted or included.
  if (isNew)
    entry->second = outlineOf(llvm::expectedToOptional(readFile(path)).value_or(""));
  return entry->second;
}

ArrayRef<std::string> SourceScanner::subfoldersOf(StringRef folder) {
  auto [entry, isNew] = subfolders.try_emplace(folder);
  std::error_code error;
  if (isNew)
    for (fs::directory_iterator item(folder, error), end; !error && item != end;
         item.increment(error))
      if (isSharedFolder(item->path()))
        entry->second.push_back(item->path());
  llvm::sort(entry->second);
  return entry->second;
}

std::string SourceScanner::findNearby(StringRef name, StringRef from) {
  std::vector<std::string> above = foldersAbove(from);
  for (const std::string &folder : ArrayRef(above).drop_back().take_front(MostFoldersUp)) {
    if (fs::is_regular_file(joinPath(folder, name)))
      return folder;
    for (const std::string &candidate : subfoldersOf(folder))
      if (fs::is_regular_file(joinPath(candidate, name)))
        return candidate;
    if (fs::exists(joinPath(folder, ".git")))
      break;
  }
  return "";
}

/// The folder that leads to it, if only one does.
std::string SourceScanner::findInWorkTree(StringRef name, StringRef from) {
  std::string tree = workTreeOf(canonicalPath(from));
  auto [entry, isNew] = headers.try_emplace(tree);
  std::error_code error;
  if (isNew && !tree.empty())
    for (fs::recursive_directory_iterator item(tree, error, false), end; item != end;
         item.increment(error)) {
      if (llvm::sys::path::filename(item->path()).starts_with("."))
        item.no_push();
      else if (isHeaderName(item->path()) && item->type() == fs::file_type::regular_file)
        entry->second.push_back(item->path());
    }
  std::string ending = "/" + name.str();
  auto found =
      llvm::filter_to_vector(entry->second, [&](StringRef it) { return it.ends_with(ending); });
  return found.size() == 1 ? StringRef(found.front()).drop_back(ending.size()).str() : "";
}

Scan SourceScanner::scan(StringRef file, ArrayRef<std::string> givenFolders, bool mayGuess,
                         ArrayRef<std::string> systemFolders) {
  Scan scan{.own = outline(canonicalPath(file)).signs};
  std::vector<std::string> folders = givenFolders;
  std::set<std::string> surelyIncluded;
  std::vector<std::pair<std::string, bool>> pending = {{file.str(), true}};
  while (!pending.empty()) {
    auto [current, isSure] = std::move(pending.back());
    pending.pop_back();
    const Outline &contents = outline(canonicalPath(current));
    scan.all.add(contents.signs);
    scan.sure.add(isSure ? contents.sure : GpuSigns());
    for (const Outline::Include &include : contents.includes) {
      auto holdsIt = [&](StringRef it) {
        return fs::is_regular_file(absolutePath(include.name, it));
      };
      std::string folder = llvm::sys::path::parent_path(current).str();
      if (include.isAngled || !holdsIt(folder)) {
        auto found = llvm::find_if(folders, holdsIt);
        folder = found == folders.end() ? "" : *found;
      }
      bool isGuessed = folder.empty() && mayGuess && !isLibraryHeader(include.name) &&
                       llvm::none_of(systemFolders, holdsIt);
      if (isGuessed)
        folder = findNearby(include.name, current);
      if (isGuessed && folder.empty() && !include.isAngled)
        folder = findInWorkTree(include.name, current);
      if (isGuessed && !folder.empty()) {
        // A wrapper such as `vendors/musa.h` means the library's `<musa.h>`, not itself.
        if (absolutePath(include.name, folder) == current)
          continue;
        folders.push_back(folder);
        scan.guessedSearchPath.push_back("-I" + folder);
      }
      if (folder.empty() && startsWithAny(include.name, {"ATen/", "c10/", "torch/", "THC/"}))
        scan.torchHeaders.insert(include.name);
      if (folder.empty())
        continue;
      std::string path = absolutePath(include.name, folder);
      std::string key = canonicalPath(path);
      bool isNewlySure = isSure && !include.isConditional && surelyIncluded.insert(key).second;
      if (scan.included.insert(key).second || isNewlySure)
        pending.emplace_back(path, isNewlySure);
    }
  }
  scan.hasTorch =
      llvm::any_of(llvm::concat<const std::string>(ArrayRef(folders), systemFolders),
                   [](StringRef it) { return fs::exists(joinPath(it, "ATen/ATen.h")); });
  return scan;
}

} // namespace clang::gputidy
