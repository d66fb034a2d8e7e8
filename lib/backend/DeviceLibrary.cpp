#include "DeviceLibrary.h"
#include "gpu-tidy/frontend/Installation.h"

#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/TargetParser.h"

namespace clang::gputidy {
namespace {

using llvm::createStringError;
using llvm::StringRef;
using llvm::sys::fs::exists;
using Arguments = std::vector<std::string>;

void link(const std::string &file, Arguments &arguments) {
  if (exists(file))
    arguments.insert(arguments.end(), {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", file});
}

unsigned codeObjectVersionFor(const Command &command) {
  std::string folder = findRocmLibrary(command);
  bool isOld = !folder.empty() && !exists(joinPath(folder, "oclc_abi_version_600.bc"));
  return isOld && !StringRef(command.architecture).contains("generic") ? 5 : 6;
}

llvm::Expected<Arguments> hipArguments(const Command &command) {
  std::string folder = findRocmLibrary(command);
  // Even `threadIdx` is a call of the library in HIP's own headers.
  if (folder.empty() && !findSdk(command).empty())
    return createStringError("ROCm's device library was not found; install rocm-device-libs, or "
                             "set HIP_DEVICE_LIB_PATH to the folder of ocml.bc");
  Arguments arguments = {"-mcode-object-version=" + std::to_string(codeObjectVersionFor(command))};
  for (StringRef name : {"ocml.bc", "ockl.bc"})
    if (!folder.empty())
      link(joinPath(folder, name), arguments);
  return arguments;
}

} // namespace

std::string findRocmLibrary(const Command &command) {
  Arguments folders = {resourceFolder() + "/amdgcn/bitcode", "/opt/rocm/amdgcn/bitcode",
                       "/usr/lib/x86_64-linux-gnu/amdgcn/bitcode",
                       "/usr/lib/aarch64-linux-gnu/amdgcn/bitcode"};
  if (std::string sdk = findSdk(command); !sdk.empty())
    folders.insert(folders.begin(),
                   {joinPath(sdk, "amdgcn/bitcode"), joinPath(sdk, "lib/amdgcn/bitcode")});
  if (auto chosen = llvm::sys::Process::GetEnv("HIP_DEVICE_LIB_PATH"))
    folders = {*chosen};
  auto found = llvm::find_if(folders, [](StringRef it) { return exists(joinPath(it, "ocml.bc")); });
  return found == folders.end() ? "" : *found;
}

llvm::Expected<Arguments> deviceLibraryArguments(const Command &command) {
  if (command.target().vendor != command.dialect)
    return createStringError("its language cannot be compiled for " + command.architecture +
                             "; give another --offload-arch");
  if (command.dialect == Dialect::Hip)
    return hipArguments(command);
  Arguments arguments;
  if (std::string sdk = findSdk(command); !sdk.empty())
    for (StringRef folder : {"nvvm", "lib/cuda/nvvm"})
      link(joinPath(sdk, folder + "/libdevice/libdevice.10.bc"), arguments);
  return arguments;
}

void defineLibrarySettings(llvm::Module &module, const Command &command) {
  const Flags &flags = command.flags;
  llvm::AMDGPU::IsaVersion isa =
      llvm::AMDGPU::getIsaVersion(StringRef(command.architecture).split(':').first);
  bool isFast = flags.isOn("-ffast-math");
  const std::pair<StringRef, std::uint64_t> settings[] = {
      {"ISA_version", (isa.Major * 1000) + (isa.Minor * 100) + isa.Stepping},
      {"ABI_version", codeObjectVersionFor(command) * 100},
      {"wavefrontsize64", command.target().waveSize == 64},
      {"wavefrontsize_log2", llvm::Log2_32(command.target().waveSize)},
      {"finite_only_opt", isFast || flags.isOn("-ffinite-math-only")},
      {"unsafe_math_opt", isFast || flags.isOn("-funsafe-math-optimizations")},
      {"correctly_rounded_sqrt32", flags.isOn("-fhip-fp32-correctly-rounded-divide-sqrt", true)}};
  for (auto [name, value] : settings)
    if (llvm::GlobalVariable *setting = module.getNamedGlobal("__oclc_" + name.str());
        setting && setting->isDeclaration() && setting->getValueType()->isIntegerTy()) {
      setting->setInitializer(llvm::ConstantInt::get(setting->getValueType(), value));
      setting->setConstant(true);
      setting->setExternallyInitialized(false);
      setting->setLinkage(llvm::GlobalValue::InternalLinkage);
    }
}

} // namespace clang::gputidy
