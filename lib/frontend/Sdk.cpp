#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/frontend/Installation.h"

#include "gpu-tidy/frontend/BuiltinHeaders.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;

void addHipArguments(const Command &command, StringRef sdk, std::vector<std::string> &arguments) {
  std::string waveSize = std::to_string(command.target().waveSize);
  arguments.insert(arguments.end(),
                   {"-xhip", "-nogpuinc", "-nogpulib", "--rocm-path=" + builtinFolder().str(),
                    "-D__AMDGCN_WAVEFRONT_SIZE=" + waveSize,
                    "-D__AMDGCN_WAVEFRONT_SIZE__=" + waveSize, "-D__HIP_PLATFORM_AMD__=1",
                    "-isystem" + resourceFolder() + "/include/cuda_wrappers", "-include",
                    "gpu-tidy/hip_prelude.h"});
  if (command.isHipified)
    arguments.insert(arguments.end(), {"-include", "gpu-tidy/hipify.h"});
  if (!sdk.empty() && sdk != "/usr")
    arguments.push_back("-isystem" + joinPath(sdk, "include"));
}

/// The oldest that serves, so that an older `ptxas` still takes it.
std::string ptxVersionFor(StringRef architecture) {
  if (startsWithAny(architecture, {"sm_88", "sm_110"}))
    return "90";
  return startsWithAny(architecture, {"sm_103", "sm_121"}) ? "88" : "87";
}

void addCudaArguments(const Command &command, StringRef sdk, std::vector<std::string> &arguments) {
  arguments.insert(arguments.end(),
                   {"-xcuda", "-nogpulib", "-nogpuinc", "-Xclang", "-target-sdk-version=12.9",
                    "-Xclang", "-fcuda-allow-variadic-functions",
                    "--cuda-feature=+ptx" + ptxVersionFor(command.architecture),
                    // Only then does Clang take an `extern __shared__` that is no array.
                    "-Xclang", "-fgpu-rdc"});
  if (sdk.empty())
    arguments.insert(arguments.end(), {"--cuda-path=" + builtinFolder().str(), "-include",
                                       "gpu-tidy/cuda_prelude.h"});
  else
    arguments.insert(arguments.end(),
                     {"--cuda-path=" + sdk.str(), "-isystem" + joinPath(sdk, "include/cccl"),
                      "-include", "__clang_cuda_runtime_wrapper.h"});
  arguments.insert(arguments.end(), {"-include", "gpu-tidy/nvidia_intrinsics.h"});
  if (!command.flags.isClangCuda)
    arguments.insert(arguments.end(), {"-include", "gpu-tidy/nvcc.h"});
  if (!sdk.empty() && sdk != "/usr")
    arguments.push_back("-isystem" + joinPath(sdk, "include"));
}

} // namespace

/// Where the flags, the environment and custom say to look, in that order.
static std::vector<std::string> sdkRootsFor(const Flags &flags, Dialect dialect) {
  bool isHip = dialect == Dialect::Hip;
  std::vector<std::string> roots;
  for (StringRef option : flags.searchPath)
    if (option.ends_with("/include"))
      roots.push_back(llvm::sys::path::parent_path(folderOf(option)).str());
  roots.push_back(flags.sdkRoot);
  for (const char *name :
       isHip ? std::array{"ROCM_PATH", "HIP_PATH"} : std::array{"CUDA_PATH", "CUDA_HOME"})
    roots.push_back(llvm::sys::Process::GetEnv(name).value_or(""));
  for (const char *usual :
       isHip ? std::array{"/opt/rocm", "/usr/local"} : std::array{"/usr/local/cuda", "/opt/cuda"})
    roots.emplace_back(usual);
  roots.emplace_back("/usr");
  llvm::erase(roots, "");
  return roots;
}

std::string findSdk(const Command &command) {
  if (command.sdk == SdkChoice::None)
    return "";
  StringRef header =
      command.dialect == Dialect::Hip ? "include/hip/hip_runtime.h" : "include/cuda_runtime.h";
  for (const std::string &root : sdkRootsFor(command.flags, command.dialect))
    if (llvm::sys::fs::exists(joinPath(root, header)))
      return absolutePath(root);
  return "";
}

std::string findCudaProgram(StringRef name, const Command &command) {
  using llvm::sys::Process;
  if (command.sdk == SdkChoice::None)
    return "";
  std::vector<std::string> folders;
  for (const std::string &root : {command.sdkRootOfUser, Process::GetEnv("CUDA_PATH").value_or(""),
                                  Process::GetEnv("CUDA_HOME").value_or("")})
    if (!root.empty())
      folders.push_back(joinPath(absolutePath(root), "bin"));
  std::string path = Process::GetEnv("PATH").value_or("");
  // A relative one would lead into the linted project.
  for (StringRef folder : llvm::split(path, ':'))
    if (folder.starts_with("/"))
      folders.push_back(folder.str());
  for (const std::string &folder : folders)
    if (llvm::sys::fs::can_execute(joinPath(folder, name)))
      return joinPath(folder, name);
  return "";
}

std::vector<std::string> sdkArguments(const Command &command) {
  std::vector<std::string> arguments = {
      "--cuda-device-only", "--offload-arch=" + command.architecture,
      "-resource-dir=" + resourceFolder(), "--no-default-config", "-std=gnu++17", "-w",
      // As hipcc and nvcc have it. Linting and measuring then share a precompiled header.
      "-O3",
      // Errors by default in Clang, which hipcc or nvcc accept.
      "-Wno-c++11-narrowing", "-Wno-register", "-Wno-reserved-user-defined-literal",
      "-Wno-missing-template-arg-list-after-template-kw", "-ferror-limit=0",
      // A corrected typo would instantiate kernels with wrong types.
      "-fno-spell-checking"};
  std::string sdk = findSdk(command);
  if (command.dialect == Dialect::Hip)
    addHipArguments(command, sdk, arguments);
  else
    addCudaArguments(command, sdk, arguments);
  llvm::append_range(arguments, bundleArguments());
  // Behind an SDK, the built-in headers still stand in for the libraries that it lacks.
  arguments.push_back((sdk.empty() ? "-isystem" : "-idirafter") + builtinFolder().str());
  llvm::append_range(arguments, command.flags.language);
  if (!bundleFolder().empty())
    arguments.emplace_back("-stdlib=libstdc++");
  return arguments;
}

std::vector<std::string> userArguments(const Command &command) {
  std::vector<std::string> arguments = command.flags.macros;
  for (StringRef option : command.flags.searchPath) {
    StringRef folder = folderOf(option);
    // Elsewhere than in an `include`, a runtime header on its own is the project's wrapper.
    StringRef ending = folder.ends_with("/include") ? ".h" : "_api.h";
    bool holdsSdk = llvm::sys::fs::exists(joinPath(folder, "hip/hip_runtime" + ending)) ||
                    llvm::sys::fs::exists(joinPath(folder, "cuda_runtime" + ending));
    if (!holdsSdk)
      arguments.push_back(option.str());
  }
  // Before the system's own PyTorch, which does not parse without its flags.
  if (!command.torchHeaders.empty())
    arguments.push_back("-isystem" + joinPath(builtinFolder(), "pytorch/names"));
  for (const std::string &file : command.flags.forcedIncludes)
    arguments.insert(arguments.end(), {"-include", file});
  return arguments;
}

std::vector<std::string> searchPathVariables() {
  return {llvm::sys::Process::GetEnv("CPATH").value_or(""),
          llvm::sys::Process::GetEnv("CPLUS_INCLUDE_PATH").value_or("")};
}

} // namespace clang::gputidy
