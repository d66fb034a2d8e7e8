#include "Stamp.h"

#include "gpu-tidy/support/Files.h"

#include "clang/Basic/MakeSupport.h"
#include "llvm/Support/FileSystem.h"

namespace clang::gputidy {

static std::string escapedForMake(llvm::StringRef path) {
  llvm::SmallString<128> escaped;
  quoteMakeTarget(path, escaped);
  return escaped.str().str();
}

llvm::Error writeStamp(llvm::StringRef path, const Project &project, const RunOptions &options) {
  // A file without device code was not parsed, but a change to its headers may give it some.
  std::set<std::string> inputs = project.scannedFiles();
  for (const Unit &unit : project.units)
    for (const ParsedFile &file : unit.report.files)
      inputs.insert(file.path);
  for (const std::string &given : options.paths)
    for (const std::string &folder : foldersAbove(absolutePath(given)))
      if (std::string config = joinPath(folder, ".gpu-tidy"); llvm::sys::fs::exists(config))
        inputs.insert(config);
  for (const Unit &unit : project.units)
    if (!unit.config->baseline.empty())
      inputs.insert(unit.config->baseline);
  if (!options.baseline.empty())
    inputs.insert(absolutePath(options.baseline));
  std::string rule = escapedForMake(path) + ":";
  for (const std::string &input : inputs)
    rule += " \\\n  " + escapedForMake(input);
  if (llvm::Error error = replaceFile(path.str() + ".d", rule + "\n"))
    return error;
  return replaceFile(path, "");
}

} // namespace clang::gputidy
