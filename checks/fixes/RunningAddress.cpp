#include "RunningAddress.h"

#include "../support/ChosenTypes.h"
#include "EveryBuild.h"
#include "IndexWriter.h"
#include "gpu-tidy/analysis/flow/Execution.h"
#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/memory/Alignment.h"
#include "gpu-tidy/analysis/syntax/Identity.h"
#include "gpu-tidy/analysis/syntax/NodeKinds.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/TypeLoc.h"

namespace clang::gputidy {
namespace {

using Bits = IndexWriter::Bits;
using Width = IndexWriter::Width;

/// Sites further apart get a variable each, so that adding the distance cannot overflow unseen.
constexpr Integer LongestDistance = 1 << 20;

bool isArrayOfArrays(const IndexSite &site) {
  const Expr *part = site.expr;
  for (size_t level = 0; level < site.indices.size() && isa<ArraySubscriptExpr>(part); ++level)
    part = &written(*cast<ArraySubscriptExpr>(part)->getBase());
  return part == site.base;
}

/// The fix spells the length of a row, and would not follow a macro or constant that changes.
bool hasLiteralRows(const VarDecl *array) {
  auto level = array && array->getTypeSourceInfo()
                   ? array->getTypeSourceInfo()->getTypeLoc().getAsAdjusted<ArrayTypeLoc>()
                   : ArrayTypeLoc();
  if (!level || !level.getElementLoc().getAsAdjusted<ArrayTypeLoc>())
    return false;
  while ((level = level.getElementLoc().getAsAdjusted<ArrayTypeLoc>()))
    if (!isa_and_nonnull<IntegerLiteral>(level.getSizeExpr() ? &written(*level.getSizeExpr())
                                                             : nullptr) ||
        level.getSizeExpr()->getBeginLoc().isMacroID())
      return false;
  return true;
}

class WalkRewriter {
public:
  WalkRewriter(const AddressWalk &walk, Invariance &invariance, CheckContext &context)
      : walk(walk), loop(*walk.loop), context(context), facts(context.facts), ast(facts.context),
        counter(*facts.tripsOf(loop).counter), invariance(invariance),
        forms(loop, *counter.variable, invariance, facts), hoisting(loop, context),
        builder(hoisting.builder),
        writer(loop, *counter.variable, forms, invariance, hoisting, facts) {}

  std::optional<Fix> rewrite(bool coversEveryArray) {
    QualType type = counter.variable->getType();
    if (builder.hasFailed() || !type->isIntegerType() ||
        (counter.mayWrap && ast.getIntWidth(type) < 32) ||
        !counterUpdateOf(loop, *counter.variable, facts) ||
        loop.increment->getType()->isRecordType() ||
        (loop.init && convertsChosenConstant(*loop.init, context)))
      return std::nullopt;
    SmallVector<Code> advances;
    std::set<llvm::FoldingSetNodeID> arrays;
    for (const IndexSite &site : walk.sites)
      if ((arrays.empty() || coversEveryArray) && arrays.insert(identityOf(*site.base, ast)).second)
        advances.push_back(walkFrom(site));
    appendToIncrement(advances);
    removeUnusedLocals();
    return hoisting.finish(walk.usesPointer ? "walk a pointer instead"
                                            : "keep a running offset instead");
  }

private:
  /// Makes a variable for the site and those that can share it. Returns the code that advances it.
  Code walkFrom(const IndexSite &leader) {
    Polynomial elements = forms.of(leader);
    if (!elements.isKnown() || llvm::any_of(leader.indices, [&](const auto &it) {
          return !walk.usesPointer &&
                 (facts.hasTemplateType(*it.expr) || hasChosenType(*it.expr, context));
        }))
      builder.giveUp();
    if (builder.hasFailed())
      return {};
    Code variable = walk.usesPointer ? declarePointer(leader) : declareOffset(leader);
    if (builder.hasFailed())
      return {};
    bool isModular = !walk.usesPointer && ast.getIntWidth(variable.type) == 32;
    Bits needed = isWide ? Bits::Wide : Bits::Value;
    auto [amount, goesDown] = writer.stepOf(leader, isModular ? Bits::Low : needed);
    for (const IndexSite &site : walk.sites)
      if (auto distance = (forms.of(site) - elements).constant();
          distance && magnitude(*distance) <= LongestDistance && canShare(site, leader)) {
        if (walk.mayWrap)
          builder.assume("the index of " + context.quote(*site.expr) + " does not wrap");
        replace(site, variable, *distance);
      }
    if (amount.is(1))
      return CodeBuilder::prefix(goesDown ? UO_PreDec : UO_PreInc, variable);
    return CodeBuilder::binary(goesDown ? BO_SubAssign : BO_AddAssign, variable, amount);
  }

