#include "gpu-tidy/patterns/Extracts.h"

#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/LValueUse.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SmallVectorExtras.h"

namespace clang::gputidy {
namespace {

using Kind = ExtractGroup::Kind;

bool isNumber(QualType type) {
  return !type.isNull() && !type->isDependentType() && type->isBuiltinType() &&
         type->isArithmeticType() && !type->isBooleanType();
}

bool commutes(BinaryOperatorKind opcode) {
  return opcode == BO_Add || opcode == BO_Mul || BinaryOperator::isBitwiseOp(opcode);
}

/// Where a component lies: in the thing that `base` and `version` identify, at `offset`.
struct Location {
  Kind kind;
  const Expr *source;
  Polynomial base;
  Position version;
  Integer offset = 0;
  Integer mask = 0;
};

class GroupFinder {
public:
  explicit GroupFinder(FunctionFacts &facts) : facts(facts), tree(facts.tree) {}

  std::vector<ExtractGroup> find(unsigned fewest) {
    for (const Stmt *node : tree.nodes())
      if (const auto *expr = dyn_cast<Expr>(node);
          expr && !isa<ImplicitCastExpr, DeclRefExpr>(expr) && isNumber(expr->getType()))
        consider(*expr);
    llvm::erase_if(groups, [&](ExtractGroup &group) {
      return group.members.size() < fewest || !setStride(group) || !setPlace(group);
    });
    return std::move(groups);
  }

private:
  void consider(const Expr &component) {
    const Access *access = facts.effects.accessOf(component);
    auto binary = binaryOf(component);
    bool isRead = access && !access->writes && !variableOf(component);
    if (!isRead && !(binary && (binary->opcode == BO_And || binary->opcode == BO_Shr)))
      return;
    ExtractGroup shape;
    Extract member{.component = &component};
    if (!findUse(component, member, shape))
      return;
    auto location = isRead ? locate(*access) : locateBits(component);
    if (!location)
      return;
    member.offset = location->offset;
    auto key = std::tuple(
        location->kind, location->base, location->version.block, location->version.index,
        location->mask, shape.opcode, shape.resultType.getAsOpaquePtr(),
        component.getType().getCanonicalType().getTypePtr(), facts.loops.around(component));
    auto [entry, isNew] = indices.try_emplace(key, groups.size());
    if (isNew) {
      shape.kind = location->kind;
      shape.source = location->source;
      shape.mask = location->mask;
      groups.push_back(shape);
    }
    groups[entry->second].members.push_back(member);
  }

  /// For `float a = v.x;`, the only read of `a`.
  const Expr *onlyReadOf(const DeclStmt &declaration, const Expr &component, Extract &member) {
    for (const Decl *decl : declaration.decls()) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      if (!variable || !variable->getInit() || &written(*variable->getInit()) != &component ||
          !facts.definitions.isPlainLocal(*variable))
        continue;
      ArrayRef<const Access *> uses = facts.effects.accessesTo(Origin::of(*variable));
      member.carrier = variable;
      const Expr *read = uses.size() == 2 && !uses.back()->writes ? uses.back()->lvalue : nullptr;
      return read && variableOf(*read) ? read : nullptr;
    }
    return nullptr;
  }

  bool findUse(const Expr &operand, Extract &member, ExtractGroup &shape) {
    const Stmt *user = tree.userOf(operand);
    if (!user)
      return false;
    if (const auto *binary = dyn_cast<BinaryOperator>(user);
        binary && !binary->isPtrMemOp() &&
        (binary->getOpcode() <= BO_Shr || binary->isBitwiseOp())) {
      bool isLeft = &written(*binary->getLHS()) == &operand;
      const Expr *other = isLeft ? binary->getRHS() : binary->getLHS();
      if (isNumber(binary->getType()) && (isLeft || commutes(binary->getOpcode())) &&
          isConstant(*other, facts.context)) {
        member.result = binary;
        member.constant = other;
        shape.opcode = binary->getOpcode();
        shape.resultType = binary->getType().getCanonicalType();
        return true;
      }
    }
    const auto *cast = dyn_cast<ExplicitCastExpr>(user);
    if (isa<BuiltinBitCastExpr>(user))
      return false;
    const Expr *converted = cast;
    for (const Stmt *outer = &operand; !cast && outer != user; outer = tree.parentOf(*outer))
      converted = llvm::cast<Expr>(outer);
    if (!ASTContext::hasSameUnqualifiedType(converted->getType(), operand.getType())) {
      member.result = cast ? converted : &operand;
      shape.resultType = converted->getType().getCanonicalType().getUnqualifiedType();
      bool isPromotion =
          !cast && shape.resultType->isIntegerType() && operand.getType()->isIntegerType();
      return isNumber(shape.resultType) && !isPromotion && !isa<InitListExpr>(user);
    }
    const auto *declaration = dyn_cast<DeclStmt>(user);
    const Expr *read =
        declaration && !member.carrier ? onlyReadOf(*declaration, operand, member) : nullptr;
    return read && findUse(*read, member, shape);
  }

  bool isConstantObject(Origin origin) {
    const VarDecl *variable = origin.variable();
    if (!variable || !variable->getInit() || isa<ParmVarDecl>(variable))
      return false;
    if (!origin.isLocal())
      return variable->getType().isConstant(facts.context);
    return !facts.variables.isEverChanged(*variable) &&
           facts.effects.isPure(*variable->getInit()) &&
           llvm::all_of(tree.nodesIn(*variable->getInit()), [&](const Stmt *node) {
             const auto *expr = dyn_cast<Expr>(node);
             return !expr || isConstant(*expr, facts.context) ||
                    (!threadIndexOf(*expr) && facts.effects.accessesAt(*node).empty());
           });
  }

