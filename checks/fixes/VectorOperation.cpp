#include "VectorOperation.h"

#include "../support/ChosenTypes.h"
#include "VectorSpelling.h"
#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

using Kind = ExtractGroup::Kind;

constexpr size_t MostComponentsInFix = 16;

StringRef resultWord(std::optional<BinaryOperatorKind> opcode) {
  if (!opcode)
    return "converted";
  if (BinaryOperator::isAdditiveOp(*opcode))
    return "offset";
  if (BinaryOperator::isShiftOp(*opcode))
    return "shifted";
  if (BinaryOperator::isBitwiseOp(*opcode))
    return "masked";
  return *opcode == BO_Rem ? "wrapped" : "scaled";
}

class GroupRewriter {
public:
  GroupRewriter(const ExtractGroup &group, CheckContext &context)
      : group(group), members(group.inComponentOrder()), components(members.size()),
        context(context), facts(context.facts), builder(context.newFix(*group.place)),
        spelling(*group.place, builder, context) {}

  std::optional<Fix> rewrite() {
    const Stmt &parent = *facts.tree.parentOf(*group.place);
    if (builder.hasFailed() || context.settings.dialect == Dialect::Cuda || context.mayLackSdk() ||
        components > MostComponentsInFix ||
        llvm::any_of(members,
                     [&](const Extract &it) {
                       return context.hasUnseenVariants(*group.place, *it.component) ||
                              context.hasUnseenVariants(*group.place, *it.result);
                     }) ||
        !llvm::all_of(members, [&](const Extract &it) { return canJoin(it); }))
      return std::nullopt;

    std::string stem = subjectOf(*group.source);
    StringRef shortStem = stem;
    if (!shortStem.consume_back("_converted"))
      shortStem.consume_back("Converted");
    Code vector =
        builder.name(builder.freshName((shortStem + "_" + resultWord(group.opcode)).str()));
    bool usesHipOperator = canUseHipOperator();
    std::string type = usesHipOperator ? sdkVectorName(group.resultType, components)
                                       : spelling.typeName(group.resultType, components);
    Code value = usesHipOperator ? copy(*group.source) : gathered();
    if (group.opcode)
      value = CodeBuilder::binary(*group.opcode, value,
                                  usesHipOperator ? constants("make_" + type, "()")
                                                  : constants(type, "{}"));
    for (auto [index, member] : llvm::enumerate(members))
      replace(member, usesHipOperator ? CodeBuilder::member(
                                            vector, componentName(index, builder, facts.context))
                                      : CodeBuilder::subscript(vector, builder.number(index)));

    Surroundings surroundings{.before = spelling.declarations(),
                              .isUsedLater = llvm::any_of(members, [&](const Extract &it) {
                                return !facts.tree.contains(*group.place, *it.result);
                              })};
    surroundings.before.push_back(builder.fitted(
        builder.declaration("const " + type + " " + vector.text, value), *group.place));
    builder.surround(*group.place, parent, surroundings);
    const Loop *loop = facts.loops.around(*group.place);
    bool mayFuseLater = group.opcode == BO_Mul && group.resultType->isFloatingType();
    return builder.finish(
        std::string("operate on all lanes at once") +
            (mayFuseLater ? ", which can change what the compiler fuses with later additions" : ""),
        (loop ? *loop->outermost().stmt : parent).getSourceRange());
  }

private:
  std::optional<VectorShape> wholeShape() const {
    auto shape = group.kind == Kind::Vector ? vectorShapeOf(group.source->getType()) : std::nullopt;
    // The group takes its indices not to wrap, but `p[n].x` and `p[(unsigned)n].y` may lie apart.
    auto isOfFirstVector = [&](const Extract &it) {
      return (facts.values.addressOf(*it.component) - facts.values.addressOf(*group.source))
          .constant()
          .has_value();
    };
    return shape && shape->components == components && group.stride == 1 &&
                   members.front().offset == 0 &&
                   !isPacked(*members.front().component, facts.context) &&
                   !isPacked(*group.source, facts.context) && llvm::all_of(members, isOfFirstVector)
               ? shape
               : std::nullopt;
  }

  /// HIP's operators cast the constant to the element type, and a user's may do anything.
  bool canUseHipOperator() const {
    auto shape = wholeShape();
    if (!shape || shape->family != VectorShape::Family::Hip || !group.opcode ||
        !(BinaryOperator::isAdditiveOp(*group.opcode) || *group.opcode == BO_Mul) ||
        !ASTContext::hasSameUnqualifiedType(shape->element, group.resultType))
      return false;
    ASTContext &ast = facts.context;
    std::string type = sdkVectorName(group.resultType, components);
    return llvm::all_of(
        std::array<DeclarationName, 3>{&ast.Idents.get(type), &ast.Idents.get("make_" + type),
                                       ast.DeclarationNames.getCXXOperatorName(
                                           BinaryOperator::getOverloadedOperator(*group.opcode))},
        [&](DeclarationName it) { return context.names().isSystems(it); });
  }

