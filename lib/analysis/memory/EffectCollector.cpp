#include "EffectCollector.h"

#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/NodeKinds.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/ThreadIndex.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ExprConcepts.h"

namespace clang::gputidy {
namespace {

constexpr unsigned DivisionCost = 10;
constexpr unsigned MathCost = 20;
constexpr unsigned UnknownCost = 100;
constexpr unsigned MatrixCost = 2;

/// A global such as `constexpr int Tile = 16;`, which is folded and never loaded.
bool isNamedConstant(const Access &read) {
  const VarDecl *variable = read.origin.variable();
  return variable && !read.origin.isLocal() && variable->getType().isConstQualified() &&
         !read.type.isVolatileQualified() && variable->getType()->isScalarType() &&
         variable->getAnyInitializer();
}

/// Dividing by it is a shift or an exact multiplication.
bool isPowerOfTwo(const Expr &divisor, const ASTContext &context) {
  if (auto integer = integerConstantOf(divisor, context))
    return integer->isStrictlyPositive() && integer->isPowerOf2();
  llvm::APFloat real(0.0);
  return !divisor.isInstantiationDependent() && divisor.EvaluateAsFloat(real, context) &&
         real.getExactInverse(nullptr);
}

bool isConstantArgument(const Expr &expr, const ASTContext &context) {
  return isConstant(expr, context) || isa<CXXNullPtrLiteralExpr>(expr.IgnoreParenImpCasts());
}

bool needsObject(const Expr &storage, const Expr &used, const SyntaxTree &tree) {
  const Expr *pointer = pointerOf(storage);
  if (!pointer || isa<CXXThisExpr>(written(*pointer)))
    return false;
  auto unary = tree.userOf(used) ? unaryOf(*tree.userOf(used)) : std::nullopt;
  bool isArithmetic = used.getType()->isArrayType() || (unary && unary->opcode == UO_AddrOf);
  return !isArithmetic || isa<MemberExpr>(storage);
}

/// All that these do is in their operands, their callee or the storage that they name.
bool doesNoMoreThanItShows(const Stmt &node) {
  if (!isa<Expr>(node))
    return !isa<AsmStmt>(node);
  return isa<DeclRefExpr, CastExpr, CallExpr, UnaryOperator, ArraySubscriptExpr, MemberExpr,
             ExtVectorElementExpr, ConditionalOperator, CXXConstructExpr, CXXThisExpr, FullExpr,
             MaterializeTemporaryExpr, InitListExpr, CXXStdInitializerListExpr, DesignatedInitExpr,
             CompoundLiteralExpr, CXXRewrittenBinaryOperator, ConvertVectorExpr, ShuffleVectorExpr,
             StmtExpr, LambdaExpr, OpaqueValueExpr, ParenListExpr, PackExpansionExpr,
             CXXDependentScopeMemberExpr, DependentScopeDeclRefExpr, OverloadExpr>(node) ||
         isa<FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
             GNUNullExpr, StringLiteral, PredefinedExpr, SourceLocExpr, ImplicitValueInitExpr,
             CXXScalarValueInitExpr, UnaryExprOrTypeTraitExpr, TypeTraitExpr, SizeOfPackExpr,
             OffsetOfExpr, CXXNoexceptExpr, ConceptSpecializationExpr, RequiresExpr>(node);
}

bool hasUnseenEffects(const Stmt &node, const ASTContext &context) {
  if (trustIn(node) == Trust::None)
    return true;
  // The filler makes the elements that the list leaves out.
  if (const auto *list = dyn_cast<InitListExpr>(&node); list && list->hasArrayFiller())
    return !isa<ImplicitValueInitExpr>(list->getArrayFiller()) &&
           !isSdkValueType(list->getArrayFiller()->getType()) &&
           !isConstant(*list->getArrayFiller(), context);
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&node))
    return !isConstantArgument(*argument->getExpr(), context);
  if (const auto *initializer = dyn_cast<CXXDefaultInitExpr>(&node))
    return !isConstantArgument(*initializer->getExpr(), context);
  if (const auto *construct = dyn_cast<CXXUnresolvedConstructExpr>(&node))
    return construct->getTypeAsWritten()->getAs<TemplateTypeParmType>() == nullptr;
  if (const auto *binary = dyn_cast<BinaryOperator>(&node))
    return binary->isPtrMemOp();
  // The object that these name is not followed.
  if (isa<BinaryConditionalOperator, SubstNonTypeTemplateParmExpr>(node))
    return cast<Expr>(node).isGLValue() && !cast<Expr>(node).getType()->isFunctionType();
  return !doesNoMoreThanItShows(node);
}

} // namespace

void EffectCollector::add(Access access) {
  if (access.lvalue && (access.type.isVolatileQualified() || access.type->isAtomicType()))
    add(*access.at, Effect::Volatile);
  if (access.origin.kind == Origin::Kind::Temporary)
    return;
  access.node = result.syntax.regionOf(*access.at).begin;
  result.allAccesses.push_back(access);
}

