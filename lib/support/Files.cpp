#include "gpu-tidy/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <filesystem>

namespace clang::gputidy {

namespace fs = llvm::sys::fs;
using llvm::StringRef;
using Path = llvm::SmallString<256>;

std::string joinPath(StringRef folder, const llvm::Twine &name) {
  Path joined = folder;
  llvm::sys::path::append(joined, name);
  return std::string(joined);
}

std::string absolutePath(StringRef path, StringRef base) {
  Path absolute = path;
  if (!base.empty())
    llvm::sys::path::make_absolute(base, absolute);
  if (fs::make_absolute(absolute))
    return path.str();
  // `link/..` is the parent of the link's target, which only the file system knows.
  Path real;
  if (StringRef(absolute).contains("/..") &&
      !fs::real_path(llvm::sys::path::parent_path(absolute), real)) {
    llvm::sys::path::append(real, llvm::sys::path::filename(absolute));
    absolute = real;
  }
  llvm::sys::path::remove_dots(absolute, true);
  return std::string(absolute);
}

std::string canonicalPath(StringRef path) {
  Path real;
  return fs::real_path(path, real) ? absolutePath(path) : std::string(real);
}

const std::string &programPath() {
  static const std::string path =
      llvm::sys::fs::getMainExecutable(program_invocation_name, nullptr);
  return path;
}

std::string displayPath(StringRef path) {
  for (const std::string &here : {absolutePath("."), canonicalPath(".")})
    if (StringRef rest = path; rest.consume_front(here) && rest.consume_front("/"))
      return rest.str();
  return path.str();
}

std::string relativePath(StringRef path, StringRef folder) {
  return std::filesystem::path(path.str()).lexically_relative(folder.str());
}

std::vector<std::string> foldersAbove(StringRef path) {
  std::vector<std::string> folders;
  while (!(path = llvm::sys::path::parent_path(path)).empty())
    folders.push_back(path.str());
  return folders;
}

std::string workTreeOf(StringRef path) {
  for (const std::string &folder : foldersAbove(path))
    if (fs::exists(joinPath(folder, ".git")))
      return folder;
  return "";
}

bool isSharedFolder(StringRef folder) {
  return llvm::is_contained<StringRef>({"include", "includes", "inc", "common", "src", "utils"},
                                       llvm::sys::path::filename(folder).lower());
}

bool isInProjectOf(StringRef source, StringRef header) {
  std::string tree = workTreeOf(source);
  if (tree != workTreeOf(header) || !tree.empty())
    return tree == workTreeOf(header);
  std::string relative = relativePath(header, llvm::sys::path::parent_path(source));
  StringRef below = relative;
  while (below.consume_front("../")) {
  }
  return below == relative || !below.contains('/') || isSharedFolder(below.split('/').first);
}

llvm::Error fileError(StringRef path, const llvm::Twine &cause) {
  return llvm::createStringError(displayPath(path) + ": " + cause);
}

llvm::Expected<std::string> readFile(StringRef path) {
  if (fs::exists(path) && !fs::is_regular_file(path))
    return fileError(path, "not a regular file");
  return readFileOrPipe(path);
}

llvm::Expected<std::string> readFileOrPipe(StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path, false, false, true);
  if (!buffer)
    return fileError(path, buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

llvm::Error replaceFile(StringRef path, StringRef contents) {
  auto cannotWrite = [&](const std::string &cause) {
    return fileError(path, "cannot write it: " + cause);
  };
  if (fs::exists(path) && !fs::is_regular_file(path))
    return cannotWrite("not a regular file");
  // It starts like the file, so that one which a killed process leaves in the cache is pruned too.
  auto temporary = fs::TempFile::create(
      joinPath(llvm::sys::path::parent_path(absolutePath(path)),
               llvm::sys::path::filename(path).take_front(16) + ".gpu-tidy-%%%%%%%%.tmp"));
  if (!temporary)
    return cannotWrite(llvm::toString(temporary.takeError()));
  llvm::raw_fd_ostream out(temporary->FD, false);
  out << contents;
  out.flush();
  std::error_code failure = out.error();
  out.clear_error();
  if (fs::file_status old; !failure && !fs::status(path, old)) {
    // Only root may give a file away; anyone else's copy is simply theirs.
    std::ignore = fs::changeFileOwnership(temporary->FD, old.getUser(), old.getGroup());
    failure = fs::setPermissions(temporary->FD, old.permissions());
  }
  if (failure) {
    llvm::consumeError(temporary->discard());
    return cannotWrite(failure.message());
  }
  if (llvm::Error error = temporary->keep(path))
    return cannotWrite(llvm::toString(std::move(error)));
  return llvm::Error::success();
}

StringRef withoutByteOrderMark(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  return text;
}

bool startsWithAny(StringRef text, llvm::ArrayRef<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

} // namespace clang::gputidy
