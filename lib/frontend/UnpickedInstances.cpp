#include "UnpickedInstances.h"

#include "gpu-tidy/support/HeldFunctions.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

namespace clang::gputidy {
namespace {

bool mayBeTable(const FunctionDecl &function) {
  return function.isConstexpr() && function.param_empty() && !isa<CXXMethodDecl>(function) &&
         function.isTemplateInstantiation() && !isFromSystem(function);
}

/// Stops at whatever could keep a function in some other way than in the table's result: code of
/// its own, or a template argument that is neither a type nor a number.
class PlainTable : public ConstDynamicRecursiveASTVisitor {
public:
  bool VisitLambdaExpr(const LambdaExpr * /*lambda*/) override { return false; }
  bool VisitDecl(const Decl *decl) override {
    return isa<VarDecl, TypedefNameDecl, StaticAssertDecl, UsingDirectiveDecl>(decl);
  }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &place) override {
    const TemplateArgument &argument = place.getArgument();
    QualType type = argument.getNonTypeTemplateArgumentType();
    return (type.isNull() || type->isIntegralOrEnumerationType()) &&
           ConstDynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(place);
  }
};

/// Nothing unless the call is a constant, both where the language asks for one and elsewhere.
std::optional<HeldFunctions> picksOf(FunctionDecl &table) {
  ASTContext &context = table.getASTContext();
  if (table.isInvalidDecl() || !table.getReturnType()->isObjectType() ||
      !PlainTable().TraverseStmt(table.getBody()))
    return std::nullopt;
  auto *name = new (context)
      DeclRefExpr(context, &table, false, table.getType(), VK_LValue, table.getLocation());
  auto *callee = ImplicitCastExpr::Create(context, context.getPointerType(table.getType()),
                                          CK_FunctionToPointerDecay, name, nullptr, VK_PRValue, {});
  const Expr *call = CallExpr::Create(context, callee, {}, table.getCallResultType(), VK_PRValue,
                                      table.getLocation(), {});
  HeldFunctions picks;
  for (bool isInConstant : {true, false})
    if (Expr::EvalResult result; !call->EvaluateAsRValue(result, context, isInConstant) ||
                                 result.HasSideEffects || !addFunctionsIn(result.Val, picks))
      return std::nullopt;
  return picks;
}

class Holder : public SemaConsumer {
public:
  void InitializeSema(Sema &given) override { sema = &given; }

  /// Clang has just queued it. Unmarked, it is queued again by whatever else names it.
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *function) override {
    const auto *table = dyn_cast<FunctionDecl>(sema->CurContext);
    FunctionTemplateSpecializationInfo *instance = function->getTemplateSpecializationInfo();
    if (!table || !mayBeTable(*table) || !instance || isKernel(*function) ||
        instance->getTemplateSpecializationKind() != TSK_ImplicitInstantiation)
      return;
    // An alias or a default argument that the table uses may put it into a type.
    if (sema->CodeSynthesisContexts.empty() || sema->CodeSynthesisContexts.back().Entity != table)
      return;
    held[table].push_back(sema->PendingInstantiations.back());
    sema->PendingInstantiations.pop_back();
    instance->setPointOfInstantiation({});
    function->setInstantiationIsPending(false);
  }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    auto *table = group.isSingleDecl() ? dyn_cast<FunctionDecl>(group.getSingleDecl()) : nullptr;
    auto named = held.extract(table);
    if (!named)
      return true;
    std::optional<HeldFunctions> picks = picksOf(*table);
    for (auto [decl, place] : named.mapped())
      if (auto *function = cast<FunctionDecl>(decl);
          function->getPointOfInstantiation().isInvalid() &&
          (!picks || picks->contains(function->getCanonicalDecl()))) {
        function->getTemplateSpecializationInfo()->setPointOfInstantiation(place);
        function->setInstantiationIsPending(true);
        sema->PendingInstantiations.emplace_back(function, place);
      }
    return true;
  }

private:
  Sema *sema = nullptr;
  std::map<const FunctionDecl *, std::vector<Sema::PendingImplicitInstantiation>> held;
};

} // namespace

std::unique_ptr<ASTConsumer> skipUnpickedInstances() { return std::make_unique<Holder>(); }

} // namespace clang::gputidy
