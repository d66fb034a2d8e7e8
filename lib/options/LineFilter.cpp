#include "gpu-tidy/options/LineFilter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <yaml-cpp/yaml.h>

namespace clang::gputidy {

llvm::Expected<LineFilter> LineFilter::parse(const std::string &text) {
  auto invalid = [] {
    return llvm::createStringError(
        R"(--line-filter: expected a list such as [{"name":"a.hip","lines":[[1,9]]}])");
  };
  LineFilter filter;
  try {
    YAML::Node root = YAML::Load(text);
    if (!root.IsSequence() && !root.IsNull())
      return invalid();
    for (const auto &item : root) {
      File &file = filter.files.emplace_back(File{item["name"].as<std::string>()});
      if (item["lines"])
        file.ranges = item["lines"].as<decltype(file.ranges)>();
    }
  } catch (const YAML::Exception &) {
    return invalid();
  }
  return filter;
}

bool LineFilter::passes(llvm::StringRef path, unsigned line) const {
  auto holdsLine = [&](auto range) { return range.first <= line && line <= range.second; };
  return passesAll() || llvm::any_of(files, [&](const File &file) {
           return path.ends_with(llvm::sys::path::remove_leading_dotslash(file.name)) &&
                  (file.ranges.empty() || llvm::any_of(file.ranges, holdsLine));
         });
}

} // namespace clang::gputidy
