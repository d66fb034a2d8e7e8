#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace clang::gputidy {

/// clang-tidy's `--line-filter`. Its own parser would link in the whole static analyzer.
class LineFilter {
public:
  static llvm::Expected<LineFilter> parse(const std::string &text);

  bool passesAll() const { return files.empty(); }
  bool passes(llvm::StringRef path, unsigned line) const;

private:
  struct File {
    /// The end of a path.
    std::string name;
    /// Empty for the whole file.
    std::vector<std::pair<unsigned, unsigned>> ranges;
  };
  std::vector<File> files;
};

} // namespace clang::gputidy
