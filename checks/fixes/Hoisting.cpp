#include "Hoisting.h"

#include "../support/ChosenTypes.h"
#include "../support/Wording.h"
#include "FirstTest.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/NodeKinds.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/VectorTypes.h"

#include "EveryBuild.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

namespace clang::gputidy {

/// A guard that is longer no longer reads as `n > 0` does.
constexpr size_t LongestPlainGuard = 40;

Hoisting::Hoisting(const Loop &loop, CheckContext &context)
    : builder(context.newFix(*loop.stmt)), loop(loop), context(context), facts(context.facts) {
  if (loop.stmt->getBeginLoc().isMacroID() || context.hasUnseenVariants(*loop.stmt) ||
      !context.mayRewrite(loop))
    builder.giveUp();
}

std::string Hoisting::typeOf(const Expr &value) const { return lastingTypeOf(value, context); }

Code Hoisting::guardOf(ArrayRef<const Loop *> loops) {
  // A guard leaves out the conversions that this build does not need.
  for (const Loop *guarded : loops)
    if (const auto *header = dyn_cast<ForStmt>(guarded->stmt);
        header && ((header->getCond() && hasChosenType(*header->getCond(), context)) ||
                   (header->getInit() && convertsChosenConstant(*header->getInit(), context))))
      builder.giveUp();
  std::optional<Code> all;
  for (const Loop *guarding : loops)
    if (guarding != &loop || surroundings.guard.empty()) {
      Code test = firstTestOf(*guarding, loop, builder, context);
      all = all ? CodeBuilder::binary(BO_LAnd, *all, test) : test;
    }
  if (++guardsWritten > 1 || all->precedence < Precedence::Equality ||
      all->text.size() > LongestPlainGuard)
    builder.markAwkward();
  return *all;
}

void Hoisting::guardWholeLoop() {
  if (builder.hasFailed() || surelyRunsInEveryBuild(loop, context) || !surroundings.guard.empty())
    return;
  if (!canSkipInit(loop, facts))
    return builder.giveUp();
  surroundings.guard = builder.emit(guardOf(&loop), Precedence::Assignment);
}

/// What was found out about the loop must not rest on code or constants that another build lacks.
void Hoisting::requireSameInEveryBuild(const Expr &moved) {
  if (builder.hasFailed() || context.variants.reach(moved, Variant::Code))
    return builder.giveUp();
  for (const Access &read : facts.effects.accessesIn(moved)) {
    if (!meetsSameInEveryBuild(read, loop.whole, context))
      return builder.giveUp();
    if (read.origin.isLocal() && facts.definitions.isPlainLocal(*read.origin.variable()))
      continue;
    bool hasUnknownOperators =
        facts.function.isDependentContext() &&
        llvm::any_of(facts.tree.nodesIn(loop.repeated), [](const Stmt *node) {
          return isa<Expr>(node) && cast<Expr>(node)->isTypeDependent();
        });
    if (hasUnknownOperators || context.variants.reach(*loop.stmt, Variant::Code))
      return builder.giveUp();
  }
}

void Hoisting::requireHarmless(const Expr &expr) {
  if (mayFaultInSomeBuild(expr, facts.flow.startOf(*loop.stmt), context))
    builder.giveUp();
}

/// A pointer or a view may lead into a temporary, which ends with its statement.
static bool mayOutliveTemporary(const Expr &value, const SyntaxTree &tree) {
  QualType type = written(value).getType();
  return !type->isArithmeticType() && !type->isVectorType() && !isSdkValueType(type) &&
         llvm::any_of(tree.nodesIn(value), llvm::IsaPred<MaterializeTemporaryExpr>);
}

void Hoisting::addPart(Part part, const Stmt &at) {
  if (!part.definition && mayOutliveTemporary(*part.value, facts.tree))
    return builder.giveUp();
  bool bindsReference = part.definition && part.definition->type->isReferenceType();
  // An earlier part may hold a placeholder, which is no valid index.
  bool mayUsePlaceholder =
      llvm::any_of(parts, [](const Part &it) { return !it.guards.empty(); }) &&
      llvm::any_of(facts.effects.accessesIn(*part.value),
                   [](const Access &it) { return !it.lvalue || !variableOf(*it.lvalue); });
  if (bindsReference || mayUsePlaceholder ||
      mayFaultInSomeBuild(*part.value, facts.flow.startOf(*loop.stmt), context)) {
    auto preconditions = preconditionsInEveryBuild(at, loop, context);
    if (!preconditions)
      return builder.giveUp();
    part.guards = *preconditions;
  }
  requireSameInEveryBuild(*part.value);
  parts.push_back(std::move(part));
}

/// An integer that reads the counter of a loop further out, which a pragma will make a constant.
bool Hoisting::isFoldedByUnrolling(const Expr &value) const {
  ArrayRef<Access> reads = facts.effects.accessesIn(value);
  if (!value.getType()->isIntegerType() && !value.isTypeDependent())
    return false;
  for (const Loop *outer = loop.parent; outer; outer = outer->parent)
    if (const Induction *counter = facts.tripsOf(*outer).counter;
        counter &&
        context.optimizer.unrollingOf(*outer) >= OptimizerModel::Unrolling::OnceCounted &&
        llvm::any_of(reads,
                     [&](const Access &it) { return it.origin.variable() == counter->variable; }))
      return llvm::all_of(reads,
                          [](const Access &it) { return it.lvalue && variableOf(*it.lvalue); });
  return false;
}

Code Hoisting::declare(StringRef words, const Expr &value, const Stmt &at) {
  if (isFoldedByUnrolling(value))
    builder.markAwkward();
  std::string name = builder.freshName(words);
  std::string type =
      value.getType()->isPointerType() ? "auto *const " : "const " + typeOf(value) + " ";
  addPart({.text = type + name, .value = &value}, at);
  return builder.name(name, value.getType());
}

bool Hoisting::isSetAt(const Stmt &node) const {
  return parts.empty() || llvm::all_of(parts.back().guards, [&](const Loop *it) {
           return facts.tree.contains(*it->body, node) ||
                  (it->increment && facts.tree.contains(*it->increment, node));
         });
}

/// What reads the variable after a loop that does not run must still find its old value.
bool Hoisting::mayAssignEarly(const Access &assignment) {
  auto preconditions = preconditionsInEveryBuild(*assignment.at, loop, context);
  return (preconditions && preconditions->empty()) ||
         isDeadAfter(*assignment.origin.variable(), loop, facts);
}

void Hoisting::move(const Motion &motion) {
  assumeApart(motion.hazards, builder, facts);
  for (const Access *definition : motion.definitions) {
    if (builder.hasFailed() ||
        llvm::any_of(parts, [&](const Part &it) { return it.definition == definition; }))
      continue;
    const auto *declaration = dyn_cast<DeclStmt>(definition->at);
    const Expr &value = *Invariance::valueOf(*definition);
    if ((declaration && !declaration->isSingleDecl()) || definition->type->isDependentType() ||
        trustIn(value, facts.tree) != Trust::Movable)
      return builder.giveUp();
    if (definition->declared)
      nameOutside(*definition->declared);
    else if (!mayAssignEarly(*definition))
      return builder.giveUp();
    addPart({.definition = definition, .value = &value}, value);
  }
}

bool Hoisting::clashesOutside(const VarDecl &variable, Span oldScope) {
  const Source &source = context.source;
  StringRef name = identifierOf(&variable);
  Span newScope{source.expansionOf(loop.decorated->getSourceRange()).begin,
                source.expansionOf(facts.tree.parentOf(*loop.decorated)->getSourceRange()).end};
  // Parameters, captures and template parameters come before the body.
  unsigned body = source.expansionOf(facts.function.getBody()->getBeginLoc()).begin;
  return !context.names().meansSame(name, *loop.stmt, *facts.function.getBody(), {}) ||
         llvm::any_of(context.names().mentionsOf(name), [&](unsigned at) {
           return at < body || (newScope.contains({at, at}) && !oldScope.contains({at, at}));
         });
}

/// Keeps the variable's name if that is unambiguous in its new scope, and renames it otherwise.
void Hoisting::nameOutside(const VarDecl &variable) {
  const Source &source = context.source;
  StringRef name = identifierOf(&variable);
  const Stmt &oldBlock = *facts.tree.parentOf(*facts.tree.declarationOf(variable));
  Span oldScope{source.expansionOf(variable.getLocation()).begin,
                source.expansionOf(oldBlock.getSourceRange()).end};
  builder.noteMoving(variable);
  if (!clashesOutside(variable, oldScope)) {
    builder.keepName(name);
    movedNames[&variable] = name;
    return;
  }
  Code fresh = builder.name(movedNames[&variable] = builder.freshName(("loop_" + name).str()),
                            variable.getType().getNonReferenceType());
  fresh.isSameObject = true;
  size_t spelled = llvm::count_if(context.names().mentionsOf(name),
                                  [&](unsigned at) { return oldScope.contains({at, at}); });
  size_t renamed = 1;
  for (const Stmt *node : facts.tree.nodesIn(oldBlock))
    if (const auto *use = dyn_cast<DeclRefExpr>(node); use && use->getDecl() == &variable) {
      renames[use] = fresh;
      renamed += static_cast<size_t>(!isa<LambdaExpr>(facts.tree.userOf(*use)));
    }
  // The others are in lambdas, `sizeof` or macros, or name something else.
  if (renamed != spelled)
    builder.giveUp();
}

Code Hoisting::copyOut(const Expr &expr, const Stmt *place) {
  requireSameInEveryBuild(expr);
  return builder.copyBare(expr, place ? *place : *loop.stmt, renames);
}

bool Hoisting::needsGuard(const Part &part) const {
  return llvm::any_of(part.guards,
                      [&](const Loop *it) { return it != &loop || surroundings.guard.empty(); });
}

/// A value that `guard ? value : ...` can take in place of the part's, keeping its type.
std::optional<Code> Hoisting::placeholderFor(const Part &part) const {
  const VarDecl *variable = part.definition ? part.definition->declared : nullptr;
  const Expr &value = written(*part.value);
  QualType type = value.getType();
  // It would be worked out in a run instead, which may fuse its arithmetic.
  if (isConstant(*part.value, facts.context))
    return std::nullopt;
  // The text of an implicit conversion has the class's type.
  const auto *call = dyn_cast<CXXMemberCallExpr>(&value);
  bool isConverted = call && isa_and_nonnull<CXXConversionDecl>(call->getMethodDecl());
  if ((variable &&
       (!variable->getType()->isScalarType() || variable->getInitStyle() != VarDecl::CInit)) ||
      isa<InitListExpr>(value) || isConverted || facts.hasTemplateType(value))
    return std::nullopt;
  if (type->isPointerType())
    return builder.name("nullptr");
  if (type->isBooleanType())
    return builder.name("false");
  if (type->isSpecificBuiltinType(BuiltinType::Float))
    return hasChosenArithmetic(value, context) ? builder.number(0) : builder.name("0.0f");
  bool takesZero = type->isSpecificBuiltinType(BuiltinType::Double) ||
                   (type->isBuiltinType() && type->isIntegerType() &&
                    !facts.context.isPromotableIntegerType(type));
  return takesZero ? std::optional(builder.number(0)) : std::nullopt;
}

Code Hoisting::guardedValueOf(const Part &part) {
  Code value = builder.copyBare(*part.value, *loop.stmt, renames);
  if (!needsGuard(part))
    return value;
  auto placeholder = placeholderFor(part);
  if (!placeholder)
    builder.giveUp();
  if (llvm::any_of(facts.tree.nodesIn(*part.value), llvm::IsaPred<ConditionalOperator>))
    builder.markAwkward();
  return CodeBuilder::choice(guardOf(part.guards), value, placeholder.value_or(value));
}

std::string Hoisting::textOf(const Part &part) {
  if (!part.definition)
    return builder.fitted(part.value ? builder.declaration(part.text, guardedValueOf(part))
                                     : part.text,
                          *loop.stmt, surroundings.guard.empty() ? 0 : 1);
  const Stmt &statement = *facts.tree.statementOf(*part.definition->at);
  builder.requireSameNames(statement, *loop.stmt, renames);
  std::vector<Edit> changes = builder.editsIn(builder.statementSpanOf(statement), renames);
  if (needsGuard(part)) {
    Span value = builder.spanOf(part.value->getSourceRange());
    llvm::erase_if(changes, [&](const Edit &it) { return value.contains(it.span); });
    changes.push_back({value, builder.emit(guardedValueOf(part), Precedence::Assignment)});
  }
  if (const VarDecl *variable = part.definition->declared)
    changes.push_back({builder.spanOf(variable->getLocation()), movedNames.lookup(variable)});
  const Stmt &parent = *facts.tree.parentOf(statement);
  if (!isa<CompoundStmt>(parent))
    builder.giveUp();
  return builder.cut(statement, parent, changes);
}

std::optional<Fix> Hoisting::finish(std::string title) {
  if (builder.hasFailed())
    return std::nullopt;
  // One `if` reads better than the same test in several values.
  auto needsTest = [&](const Part &part) { return llvm::is_contained(part.guards, &loop); };
  if ((llvm::count_if(parts, needsTest) > 1 && canSkipInit(loop, facts)) ||
      llvm::any_of(parts, [&](const Part &it) { return needsTest(it) && !placeholderFor(it); }))
    guardWholeLoop();
  for (const Part &part : parts)
    surroundings.before.push_back(textOf(part));

  auto isMoved = [&](const Stmt &node) {
    return llvm::any_of(parts, [&](const Part &part) {
      return part.definition && facts.tree.contains(*part.definition->at, node);
    });
  };
  auto isReplaced = [&](const Stmt &node) {
    return llvm::any_of(replacements.keys(),
                        [&](const Stmt *outer) { return facts.tree.contains(*outer, node); });
  };
  for (const auto &[node, code] : replacements)
    if (!isMoved(*node))
      builder.replace(*node, code);
  for (const auto &[node, code] : renames)
    if (!isMoved(*node) && !isReplaced(*node))
      builder.replace(*node, code);
  builder.surround(*loop.decorated, *facts.tree.parentOf(*loop.decorated), surroundings);
  auto fix = builder.finish(std::move(title), loop.outermost().stmt->getSourceRange());
  if (fix)
    fix->onlyNamesValues =
        guardsWritten == 0 && surroundings.guard.empty() && surroundings.after.empty() &&
        isa<CompoundStmt>(facts.tree.parentOf(*loop.decorated)) &&
        !context.names().hasJumpInto(*facts.tree.parentOf(*loop.decorated)) &&
        llvm::all_of(parts, [](const Part &it) { return it.value && !it.definition; });
  return fix;
}

} // namespace clang::gputidy
