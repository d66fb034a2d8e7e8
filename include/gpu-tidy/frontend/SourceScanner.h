#pragma once

#include "gpu-tidy/frontend/Outline.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

#include <set>
#include <string>
#include <vector>

namespace clang::gputidy {

bool isSourceName(llvm::StringRef path);
bool isHeaderName(llvm::StringRef path);

/// A file and the project headers that it may include, under any condition.
struct Scan {
  GpuSigns own;
  GpuSigns all;
  /// Those that no `#if` can switch off, other than an `#ifndef` such as an include guard.
  GpuSigns sure;
  /// Canonical paths.
  std::set<std::string> included;
  /// `-I` options for folders nearby that hold otherwise missing includes.
  std::vector<std::string> guessedSearchPath;
  /// The includes of PyTorch's headers, and whether any folder holds that library.
  std::set<std::string> torchHeaders;
  bool hasTorch = false;

  /// It has device code of its own, or uses a GPU runtime as well. A plain C++ file may well
  /// include a header that is written for both sides.
  bool isGpuCode() const {
    return own.deviceCode || (all.deviceCode && (all.hip || all.cuda)) || own.hip;
  }
};

/// Reads sources as text, which is a thousand times quicker than parsing them.
class SourceScanner {
public:
  /// An include is guessed at only if neither `folders` nor `systemFolders` hold it.
  Scan scan(llvm::StringRef file, llvm::ArrayRef<std::string> folders, bool mayGuess,
            llvm::ArrayRef<std::string> systemFolders = {});

  /// Scans this in place of what is on disk.
  void setContents(llvm::StringRef file, llvm::StringRef text) { files[file] = outlineOf(text); }

  /// `path` is canonical.
  const Outline &outline(llvm::StringRef path);

private:
  std::string findNearby(llvm::StringRef name, llvm::StringRef from);
  std::string findInWorkTree(llvm::StringRef name, llvm::StringRef from);
  llvm::ArrayRef<std::string> subfoldersOf(llvm::StringRef folder);

  llvm::StringMap<Outline> files;
  llvm::StringMap<std::vector<std::string>> subfolders;
  /// The headers of each work tree.
  llvm::StringMap<std::vector<std::string>> headers;
};

} // namespace clang::gputidy
