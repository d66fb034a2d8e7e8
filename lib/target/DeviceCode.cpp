#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

namespace clang::gputidy {

const FunctionDecl *enclosingFunction(const Decl &decl) {
  return dyn_cast_or_null<FunctionDecl>(decl.getParentFunctionOrMethod());
}

const FunctionDecl &outsideLambdas(const FunctionDecl &function) {
  const FunctionDecl *outer = enclosingFunction(function);
  return outer && isLambdaCallOperator(&function) ? outsideLambdas(*outer) : function;
}

bool isKernel(const FunctionDecl &function) { return function.hasAttr<CUDAGlobalAttr>(); }

std::string symbolOf(const FunctionDecl &kernel) {
  std::unique_ptr<MangleContext> mangler(kernel.getASTContext().createMangleContext());
  if (!mangler->shouldMangleDeclName(&kernel))
    return kernel.getNameAsString();
  std::string symbol;
  llvm::raw_string_ostream out(symbol);
  mangler->mangleName(GlobalDecl(&kernel, KernelReferenceKind::Kernel), out);
  return symbol;
}

bool isDeviceCode(const FunctionDecl &function) {
  // Clang marks every lambda and constexpr function as implicitly `__device__`.
  const auto *device = function.getAttr<CUDADeviceAttr>();
  if (isKernel(function) || (device && !device->isImplicit()))
    return true;
  const FunctionDecl *outer = enclosingFunction(function);
  return outer && isDeviceCode(*outer);
}

bool isHostCode(const FunctionDecl &function) {
  if (isDeviceCode(function))
    return false;
  // An unmarked lambda may be launched, unless it would take references along.
  return isLambdaCallOperator(&function)
             ? cast<CXXMethodDecl>(function).getParent()->getLambdaCaptureDefault() == LCD_ByRef &&
                   enclosingFunction(function) && isHostCode(*enclosingFunction(function))
             : !function.hasAttr<CUDADeviceAttr>();
}

bool isHostVariable(const Decl &decl) {
  const auto *variable = dyn_cast<VarDecl>(&decl);
  const FunctionDecl *owner =
      variable && variable->hasLocalStorage() ? enclosingFunction(*variable) : nullptr;
  return owner && isHostCode(*owner);
}

bool isFromSystem(const Decl &decl) {
  const Decl *written = &decl;
  if (const auto *function = dyn_cast<FunctionDecl>(&decl)) {
    if (const FunctionDecl *definition = function->getDefinition())
      written = definition;
    else if (function->getBuiltinID() != 0)
      return true;
  }
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  return written->getLocation().isInvalid() ||
         sources.isInSystemHeader(sources.getExpansionLoc(written->getLocation()));
}

bool isSdkHeader(StringRef path) {
  constexpr StringRef Folders[] = {"/gpu-tidy-builtin/",
                                   "/lib/clang/",
                                   "/include/c++/",
                                   "/crt/",
                                   "/hip/amd_detail/",
                                   "/hip/hcc_detail/",
                                   "/hip/nvidia_detail/",
                                   "/hip/hip_",
                                   "/bits/",
                                   "/cooperative_groups"};
  constexpr StringRef Names[] = {"cuda_bf16.",
                                 "cuda_fp16.",
                                 "cuda_fp8.",
                                 "cuda_runtime",
                                 "cuda_device_runtime_api.",
                                 "device_atomic_functions.",
                                 "device_double_functions.",
                                 "device_functions.",
                                 "math_functions.",
                                 "vector_functions.",
                                 "vector_types.",
                                 "sm_20_",
                                 "sm_30_",
                                 "sm_32_",
                                 "sm_35_",
                                 "sm_60_",
                                 "sm_61_",
                                 "assert.h",
                                 "math.h",
                                 "stdio.h",
                                 "stdlib.h",
                                 "string.h",
                                 "time.h"};
  StringRef name = llvm::sys::path::filename(path);
  // The stand-in for PyTorch is read as the library itself would be.
  if (path.contains("/gpu-tidy-builtin/pytorch/"))
    return false;
  return llvm::any_of(Folders, [&](StringRef it) { return path.contains(it); }) ||
         llvm::any_of(Names, [&](StringRef it) { return name.starts_with(it); });
}

bool isFromSdk(const Decl &decl) {
  if (!isFromSystem(decl))
    return false;
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  const Decl &written = function && function->getDefinition() ? *function->getDefinition() : decl;
  const SourceManager &sources = decl.getASTContext().getSourceManager();
  if ((function && function->getBuiltinID() != 0) || written.getLocation().isInvalid())
    return true;
  thread_local llvm::StringMap<bool> byPath;
  auto [entry, isNew] =
      byPath.try_emplace(sources.getFilename(sources.getExpansionLoc(written.getLocation())));
  if (isNew)
    entry->second = isSdkHeader(entry->first());
  return entry->second;
}

bool isSharedVariable(const VarDecl &variable) { return variable.hasAttr<CUDASharedAttr>(); }

bool isReadOnlyVariable(const VarDecl &variable) {
  if (variable.hasLocalStorage() || isSharedVariable(variable) ||
      variable.getType()->isReferenceType())
    return false;
  const ASTContext &context = variable.getASTContext();
  const CXXRecordDecl *record =
      context.getBaseElementType(variable.getType())->getAsCXXRecordDecl();
  if (record && record->hasDefinition() && record->hasMutableFields())
    return false;
  return variable.hasAttr<CUDAConstantAttr>() || variable.getType().isConstant(context);
}

void applyRestrictOption(const FunctionDecl &function) {
  if (!isKernel(function) ||
      !function.getASTContext().Idents.get("__GPU_TIDY_RESTRICT__").hasMacroDefinition())
    return;
  for (ParmVarDecl *parameter : function.parameters())
    if (parameter->getType()->isPointerType())
      parameter->setType(parameter->getType().withRestrict());
}

const FunctionDecl &outermostFunction(const FunctionDecl &function) {
  const FunctionDecl *outer = enclosingFunction(function);
  return outer ? outermostFunction(*outer) : function;
}

StringRef identifierOf(const NamedDecl *decl) {
  return decl && decl->getIdentifier() ? decl->getName() : "";
}

} // namespace clang::gputidy
