#include "gpu-tidy/tidy/Host.h"

namespace clang::gputidy {

Host &host() {
  class ClangTidy : public Host {
    bool isEditor() const override { return false; }
  };
  static ClangTidy clangTidy;
  return clangTidy;
}

} // namespace clang::gputidy
