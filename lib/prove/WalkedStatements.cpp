// The part of Walker that follows control.
#include "Walker.h"

#include "gpu-tidy/target/DeviceCode.h"

#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

constexpr Limit Steps{200'000, "syntax nodes of a kernel with its callees and iterations"};
constexpr Limit Nesting{250, "levels of nesting in a kernel with its callees"};
constexpr Limit PathWeight{300, "comparisons on the way to a statement"};

/// Past a limit no thread goes on, so all that was written down stays true.
bool Walker::takesStep() {
  if (Steps.isPassedBy(++model.effort) || Nesting.isPassedBy(depth) ||
      PathWeight.isPassedBy(path->length))
    model.isWhole = false;
  if (!model.isWhole)
    path = Never;
  return path != Never;
}

Moment Walker::momentOf(const Expr *expr) {
  return {frame->libraryCall ? frame->libraryCall : expr, frame->user, nest, path, ++clock};
}

void Walker::order(Ordering::Kind kind, bool isPresumed, Guard condition) {
  Guard guard = guards.both(path, condition);
  if (guard == Never || kind == Ordering::Kind::None)
    return;
  strongest = std::max(strongest, kind);
  if (isRecording)
    model.orderings.push_back({kind, guard, ++clock, isPresumed});
}

Guard Walker::joined(Guard a, Guard b) {
  Guard any = guards.either(a, b);
  return PathWeight.isPassedBy(any->weight)
             ? guards.test(BO_NE, terms.opaque(context.BoolTy, any->roles), 0)
             : any;
}

void Walker::jump(Guard &target) { target = joined(target, std::exchange(path, Never)); }

void Walker::branch(Guard condition, llvm::function_ref<void()> whenTrue,
                    llvm::function_ref<void()> whenFalse) {
  Guard entry = path;
  Guard opposite = guards.negated(condition);
  Guard trueStart = path = guards.both(entry, condition);
  whenTrue();
  Guard trueEnd = path;
  Guard falseStart = path = guards.both(entry, opposite);
  whenFalse();
  path = trueEnd == trueStart && path == falseStart ? entry : joined(trueEnd, path);
}

void Walker::declare(const VarDecl &variable) {
  if (!variable.hasLocalStorage())
    return;
  MemoryObject &object = locals.create(variable.getType(), &variable);
  frame->variables[&variable] = &object;
  const Expr *init = variable.getInit();
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(init);
  if (construction && construction->getNumArgs() == 0 &&
      construction->getConstructor()->isTrivial() && !construction->requiresZeroInitialization())
    return;
  Polynomial value = init && variable.isConstexpr() ? constantOf(*init) : Polynomial::unknown();
  auto axesRead = std::pair(model.readsThread, model.readsBlock);
  if (init)
    put({&object, 0}, variable.getType(),
        value.isKnown() ? value : valueFor(variable.getType(), *init));
  // An index that nothing uses is no sign that blocks have that axis.
  if (!variable.isReferenced() && variable.getType()->isIntegerType())
    for (unsigned axis = 1; axis < model.readsThread.size(); ++axis) {
      model.readsThread[axis] = axesRead.first[axis];
      model.readsBlock[axis] = axesRead.second[axis];
    }
  if (const auto *whole = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl *binding : whole->bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

static bool mayBeJumpedTo(const Stmt &statement) { return isa<SwitchCase, LabelStmt>(statement); }

void Walker::walkBlock(const CompoundStmt &block) {
  auto addSeam = [&](const Stmt &statement, bool isAfter) {
    if (isRecording && path != Never && !frame->libraryCall && !mayBeJumpedTo(statement))
      model.seams.push_back({&statement, isAfter, momentOf(nullptr)});
  };
  for (const Stmt *statement : block.body()) {
    addSeam(*statement, false);
    walk(statement);
  }
  if (!block.body_empty())
    addSeam(*block.body_back(), true);
  for (const Stmt *statement : block.body())
    if (const auto *declaration = dyn_cast<DeclStmt>(statement))
      for (const Decl *decl : declaration->decls())
        if (const auto *variable = dyn_cast<VarDecl>(decl);
            variable && variable->hasLocalStorage() && variable->needsDestruction(context))
          order(Ordering::Kind::Block, true);
}

Guard Walker::entryOf(const SwitchCase &label) {
  if (const auto *one = dyn_cast<CaseStmt>(&label)) {
    Polynomial first = constantOf(*one->getLHS());
    return one->getRHS()
               ? guards.both(guards.test(BO_GE, selection.value, first),
                             guards.test(BO_LE, selection.value, constantOf(*one->getRHS())))
               : guards.test(BO_EQ, selection.value, first);
  }
  Guard none = Always;
  for (const SwitchCase *it = selection.statement->getSwitchCaseList(); it;
       it = it->getNextSwitchCase())
    if (isa<CaseStmt>(it))
      none = guards.both(none, guards.negated(entryOf(*it)));
  return none;
}

void Walker::walkSwitch(const SwitchStmt &statement) {
  walk(statement.getInit());
  walk(statement.getConditionVariableDeclStmt());
  Polynomial value = valueOf(*statement.getCond());
  llvm::SaveAndRestore inner(selection, {value, path, &statement});
  Jumps outer = jumps;
  jumps.breaks = path = Never;
  walk(statement.getBody());
  if (jumps.continues == outer.continues && jumps.leaves == outer.leaves) {
    path = selection.entry;
  } else {
    path = joined(path, jumps.breaks);
    Guard unmatched = selection.entry;
    for (const SwitchCase *it = statement.getSwitchCaseList(); it; it = it->getNextSwitchCase())
      unmatched = isa<CaseStmt>(it) ? guards.both(unmatched, guards.negated(entryOf(*it))) : Never;
    path = joined(path, unmatched);
  }
  jumps.breaks = outer.breaks;
}

void Walker::walkAssembly(const GCCAsmStmt &assembly) {
  std::string text = assembly.getAsmString();
  auto mentions = [&](StringRef word) { return StringRef(text).contains(word); };
  Role roles = Role::Thread;
  for (const Expr *input : assembly.inputs())
    discard(*input);
  if (barrierScopeOf(assembly) == BarrierScope::Block)
    order(Ordering::Kind::Block);
  else if (mentions("membar") || mentions("fence"))
    order(Ordering::Kind::Fence);
  else if (mentions("bar.") || mentions("barrier"))
    order(Ordering::Kind::Block, true);
  else if (mentions(".sync"))
    order(Ordering::Kind::Wave, true);
  if (mentions("ld.") || mentions("atom.") || mentions("load"))
    roles |= Role::Awaited;
  for (const Expr *output : assembly.outputs())
    store(slotOf(*output), output->getType(),
          terms.opaque(output->getType(), roles | Role::OtherLanes), *output);
}

void Walker::walk(const Stmt *statement) {
  if (!statement)
    return;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (const auto *label = dyn_cast<SwitchCase>(statement); label && selection.statement)
    path = joined(path, guards.both(selection.entry, entryOf(*label)));
  else if (const auto *target = dyn_cast<LabelStmt>(statement))
    path = joined(path, frame->gotos.lookup_or(target->getDecl(), Never));
  if (!takesStep() &&
      !(model.isWhole && selection.statement && statement == selection.statement->getBody()) &&
      !(model.isWhole && mayBeJumpedTo(*statement)))
    return;

  if (const auto *expr = dyn_cast<Expr>(statement)) {
    discard(*expr);
  } else if (const auto *block = dyn_cast<CompoundStmt>(statement)) {
    walkBlock(*block);
  } else if (const auto *declaration = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *decl : declaration->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl))
        declare(*variable);
  } else if (const auto *choice = dyn_cast<IfStmt>(statement)) {
    walk(choice->getInit());
    walk(choice->getConditionVariableDeclStmt());
    Guard ifConsteval = choice->isNegatedConsteval() ? Always : Never;
    branch(
        choice->getCond() ? conditionOf(*choice->getCond()) : ifConsteval,
        [&] { walk(choice->getThen()); }, [&] { walk(choice->getElse()); });
  } else if (const auto *counted = dyn_cast<ForStmt>(statement)) {
    walk(counted->getInit());
    walkLoop({counted, counted->getConditionVariableDeclStmt(), counted->getCond(), nullptr,
              counted->getBody(), counted->getInc()});
  } else if (const auto *tested = dyn_cast<WhileStmt>(statement)) {
    walkLoop({tested, tested->getConditionVariableDeclStmt(), tested->getCond(), nullptr,
              tested->getBody()});
  } else if (const auto *repeated = dyn_cast<DoStmt>(statement)) {
    walkLoop({.loop = repeated,
              .test = repeated->getCond(),
              .body = repeated->getBody(),
              .testsFirst = false});
  } else if (const auto *ranged = dyn_cast<CXXForRangeStmt>(statement)) {
    for (const Stmt *start :
         std::array<const Stmt *, 4>{ranged->getInit(), ranged->getRangeStmt(),
                                     ranged->getBeginStmt(), ranged->getEndStmt()})
      walk(start);
    walkLoop({ranged, nullptr, ranged->getCond(), ranged->getLoopVarStmt(), ranged->getBody(),
              ranged->getInc()});
  } else if (const auto *exit = dyn_cast<ReturnStmt>(statement)) {
    QualType type = frame->function->getReturnType();
    if (exit->getRetValue() && frame->result)
      put({frame->result, 0}, type, valueFor(type, *exit->getRetValue()));
    else
      walk(exit->getRetValue());
    jump(jumps.leaves);
  } else if (isa<BreakStmt, ContinueStmt>(statement)) {
    jump(isa<BreakStmt>(statement) ? jumps.breaks : jumps.continues);
  } else if (const auto *leap = dyn_cast<GotoStmt>(statement)) {
    // A jump backwards is not followed.
    Guard &arriving = frame->gotos.try_emplace(leap->getLabel(), Never).first->second;
    arriving = joined(arriving, path);
    jump(jumps.leaves);
  } else if (const auto *selecting = dyn_cast<SwitchStmt>(statement)) {
    walkSwitch(*selecting);
  } else if (const auto *assembly = dyn_cast<GCCAsmStmt>(statement)) {
    walkAssembly(*assembly);
  } else if (const auto *label = dyn_cast<SwitchCase>(statement)) {
    walk(label->getSubStmt());
  } else if (isa<AttributedStmt, LabelStmt, NullStmt>(statement)) {
    for (const Stmt *inner : statement->children())
      walk(inner);
  } else {
    model.isWhole = false;
  }
}

} // namespace clang::gputidy
