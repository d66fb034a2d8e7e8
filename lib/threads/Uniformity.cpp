// Values, versions of variables and branches are nodes of one graph, which grows as it is asked
// about. Bits flow along its edges until nothing changes, so loops need no special care.
#include "gpu-tidy/threads/Uniformity.h"

#include "gpu-tidy/analysis/memory/Aliasing.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/target/DeviceCode.h"
#include "gpu-tidy/target/Intrinsics.h"
#include "gpu-tidy/threads/HandedValues.h"
#include "gpu-tidy/threads/Traces.h"
#include "gpu-tidy/threads/Uniformities.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

/// The parts of a record or an array are not told apart, and pointers that differ are seldom null.
static bool blurs(const Expr &expr) {
  if (const auto *cast = dyn_cast<CastExpr>(&expr))
    return cast->getCastKind() == CK_PointerToBoolean;
  if (const auto *test = dyn_cast<BinaryOperator>(&expr))
    return test->isEqualityOp() && test->getLHS()->getType()->isPointerType();
  auto call = CallSite::of(expr);
  return isa<InitListExpr>(expr) ? cast<InitListExpr>(expr).getNumInits() > 1
                                 : call && call->arguments.size() > 1 &&
                                       !expr.getType()->isScalarType() && !assignedBy(expr);
}

Variation Variation::withArguments(llvm::function_ref<Variation(unsigned)> argument) const {
  Variation result{bits & ((1U << FirstParameterBit) - 1)};
  for (unsigned index = 0; index < MostParameters; ++index)
    if (dependsOnParameter(index))
      result.bits |= argument(index).bits;
  return result;
}

std::string Variation::print(const FunctionDecl &function) const {
  SmallVector<std::string> causes;
  for (auto [axis, name] : llvm::enumerate(StringRef("xyz")))
    if (has(X << axis))
      causes.push_back(std::string("threadIdx.") + name);
  for (auto [index, parameter] : llvm::enumerate(function.parameters()))
    if (dependsOnParameter(index))
      causes.push_back(parameter->getNameAsString());
  if (has(Loaded))
    causes.emplace_back("loaded data");
  if (has(Unclear))
    causes.emplace_back("something unclear");
  return isUniform() ? "uniform" : "varies with " + llvm::join(causes, ", ");
}

Uniformity::Uniformity(FunctionFacts &facts, Uniformities &others)
    : facts(facts), others(others), loopOfBlock(facts.flow.graph().getNumBlockIDs()),
      afterExpressions(facts.tree.nodes().size()) {
  for (const CFGBlock *block : facts.flow.graph())
    if (auto last = block->empty() ? std::nullopt : block->back().getAs<CFGStmt>())
      loopOfBlock[block->getBlockID()] = facts.loops.around(*last->getStmt());
  for (const Loop &loop : facts.loops.all())
    for (const CFGBlock *block : {loop.header, loop.latch})
      loopOfBlock[block->getBlockID()] = &loop;
}

unsigned Uniformity::nodeOf(Key key) {
  auto [entry, isNew] =
      numbers.try_emplace({key.kind, key.place, key.variable, key.index}, nodes.size());
  if (isNew)
    nodes.push_back({key});
  return entry->second;
}

unsigned Uniformity::nodeOf(const Stmt &stmt) {
  unsigned number = facts.tree.numberOf(stmt);
  if (number == afterExpressions.size())
    return nodeOf({Kind::Expression, &stmt});
  if (afterExpressions[number] == 0) {
    nodes.push_back({{Kind::Expression, &stmt}});
    afterExpressions[number] = nodes.size();
  }
  return afterExpressions[number] - 1;
}

void Uniformity::raise(unsigned first, std::uint32_t bits) {
  SmallVector<std::pair<unsigned, std::uint32_t>> pending = {{first, bits}};
  while (!pending.empty()) {
    auto [number, more] = pending.pop_back_val();
    Node &node = nodes[number];
    more = node.blurs && more != 0 ? Variation::Unclear : more;
    if ((more & ~node.bits) == 0)
      continue;
    node.bits |= more;
    for (auto [user, passage] : node.users)
      pending.emplace_back(user, passed(node.bits, passage));
  }
}

std::uint32_t Uniformity::passed(std::uint32_t bits, Passage passage) {
  if (bits == 0 || passage == Passage::Plain)
    return bits;
  return passage == Passage::Blurred ? Variation::Unclear : bits | Variation::Loaded;
}

void Uniformity::link(unsigned user, unsigned source, Passage passage) {
  nodes[source].users.emplace_back(user, passage);
  raise(user, passed(nodes[source].bits, passage));
}

