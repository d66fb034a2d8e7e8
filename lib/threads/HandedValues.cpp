#include "gpu-tidy/threads/HandedValues.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

struct Part {
  const Expr *whole = nullptr;
  unsigned index = 0;
};

Part partAt(const Expr &lvalue, FunctionFacts &facts) {
  const VarDecl *variable = nullptr;
  std::uint64_t index = 0;
  if (const auto *member = dyn_cast<MemberExpr>(&lvalue); member && !member->isArrow()) {
    const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
    variable = field && !field->getParent()->isUnion() ? variableOf(*member->getBase()) : nullptr;
    index = field ? field->getFieldIndex() : 0;
  } else if (const auto *element = dyn_cast<ArraySubscriptExpr>(&lvalue)) {
    auto constant = integerConstantOf(*element->getIdx(), facts.context);
    variable = constant ? variableOf(*element->getBase()) : nullptr;
    index = constant ? constant->getLimitedValue(UINT_MAX) : 0;
  }
  if (!variable || !variable->getInit() || !facts.tree.declarationOf(*variable) ||
      variable->getType()->isPointerType() || variable->getType()->isReferenceType() ||
      facts.tree.contains(*variable->getInit(), lvalue) ||
      (!variable->getType().isConstQualified() && facts.variables.isEverChanged(*variable)))
    return {};
  return {variable->getInit(), static_cast<unsigned>(index)};
}

} // namespace

const Expr *initializerOfPart(const Expr &lvalue, FunctionFacts &facts) {
  Part part = partAt(lvalue, facts);
  const Expr *whole = part.whole ? written(*part.whole).IgnoreParenCasts() : nullptr;
  if (const auto *list = dyn_cast_or_null<InitListExpr>(whole)) {
    const CXXRecordDecl *record = list->getType()->getAsCXXRecordDecl();
    return part.index < list->getNumInits() && (!record || record->getNumBases() == 0)
               ? list->getInit(part.index)
               : nullptr;
  }
  // The SDK's vectors and sizes take their components in order.
  auto call = whole ? CallSite::of(*whole) : std::nullopt;
  bool isInOrder =
      call && call->callee && isFromSdk(*call->callee) && call->arguments.size() > 1 &&
      (actsAsBuiltIn(*whole) || identifierOf(whole->getType()->getAsCXXRecordDecl()) == "dim3" ||
       identifierOf(call->callee).starts_with("make_")) &&
      !binaryOf(*whole);
  return isInOrder && part.index < call->arguments.size() ? call->arguments[part.index] : nullptr;
}

std::optional<ThreadIndex> threadIndexCopiedTo(const Expr &lvalue, FunctionFacts &facts) {
  Part part = partAt(lvalue, facts);
  const Expr *whole = part.whole ? part.whole->IgnoreUnlessSpelledInSource() : nullptr;
  const VarDecl *source = whole ? variableOf(*whole) : nullptr;
  return source && isFromSystem(*source) && identifierOf(source) == "threadIdx" && part.index < 3
             ? std::optional(ThreadIndex{ThreadIndex::Kind::Thread, part.index})
             : std::nullopt;
}

const Expr *valueAssignedBy(const CallSite &call, const VarDecl &variable, SyntaxTrees &trees) {
  const auto *body = call.callee ? dyn_cast_or_null<CompoundStmt>(call.callee->getBody()) : nullptr;
  auto isVariable = [&](const Expr *it) { return variableOf(*it) == &variable; };
  if (!body || llvm::count_if(call.arguments, isVariable) != 1)
    return nullptr;
  size_t index = llvm::find_if(call.arguments, isVariable) - call.arguments.begin();
  const SyntaxTree &tree = trees.of(*call.callee);
  auto namesParameter = [&](const Stmt *it) {
    const auto *parameter =
        isa<DeclRefExpr>(it) ? dyn_cast<ParmVarDecl>(cast<DeclRefExpr>(it)->getDecl()) : nullptr;
    return parameter && parameter->getFunctionScopeIndex() == index;
  };
  if (llvm::count_if(tree.nodes(), namesParameter) != 1 ||
      llvm::any_of(tree.nodes(), llvm::IsaPred<ReturnStmt, GotoStmt>))
    return nullptr;
  for (const Stmt *statement : body->body())
    if (auto binary = binaryOf(*statement);
        binary && binary->opcode == BO_Assign && namesParameter(&written(*binary->left)))
      return binary->right;
  return nullptr;
}

} // namespace clang::gputidy