void EffectCollector::add(const Stmt &node, Effect effects, unsigned cost) {
  if (effects != Effect::None)
    result.allSites.push_back({&node, result.syntax.regionOf(node).begin, effects});
  if (cost != 0)
    result.byNode[result.syntax.numberOf(node)].cost += cost;
}

/// Its source is long, but it becomes an instruction or two.
static bool isMatrixOperation(const FunctionDecl *callee) {
  const auto *scope = callee ? dyn_cast<NamespaceDecl>(callee->getDeclContext()) : nullptr;
  return identifierOf(scope).ends_with("wmma") && isFromSystem(*callee);
}

void EffectCollector::addUnknown(const Stmt &node) {
  const auto *assembly = dyn_cast<GCCAsmStmt>(&node);
  Effect effects = isa<CallExpr>(node) ? Effect::Opaque | Effect::NotInlined : Effect::Opaque;
  // Assembly that the compiler may drop cannot be there to end the thread.
  if (!isa<AtomicExpr>(node) &&
      (!assembly || assembly->isVolatile() || assembly->getNumOutputs() == 0))
    effects |= Effect::MayNotReturn;
  unsigned cost = UnknownCost;
  if (assembly)
    cost = 1 + StringRef(assembly->getAsmString()).trim("; \n\t").count('\n');
  else if (const auto *call = dyn_cast<CallExpr>(&node);
           call && isMatrixOperation(call->getDirectCallee()))
    cost = MatrixCost;
  add(node, effects, cost);
}

void EffectCollector::visit(const Stmt &node) {
  const auto *expr = dyn_cast<Expr>(&node);
  if (isa<ImplicitCastExpr, ParenExpr, IntegerLiteral>(node) || (expr && threadIndexOf(*expr)))
    return;
  if (isa<AtomicExpr>(node))
    add(node, Effect::Atomic);
  result.hiddenCalls |= isa<CXXBindTemporaryExpr>(node);
  if (hasUnseenEffects(node, function.getASTContext()))
    return addUnknown(node);
  if (const auto *declaration = dyn_cast<DeclStmt>(&node))
    return visitDeclaration(*declaration);
  if (!expr)
    return;
  if (actsAsBuiltIn(node))
    visitOperator(*expr);
  else if (auto call = CallSite::of(node))
    visitCall(*call);
  if (namesStorage(*expr) || (assignedBy(*expr) && expr->isGLValue()))
    visitStorage(*expr);
}

void EffectCollector::visitStorage(const Expr &storage) {
  LValueUse use = useOf(storage, result.syntax);
  if (use.kind == LValueUse::Kind::Unknown)
    return addUnknown(storage);
  Access access{.at = use.at,
                .origin = cache.origins().ofLValue(*use.lvalue, function),
                .reads = use.kind == LValueUse::Kind::Read || use.kind == LValueUse::Kind::Update,
                .writes = use.kind == LValueUse::Kind::Write || use.kind == LValueUse::Kind::Update,
                .lvalue = use.lvalue,
                .type = use.lvalue->getType()};
  // A reference has to name an object, and so has the pointer before a `->`.
  if (use.kind == LValueUse::Kind::Address && needsObject(storage, *use.lvalue, result.syntax))
    add(storage, Effect::MayFault);
  // The value of `a = b` and of `std::min(a, b)` is accounted for where it is computed.
  const auto *call = dyn_cast<CallExpr>(&storage);
  bool isComputed = assignedBy(storage) || (call && intrinsicOf(*call) != Intrinsic::None);
  if (!access.writes && (!access.reads || isComputed || isNamedConstant(access)))
    return;
  add(access);
  add(*use.at, Effect::None, access.origin.isLocal() ? 0 : access.reads + access.writes);
}

void EffectCollector::visitDeclaration(const DeclStmt &declaration) {
  for (const Decl *decl : declaration.decls()) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    if (!variable || !Origin::of(*variable).isLocal())
      continue;
    add(Access{.at = &declaration,
               .origin = Origin::of(*variable),
               .writes = true,
               .declared = variable,
               .type = variable->getType()});
    // A structured binding may call `get` for each of its names.
    if (const auto *whole = dyn_cast<DecompositionDecl>(variable);
        whole && llvm::any_of(whole->bindings(), [](auto *it) { return it->getHoldingVar(); }))
      addUnknown(declaration);
    if (variable->hasAttr<CleanupAttr>() ||
        (!variable->getType()->isDependentType() && variable->getType().isDestructedType())) {
      result.hiddenCalls = true;
      addUnknown(declaration);
    }
  }
}

void EffectCollector::visitOperator(const Expr &expr) {
  auto binary = binaryOf(expr);
  if (!binary || (binary->arithmetic() != BO_Div && binary->arithmetic() != BO_Rem))
    return add(expr, Effect::None, binary && binary->opcode == BO_Assign ? 0 : 1);
  const ASTContext &context = function.getASTContext();
  if (isPowerOfTwo(*binary->right, context) || isConstant(expr, context))
    return add(expr, Effect::None, 1);
  bool isFloat = expr.getType()->hasFloatingRepresentation();
  if (auto divisor = integerConstantOf(*binary->right, context);
      divisor && divisor->isStrictlyPositive())
    return add(expr, Effect::Costly, 2);
  add(expr, Effect::Costly | (isFloat ? Effect::None : Effect::MayFault), DivisionCost);
}