Variation Uniformity::solve(unsigned wanted) {
  while (expanded < nodes.size()) {
    unsigned node = expanded++;
    Key key = nodes[node].key;
    const auto *block = static_cast<const CFGBlock *>(key.place);
    if (key.kind == Kind::Expression) {
      expandExpression(node, *static_cast<const Stmt *>(key.place));
    } else if (key.kind == Kind::Version) {
      expandVersion(node, *key.variable, {block, key.index});
    } else if (key.kind == Kind::Reaching) {
      for (const CFGBlock *branch : facts.flow.controllersOf(*block)) {
        linkBranch(node, *branch);
        link(node, nodeOf({Kind::Reaching, branch}));
      }
    } else {
      expandLeaving(node, *static_cast<const Loop *>(key.place));
    }
  }
  return {nodes[wanted].bits};
}

void Uniformity::expandLeaving(unsigned node, const Loop &loop) {
  if (loop.condition)
    link(node, nodeOf(*loop.condition));
  llvm::SetVector<const CFGBlock *> branches;
  for (const Stmt *exit : loop.earlyExits)
    if (isa<BreakStmt, GotoStmt>(exit))
      branches.insert_range(facts.flow.controllersOf(*facts.flow.positionOf(*exit).block));
  for (size_t next = 0; next < branches.size(); ++next)
    if (const CFGBlock &branch = *branches[next];
        branch.getTerminatorStmt() &&
        facts.tree.contains(loop.whole, *branch.getTerminatorStmt())) {
      linkBranch(node, branch);
      branches.insert_range(facts.flow.controllersOf(branch));
    }
}

void Uniformity::linkChildren(unsigned node, const Stmt &stmt) {
  for (const Stmt *child : stmt.children())
    if (child && facts.tree.parentOf(*child) == &stmt)
      link(node, nodeOf(*child));
}

void Uniformity::linkBranch(unsigned node, const CFGBlock &block) {
  if (const Expr *condition = block.succ_size() > 1 ? block.getLastCondition() : nullptr)
    link(node, nodeOf(*condition));
}

/// The branches from `top` down that decide whether control comes to `bottom`.
void Uniformity::linkBranchesBetween(unsigned node, const CFGBlock &top, const CFGBlock &bottom) {
  for (const CFGBlock *block = &bottom; block; block = facts.flow.immediateDominator(*block)) {
    if (!facts.flow.postDominates(bottom, *block))
      linkBranch(node, *block);
    if (block == &top)
      break;
  }
}

void Uniformity::linkVersion(unsigned node, const VarDecl &variable, Position at, Passage passage) {
  Position since = facts.definitions.versionAt(Origin::of(variable), at).since;
  link(node, nodeOf({Kind::Version, since.block, &variable, since.index}), passage);
  // Threads that leave a loop at different times take different values with them.
  for (const Loop *loop = since.block ? loopOfBlock[since.block->getBlockID()] : nullptr; loop;
       loop = loop->parent) {
    const Loop *here = loopOfBlock[at.block->getBlockID()];
    if (here && facts.tree.contains(loop->whole, *here->stmt))
      break;
    link(node, nodeOf({Kind::Leaving, loop}), passage);
  }
}

void Uniformity::linkRead(unsigned node, const Access &read) {
  if (const Expr *given = read.lvalue ? initializerOfPart(*read.lvalue, facts) : nullptr) {
    link(node, nodeOf(*given));
  } else if (auto index = read.lvalue ? threadIndexCopiedTo(*read.lvalue, facts) : std::nullopt) {
    raise(node, Variation::X << index->axis);
  } else if (read.origin.isLocal()) {
    linkVersion(node, *read.origin.variable(), facts.flow.positionOf(read), Passage::Plain);
  } else if (read.origin.kind == Origin::Kind::Pointee && !isMemoryAccess(read, facts) &&
             facts.objects.callers.isFilledByHost(*read.origin.decl) &&
             facts.effects.writesTo(read.origin).empty()) {
    return;
  } else if (!isMemoryAccess(read, facts) || read.origin.kind == Origin::Kind::Unknown ||
             (facts.objects.likelySpaceOf(read.origin) == Space::Unknown &&
              read.origin.kind == Origin::Kind::Pointee)) {
    raise(node, Variation::Unclear);
  }
  if (const Expr *address = read.lvalue ? read.lvalue : read.pointer;
      address && isMemoryAccess(read, facts))
    link(node, nodeOf(*address), Passage::ThroughAddress);
}

void Uniformity::expandCall(unsigned node, const CallSite &call) {
  const auto *plain = dyn_cast<CallExpr>(call.expr);
  IntrinsicInfo info = plain ? describeIntrinsic(*plain) : IntrinsicInfo();
  Intrinsic intrinsic = info.kind;
  if (info.has(Trait::LaneNumber | Trait::GroupRank))
    return raise(node, Variation::X);
  if (intrinsic == Intrinsic::Barrier)
    return;
  if (intrinsic == Intrinsic::Atomic)
    return raise(node, Variation::Axes | Variation::Loaded);
  if (intrinsic == Intrinsic::Unpredictable)
    return raise(node, Variation::Unclear);
  if (intrinsic != Intrinsic::None || actsAsBuiltIn(*call.expr))
    return linkChildren(node, *call.expr);
  if (linkCaptures(node, call))
    return;
  linkArguments(node, call,
                call.callee && plain ? others.ofResult(*call.callee)
                                     : Variation{Variation::Unclear});
}