  /// The variable that is made for the leader suits this site too.
  bool canShare(const IndexSite &site, const IndexSite &leader) {
    if (!walk.usesPointer)
      return ASTContext::hasSameUnqualifiedType(indexType(site), indexType(leader));
    return site.indices.size() == leader.indices.size() &&
           isSameExpression(*site.base, *leader.base, ast) &&
           ASTContext::hasSameType(site.expr->getType(), leader.expr->getType()) &&
           (&site == &leader || site.indices.size() == 1 || isArrayOfArrays(site));
  }

  QualType indexType(const IndexSite &site) const {
    QualType type = site.indices.front().expr->getType().getUnqualifiedType();
    return ast.isPromotableIntegerType(type) ? ast.getPromotedIntegerType(type) : type;
  }

  /// The first value has to be the true one, though a condition may skip the access at first.
  Code startOf(const Expr &index, const IndexSite &site) {
    IndexWriter::Start start = writer.startOf(index, Width::AsWritten);
    if (builder.hasFailed())
      return start.code;
    QualType type = index.getType().getUnqualifiedType();
    bool needsOnlyLowBits =
        !walk.usesPointer && type->isUnsignedIntegerType() && ast.getIntWidth(type) == 32;
    bool mayWrap =
        start.mayWrap && !needsOnlyLowBits && !runsOnEveryIteration(*site.expr, loop, facts);
    if (!mayWrap && !start.mayOverflow)
      return forms.isPart(index) ? start.code : builder.converted(start.code, type);
    if (!start.hasModularStep) {
      isWide = true;
      return writer.startOf(index, Width::Wide).code;
    }
    if (!walk.mayWrap || ast.getIntWidth(type) != 32)
      builder.giveUp();
    builder.assume("the index of " + context.quote(*site.expr) +
                   " fits an int, even in iterations that skip it");
    return builder.converted(start.code, ast.IntTy);
  }

  Code declareOffset(const IndexSite &site) {
    Code start = startOf(*site.indices.front().expr, site);
    QualType type = isWide ? ast.LongLongTy : indexType(site);
    bool servesOneArray = llvm::all_of(walk.sites, [&](const IndexSite &it) {
      return isSameExpression(*it.base, *site.base, ast);
    });
    Code offset = builder.name(
        builder.freshName(servesOneArray ? subjectOf(*site.base) + "_offset" : "offset"), type);
    if (!builder.hasFailed())
      hoisting.addBefore(
          builder.declaration(builder.typeName(type) + " " + offset.text, start, type));
    return offset;
  }

  bool hasPlainBase(const IndexSite &site) {
    ArrayRef<Access> reads = facts.effects.accessesIn(*site.base);
    auto motion = invariance.motionOf(*site.base, loop);
    if (!motion || !motion->hazards.empty() ||
        hasAny(facts.effects.effectsIn(*site.base), Effect::MayFault) ||
        reads.size() > (site.base->getType()->isArrayType() ? 0 : 1) ||
        (!reads.empty() &&
         (!reads.front().origin.isLocal() || !isAlwaysValid(reads.front(), facts))))
      return false;
    hoisting.move(*motion);
    return site.base->getType()->isPointerType() || site.base->getType()->isArrayType();
  }

  Code declarePointer(const IndexSite &site) {
    bool hasRows = site.indices.size() > 1 && isa<ArraySubscriptExpr>(site.expr);
    // A class may have an `operator&` of its own.
    QualType element = site.expr->getType();
    if (!hasPlainBase(site) || isPacked(*site.expr, ast) || isPacked(*site.base, ast) ||
        (hasRows && (!isArrayOfArrays(site) || !hasLiteralRows(variableOf(*site.base)) ||
                     !(element->isScalarType() || isSdkValueType(element)))))
      builder.giveUp();
    Code address = hoisting.copyOut(*site.base);
    for (const IndexSite::Index &index : site.indices) {
      Code start = startOf(*index.expr, site);
      if (hasRows)
        address = CodeBuilder::subscript(address, start);
      else if (!start.is(0))
        address = moved(address, start);
    }
    Code pointer = builder.name(builder.freshName(subjectOf(*site.base) + "_at"));
    hoisting.addBefore(builder.declaration(
        "auto *" + pointer.text, hasRows ? CodeBuilder::prefix(UO_AddrOf, address) : address));
    return pointer;
  }

