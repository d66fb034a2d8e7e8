#include "Analysed.h"

#include "gpu-tidy/frontend/Parser.h"

#include "clang/AST/ASTContext.h"

namespace testing {

using namespace clang;
using namespace clang::gputidy;

void withFacts(const std::string &body, llvm::function_ref<void(FunctionFacts &)> use) {
  INFO(body);
  Sandbox box;
  box.write("k.hip", kernel("k", body));
  for (SdkChoice sdk : {SdkChoice::Auto, SdkChoice::None}) {
    Command command{.file = box.path("k.hip"), .architecture = "gfx90a", .sdk = sdk};
    llvm::Error error =
        parse(command, {}, BUILD_FOLDER "/test-cache/gpu-tidy", [&](const ParsedUnit &unit) {
          CHECK(unit.log.errors.empty());
          const auto *function = unit.context.getTranslationUnitDecl()
                                     ->lookup(&unit.context.Idents.get("k"))
                                     .find_first<FunctionDecl>();
          Program program;
          use(*llvm::cantFail(FunctionFacts::build(*function, program)));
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
