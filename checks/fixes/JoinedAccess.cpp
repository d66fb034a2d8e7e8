#include "JoinedAccess.h"

#include "../support/ChosenTypes.h"
#include "../support/Wording.h"
#include "EveryBuild.h"
#include "VectorSpelling.h"
#include "WideAccess.h"
#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

using Member = Neighbours::Member;

class NeighbourRewriter {
public:
  NeighbourRewriter(const Neighbours &group, CheckContext &context)
      : group(group), lowest(group.lowest()), context(context), facts(context.facts),
        tree(facts.tree), builder(context.newFix(*lowest.at)) {}

  std::optional<Fix> rewrite(bool isBlocked) {
    if (builder.hasFailed() || !findPlace())
      return std::nullopt;
    if (group.mayWrap)
      return takePointerOnce();
    assumeApart(group.hazards, builder, facts);
    auto wide = WideAccess::at(lowest, facts.values.addressOf(lowest), group.components, context);
    if (wide)
      return group.areStores() ? storeWide(*wide) : loadWide(*wide);
    return isBlocked && !group.areStores() ? loadFirst() : std::nullopt;
  }

private:
  /// The members are in statements of one block, and the first of those is `place`.
  bool findPlace() {
    place = tree.statementOf(*group.members.front().access->at);
    const Stmt *last = tree.statementOf(*group.members.back().access->at);
    if (!place || !last || !isa<Expr, DeclStmt, ReturnStmt>(place) ||
        tree.parentOf(*place) != tree.parentOf(*last) ||
        !facts.flow.followsEachTime(*facts.flow.positionOf(lowest).block,
                                    *facts.flow.startOf(*place).block))
      return false;
    reach = {place->getBeginLoc(), last->getEndLoc()};
    // Their indices show which accesses are neighbours, and which others miss them.
    auto hasVaryingIndex = [&](const Access *it) {
      return context.variants.reach(it->spelling(), Variant::Value);
    };
    Region between{tree.numberOf(*place), tree.regionOf(*last).end};
    return !context.hasUnseenVariants(*place, *last) &&
           meetsSameInEveryBuild(lowest, between, context) &&
           llvm::none_of(facts.effects.accessesTo(lowest.origin, between), hasVaryingIndex) &&
           llvm::all_of(group.members, [&](const Member &it) {
             return facts.effects.isPure(*it.access->lvalue) &&
                    tree.parentOf(*tree.statementOf(*it.access->at)) == tree.parentOf(*place);
           });
  }

  bool hasAddressAt(const Access &access) {
    return llvm::all_of(access.lvalue->children(), [&](const Stmt *part) {
      return isAvailableAt(*cast<Expr>(part), *place, facts);
    });
  }

  bool hasTemplateIndex() const {
    return llvm::any_of(group.members, [&](const Member &it) {
      const auto *element = dyn_cast<ArraySubscriptExpr>(it.access->lvalue);
      return facts.hasTemplateValue(element ? *element->getIdx() : *it.access->lvalue);
    });
  }

  /// Nothing in the first statement comes before the first load and could change the elements, or
  /// stop it.
  bool canLoadAtPlace() {
    const Access &first = *group.members.front().access;
    return !hasAny(facts.effects.effectsIn(*place), Effect::MayNotReturn) &&
           facts.definitions.versionSeenBy(first) ==
               facts.definitions.versionAt(first.origin, facts.flow.startOf(*place));
  }

  std::optional<Fix> finish(std::vector<std::string> before, std::string title) {
    for (std::string &statement : before)
      statement = builder.fitted(statement, *place);
    if (!before.empty())
      builder.surround(*place, *tree.parentOf(*place),
                       {.before = std::move(before),
                        .isUsedLater = !tree.contains(*place, *group.members.back().access->at)});
    const Loop *loop = facts.loops.around(*place);
    return builder.finish(std::move(title),
                          loop ? loop->outermost().stmt->getSourceRange() : reach);
  }

