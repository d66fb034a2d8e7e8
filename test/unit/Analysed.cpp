#include "Analysed.h"

#include "gpu-tidy/frontend/Parser.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"

namespace testing {

using namespace clang;
using namespace clang::gputidy;

void withFacts(const std::string &body, llvm::function_ref<void(FunctionFacts &)> use) {
  withProgram(kernel("k", body), [&](FunctionFacts &facts, Threads &) { use(facts); });
}

void withProgram(const std::string &source,
                 llvm::function_ref<void(FunctionFacts &, Threads &)> use) {
  INFO(source);
  Sandbox box;
  box.write("k.hip", "#include <hip/hip_runtime.h>\n" + source);
  for (SdkChoice sdk : {SdkChoice::Auto, SdkChoice::None}) {
    Command command{.file = box.path("k.hip"), .architecture = "gfx90a", .sdk = sdk};
    llvm::Error error =
        parse(command, {}, BUILD_FOLDER "/test-cache/gpu-tidy", [&](const ParsedUnit &unit) {
          CHECK(unit.log.errors.empty());
          const auto *function = unit.context.getTranslationUnitDecl()
                                     ->lookup(&unit.context.Idents.get("k"))
                                     .find_first<FunctionDecl>();
          Program program([](const FunctionDecl &) { return true; });
          for (const Decl *decl : unit.context.getTranslationUnitDecl()->noload_decls())
            if (const auto *caller = dyn_cast<FunctionDecl>(decl);
                caller && caller->doesThisDeclarationHaveABody() && !isFromSystem(*caller))
              program.calls.add(*caller);
          Threads threads(program, resolveTarget("gfx90a", Dialect::Hip, false));
          use(*program.facts.of(*function), threads);
        });
    std::string problem = llvm::toString(std::move(error));
    CHECK(problem.empty());
  }
}

std::vector<const Access *> accessesTo(const std::string &name, FunctionFacts &facts) {
  std::vector<const Access *> found;
  for (const Access &access : facts.effects.accesses())
    if (access.origin.name() == name &&
        (access.origin.kind != Origin::Kind::Variable || !access.type->isPointerType()))
      found.push_back(&access);
  return found;
}

} // namespace testing
