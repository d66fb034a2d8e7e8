#include "gpu-tidy/findings/Edit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

namespace clang::gputidy {

bool Fix::isUtf8() const {
  return llvm::all_of(edits, [](const Edit &it) { return llvm::json::isUTF8(it.text); });
}

void sortEdits(std::vector<Edit> &edits) {
  llvm::stable_sort(edits, [](const Edit &a, const Edit &b) {
    return std::pair(a.span.begin, a.span.end) < std::pair(b.span.begin, b.span.end);
  });
}

unsigned lineStartIn(llvm::StringRef text, unsigned offset) {
  return text.take_front(offset).find_last_of("\r\n") + 1;
}

unsigned lineEndIn(llvm::StringRef text, unsigned offset) {
  return std::min(text.find_first_of("\r\n", offset), text.size());
}

Span linesAround(llvm::StringRef text, Span span) {
  return {lineStartIn(text, span.begin), lineEndIn(text, span.end)};
}

std::string applyEdits(llvm::StringRef text, llvm::ArrayRef<Edit> edits) {
  std::string result;
  unsigned copied = 0;
  for (const Edit &edit : edits) {
    result += text.slice(copied, edit.span.begin);
    result += edit.text;
    copied = edit.span.end;
  }
  result += text.substr(copied);
  return result;
}

} // namespace clang::gputidy