  std::optional<Fix> takePointerOnce() {
    if (!hasAddressAt(lowest) || isPacked(*lowest.lvalue, facts.context) || hasTemplateIndex())
      return std::nullopt;
    builder.assume("the index of " + context.quote(*lowest.lvalue) +
                   " does not wrap, nor those after it");
    Code pointer = builder.name(builder.freshName(subjectOf(*lowest.lvalue) + "_at"));
    std::string declaration =
        builder.declaration((group.areStores() ? "" : "const ") +
                                lastingTypeOf(*lowest.lvalue, context) + " *" + pointer.text,
                            CodeBuilder::prefix(UO_AddrOf, builder.copy(*lowest.lvalue, *place)));
    for (const Member &member : group.members)
      builder.replace(*member.access->lvalue,
                      CodeBuilder::subscript(pointer, builder.number(member.component)));
    return finish({declaration}, "take a pointer once and index that");
  }

  std::optional<Fix> loadWide(const WideAccess &wide) {
    if (!hasAddressAt(lowest) || !canLoadAtPlace() || hasTemplateIndex())
      return std::nullopt;
    Code vector = builder.name(builder.freshName(subjectOf(*lowest.lvalue) + "_wide"));
    std::string declaration = builder.declaration("const " + wide.type + " " + vector.text,
                                                  wide.lvalue(false, *place, builder));
    for (const Member &member : group.members)
      builder.replace(
          *member.access->lvalue,
          CodeBuilder::member(vector, componentName(member.component, builder, facts.context)));
    return finish({declaration}, "load them as one " + wide.type);
  }

  std::optional<Fix> loadFirst() {
    if (!canLoadAtPlace())
      return std::nullopt;
    std::vector<std::string> declarations;
    for (const Member &member : group.members) {
      const Expr &element = *member.access->lvalue;
      if (!hasAddressAt(*member.access))
        return std::nullopt;
      Code value = builder.name(
          builder.freshName(subjectOf(element) + "_" + std::to_string(member.component)));
      declarations.push_back(
          builder.declaration("const " + lastingTypeOf(element, context) + " " + value.text,
                              builder.copy(element, *place)));
      builder.replace(element, value);
    }
    return finish(declarations, "make all the loads first");
  }

  std::optional<Fix> storeWide(const WideAccess &wide) {
    const auto *block = dyn_cast<CompoundStmt>(tree.parentOf(*place));
    if (!block || group.members.size() != group.components || hasTemplateIndex())
      return std::nullopt;
    SmallVector<Code> values(group.components);
    const auto *statement = llvm::find(block->body(), place);
    Span whole{builder.statementSpanOf(*place).begin, 0};
    std::string comments;
    for (const Member &member : group.members) {
      auto store = binaryOf(*member.access->at);
      if (*statement != member.access->at || !store || store->opcode != BO_Assign ||
          !facts.effects.isPure(*store->right) || isa<InitListExpr>(written(*store->right)))
        return std::nullopt;
      values[member.component] = builder.copy(*store->right, *place);
      Span span = builder.statementSpanOf(**statement++);
      if (StringRef gap = context.source.text({whole.end, span.begin}).trim();
          whole.end != 0 && !gap.empty())
        comments += builder.textOf(
            Span{static_cast<unsigned>(span.begin -
                                       context.source.text({whole.end, span.begin}).ltrim().size()),
                 span.begin});
      whole.end = span.end;
    }
    Code store =
        CodeBuilder::binary(BO_Assign, wide.lvalue(true, *place, builder),
                            CodeBuilder::call(builder.sdkName("make_" + wide.type), values));
    builder.replaceLines(whole, comments + builder.fitted(builder.statement(store), *place));
    return finish({}, "store them as one " + wide.type);
  }

  const Neighbours &group;
  const Access &lowest;
  CheckContext &context;
  FunctionFacts &facts;
  const SyntaxTree &tree;
  CodeBuilder builder;
  const Stmt *place = nullptr;
  SourceRange reach;
};

} // namespace

std::optional<Fix> joinedAccessFix(const Neighbours &group, bool isBlocked, CheckContext &context) {
  return NeighbourRewriter(group, context).rewrite(isBlocked);
}

} // namespace clang::gputidy
