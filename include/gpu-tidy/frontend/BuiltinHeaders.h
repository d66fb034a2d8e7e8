#pragma once

#include "gpu-tidy/frontend/Command.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang::gputidy {

/// Where the built-in headers appear in `fileSystemFor`.
llvm::StringRef builtinFolder();

struct BuiltinHeader {
  std::string name;
  /// Ends with a zero byte, and lasts as long as the program.
  llvm::StringRef text;
};
std::vector<BuiltinHeader> builtinHeadersFor(const Command &command);

/// The disk with the built-in headers added, and without an SDK that the command must not see.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> fileSystemFor(const Command &command);

} // namespace clang::gputidy
