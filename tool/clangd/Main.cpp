#include "Editor.h"
#include "gpu-tidy/frontend/Installation.h"

namespace clang::clangd {
int clangdMain(int argc, char **argv);
} // namespace clang::clangd

int main(int argc, char **argv) {
  using namespace clang::gputidy;
  std::vector<char *> arguments(argv, argv + argc);
  bool hasResourceFolder = false;
  for (int index = 1; index < argc; ++index) {
    auto [name, value] = llvm::StringRef(argv[index]).ltrim('-').split('=');
    hasResourceFolder |= name == "resource-dir";
    if (name == "compile-commands-dir")
      editor().databaseFolder = value.empty() && index + 1 < argc ? argv[index + 1] : value.str();
  }
  // clangd would look for Clang's headers beside this program.
  std::string resourceOption = "--resource-dir=" + resourceFolder();
  if (!hasResourceFolder)
    arguments.push_back(resourceOption.data());
  arguments.push_back(nullptr);
  return clang::clangd::clangdMain(static_cast<int>(arguments.size()) - 1, arguments.data());
}
