#include "Includers.h"

#include "Folders.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/Support/Path.h"

namespace clang::gputidy {

using llvm::sys::path::filename;

/// Outside git, a project reaches as far up as the folder that holds its `include`.
static std::string projectFolderOf(const std::string &header) {
  if (std::string tree = workTreeOf(header); !tree.empty())
    return tree;
  std::vector<std::string> above = foldersAbove(header);
  // Those nearer the root, such as `/usr/include`, are no project's.
  for (size_t level = 0; level < 3 && level + 3 < above.size(); ++level)
    if (isSharedFolder(above[level]))
      return above[level + 1];
  return above.front();
}

const Includers::Index &Includers::indexOf(const std::string &folder) {
  auto [entry, isNew] = indices.try_emplace(folder);
  if (isNew)
    forEachSourceIn(
        folder,
        [&](const std::string &file) {
          for (const Outline::Include &include : scanner.outline(canonicalPath(file)).includes)
            entry->second.emplace(filename(include.name), file);
        },
        llvm::consumeError);
  return entry->second;
}

std::set<std::string> Includers::candidatesFor(const std::string &header) {
  const Index &index = indexOf(projectFolderOf(header));
  std::set<std::string> reached;
  for (std::vector<std::string> pending = {header}; !pending.empty();) {
    auto includers = index.equal_range(filename(pending.back()).str());
    pending.pop_back();
    for (const auto &[name, file] : llvm::make_range(includers))
      if (reached.insert(file).second)
        pending.push_back(file);
  }
  std::erase_if(reached, [](const std::string &it) { return !isSourceName(it); });
  return reached;
}

} // namespace clang::gputidy
