#include "gpu-tidy/patterns/PackedBytes.h"

#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"

namespace clang::gputidy {
namespace {

struct Byte {
  const Expr *vector;
  StringRef component;
  bool isSigned;
};

std::optional<Byte> byteOf(const Expr &operand) {
  const auto *member = dyn_cast<MemberExpr>(&written(operand));
  const Expr *vector = member && member->getType()->isCharType() && !member->isArrow()
                           ? vectorOfComponent(*member)
                           : nullptr;
  if (!vector || !member->getMemberDecl()->getIdentifier())
    return std::nullopt;
  return Byte{&written(*vector), member->getMemberDecl()->getName(),
              member->getType()->isSignedIntegerType()};
}

std::optional<DotProduct> dotProductIn(const Expr &sum, FunctionFacts &facts) {
  SmallVector<const Expr *> terms = operandsOfChain(sum, BO_Add);
  std::optional<DotProduct> found;
  std::set<StringRef> components;
  for (const Expr *term : terms) {
    auto product = binaryOf(written(*term));
    auto left = product && product->opcode == BO_Mul ? byteOf(*product->left) : std::nullopt;
    auto right = left ? byteOf(*product->right) : std::nullopt;
    if (!right || left->component != right->component || left->isSigned != right->isSigned)
      continue;
    if (!found)
      found = {&sum, left->vector, right->vector, left->isSigned, terms.size() == 4};
    if (isSameExpression(*left->vector, *found->left, facts.context) &&
        isSameExpression(*right->vector, *found->right, facts.context))
      components.insert(left->component);
  }
  return components.size() == 4 ? found : std::nullopt;
}

struct Field {
  const Expr *word;
  std::uint64_t shift = 0;
  std::uint64_t bits = 0;
};

/// `(word >> shift) & mask`, where the top field needs no mask and the lowest no shift.
std::optional<Field> fieldOf(const Expr &index, const ASTContext &context) {
  Field field{&written(index)};
  auto peel = [&](BinaryOperatorKind opcode) -> std::optional<std::uint64_t> {
    auto binary = binaryOf(*field.word);
    auto number = binary && binary->opcode == opcode ? integerConstantOf(*binary->right, context)
                                                     : std::nullopt;
    if (!number)
      return std::nullopt;
    field.word = &written(*binary->left);
    return number->getLimitedValue();
  };
  auto mask = peel(BO_And);
  field.shift = peel(BO_Shr).value_or(0);
  if (!field.word->getType()->isIntegerType() || (mask && !llvm::isMask_64(*mask)))
    return std::nullopt;
  field.bits =
      mask ? llvm::popcount(*mask) : context.getTypeSize(field.word->getType()) - field.shift;
  return (field.bits == 4 || field.bits == 8) && field.shift % field.bits == 0
             ? std::optional(field)
             : std::nullopt;
}

} // namespace

std::vector<DotProduct> findDotProducts(FunctionFacts &facts) {
  std::vector<DotProduct> found;
  auto isSum = [](const Stmt *it) {
    return isa_and_nonnull<BinaryOperator>(it) && cast<BinaryOperator>(it)->getOpcode() == BO_Add;
  };
  for (const Stmt *node : facts.tree.nodes())
    if (isSum(node) && cast<Expr>(node)->getType()->isIntegerType() &&
        !isSum(facts.tree.userOf(*cast<Expr>(node))))
      if (auto product = dotProductIn(*cast<Expr>(node), facts))
        found.push_back(*product);
  return found;
}

std::vector<TableLookups> findTableLookups(FunctionFacts &facts, unsigned fewest) {
  using Key = std::tuple<Origin, Polynomial, std::uint64_t>;
  llvm::MapVector<Key, std::pair<TableLookups, std::set<std::uint64_t>>, std::map<Key, unsigned>>
      groups;
  for (const Access &access : facts.effects.accesses()) {
    const auto *load =
        access.writes ? nullptr : dyn_cast_or_null<ArraySubscriptExpr>(access.lvalue);
    auto field =
        load && access.type->isCharType() ? fieldOf(*load->getIdx(), facts.context) : std::nullopt;
    if (!field || !isMemoryAccess(access, facts))
      continue;
    auto &[group, shifts] =
        groups[{access.origin, facts.values.valueOf(*field->word), field->bits}];
    group.loads.push_back(load);
    group.word = field->word;
    group.bits = field->bits;
    shifts.insert(field->shift);
  }
  std::vector<TableLookups> found;
  for (auto &[group, shifts] : llvm::make_second_range(groups))
    if (shifts.size() >= fewest)
      found.push_back(std::move(group));
  return found;
}

} // namespace clang::gputidy
