#include "FloatArithmetic.h"

#include "../support/ChosenTypes.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/analysis/values/ValueUse.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/ASTContext.h"

namespace clang::gputidy {
namespace {

bool growsFast(const Stmt *node) { return callsIntrinsicWith(Trait::GrowsFast, *node); }

/// The constants show that the author counts on a double: a bound such as `2147483647.0` or
/// `0.999999999` that a float would round past, a magic number, or scales that leave its range.
bool needsDouble(ArrayRef<const Expr *> constants, const ASTContext &context) {
  constexpr int FloatDigits = 24;
  constexpr int FloatExponents = 126;
  int exponents = 0;
  for (const Expr *constant : constants) {
    llvm::APFloat value(0.0);
    if (!constant->EvaluateAsFloat(value, context) || value.isZero())
      continue;
    int exponent = ilogb(value);
    exponents += std::abs(exponent);
    bool losesBits = false;
    value.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &losesBits);
    if (losesBits ? value.isInteger() : exponent > 2 * FloatDigits)
      return true;
  }
  return exponents > FloatExponents;
}

bool isExactInFloat(const Expr &integer, FunctionFacts &facts) {
  constexpr Integer Most = 1 << 24;
  return Interval{-Most, Most}.contains(facts.symbols.rangeOf(facts.values.valueOf(integer)));
}

/// A bound or a choice hands an integer on whole, and a constant is meant whole, where a float
/// would lose the low bits.
bool needsDouble(const Expr &integer, FunctionFacts &facts) {
  const Stmt *user = facts.tree.userOf(integer);
  bool isHandedOn = isa<ConditionalOperator>(user) || callsIntrinsicWith(Trait::Extreme, *user);
  return (isHandedOn || isConstant(integer, facts.context)) && !isExactInFloat(integer, facts);
}

/// With an `f` after it, it is the same number but for rounding.
bool takesSuffix(const Expr &operand) {
  const auto *literal = dyn_cast<FloatingLiteral>(&written(operand));
  if (!literal)
    return isa<IntegerLiteral>(written(operand));
  llvm::APFloat value = literal->getValue();
  bool losesBits = false;
  auto status =
      value.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &losesBits);
  return !literal->getBeginLoc().isMacroID() &&
         (status & (llvm::APFloat::opOverflow | llvm::APFloat::opUnderflow)) == 0;
}

/// The one typedef, such as `real`, that all the floats have.
std::string aliasOfFloats(const Promotion &promotion, CodeBuilder &builder) {
  QualType type = promotion.floats.front()->getType().getLocalUnqualifiedType();
  std::string name = builder.typeName(type);
  if (name == "float" || llvm::any_of(promotion.floats, [&](const Expr *it) {
        return it->getType().getLocalUnqualifiedType() != type;
      }))
    builder.giveUp();
  return name;
}

void narrowConstant(const Expr &constant, CodeBuilder &builder) {
  // A cast keeps a macro's name, and rounds a difference such as `1.0 - 1e-9` only once.
  const auto *binary = dyn_cast<BinaryOperator>(&constant);
  SmallVector<const Expr *, 2> literals = {&constant};
  if (binary && binary->isMultiplicativeOp())
    literals = {binary->getLHS(), binary->getRHS()};
  if (!llvm::all_of(llvm::make_pointee_range(literals), takesSuffix))
    return builder.replace(
        constant, CodeBuilder::cast("static_cast", "float", builder.copyBare(constant, constant)));
  for (const Expr *literal : literals)
    if (written(*literal).getType()->isSpecificBuiltinType(BuiltinType::Double)) {
      unsigned end = builder.spanOf(written(*literal).getSourceRange()).end;
      builder.replace({end, end}, "f");
    }
}

bool hasTemplateArguments(const CallExpr &call) {
  const auto *name = dyn_cast<DeclRefExpr>(&written(*call.getCallee()));
  return name && name->hasExplicitTemplateArgs();
}

