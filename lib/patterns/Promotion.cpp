#include "gpu-tidy/patterns/Promotion.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/TargetInfo.h"

namespace clang::gputidy {
namespace {

bool isDouble(QualType type) {
  return !type.isNull() && type->isSpecificBuiltinType(BuiltinType::Double);
}

bool isFloat(QualType type) { return type->isSpecificBuiltinType(BuiltinType::Float); }

bool isMathCall(const CallExpr &call) {
  // Those with underscores name their precision.
  return llvm::is_contained({Intrinsic::Math, Intrinsic::Cheap, Intrinsic::Min, Intrinsic::Max},
                            intrinsicOf(call)) &&
         (!calleeName(call).starts_with("_") || calleeName(call).starts_with("__builtin_"));
}

class PromotionReader {
public:
  PromotionReader(const Expr &whole, FunctionFacts &facts) : facts(facts) { found.whole = &whole; }

  /// `own` counts the operations of the whole itself, besides those in its operands.
  std::optional<Promotion> read(ArrayRef<const Expr *> operands, unsigned own, bool endsInFloat) {
    operations = own;
    if (!llvm::all_of(operands, [&](const Expr *it) { return add(*it); }) ||
        (found.floats.empty() && !(endsInFloat && own == 0 && hasRunTimeInteger())) ||
        (found.constants.empty() && found.calls.empty()))
      return std::nullopt;
    // Rounding one exact operation twice gives what the float operation gives.
    bool isNarrowed = operations == 0 || (operations == 1 && isExact && endsInFloat);
    return isNarrowed ? std::nullopt : std::optional(found);
  }

private:
  /// A helper's argument may be a constant once it is inlined.
  bool hasRunTimeInteger() const {
    return llvm::any_of(found.integers, [&](const Expr *it) {
      return facts.symbols.mentions(facts.values.valueOf(*it), [&](SymbolId id) {
        const Symbol &symbol = facts.symbols[id];
        const auto *parameter = dyn_cast_or_null<ParmVarDecl>(symbol.decl);
        return symbol.kind == Symbol::Kind::Thread ||
               (parameter && facts.objects.callers.passesRunTimeValue(*parameter));
      });
    });
  }

  /// With operators and math functions.
  bool isMadeOfLiterals(const Expr &expr) const {
    return llvm::all_of(facts.tree.nodesIn(expr), [](const Stmt *node) {
      if (const auto *call = dyn_cast<CallExpr>(node))
        return isMathCall(*call);
      if (const auto *name = dyn_cast<DeclRefExpr>(node))
        return isa<FunctionDecl>(name->getDecl());
      return isa<FloatingLiteral, IntegerLiteral, ParenExpr, ImplicitCastExpr, UnaryOperator,
                 BinaryOperator>(node);
    });
  }

  bool isUnit(const Expr &factor) const {
    llvm::APFloat value(0.0);
    return !factor.isValueDependent() && factor.EvaluateAsFloat(value, facts.context) &&
           abs(value).isExactlyValue(1);
  }

  bool addConstant(const Expr &expr) {
    llvm::APFloat value(0.0);
    found.constants.push_back(&expr);
    if (!expr.EvaluateAsFloat(value, facts.context)) {
      isExact = false;
      return llvm::any_of(facts.tree.nodesIn(expr), llvm::IsaPred<CallExpr>);
    }
    bool losesBits = false;
    auto status =
        value.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &losesBits);
    isExact &= !losesBits;
    return (status & (llvm::APFloat::opOverflow | llvm::APFloat::opUnderflow)) == 0;
  }

  bool addCall(const CallExpr &call) {
    if (!isMathCall(call))
      return false;
    // The optimizer moves a change of sign past the conversion, but does not narrow a minimum.
    IntrinsicInfo intrinsic = describeIntrinsic(call);
    if (!intrinsic.has(Trait::Absolute))
      operations += intrinsic.has(Trait::Extreme) || intrinsic.kind == Intrinsic::Math ? 2 : 1;
    found.calls.push_back(&call);
    return llvm::all_of(call.arguments(), [&](const Expr *it) { return add(*it); });
  }

  /// False where a true double takes part.
  bool add(const Expr &outer) {
    const Expr &expr = written(outer);
    if (expr.isInstantiationDependent())
      return false;
    if (isFloat(expr.getType())) {
      if (!isConstant(expr, facts.context))
        found.floats.push_back(&expr);
      return true;
    }
    if (!isDouble(expr.getType())) {
      isExact &= isConstant(expr, facts.context);
      found.integers.push_back(&expr);
      return expr.getType()->isIntegerType();
    }
    if (isa<FloatingLiteral>(expr))
      return addConstant(expr);
    if (const auto *unary = dyn_cast<UnaryOperator>(&expr))
      return (unary->getOpcode() == UO_Minus || unary->getOpcode() == UO_Plus) &&
             add(*unary->getSubExpr());
    if (const auto *choice = dyn_cast<ConditionalOperator>(&expr))
      return add(*choice->getTrueExpr()) && add(*choice->getFalseExpr());
    if (const auto *call = dyn_cast<CallExpr>(&expr))
      return isMadeOfLiterals(expr) ? addConstant(expr) : addCall(*call);
    const auto *binary = dyn_cast<BinaryOperator>(&expr);
    if (!binary || (!binary->isAdditiveOp() && !binary->isMultiplicativeOp()))
      return false;
    if (isMadeOfLiterals(expr))
      return addConstant(expr);
    // nvcc drops a factor of 1 or -1 before it narrows. LLVM does not.
    if (binary->getOpcode() != BO_Mul || !facts.context.getTargetInfo().getTriple().isNVPTX() ||
        (!isUnit(*binary->getLHS()) && !isUnit(*binary->getRHS())))
      ++operations;
    return add(*binary->getLHS()) && add(*binary->getRHS());
  }

  FunctionFacts &facts;
  Promotion found;
  unsigned operations = 0;
  bool isExact = true;
};

/// The node is where a double stops being one: a conversion, `lround` or its kin, a comparison, or
/// an update of something narrower.
std::optional<Promotion> promotionEndingAt(const Stmt &node, FunctionFacts &facts) {
  if (const auto *cast = dyn_cast<CastExpr>(&node)) {
    const Expr &operand = *cast->getSubExpr();
    bool endsInFloat = isFloat(cast->getType());
    if (!isDouble(operand.getType()) ||
        (!endsInFloat && cast->getCastKind() != CK_FloatingToIntegral))
      return std::nullopt;
    return PromotionReader(written(operand), facts).read({&operand}, 0, endsInFloat);
  }
  if (const auto *call = dyn_cast<CallExpr>(&node);
      call && call->getNumArgs() == 1 && callsIntrinsicWith(Trait::RoundsToInteger, *call) &&
      isDouble(call->getArg(0)->getType()))
    return PromotionReader(*call, facts).read({call->getArg(0)}, 0, false);
  const auto *binary = dyn_cast<BinaryOperator>(&node);
  if (!binary || !isDouble(binary->getRHS()->getType()) ||
      (!binary->isCompoundAssignmentOp() && !binary->isComparisonOp()))
    return std::nullopt;
  return PromotionReader(*binary, facts).read({binary->getLHS(), binary->getRHS()}, 1, true);
}

} // namespace

std::vector<Promotion> findPromotions(FunctionFacts &facts) {
  std::vector<Promotion> promotions;
  for (const Stmt *node : facts.tree.nodes())
    if (auto promotion = promotionEndingAt(*node, facts))
      promotions.push_back(std::move(*promotion));
  return promotions;
}

} // namespace clang::gputidy
