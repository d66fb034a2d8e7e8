#pragma once

#include "gpu-tidy/findings/Reports.h"

#include "clang/Basic/SourceManager.h"

namespace clang::gputidy {

/// Turns Clang's locations into plain ones.
class Places {
public:
  Places(const SourceManager &sources, const LangOptions &language)
      : sources(sources), language(language) {}

  const std::string &pathOf(FileID file);
  /// Code from a macro's body is placed at the macro's use.
  Place of(SourceRange range);

private:
  const SourceManager &sources;
  const LangOptions &language;
  std::map<FileID, std::string> paths;
};

} // namespace clang::gputidy