  Code moved(const Code &base, const Code &distance) {
    return distance.isLiteral && distance.range.lowest < 0
               ? CodeBuilder::binary(BO_Sub, base, builder.number(-distance.range.lowest))
               : CodeBuilder::binary(BO_Add, base, distance);
  }

  void replace(const IndexSite &site, const Code &variable, Integer distance) {
    Code code = distance == 0 ? variable : moved(variable, builder.number(distance));
    const Expr *target = walk.usesPointer ? site.expr : site.indices.front().expr;
    if (walk.usesPointer && isa<ArraySubscriptExpr>(site.expr)) {
      bool readsAsPrefix =
          distance == 0 && precedenceAt(*site.expr, facts.tree) < Precedence::Prefix;
      code = readsAsPrefix ? CodeBuilder::prefix(UO_Deref, variable)
                           : CodeBuilder::subscript(variable, builder.number(distance));
      code.isSameObject = true;
    }
    if (!facts.effects.isPure(*target))
      builder.giveUp();
    builder.replace(*target, code);
    replaced.push_back(target);
  }

  /// Each on the header's line, while there is room.
  void appendToIncrement(ArrayRef<Code> advances) {
    const Source &source = context.source;
    unsigned end = builder.spanOf(loop.increment->getSourceRange()).end;
    unsigned keyword = builder.spanOf(loop.stmt->getBeginLoc()).begin;
    unsigned opening = builder.spanOf(cast<ForStmt>(loop.stmt)->getLParenLoc()).end;
    if (builder.hasFailed() || opening > source.lineEnd(keyword))
      return builder.giveUp();
    std::string margin = source.indentAt(keyword).str();
    margin.append(opening - source.lineStart(keyword) - margin.size(), ' ');
    size_t rest = widthOf(source.text({end, source.lineEnd(end)}));
    size_t width = widthOf(source.text({source.lineStart(end), end}));
    std::string text;
    for (const Code &advance : advances) {
      std::string next = builder.emit(advance, Precedence::Assignment);
      bool fits = width + 2 + next.size() + rest <= source.lineLimit();
      text += (fits ? ", " : "," + source.newlineAt(end).str() + margin) + next;
      width = (fits ? width + 2 : widthOf(margin + ".") - 1) + next.size();
    }
    builder.replace({end, end}, text);
  }

  void removeUnusedLocals() {
    for (const VarDecl *local : llvm::reverse(writer.locals())) {
      const DeclStmt &declaration = *facts.tree.declarationOf(*local);
      Span scope = context.source.expansionOf(facts.tree.parentOf(declaration)->getSourceRange());
      Span own = context.source.expansionOf(local->getSourceRange());
      bool isUnused = llvm::all_of(context.names().mentionsOf(local->getName()), [&](unsigned at) {
        return !scope.contains({at, at}) || own.contains({at, at}) ||
               llvm::any_of(replaced, [&](const Stmt *it) {
                 return context.source.expansionOf(it->getSourceRange()).contains({at, at + 1});
               });
      });
      if (!isUnused)
        continue;
      // Left behind, it would stop a build with -Werror.
      if (!declaration.isSingleDecl() || !isa<CompoundStmt>(facts.tree.parentOf(declaration)) ||
          trustIn(*local->getInit(), facts.tree) != Trust::Movable)
        return builder.giveUp();
      builder.remove(declaration, *facts.tree.parentOf(declaration));
      replaced.push_back(&declaration);
    }
  }

  const AddressWalk &walk;
  const Loop &loop;
  CheckContext &context;
  FunctionFacts &facts;
  ASTContext &ast;
  const Induction &counter;
  Invariance &invariance;
  IndexForms forms;
  Hoisting hoisting;
  CodeBuilder &builder;
  IndexWriter writer;
  SmallVector<const Stmt *> replaced;
  /// Some start had to be worked out in 64 bits.
  bool isWide = false;
};

} // namespace

std::optional<Fix> runningAddressFix(const AddressWalk &walk, Invariance &invariance,
                                     CheckContext &context) {
  if (auto fix =
          walk.mayWrap ? WalkRewriter(walk, invariance, context).rewrite(true) : std::nullopt)
    return fix;
  return WalkRewriter(walk, invariance, context).rewrite(false);
}

} // namespace clang::gputidy
