#include "Ptxas.h"

#include "ResourceRemarks.h"
#include "Workbench.h"
#include "gpu-tidy/frontend/Sdk.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ObjectFile.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;

std::optional<unsigned> numberBefore(StringRef text, StringRef words) {
  unsigned value = 0;
  if (!text.contains(words) || text.split(words).first.rsplit(' ').second.getAsInteger(10, value))
    return std::nullopt;
  return value;
}

/// Lays out declarations such as `.shared .align 4 .b8 tile[4096];`.
unsigned declaredSharedBytes(StringRef ptx) {
  unsigned total = 0;
  for (StringRef line : llvm::split(ptx, '\n')) {
    if (!line.contains(".shared .align ") || line.contains(".extern"))
      continue;
    unsigned alignment = 1;
    unsigned bits = 0;
    unsigned count = 1;
    StringRef rest = line.split(".align ").second;
    rest.consumeInteger(10, alignment);
    rest.split('.').second.drop_front().consumeInteger(10, bits);
    rest.split('[').second.consumeInteger(10, count);
    total = llvm::alignTo(total, alignment) + (bits / 8 * count);
  }
  return total;
}

void addCodeSizes(StringRef cubin, std::map<std::string, Resources> &kernels) {
  auto object = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(cubin));
  if (!object)
    return;
  for (const llvm::object::SectionRef &section : object->getBinary()->sections())
    if (StringRef name = llvm::expectedToOptional(section.getName()).value_or("");
        name.consume_front(".text.") && kernels.contains(name.str()))
      kernels[name.str()].codeBytes = section.getSize();
}

} // namespace

std::map<std::string, Resources> readPtxasReport(StringRef report, StringRef cubin) {
  std::map<std::string, Resources> kernels;
  for (StringRef part : llvm::drop_begin(llvm::split(report, "Compiling entry function '"))) {
    Resources &kernel = kernels[part.split('\'').first.str()];
    kernel.vectorRegisters = numberBefore(part, " registers");
    kernel.scratchBytes = numberBefore(part, " bytes stack frame");
    // The functions that it calls follow it.
    for (StringRef function : llvm::drop_begin(llvm::split(part, "Function properties for "))) {
      kernel.spillStoreBytes = kernel.spillStoreBytes.value_or(0) +
                               numberBefore(function, " bytes spill stores").value_or(0);
      kernel.spillLoadBytes = kernel.spillLoadBytes.value_or(0) +
                              numberBefore(function, " bytes spill loads").value_or(0);
    }
    kernel.sharedBytes = numberBefore(part, " bytes smem").value_or(0);
    if (kernel.spillStoreBytes)
      kernel.spilledRegisters = llvm::divideCeil(*kernel.spillStoreBytes, 4);
  }
  addCodeSizes(cubin, kernels);
  return kernels;
}

std::string toolkitVersionIn(StringRef banner) {
  return banner.split(", release ").second.split(", V").second.take_until(llvm::isSpace).str();
}

llvm::Error assemble(StringRef ptx, StringRef kernel, const Command &command,
                     Resources &resources) {
  Resources llvm = compiledByLlvm();
  resources = llvm;
  resources.sharedBytes = declaredSharedBytes(ptx);
  std::string ptxas = findCudaProgram("ptxas", command);
  if (ptxas.empty())
    return llvm::createStringError("its registers need the CUDA toolkit's ptxas; put that on "
                                   "PATH, or set CUDA_PATH");
  Workbench bench;
  bench.write("kernel.ptx", ptx);
  auto report = bench.run({ptxas, "-v", "-arch", command.architecture, bench.path("kernel.ptx"),
                           "-o", bench.path("kernel.cubin")});
  if (!report)
    return report.takeError();
  resources = readPtxasReport(*report, bench.path("kernel.cubin"))[kernel.str()];
  std::string version =
      toolkitVersionIn(llvm::expectedToOptional(bench.run({ptxas, "--version"})).value_or(""));
  resources.compiler = llvm.compiler + " and ptxas " + StringRef(version).rsplit('.').first.str();
  resources.compilerVersion = llvm.compilerVersion + " and " + version;
  return llvm::Error::success();
}

} // namespace clang::gputidy