void EffectCollector::addPointerArguments(const CallExpr &call) {
  for (const Expr *argument : call.arguments()) {
    QualType type = argument->getType();
    if (type->isPointerType() || type->isArrayType())
      add(Access{.at = &call,
                 .origin = cache.origins().ofPointer(*argument, function),
                 .reads = true,
                 .writes = !type->isPointerType() || !type->getPointeeType().isConstQualified(),
                 .type = {}});
    else if (auto unary = unaryOf(written(*argument)); unary && unary->opcode == UO_AddrOf)
      addUnknown(call);
    else if (call.isGLValue() && argument->isGLValue())
      add(Access{.at = &call,
                 .origin = cache.origins().ofLValue(*argument, function),
                 .reads = true,
                 .lvalue = &written(*argument),
                 .type = argument->getType()});
  }
}

void EffectCollector::visitIntrinsic(const CallExpr &call, Intrinsic intrinsic) {
  switch (intrinsic) {
  case Intrinsic::Load:
  case Intrinsic::Atomic:
    if (const Expr *pointer = describeIntrinsic(call).address) {
      add(Access{.at = &call,
                 .origin = cache.origins().ofPointer(*pointer, function),
                 .reads = true,
                 .writes = intrinsic == Intrinsic::Atomic,
                 .pointer = pointer,
                 .type = pointer->getType()->getPointeeType()});
    }
    return add(call, intrinsic == Intrinsic::Atomic ? Effect::Atomic : Effect::None, 1);
  case Intrinsic::Transfer:
    if (const Expr *pointer = describeIntrinsic(call).address) {
      bool stores = callsIntrinsicWith(Trait::Stores, call);
      add(Access{.at = &call,
                 .origin = cache.origins().ofPointer(*pointer, function),
                 .reads = !stores,
                 .writes = stores,
                 .pointer = pointer,
                 .type = pointer->getType()->getPointeeType()});
    }
    return add(call, Effect::Opaque | Effect::MayFault, 1);
  case Intrinsic::Barrier:
    return add(call, Effect::Barrier, 1);
  case Intrinsic::Fence:
    return add(call, Effect::Fence, 1);
  case Intrinsic::Trap:
    return add(call, Effect::MayNotReturn | Effect::MayFault, 1);
  case Intrinsic::Unpredictable:
    add(call, Effect::Unpredictable, UnknownCost);
    break;
  case Intrinsic::CrossLane:
    add(call, Effect::CrossLane, 2);
    break;
  case Intrinsic::Math:
    add(call, Effect::Costly, MathCost);
    break;
  default:
    // A promise that holds only where it stands must not be made anywhere else.
    add(call, callsIntrinsicWith(Trait::Promise, call) ? Effect::MayFault : Effect::None, 1);
  }
  if (assumedBy(call) == Assumed::Memory)
    addUnknown(call);
  if (!isUnevaluatedCall(call))
    addPointerArguments(call);
}

void EffectCollector::visitCallee(const CallSite &call, const CallSummary &summary) {
  unsigned cost = isMatrixOperation(call.callee) ? MatrixCost : summary.cost;
  for (auto [parameter, saved] : summary.foldable)
    if (const Expr *argument = call.argumentFor(*parameter);
        argument && isConstant(*argument, function.getASTContext()))
      cost -= std::min(cost, saved);
  add(*call.expr, summary.effects, cost);
  for (Access access : summary.accesses) {
    access.at = call.expr;
    access.origin = cache.origins().inCaller(access.origin, call, function);
    add(access);
  }
}

void EffectCollector::visitCall(const CallSite &call) {
  if (const auto *plain = dyn_cast<CallExpr>(call.expr))
    if (Intrinsic intrinsic = intrinsicOf(*plain); intrinsic != Intrinsic::None)
      return visitIntrinsic(*plain, intrinsic);
  // The body that Clang writes for a trivial assignment leaves out the bytes of a union.
  bool copiesBytes =
      call.callee && call.callee->isTrivial() && call.callee->getOverloadedOperator() == OO_Equal;
  const CallSummary *callee =
      call.callee && call.callee->getBody() && !call.callee->isWeak() && !copiesBytes
          ? cache.summaryOf(*call.callee)
          : nullptr;
  if (!callee)
    return addUnknown(*call.expr);
  visitCallee(call, *callee);
  if (call.object && call.object->getType()->isPointerType() &&
      !isa<CXXThisExpr>(written(*call.object)))
    add(*call.expr, Effect::MayFault);
  // A lambda's copies of its captures live in its object.
  if (call.object && call.object->isGLValue() && call.object->getType()->isRecordType() &&
      call.object->getType()->getAsCXXRecordDecl()->isLambda())
    add(Access{.at = call.expr,
               .origin = cache.origins().ofLValue(*call.object, function),
               .reads = true,
               .writes = !cast<CXXMethodDecl>(call.callee)->isConst(),
               .type = {}});
}

} // namespace clang::gputidy
