#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace clang::gputidy {

std::string joinPath(llvm::StringRef folder, const llvm::Twine &name);

/// Without `.` and `..`. Relative paths start at `base`, or else in the working directory.
std::string absolutePath(llvm::StringRef path, llvm::StringRef base = "");

/// One name for one file: absolute, with symbolic links resolved where they exist.
std::string canonicalPath(llvm::StringRef path);

/// The file of this program, with symbolic links resolved.
const std::string &programPath();

/// Relative to the working directory when the file is below it.
std::string displayPath(llvm::StringRef path);

/// Both are absolute. Goes up through `..` where it has to.
std::string relativePath(llvm::StringRef path, llvm::StringRef folder);

/// The folder that holds `path`, its parent, and so on up to the root.
std::vector<std::string> foldersAbove(llvm::StringRef path);

/// The top of the git work tree or submodule that holds the file; "" when there is none.
std::string workTreeOf(llvm::StringRef path);

/// Such as `include`: its name says that it holds headers for its neighbours.
bool isSharedFolder(llvm::StringRef folder);
/// Both are canonical. They are in one git work tree or, without git, where one project would
/// keep them.
bool isInProjectOf(llvm::StringRef source, llvm::StringRef header);
/// Errors start with the file's name.
llvm::Error fileError(llvm::StringRef path, const llvm::Twine &cause);
/// Refuses a pipe or a device, which might never end.
llvm::Expected<std::string> readFile(llvm::StringRef path);
/// Takes pipes too, for what the user names in an option, as in `--config-file=<(...)`.
llvm::Expected<std::string> readFileOrPipe(llvm::StringRef path);

/// Readers see the old file or the new one, never a part. An existing file keeps its permissions,
/// and its owner where that is allowed.
llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef contents);

llvm::StringRef withoutByteOrderMark(llvm::StringRef text);
bool startsWithAny(llvm::StringRef text, llvm::ArrayRef<llvm::StringRef> prefixes);

} // namespace clang::gputidy
