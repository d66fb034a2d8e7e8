#pragma once

#include "gpu-tidy/support/Cache.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang::gputidy {

/// Notes every path that Clang asks about, found or not.
class WatchedFileSystem : public llvm::vfs::ProxyFileSystem {
public:
  WatchedFileSystem(llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> inner, Lookups &lookups)
      : ProxyFileSystem(std::move(inner)), lookups(lookups) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override {
    auto found = ProxyFileSystem::status(path);
    // What else is in a folder does not matter, unless it is listed.
    if (found && found->isDirectory())
      lookups.isFolder(path.str());
    else if (found.getError() == std::errc::no_such_file_or_directory)
      lookups.stamps.try_emplace(path.str(), FileStamp{path.str()});
    else
      lookups.note(path.str());
    return found;
  }

  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &path) override {
    lookups.note(path.str());
    // Opening a pipe would wait for a writer.
    if (auto found = ProxyFileSystem::status(path); found && found->isOther())
      return std::make_error_code(std::errc::invalid_argument);
    auto file = ProxyFileSystem::openFileForRead(path);
    if (file)
      lookups.opened.insert(path.str());
    return file;
  }

  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &folder,
                                          std::error_code &error) override {
    lookups.note(folder.str());
    return ProxyFileSystem::dir_begin(folder, error);
  }

private:
  Lookups &lookups;
};

} // namespace clang::gputidy
