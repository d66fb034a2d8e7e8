#include "gpu-tidy/report/Outcome.h"

#include "gpu-tidy/support/Files.h"

namespace clang::gputidy {

llvm::StringRef Outcome::textOf(const std::string &file) const {
  auto found = texts.find(file);
  return found == texts.end() ? llvm::StringRef() : found->second;
}

std::string Outcome::nameOf(const std::string &file) const {
  auto found = names.find(file);
  return found == names.end() ? displayPath(file) : found->second;
}

llvm::StringRef levelOf(const Report &report) {
  if (report.isError)
    return "error";
  return report.severity == Severity::Warning ? "warning" : "remark";
}

Span linesAround(llvm::StringRef text, Span span) {
  return {static_cast<unsigned>(text.take_front(span.begin).find_last_of("\r\n") + 1),
          static_cast<unsigned>(std::min(text.find_first_of("\r\n", span.end), text.size()))};
}

} // namespace clang::gputidy