  std::optional<Location> locate(const Access &read) {
    const Expr &component = *read.lvalue;
    Polynomial address = facts.symbols.unwrapWide(facts.values.addressOf(read)).asMeant();
    auto size = facts.values.sizeOf(read);
    if (!size || !address.isKnown() || isConstantObject(read.origin))
      return std::nullopt;
    Location location{Kind::Vector, vectorOfComponent(component), address.variablePart(),
                      facts.definitions.versionSeenBy(read).since};
    if (location.source) {
      Polynomial start = location.source->getType()->isPointerType()
                             ? facts.values.valueOf(*location.source)
                             : facts.values.addressOf(*location.source);
      location.base = facts.symbols.unwrapWide(start).asMeant();
      // A component that only a run knows.
      if (!(address - location.base).constant())
        return std::nullopt;
    } else if (isa<ArraySubscriptExpr>(component) ||
               (pointerOf(component) && !isa<MemberExpr>(component))) {
      location.kind =
          facts.objects.likelySpaceOf(read.origin) == Space::Private ? Kind::Array : Kind::Memory;
      location.source =
          &written(pointerOf(component) ? *pointerOf(component) : *objectOf(component));
    } else {
      return std::nullopt;
    }
    location.offset = (address - location.base).constantTerm() / *size;
    return location;
  }

  std::optional<Location> locateBits(const Expr &field) {
    auto type = IntegerType::of(field.getType(), facts.context);
    if (!type)
      return std::nullopt;
    const Expr *word = &field;
    std::optional<Integer> mask;
    if (auto masked = binaryOf(field); masked->opcode == BO_And) {
      bool isMaskLeft = isConstant(*masked->left, facts.context);
      mask = facts.values.valueOf(isMaskLeft ? *masked->left : *masked->right).constant();
      word = &written(isMaskLeft ? *masked->right : *masked->left);
      if (!mask || *mask <= 0 || (*mask & (*mask + 1)) != 0)
        return std::nullopt;
    }
    Integer shift = 0;
    if (auto shifted = binaryOf(*word); shifted && shifted->opcode == BO_Shr) {
      auto amount = facts.values.valueOf(*shifted->right).constant();
      if (!amount || *amount < 0 || *amount >= type->width)
        return std::nullopt;
      shift = *amount;
      word = &written(*shifted->left);
    }
    Polynomial value = facts.values.valueOf(*word);
    // The top field of an unsigned word needs no mask.
    auto wordType = IntegerType::of(word->getType(), facts.context);
    if (!mask && wordType && !wordType->isSigned)
      mask = wordType->range().highest >> shift;
    if (!mask || value.constant())
      return std::nullopt;
    return Location{Kind::Bits, word, value, {}, shift, *mask};
  }

  static bool setStride(ExtractGroup &group) {
    auto offsets = llvm::map_to_vector(group.members, [](const Extract &it) { return it.offset; });
    llvm::sort(offsets);
    group.stride = offsets[1] - offsets[0];
    for (size_t next = 2; next < offsets.size(); ++next)
      if (offsets[next] - offsets[next - 1] != group.stride)
        return false;
    return group.kind != Kind::Memory || group.stride > 1;
  }

  /// The innermost statement that holds the first member and that no member comes before.
  const Stmt *statementBeforeAll(const ExtractGroup &group) const {
    const Expr &last = *group.members.back().component;
    const Stmt *statement = tree.statementOf(*group.members.front().component);
    while (statement && !tree.contains(*statement, last)) {
      const Stmt *parent = tree.parentOf(*statement);
      if (isa<CompoundStmt>(parent) && tree.contains(*parent, last))
        break;
      statement = tree.statementOf(*parent);
    }
    return statement;
  }

  bool setPlace(ExtractGroup &group) {
    group.place = statementBeforeAll(group);
    if (!group.place || isa<SwitchCase, LabelStmt>(group.place) ||
        facts.loops.around(*group.place) != facts.loops.around(*group.members.front().component))
      return false;
    Position start = facts.flow.startOf(*group.place);
    const CFGBlock *join = start.block;
    SmallVector<const CFGBlock *> blocks;
    for (const Extract &member : group.members) {
      const Expr &operand = group.kind == Kind::Bits ? *group.source : *member.component;
      Position position = facts.flow.positionOf(*member.component);
      if (!facts.flow.dominates(start, position) || !facts.effects.isPure(*member.component) ||
          !isAvailableAt(operand, *group.place, facts) ||
          (!facts.flow.followsEachTime(*position.block, *start.block) &&
           mayFault(operand, start, facts)))
        return false;
      blocks.push_back(position.block);
      join = join ? facts.flow.commonPostDominator(*join, *position.block) : nullptr;
    }
    return join && !FlowGraph::reaches(*start.block, *join, blocks);
  }

  using Key = std::tuple<Kind, Polynomial, const CFGBlock *, unsigned, Integer,
                         std::optional<BinaryOperatorKind>, void *, const Type *, const Loop *>;

  FunctionFacts &facts;
  const SyntaxTree &tree;
  std::vector<ExtractGroup> groups;
  std::map<Key, size_t> indices;
};

} // namespace

SmallVector<Extract, 4> ExtractGroup::inComponentOrder() const {
  SmallVector<Extract, 4> ordered = members;
  llvm::stable_sort(ordered,
                    [](const Extract &a, const Extract &b) { return a.offset < b.offset; });
  return ordered;
}

std::vector<ExtractGroup> findExtractGroups(FunctionFacts &facts, unsigned fewest) {
  return GroupFinder(facts).find(fewest);
}

} // namespace clang::gputidy