void narrowCall(const CallExpr &call, CodeBuilder &builder, CheckContext &context) {
  ASTContext &ast = context.facts.context;
  // These have no name with an `f`, but with floats alone, overloading chooses well.
  if (llvm::is_contained<StringRef>({"min", "max", "abs"}, calleeName(call)) &&
      llvm::all_of(call.arguments(),
                   [](const Expr *it) { return written(*it).getType()->isRealFloatingType(); }) &&
      !hasTemplateArguments(call))
    return;
  std::string name = calleeName(call).str() + "f";
  IdentifierInfo &identifier = ast.Idents.get(name);
  bool isHugeConstant = growsFast(&call) && llvm::all_of(call.arguments(), [&](const Expr *it) {
                          return isConstant(*it, ast);
                        });
  auto declared = ast.getTranslationUnitDecl()->lookup(&identifier);
  if (isHugeConstant || callsIntrinsicWith(Trait::StepsByType, call) || declared.empty() ||
      identifier.hadMacroDefinition() ||
      !llvm::all_of(declared, [](const NamedDecl *it) { return isFromSystem(*it); }))
    return builder.giveUp();
  Span callee = builder.spanOf(written(*call.getCallee()).getSourceRange());
  if (!context.names().isGlobal(&identifier))
    name.insert(0, context.source.text({0, callee.begin}).ends_with(":") ? " ::" : "::");
  builder.replace(callee, name);
}

} // namespace

std::optional<Fix> floatArithmeticFix(const Promotion &promotion, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  // In another instantiation or build they may be doubles.
  if (llvm::any_of(promotion.floats, [&](const Expr *it) {
        return facts.hasTemplateType(*it) || llvm::any_of(facts.tree.nodesIn(*it), isMixedMathCall);
      }))
    return std::nullopt;
  SmallVector<const Expr *> scales(promotion.constants.begin(), promotion.constants.end());
  for (const Stmt *node : facts.tree.nodesIn(*promotion.whole))
    if (const auto *literal = dyn_cast<FloatingLiteral>(node);
        literal && literal->getType()->isSpecificBuiltinType(BuiltinType::Float))
      scales.push_back(literal);
  if (needsDouble(scales, facts.context) ||
      llvm::any_of(promotion.integers, [&](const Expr *it) { return needsDouble(*it, facts); }))
    return std::nullopt;
  // A large integer would lose its low bits on its way through a float.
  if (const Expr *updated = assignedBy(*promotion.whole);
      updated && updated->getType()->isIntegerType())
    return std::nullopt;
  bool mayBeDouble = llvm::any_of(promotion.floats, [&](const Expr *it) {
    return typeNameFor(*it, facts.context) == "auto" && context.variants.reach(*it, Variant::Value);
  });
  CodeBuilder builder = context.newFixInPlace(*promotion.whole);
  builder.allowNewTypes();
  builder.assume("a change in rounding is acceptable");
  builder.assume("every step stays in the range of a float");
  if (promotion.floats.empty() ||
      !llvm::all_of(promotion.integers, [&](const Expr *it) { return isExactInFloat(*it, facts); }))
    builder.assume("its integers stay below 2^24, which a float holds exactly");
  if (promotion.floats.empty()) {
    // Only the destination says that a float is enough, and it may be a double elsewhere.
    const Stmt *statement = facts.tree.statementOf(*promotion.whole);
    if (facts.isFromTemplate() || !statement || context.variants.reach(*statement, Variant::Value))
      builder.giveUp();
  }
  // Another build may give an integer, and so divide in integers.
  if (!promotion.integers.empty() && llvm::any_of(promotion.constants, [&](const Expr *it) {
        return hasChosenArithmetic(*it, context);
      }))
    builder.giveUp();
  for (const Expr *constant : promotion.constants)
    if (mayBeDouble)
      builder.replace(*constant, CodeBuilder::cast("static_cast", aliasOfFloats(promotion, builder),
                                                   builder.copyBare(*constant, *constant)));
    else
      narrowConstant(*constant, builder);
  if ((mayBeDouble && !promotion.calls.empty()) ||
      llvm::any_of(promotion.constants, [&](const Expr *it) {
        return llvm::any_of(facts.tree.nodesIn(*it), growsFast);
      }))
    builder.giveUp();
  for (const CallExpr *call : promotion.calls)
    narrowCall(*call, builder, context);
  // The call that takes a narrowed value would be free to choose another overload.
  if (promotion.whole->getType()->isSpecificBuiltinType(BuiltinType::Double) &&
      !isOnlyValueUsed(*promotion.whole, facts))
    builder.giveUp();
  return builder.finish("keep it in float", promotion.whole->getSourceRange());
}

} // namespace clang::gputidy
