#include "gpu-tidy/rewrite/Edit.h"

namespace clang::gputidy {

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
