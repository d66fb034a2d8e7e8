// The part of Walker that notes operations on lanes and products for the searches.
#include "Walker.h"

#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

using Kind = Sighting::Kind;

void Walker::sight(Kind kind, const Expr &expr, ArrayRef<Polynomial> operands) {
  if (isRecording && path != Never && !frame->libraryCall)
    model.sightings.push_back({momentOf(&expr), kind, {operands.begin(), operands.end()}});
}

/// It is the SDK's `warpSize`, perhaps less one, or a constant that was set to that.
static bool namesWaveSize(const Expr &outer, unsigned levels = 4) {
  const Expr &expr = *written(outer).IgnoreParenCasts();
  if (levels == 0)
    return false;
  if (auto binary = binaryOf(expr))
    return binary->opcode == BO_Sub && namesWaveSize(*binary->left, levels - 1);
  if (const auto *conversion = dyn_cast<CXXMemberCallExpr>(&expr))
    return namesWaveSize(*conversion->getImplicitObjectArgument(), levels - 1);
  const VarDecl *variable = variableOf(expr);
  if (!variable)
    return false;
  if (isFromSystem(*variable))
    return identifierOf(variable) == "warpSize";
  return variable->getType().isConstQualified() && !isa<ParmVarDecl>(variable) &&
         variable->getInit() && namesWaveSize(*variable->getInit(), levels - 1);
}

void Walker::sightOperator(const Expr &expr, BinaryOperatorKind opcode, const Polynomial &a,
                           const Polynomial &b) {
  auto binary = isRecording ? binaryOf(expr) : std::nullopt;
  auto type = binary ? terms.integerType(binary->left->getType()) : std::nullopt;
  if (!type || (a.constant() && b.constant()))
    return;
  if (opcode == BO_Mul && type->width == 32 && llvm::is_contained(widened, &expr))
    sight(Kind::WidenedProduct, expr, {a, b});
  else if (opcode == BO_Mul && type->width == 32 && products == Products::All)
    sight(Kind::Product, expr, {a, b});
  else if (opcode == BO_Shr && terms.has(a, Role::Ballot) && b.constant() >= 32)
    sight(Kind::SplitBallot, expr, a);
  else if (opcode == BO_Shl && type->width == 32 && a.constant())
    sight(Kind::LaneBit, expr, b);
  else if (BinaryOperator::isRelationalOp(opcode) && terms.has(a - b, Role::Index))
    sight(Kind::IndexTest, expr, {a, b});

  Integer wave = model.target.waveSize;
  if (b.constant() >= wave - 1 && b.constant() <= wave && namesWaveSize(*binary->right))
    sight(Kind::WithWaveSize, expr, a);
  else if (a.constant() >= wave - 1 && a.constant() <= wave && namesWaveSize(*binary->left))
    sight(Kind::WithWaveSize, expr, b);
}

/// The products that a sum is made of.
static void addProductsOf(const Expr &outer, SmallVectorImpl<const Expr *> &found) {
  const auto *binary = dyn_cast<BinaryOperator>(outer.IgnoreParenImpCasts());
  if (binary && binary->getOpcode() == BO_Mul) {
    found.push_back(binary);
  } else if (binary && binary->isAdditiveOp()) {
    addProductsOf(*binary->getLHS(), found);
    addProductsOf(*binary->getRHS(), found);
  }
}

void Walker::sightWidening(const CastExpr &cast) {
  if (!isRecording || cast.getCastKind() != CK_IntegralCast)
    return;
  auto wide = terms.integerType(cast.getType());
  auto narrow = terms.integerType(cast.getSubExpr()->getType());
  if (wide && narrow && wide->width == 64 && narrow->width == 32)
    addProductsOf(*cast.getSubExpr(), widened);
}

} // namespace clang::gputidy
