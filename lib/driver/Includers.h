#pragma once

#include "gpu-tidy/frontend/SourceScanner.h"

#include <map>

namespace clang::gputidy {

/// Finds the sources of a project that may include a header, by the names in their includes.
class Includers {
public:
  explicit Includers(SourceScanner &scanner) : scanner(scanner) {}

  /// `header` is canonical. A namesake in another folder brings its includers too.
  std::set<std::string> candidatesFor(const std::string &header);

private:
  /// The files that include each file name.
  using Index = std::multimap<std::string, std::string>;

  const Index &indexOf(const std::string &folder);

  SourceScanner &scanner;
  std::map<std::string, Index> indices;
};

} // namespace clang::gputidy
