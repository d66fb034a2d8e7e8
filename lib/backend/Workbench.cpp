#include "Workbench.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

namespace clang::gputidy {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

Workbench::Workbench() {
  if (std::error_code code = fs::createUniqueDirectory("gpu-tidy", folder)) {
    problem = "cannot make a temporary folder: " + code.message();
    folder.clear();
  }
}

Workbench::~Workbench() {
  if (!folder.empty())
    std::ignore = fs::remove_directories(folder);
}

std::string Workbench::path(const llvm::Twine &name) const { return joinPath(folder, name); }

void Workbench::write(const llvm::Twine &name, StringRef text) {
  if (!problem.empty())
    return;
  std::ignore = fs::create_directories(llvm::sys::path::parent_path(path(name)));
  problem = llvm::toString(replaceFile(path(name), text));
}

llvm::Expected<std::string> Workbench::run(llvm::ArrayRef<std::string> command) {
  write("log", "");
  if (!problem.empty())
    return llvm::createStringError(problem);
  std::string log = path("log");
  std::string complaint;
  int status = llvm::sys::ExecuteAndWait(
      command.front(), std::vector<StringRef>(command.begin(), command.end()), std::nullopt,
      {StringRef(), StringRef(log), StringRef(log)}, 0, 0, &complaint);
  auto said = readFile(log);
  if (status == 0 || !said)
    return said;
  for (StringRef line : llvm::split(*said, '\n'))
    if (complaint.empty() && (line.contains("error") || line.contains("fatal")))
      complaint = line.trim();
  return llvm::createStringError(llvm::sys::path::filename(command.front()) + " failed: " +
                                 (complaint.empty() ? StringRef(*said).trim() : complaint));
}

} // namespace clang::gputidy