  /// It is the same component in every instantiation and build, and its operation cannot fault
  /// early.
  /// The destination of an implicit conversion is named elsewhere in its statement.
  bool isConvertedToChosen(const Expr &result) {
    const Stmt *statement = facts.tree.statementOf(result);
    return isa<ImplicitCastExpr>(result) && statement &&
           context.variants.reach(*statement, Variant::Value);
  }

  bool canJoin(const Extract &member) {
    bool divides = group.opcode && BinaryOperator::isMultiplicativeOp(*group.opcode) &&
                   *group.opcode != BO_Mul && group.resultType->isIntegerType();
    auto divisor = divides ? integerConstantOf(*member.constant, facts.context) : std::nullopt;
    return (!divides || (divisor && divisor->isStrictlyPositive())) &&
           !facts.hasTemplateType(*member.component) && !facts.hasTemplateType(*member.result) &&
           !hasChosenArithmetic(*member.result, context) && !isConvertedToChosen(*member.result) &&
           (group.kind == Kind::Memory || !facts.hasTemplateValue(*member.component)) &&
           !context.variants.reach(*member.component, Variant::Value | Variant::Code) &&
           !(member.constant && context.variants.reach(*member.constant, Variant::Value));
  }

  Code copy(const Expr &expr) { return builder.copyBare(expr, *group.place); }

  Code listOf(const std::string &type, StringRef brackets,
              llvm::function_ref<Code(const Extract &)> code) const {
    return CodeBuilder::call(type, llvm::map_to_vector(members, code), brackets);
  }

  Code gatheredBits() {
    QualType type = members.front().component->getType();
    QualType word = group.source->getType();
    // A vector made of `true` holds -1.
    if (!word->isBuiltinType() || word->isBooleanType())
      builder.giveUp();
    if (facts.context.isPromotableIntegerType(word))
      word = facts.context.getPromotedIntegerType(word);
    if (!ASTContext::hasSameUnqualifiedType(word, type))
      builder.giveUp();
    std::string vector = spelling.typeName(type, components);
    Code shifts =
        listOf(vector, "{}", [&](const Extract &it) { return builder.number(it.offset); });
    return CodeBuilder::binary(
        BO_And, CodeBuilder::binary(BO_Shr, CodeBuilder::call(vector, copy(*group.source)), shifts),
        builder.name("0x" + llvm::utohexstr(static_cast<std::uint64_t>(group.mask), true)));
  }

  /// The components as one vector of the type that the operation works in.
  Code gathered() {
    QualType element = members.front().component->getType().getUnqualifiedType();
    Code vector;
    if (group.kind == Kind::Bits) {
      vector = gatheredBits();
    } else if (wholeShape() && group.source->getType()->isExtVectorType()) {
      vector = copy(*group.source);
    } else {
      if (facts.context.isPromotableIntegerType(element) && group.opcode)
        element = facts.context.getPromotedIntegerType(element);
      vector = listOf(spelling.typeName(element, components), "{}",
                      [&](const Extract &it) { return copy(*it.component); });
    }
    if (ASTContext::hasSameUnqualifiedType(element, group.resultType))
      return vector;
    return CodeBuilder::call(
        "__builtin_convertvector",
        {vector, builder.name(spelling.typeName(group.resultType, components))});
  }

  Code constantOf(const Extract &member) {
    Code constant = copy(*member.constant);
    Integer exactUpTo = facts.context.getTypeSize(group.resultType) < 32 ? 127 : 1 << 24;
    bool convertsExactly = constant.isLiteral && constant.type == facts.context.IntTy &&
                           Interval{0, exactUpTo}.contains(constant.range);
    if (convertsExactly || ASTContext::hasSameUnqualifiedType(constant.type, group.resultType))
      return constant;
    return CodeBuilder::cast("static_cast", builder.typeName(group.resultType), constant);
  }

  Code constants(const std::string &type, StringRef brackets) {
    if (llvm::all_of(members, [&](const Extract &it) {
          return isSameExpression(*it.constant, *members.front().constant, facts.context);
        }))
      return constantOf(members.front());
    return listOf(type, brackets, [&](const Extract &it) { return constantOf(it); });
  }

  void replace(const Extract &member, const Code &component) {
    if (mayFuseWithAdd(*member.result, facts.tree) ||
        (member.constant && mayFuseWithAdd(written(*member.constant), facts.tree)))
      builder.assume("a change in rounding is acceptable, as a multiply is parted from its add");
    builder.replace(*member.result, component);
    if (!member.carrier)
      return;
    const DeclStmt &declaration = *facts.tree.declarationOf(*member.carrier);
    if (!declaration.isSingleDecl() || !facts.tree.isStatement(declaration) ||
        context.names().mentionsOf(member.carrier->getName()).size() != 2)
      return builder.giveUp();
    builder.remove(declaration, *facts.tree.parentOf(declaration));
  }

  const ExtractGroup &group;
  const SmallVector<Extract, 4> members;
  const unsigned components;
  CheckContext &context;
  FunctionFacts &facts;
  CodeBuilder builder;
  VectorSpelling spelling;
};

} // namespace

std::optional<Fix> vectorOperationFix(const ExtractGroup &group, CheckContext &context) {
  return GroupRewriter(group, context).rewrite();
}

} // namespace clang::gputidy
