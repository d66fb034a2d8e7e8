#include "gpu-tidy/frontend/Installation.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

namespace clang::gputidy {

const std::string &bundleFolder() {
  static const std::string folder = [] {
    std::string beside = absolutePath("../../lib/gpu-tidy", programPath());
    return llvm::sys::fs::is_directory(beside) ? beside : "";
  }();
  return folder;
}

static std::string llvmRoot() {
  return bundleFolder().empty() ? GPU_TIDY_LLVM_ROOT : bundleFolder();
}

std::string resourceFolder() { return llvmRoot() + "/lib/clang/22"; }

std::string clangPath() { return llvmRoot() + "/bin/clang++"; }

std::vector<std::string> bundleArguments() {
  if (bundleFolder().empty())
    return {};
  std::string machine = llvm::Triple(llvm::sys::getProcessTriple()).getArchName().str();
  return {"--sysroot=" + bundleFolder(), "-idirafter/usr/local/include",
          "-idirafter/usr/include/" + machine + "-linux-gnu", "-idirafter/usr/include"};
}

} // namespace clang::gputidy
