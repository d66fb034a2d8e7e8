#include "gpu-tidy/support/Dependencies.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

namespace clang::gputidy {

Dependencies Dependencies::of(const Lookups &lookups, llvm::ArrayRef<ParsedFile> userFiles) {
  std::map<llvm::StringRef, const ParsedFile *> parsed;
  for (const ParsedFile &file : userFiles)
    parsed[file.path] = &file;
  Dependencies all{.folders = {lookups.folders.begin(), lookups.folders.end()}};
  for (const auto &[name, stamp] : lookups.stamps) {
    // A precompiled header may be pruned. What it was made from is listed too.
    if (isCachePath(name))
      continue;
    auto own = lookups.opened.contains(name) ? parsed.find(canonicalPath(name)) : parsed.end();
    if (own == parsed.end())
      all.otherPaths.push_back(stamp);
    else
      all.userFiles.push_back({name, *own->second});
  }
  // What an overlay stands in for was never opened.
  for (const UserFile &opened : all.userFiles)
    parsed.erase(opened.parsed.path);
  for (const auto &[path, file] : parsed)
    all.userFiles.push_back({file->path, *file});
  return all;
}

bool Dependencies::isCurrent(const Overlay &overlay) const {
  auto isSame = [&](const UserFile &file) {
    auto changed = overlay.find(file.parsed.path);
    auto text =
        changed == overlay.end() ? llvm::expectedToOptional(readFile(file.name)) : changed->second;
    return text && llvm::xxh3_64bits(*text) == file.parsed.hash &&
           canonicalPath(file.name) == file.parsed.path;
  };
  // One source's own header can be another's system header, whose text is not recorded.
  auto isHidden = [&](const std::string &path) {
    return llvm::none_of(userFiles, [&](const UserFile &it) { return it.parsed.path == path; }) &&
           llvm::is_contained(llvm::map_range(otherPaths, std::mem_fn(&FileStamp::identity)),
                              FileStamp::of(path).identity);
  };
  return llvm::none_of(llvm::make_first_range(overlay), isHidden) &&
         llvm::all_of(userFiles, isSame) &&
         std::ranges::all_of(otherPaths, &FileStamp::isCurrent) &&
         llvm::all_of(folders, [](auto &it) { return llvm::sys::fs::is_directory(it); });
}

void Dependencies::addTo(Lookups &lookups) const {
  for (const UserFile &file : userFiles) {
    lookups.note(file.name);
    lookups.opened.insert(file.name);
  }
  for (const FileStamp &stamp : otherPaths)
    lookups.stamps.try_emplace(stamp.path, stamp);
  lookups.folders.insert(folders.begin(), folders.end());
}

void transfer(Archive &archive, ParsedFile &it) { archive(it.path, it.hash); }

static void transfer(Archive &archive, Dependencies::UserFile &it) { archive(it.name, it.parsed); }

void transfer(Archive &archive, Dependencies &it) {
  archive(it.userFiles, it.otherPaths, it.folders);
}

} // namespace clang::gputidy
