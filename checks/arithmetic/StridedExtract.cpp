#include "../fixes/VectorOperation.h"

#include "gpu-tidy/patterns/PackedBytes.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

using Kind = ExtractGroup::Kind;

constexpr CountOption MinLanes("MinLanes", 4, 2);
constexpr size_t MostComponentsListed = 8;

std::string messageFor(const ExtractGroup &group, CheckContext &context) {
  SmallVector<Extract, 4> members = group.inComponentOrder();
  auto offsets =
      llvm::map_to_vector(members, [](const Extract &it) { return toString(it.offset); });
  if (offsets.size() > MostComponentsListed) {
    offsets.erase(offsets.begin() + 3, offsets.end() - 1);
    offsets.insert(offsets.end() - 1, "...");
  }
  StringRef noun = "elements at offsets";
  if (group.kind == Kind::Vector)
    noun = "lanes";
  else if (group.kind == Kind::Bits)
    noun = "the fields at bits";
  std::string action =
      group.opcode
          ? "each take the same '" + BinaryOperator::getOpcodeStr(*group.opcode).str() +
                "' with a constant"
          : "are each converted to '" +
                group.resultType.getAsString(context.facts.context.getPrintingPolicy()) + "'";
  return llvm::formatv("{0} {1} of {2} (stride {3}) {4}; one vector operation would do", noun,
                       llvm::join(offsets, ", "), context.quote(*group.source),
                       toString(group.stride), action);
}

/// Only CUDA has one spelling for all of its targets.
std::optional<Fix> dotProductFix(const DotProduct &product, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const Stmt *statement = facts.tree.statementOf(*product.sum);
  auto lacksDotProduct = [](StringRef processor) {
    unsigned number = 0;
    return processor.consume_front("sm_") && !processor.consumeInteger(10, number) && number < 61;
  };
  if (!statement || !product.isWhole || context.threads.target.vendor != Dialect::Cuda ||
      facts.function.hasAttr<CUDAHostAttr>() ||
      llvm::any_of(context.settings.processors, lacksDotProduct) || !variableOf(*product.left) ||
      !variableOf(*product.right) || facts.hasTemplateType(*product.left) ||
      facts.hasTemplateType(*product.right) || !facts.effects.isPure(*product.sum) ||
      context.variants.reach(*product.sum, Variant::Value | Variant::Code))
    return std::nullopt;
  CodeBuilder builder = context.newFix(*statement);
  QualType type = product.isSigned ? facts.context.IntTy : facts.context.UnsignedIntTy;
  Code sum = CodeBuilder::call(builder.sdkName("__dp4a"), {builder.copy(*product.left, *statement),
                                                           builder.copy(*product.right, *statement),
                                                           builder.literal(0, type)});
  builder.replace(*product.sum,
                  product.isSigned ? sum : CodeBuilder::cast("static_cast", "int", sum));
  return builder.finish("use __dp4a", statement->getSourceRange());
}

void reportBytes(CheckContext &context) {
  StringRef processor = context.facts.context.getTargetInfo().getTargetOpts().CPU;
  // nvcc finds the instruction itself, and AMD's oldest processors lack it.
  bool pays = context.threads.target.vendor == Dialect::Hip &&
              !llvm::is_contained<StringRef>({"gfx803", "gfx900", "gfx902", "gfx904", "gfx909",
                                              "gfx90c", "gfx1010", "gfx1013"},
                                             processor);
  for (const DotProduct &product : findDotProducts(context.facts))
    context.report({.range = product.sum->getSourceRange(),
                    .severity = pays ? Severity::Warning : Severity::Remark,
                    .message = "the products of the bytes of " + context.quote(*product.left) +
                               " and " + context.quote(*product.right) +
                               " are added one by one; one dot-product instruction would do" +
                               (pays ? ", as amd_mixed_dot gives it" : ""),
                    .fix = dotProductFix(product, context),
                    .cost = 10});
  for (const TableLookups &group : findTableLookups(context.facts, context.option(MinLanes)))
    context.report(
        {.range = group.loads.front()->getSourceRange(),
         .message = llvm::formatv(
             "{0} {1} of {2} each index {3}; {4}", group.loads.size(),
             group.bits == 4 ? "nibbles" : "bytes", context.quote(*group.word),
             context.quote(*group.loads.front()->getBase()),
             group.bits == 4 ? "with the table in four registers, __byte_perm would need no load"
                             : "each is a load at an address that differs between lanes")});
}

void run(CheckContext &context) {
  reportBytes(context);
  for (const ExtractGroup &group : findExtractGroups(context.facts, context.option(MinLanes)))
    context.report({.range = group.members.front().component->getSourceRange(),
                    .message = messageFor(group, context),
                    .fix = vectorOperationFix(group, context)});
}

constexpr OptionInfo Options[] = {MinLanes};

} // namespace

extern const CheckInfo StridedExtract = {
    .name = "gpu-strided-extract",
    .category = Category::Performance,
    .summary = "one operation repeated on evenly spaced lanes of a vector",
    .run = run,
    .options = Options};

} // namespace clang::gputidy
