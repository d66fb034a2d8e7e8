#pragma once

#include "llvm/Support/JSON.h"

namespace clang::gputidy {

/// JSON holds only UTF-8, and sources and paths need not be that.
inline std::string jsonText(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

} // namespace clang::gputidy
