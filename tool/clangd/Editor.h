#pragma once

#include "gpu-tidy/tidy/Host.h"

#include "llvm/Support/JSON.h"

#include <mutex>

namespace clang::gputidy {

/// What gpu-clangd remembers between the steps of clangd that it takes part in.
class Editor : public Host {
public:
  struct HeaderError {
    std::string file;
    unsigned offset;
    std::string message;
  };

  bool isEditor() const override { return true; }
  void addEarlierErrors(StringRef file, SourceManager &sources, ParseLog &log) override;
  void willShow(StringRef file, ArrayRef<Report> reports) override;

  void setHeaderErrors(StringRef file, std::vector<HeaderError> errors);

  /// Gives our diagnostics in a `publishDiagnostics` message their severity and source.
  void adjust(llvm::json::Object &published);

  /// The command for a HIP or CUDA file. Nothing for any other file, which is left to clangd.
  std::optional<std::vector<std::string>> commandFor(StringRef file) const;

  /// From `--compile-commands-dir`.
  std::string databaseFolder;

private:
  std::mutex mutex;
  std::map<std::string, std::vector<HeaderError>> headerErrors;
  std::map<std::string, std::vector<Report>> shown;
};

Editor &editor();

} // namespace clang::gputidy
