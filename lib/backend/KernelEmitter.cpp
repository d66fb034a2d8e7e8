#include "KernelEmitter.h"

#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"

namespace clang::gputidy {
namespace {

/// Holds everything back until the parse is over, since the generator stops at the first error.
class SelectingConsumer : public MultiplexConsumer {
public:
  SelectingConsumer(std::unique_ptr<ASTConsumer> backend, CodeGenerator &generator,
                    std::map<std::string, std::string> &names)
      : MultiplexConsumer(std::move(backend)), generator(generator), names(names) {}

  bool shouldSkipFunctionBody(Decl *decl) override {
    const FunctionDecl *function = decl->getAsFunction();
    return isNeedlessBody(*decl) ||
           (function && !function->isDependentContext() && isUnwantedKernel(*function));
  }

  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *function) override {
    if (isUnwantedKernel(*function))
      function->setHasSkippedBody();
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    llvm::append_range(waiting, group);
    if (isOver)
      flush();
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef group) override { HandleTopLevelDecl(group); }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    waiting.push_back(function);
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
    waiting.push_back(variable);
  }
  void HandleVTable(CXXRecordDecl * /*record*/) override {}

  void HandleTranslationUnit(ASTContext &context) override {
    context.getDiagnostics().Reset(true);
    // The generator calls these by name, so nothing has loaded them from a precompiled header.
    for (StringRef name : {"__mulsc3", "__muldc3", "__divsc3", "__divdc3"})
      llvm::append_range(waiting,
                         context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)));
    isOver = true;
    flush();
    MultiplexConsumer::HandleTranslationUnit(context);
  }

private:
  bool isUnwantedKernel(const FunctionDecl &function) const {
    return isKernel(function) && (function.isInvalidDecl() || !names.contains(symbolOf(function)));
  }

  void flush() {
    for (Decl *decl : std::exchange(waiting, {}))
      emit(*decl);
  }

  void emit(Decl &decl) {
    if (decl.isInvalidDecl() || decl.isTemplated())
      return;
    if (isa<NamespaceDecl, LinkageSpecDecl>(decl)) {
      for (Decl *member : cast<DeclContext>(decl).decls())
        emit(*member);
      return;
    }
    if (const auto *variable = dyn_cast<VarDecl>(&decl);
        variable && variable->getInit() && variable->getInit()->containsErrors())
      return;
    if (auto *function = dyn_cast<FunctionDecl>(&decl)) {
      if (function->hasSkippedBody() || isUnwantedKernel(*function))
        return;
      if (isKernel(*function))
        return emitKernel(*function);
      // So it is generated only if a wanted kernel uses it.
      function->setImplicitlyInline();
    }
    MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(&decl));
  }

  void emitKernel(FunctionDecl &kernel) {
    applyRestrictOption(kernel);
    GlobalDecl global(&kernel, KernelReferenceKind::Kernel);
    names[symbolOf(kernel)] = generator.GetMangledName(global).str();
    MultiplexConsumer::HandleTopLevelDecl(DeclGroupRef(&kernel));
    generator.GetAddrOfGlobal(global, false);
  }

  CodeGenerator &generator;
  std::map<std::string, std::string> &names;
  std::vector<Decl *> waiting;
  bool isOver = false;
};

} // namespace

std::unique_ptr<ASTConsumer> KernelEmitter::CreateASTConsumer(CompilerInstance &compiler,
                                                              StringRef file) {
  recordPreprocessing(compiler.getPreprocessor(), log);
  std::unique_ptr<ASTConsumer> backend = EmitLLVMOnlyAction::CreateASTConsumer(compiler, file);
  if (!backend)
    return nullptr;
  return std::make_unique<SelectingConsumer>(std::move(backend), *getCodeGenerator(), names);
}

} // namespace clang::gputidy