/// For a lambda of this function that only computes its result from what it captures.
bool Uniformity::linkCaptures(unsigned node, const CallSite &call) {
  const auto *body = call.callee && isLambdaCallOperator(call.callee)
                         ? dyn_cast_or_null<CompoundStmt>(call.callee->getBody())
                         : nullptr;
  if (!body || body->size() != 1 || !isa<ReturnStmt>(body->body_front()) || !call.arguments.empty())
    return false;
  SmallVector<const VarDecl *> captured;
  for (const Stmt *part : facts.trees.of(*call.callee).nodesIn(*body->body_front())) {
    const VarDecl *variable = isa<DeclRefExpr>(part) ? variableOf(*cast<Expr>(part)) : nullptr;
    if (variable && variable->getType()->isIntegerType() && facts.tree.declarationOf(*variable) &&
        variable->getInit() &&
        (variable->getType().isConstQualified() || !facts.variables.isEverChanged(*variable)))
      captured.push_back(variable);
    else if (!isa<ReturnStmt, BinaryOperator, ImplicitCastExpr, ParenExpr, IntegerLiteral>(part) &&
             !(isa<Expr>(part) && isConstant(*cast<Expr>(part), facts.context)))
      return false;
  }
  for (const VarDecl *variable : captured)
    link(node, nodeOf(*variable->getInit()));
  return true;
}

/// `result` is in terms of the callee's parameters.
void Uniformity::linkArguments(unsigned node, const CallSite &call, Variation result) {
  raise(node, result.withArguments([](unsigned) { return Variation(); }).bits);
  for (auto [index, argument] : llvm::enumerate(call.arguments))
    if (result.dependsOnParameter(index))
      link(node, nodeOf(*argument));
}

void Uniformity::expandExpression(unsigned node, const Stmt &stmt) {
  const auto *expr = dyn_cast<Expr>(&stmt);
  // A value that is mixed with other lanes' may come out the same in all, as in a reduction.
  nodes[node].blurs =
      expr && (blurs(*expr) || (hasAny(facts.effects.effectsIn(stmt), Effect::CrossLane) &&
                                llvm::any_of(facts.effects.sitesIn(facts.tree.regionOf(stmt)),
                                             [](const EffectSite &it) {
                                               return hasAny(it.effects, Effect::CrossLane) &&
                                                      !callsIntrinsicWith(Trait::FirstLane, *it.at);
                                             })));
  auto index = expr ? threadIndexOf(*expr) : std::nullopt;
  if (expr && !index && !isa<ParenListExpr>(expr))
    index = threadIndexOfType(expr->getType());
  if (index)
    return raise(node, index->kind == ThreadIndex::Kind::Thread ? Variation::X << index->axis : 0);
  if (const auto *name = dyn_cast<DeclRefExpr>(&stmt)) {
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    if (isa<BindingDecl>(name->getDecl()) || identifierOf(variable) == "threadIdx")
      return raise(node, Variation::Unclear);
    // A reference brings the address that it was bound to.
    if (variable && variable->getType()->isReferenceType() && !isHostVariable(*variable))
      facts.tree.declarationOf(*variable) && variable->getInit()
          ? link(node, nodeOf(*variable->getInit()))
          : raise(node, Variation::Unclear);
  }
  if (auto call = CallSite::of(stmt))
    expandCall(node, *call);
  else if (hasAny(facts.effects.effectsAt(stmt), Effect::Opaque) || isa<StmtExpr>(stmt))
    raise(node, Variation::Unclear);
  else
    linkChildren(node, stmt);
  for (const Access &access : facts.effects.accessesAt(stmt))
    if (access.reads && access.isExact())
      linkRead(node, access);
}

/// The block that makes the version which arrives by `from`, if no other can arrive after it.
static const CFGBlock *blockThatSettles(const VarDecl &variable, const CFGBlock &from,
                                        const CFGBlock &join, FunctionFacts &facts) {
  constexpr unsigned MostWaysIn = 8;
  auto versionBy = [&](const CFGBlock &it) {
    return facts.definitions.versionAt(Origin::of(variable), Position::endOf(it)).since;
  };
  Position made = versionBy(from);
  const CFGBlock *top = facts.flow.immediateDominator(join);
  if (join.pred_size() <= 2 || join.pred_size() > MostWaysIn || !made.block || made.block == top ||
      !facts.flow.dominates(*top, *made.block))
    return nullptr;
  return llvm::none_of(
             join.preds(),
             [&](const CFGBlock *other) {
               return other && facts.flow.isReachable(*other) && versionBy(*other) != made &&
                      (other == made.block || FlowGraph::reaches(*made.block, *other, &join));
             })
             ? made.block
             : nullptr;
}

