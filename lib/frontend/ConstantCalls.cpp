#include "ConstantCalls.h"

#include "gpu-tidy/support/SmallConstants.h"
#include "gpu-tidy/support/Wrap.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {
namespace {

thread_local ConstantCalls *current = nullptr;

enum class Question : std::uint8_t {
  Initializer,
  ConstantInitializer,
  Folded,
  FoldedInConstant,
  Constant
};

/// Equal for two expressions only if they have the same value.
class Key {
public:
  Key(const Expr &expr, Question question) : words{static_cast<std::uintptr_t>(question)} {
    isUseful = current && expr.isPRValue() && expr.getType()->isIntegralOrEnumerationType() &&
               add(expr) && hasCall;
  }

  const llvm::APSInt *result() const {
    if (!isUseful)
      return nullptr;
    auto found = current->results.find(bytes());
    return found == current->results.end() ? nullptr : &found->second;
  }

  void remember(const APValue &value) const {
    if (isUseful && value.isInt())
      current->results.try_emplace(bytes(), value.getInt());
  }

private:
  StringRef bytes() const {
    return {reinterpret_cast<const char *>(words.data()), words.size_in_bytes()};
  }

  bool addPointer(const void *pointer) {
    words.push_back(reinterpret_cast<std::uintptr_t>(pointer));
    return true;
  }

  static std::optional<std::int64_t> numberIn(const Expr &expr) {
    if (const auto *literal = dyn_cast<IntegerLiteral>(&expr))
      return literal->getValue().trySExtValue();
    if (const auto *literal = dyn_cast<CXXBoolLiteralExpr>(&expr))
      return literal->getValue();
    const auto *read = dyn_cast<ImplicitCastExpr>(&expr);
    const auto *name = read && read->getCastKind() == CK_LValueToRValue
                           ? dyn_cast<DeclRefExpr>(read->getSubExpr())
                           : nullptr;
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    const APValue *value =
        variable && variable->isConstexpr() ? variable->getEvaluatedValue() : nullptr;
    return value && value->isInt() ? value->getInt().trySExtValue() : std::nullopt;
  }

  /// What tells the node from others of its class and type.
  bool addDetail(const Expr &expr) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&expr))
      return isa<FunctionDecl, EnumConstantDecl>(name->getDecl()) && addPointer(name->getDecl());
    if (const auto *member = dyn_cast<MemberExpr>(&expr))
      return !member->hasQualifier() && addPointer(member->getMemberDecl());
    if (const auto *conversion = dyn_cast<CastExpr>(&expr)) {
      words.push_back(conversion->getCastKind());
      return conversion->path_empty() && !conversion->getSubExpr()->getType()->isFloatingType();
    }
    if (const auto *binary = dyn_cast<BinaryOperator>(&expr)) {
      words.push_back(binary->getOpcode());
      return true;
    }
    if (const auto *call = dyn_cast<CallExpr>(&expr)) {
      hasCall = true;
      words.push_back(call->getNumArgs());
      return call->getDirectCallee() && call->getDirectCallee()->isConstexpr() &&
             call->getBuiltinCallee() == 0;
    }
    return isa<MaterializeTemporaryExpr>(expr);
  }

  bool add(const Expr &expr) {
    if (isa<ParenExpr, SubstNonTypeTemplateParmExpr, ExprWithCleanups>(expr))
      return add(*cast<Expr>(*expr.child_begin()));
    // The rounding of floating point depends on the place.
    if (expr.isInstantiationDependent() || expr.getType()->isFloatingType())
      return false;
    addPointer(expr.getType().getCanonicalType().getAsOpaquePtr());
    if (auto number = numberIn(expr)) {
      words.append({Stmt::IntegerLiteralClass, static_cast<std::uintptr_t>(*number)});
      return true;
    }
    words.push_back(expr.getStmtClass());
    return addDetail(expr) &&
           llvm::all_of(expr.children(), [&](const Stmt *it) { return add(*cast<Expr>(it)); });
  }

  SmallVector<std::uintptr_t, 64> words;
  bool hasCall = false;
  bool isUseful;
};

} // namespace

ConstantCalls::ConstantCalls() : outer(std::exchange(current, this)) {}
ConstantCalls::~ConstantCalls() { current = outer; }

GPU_TIDY_WRAP(
    bool, EvaluateInitializer,
    "_ZNK5clang4Expr21EvaluateAsInitializerERNS_7APValueERKNS_10ASTContextEPKNS_"
    "7VarDeclERN4llvm15SmallVectorImplISt4pairINS_14SourceLocationENS_17PartialDiagnosticEEEEb",
    const Expr *expr, APValue &value, const ASTContext &context, const VarDecl *variable,
    SmallVectorImpl<PartialDiagnosticAt> &notes, bool isConstant) {
  if (auto small = expr->isPRValue() ? smallConstantOf(*expr, context) : std::nullopt) {
    value = APValue(*small);
    return true;
  }
  Key key(*expr, isConstant ? Question::ConstantInitializer : Question::Initializer);
  if (const llvm::APSInt *known = key.result()) {
    value = APValue(*known);
    return true;
  }
  bool isEvaluated = realEvaluateInitializer(expr, value, context, variable, notes, isConstant);
  if (isEvaluated && notes.empty())
    key.remember(value);
  return isEvaluated;
}

GPU_TIDY_WRAP(
    bool, EvaluateInteger,
    "_ZNK5clang4Expr13EvaluateAsIntERNS0_10EvalResultERKNS_10ASTContextENS0_15SideEffectsKindEb",
    const Expr *expr, Expr::EvalResult &result, const ASTContext &context,
    Expr::SideEffectsKind allowed, bool isInConstant) {
  if (auto small = smallConstantOf(*expr, context)) {
    result.Val = APValue(*small);
    return true;
  }
  Key key(*expr, isInConstant ? Question::FoldedInConstant : Question::Folded);
  if (const llvm::APSInt *known = result.Diag ? nullptr : key.result()) {
    result.Val = APValue(*known);
    return true;
  }
  bool isEvaluated = realEvaluateInteger(expr, result, context, allowed, isInConstant);
  if (isEvaluated && !result.HasSideEffects && !result.HasUndefinedBehavior)
    key.remember(result.Val);
  return isEvaluated;
}

GPU_TIDY_WRAP(std::optional<llvm::APSInt>, ConstantInteger,
              "_ZNK5clang4Expr22getIntegerConstantExprERKNS_10ASTContextE", const Expr *expr,
              const ASTContext &context) {
  Key key(*expr, Question::Constant);
  if (const llvm::APSInt *known = key.result())
    return *known;
  std::optional<llvm::APSInt> value = realConstantInteger(expr, context);
  if (value)
    key.remember(APValue(*value));
  return value;
}

} // namespace clang::gputidy
