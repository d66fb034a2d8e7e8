#include "gpu-tidy/program/PassedPointer.h"

#include "gpu-tidy/analysis/syntax/Operation.h"

namespace clang::gputidy {

namespace {

using Kind = Origin::Kind;

/// Host pointers come from allocators, so their names are all that tells them apart.
const ValueDecl *namedPointer(const Expr *argument) {
  if (!argument)
    return nullptr;
  const Expr *expr = argument->IgnoreParenCasts();
  if (auto binary = binaryOf(*expr); binary && BinaryOperator::isAdditiveOp(binary->opcode))
    return namedPointer(binary->left);
  if (auto unary = unaryOf(*expr); unary && unary->opcode == UO_AddrOf)
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(unary->operand->IgnoreParens()))
      return namedPointer(element->getBase());
  if (const auto *member = dyn_cast<MemberExpr>(expr))
    return member->isImplicitAccess() ? member->getMemberDecl() : nullptr;
  return variableOf(*expr);
}

llvm::SmallSetVector<const VarDecl *, 4> ingredientsOf(const Expr *argument) {
  llvm::SmallSetVector<const VarDecl *, 4> variables;
  for (SmallVector<const Stmt *> pending = {argument}; !pending.empty();)
    if (const Stmt *node = pending.pop_back_val()) {
      const VarDecl *variable = isa<DeclRefExpr>(node) ? variableOf(*cast<Expr>(node)) : nullptr;
      if (variable && !variable->getType()->isArithmeticType() && variables.insert(variable))
        pending.push_back(variable->getInit());
      pending.append(node->child_begin(), node->child_end());
    }
  return variables;
}

/// For a record that a list makes, or a variable that starts from one.
llvm::SmallDenseMap<const FieldDecl *, const ValueDecl *> fieldsOf(const Expr *argument) {
  const Expr *made = argument ? argument->IgnoreUnlessSpelledInSource() : nullptr;
  if (const VarDecl *variable = made ? variableOf(*made) : nullptr)
    made = variable->getInit();
  const auto *list = made ? dyn_cast<InitListExpr>(made->IgnoreParenCasts()) : nullptr;
  const CXXRecordDecl *record = list ? list->getType()->getAsCXXRecordDecl() : nullptr;
  llvm::SmallDenseMap<const FieldDecl *, const ValueDecl *> names;
  if (record && record->hasDefinition() && list->getNumInits() >= record->getNumBases())
    for (auto [field, value] :
         llvm::zip(record->fields(), list->inits().drop_front(record->getNumBases()))) {
      if (const auto *member = dyn_cast<MemberExpr>(value->IgnoreParenCasts()))
        names[field] = member->getMemberDecl();
      else if (isa<InitListExpr>(value))
        names.insert_range(fieldsOf(value));
      else
        names[field] = namedPointer(value);
    }
  return names;
}

} // namespace

PassedPointer PassedPointer::of(const Expr *argument) {
  return {namedPointer(argument), ingredientsOf(argument), fieldsOf(argument)};
}

bool passesOneArray(Origin a, Origin b,
                    llvm::function_ref<PassedPointer(const ValueDecl &)> passedFor) {
  if (!a.parameterOwner() || a.parameterOwner() != b.parameterOwner())
    return false;
  PassedPointer first = passedFor(*a.decl);
  PassedPointer second = passedFor(*b.decl);
  if (a.kind == Kind::Pointee && b.kind == Kind::Pointee)
    return first.name && first.name == second.name;
  if (const ValueDecl *held = first.fields.lookup(a.field);
      held && a != b && held == second.fields.lookup(b.field))
    return true;
  // Two views of one array.
  bool mayBeOneField = a.field == b.field || !a.field || !b.field;
  return a.decl != b.decl && llvm::any_of(first.ingredients, [&](const VarDecl *it) {
           return second.ingredients.contains(it) &&
                  (mayBeOneField || !it->getType().getNonReferenceType()->isRecordType());
         });
}

} // namespace clang::gputidy