void Uniformity::expandJoin(unsigned node, const VarDecl &variable, const CFGBlock &join) {
  if (variable.getType()->isIntegerType() && facts.values.valueAt(variable, {&join, 0}).constant())
    return;
  // Only its address got out, so it may change, but nothing shows that it does.
  if (isa<ParmVarDecl>(variable) && facts.effects.writesTo(Origin::of(variable)).empty()) {
    raise(node, Variation::Unclear);
    return link(node, nodeOf({Kind::Version, nullptr, &variable}));
  }
  bool isLoopHeader = facts.flow.isLoopHeader(join);
  for (const CFGBlock *from : join.preds()) {
    if (!from || !facts.flow.isReachable(*from))
      continue;
    linkVersion(node, variable, Position::endOf(*from), Passage::Plain);
    if (isLoopHeader)
      continue;
    // Which version arrives depends on the way that the thread came, until that is settled.
    const CFGBlock *settled = blockThatSettles(variable, *from, join, facts);
    if (!settled)
      linkBranch(node, *from);
    linkBranchesBetween(node, *facts.flow.immediateDominator(join), settled ? *settled : *from);
  }
}

void Uniformity::expandVersion(unsigned node, const VarDecl &variable, Position since) {
  if (!since.block) {
    const auto *parameter = dyn_cast<ParmVarDecl>(&variable);
    bool isOwn = parameter && llvm::is_contained(facts.function.parameters(), parameter);
    if (isOwn ? isKernel(facts.function) : isHostVariable(variable))
      return;
    if (isOwn && parameter->getFunctionScopeIndex() < Variation::MostParameters)
      return raise(node, 1U << (Variation::FirstParameterBit + parameter->getFunctionScopeIndex()));
    return raise(node, facts.tree.declarationOf(variable) ? 0 : Variation::Unclear);
  }
  if (since.index == 0)
    return expandJoin(node, variable, *since.block);
  const Access *write = facts.definitions.versionAt(Origin::of(variable), since).write;
  if (auto call = write && !write->isExact() ? CallSite::of(*write->at) : std::nullopt)
    if (const Expr *value = valueAssignedBy(*call, variable, facts.trees))
      return linkArguments(node, *call, others.ofValueIn(*call->callee, *value));
  if (!write || !write->isExact())
    return raise(node, Variation::Unclear);
  if (write->declared)
    return variable.getInit() ? link(node, nodeOf(*variable.getInit())) : void();
  bool isWhole = write->lvalue && variableOf(*write->lvalue);
  link(node, nodeOf(*write->at), isWhole ? Passage::Plain : Passage::Blurred);
  if (!isWhole)
    linkVersion(node, variable, {since.block, since.index - 1}, Passage::Blurred);
}

Variation Uniformity::of(const VarDecl &variable, Position since) {
  Variation result = solve(nodeOf({Kind::Version, since.block, &variable, since.index}));
  const Loop *loop = since.block ? loopOfBlock[since.block->getBlockID()] : nullptr;
  if (loop && since == Position{loop->header, 0})
    result.bits |= solve(nodeOf({Kind::Leaving, loop})).bits;
  return result;
}

Variation Uniformity::of(const Polynomial &value) {
  Variation result = variationOf(value, facts.symbols);
  facts.symbols.mentions(value, [&](SymbolId id) {
    const Symbol &symbol = facts.symbols[id];
    if (symbol.expr) {
      const Access *read = facts.effects.accessOf(*symbol.expr);
      result.bits |= solve(nodeOf(read ? *read->at : *symbol.expr)).bits;
    } else if (symbol.kind == Symbol::Kind::Stored) {
      const Symbol *name = facts.symbols.match(symbol.operands[0], Symbol::Kind::Named);
      const auto *variable = name ? dyn_cast<VarDecl>(name->decl) : nullptr;
      if (variable && Origin::of(*variable).isLocal())
        result.bits |= of(*variable, symbol.since).bits;
    }
    return false;
  });
  return result;
}

Variation Uniformity::ofResult() {
  SmallVector<const Stmt *> returns(
      llvm::make_filter_range(facts.tree.nodes(), llvm::IsaPred<ReturnStmt>));
  Variation result;
  for (const Stmt *leave : returns) {
    result.bits |= solve(nodeOf(*leave)).bits;
    if (returns.size() > 1)
      result.bits |= ofReaching(*facts.flow.positionOf(*leave).block).bits;
  }
  return result;
}

} // namespace clang::gputidy
