#include "gpu-tidy/measure/FixedBuild.h"

#include "gpu-tidy/findings/Merge.h"
#include "gpu-tidy/support/Files.h"

namespace clang::gputidy {

namespace {

/// The files with the fixes made, and the way back from a place in them.
class FixedSources {
public:
  FixedSources(ArrayRef<const Report *> fixes, Overlay overlay) : texts(std::move(overlay)) {
    for (auto &[path, edits] : editsOf(fixes)) {
      File &file = files[path];
      file.edits = std::move(edits);
      file.original = texts.contains(path) ? texts[path]
                                           : llvm::expectedToOptional(readFile(path)).value_or("");
      texts[path] = applyEdits(file.original, file.edits);
    }
  }

  const Overlay &overlay() const { return texts; }

  LoopId loopAt(const std::string &path, unsigned line, unsigned column) const {
    auto file = files.find(path);
    if (file == files.end())
      return loopIdOf(path, line, column);
    StringRef rest = texts.at(path);
    for (unsigned passed = 1; passed < line; ++passed)
      rest = rest.split('\n').second;
    size_t offset = texts.at(path).size() - rest.size() + column - 1;
    for (const Edit &edit : file->second.edits) {
      if (offset < edit.span.begin)
        break;
      if (offset < edit.span.begin + edit.text.size())
        return NewLoop;
      offset = offset - edit.text.size() + edit.span.end - edit.span.begin;
    }
    StringRef before = StringRef(file->second.original).take_front(offset);
    return loopIdOf(path, before.count('\n') + 1, before.size() - before.rfind('\n'));
  }

private:
  struct File {
    std::string original;
    std::vector<Edit> edits;
  };
  Overlay texts;
  std::map<std::string, File> files;
};

} // namespace

std::vector<KernelBuild> buildWithFixes(const BuildRequest &request, const Overlay &overlay,
                                        StringRef cacheFolder) {
  FixedSources sources(request.fixes, overlay);
  return buildKernels({*request.command, sources.overlay(), request.userFiles, cacheFolder},
                      request.kernels, [&](StringRef path, unsigned line, unsigned column) {
                        return sources.loopAt(path.str(), line, column);
                      });
}

} // namespace clang::gputidy
