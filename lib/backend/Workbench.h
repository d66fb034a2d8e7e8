#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Error.h"

namespace clang::gputidy {

/// A temporary folder in which the toolkit's programs get their files.
class Workbench {
public:
  Workbench();
  ~Workbench();
  Workbench(const Workbench &) = delete;
  Workbench &operator=(const Workbench &) = delete;

  std::string path(const llvm::Twine &name) const;
  /// Makes the folders on the way. A failure shows in the next `run`.
  void write(const llvm::Twine &name, llvm::StringRef text);
  /// All that the program prints. An error has its first complaint.
  llvm::Expected<std::string> run(llvm::ArrayRef<std::string> command);

private:
  llvm::SmallString<128> folder;
  std::string problem;
};

} // namespace clang::gputidy
