// The part of Tracer that makes objects, and runs statements and calls.
#include "Tracer.h"
#include "gpu-tidy/analysis/syntax/Operation.h"

#include "gpu-tidy/threads/Traces.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/SaveAndRestore.h"

namespace clang::gputidy {

constexpr Limit Steps{20'000, "steps of a library's code that are traced"};
constexpr Limit Calls{48, "levels of a library's calls that are traced"};

/// What is left of an initializer without the nodes that only hand its value on; else null.
static const Expr *handedOn(const Expr &init) {
  if (const auto *cast = dyn_cast<CastExpr>(&init))
    return cast->getSubExpr();
  if (const auto *full = dyn_cast<FullExpr>(&init))
    return full->getSubExpr();
  if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(&init))
    return bound->getSubExpr();
  if (const auto *copied = dyn_cast<ArrayInitLoopExpr>(&init))
    return copied->getCommonExpr()->getSourceExpr();
  const auto *list = dyn_cast<InitListExpr>(&init);
  return list && list->isTransparent() ? list->getInit(0) : nullptr;
}

void Tracer::Frame::bind(const ValueDecl &variable, Polynomial address) {
  variables[&variable] = addresses.size();
  addresses.push_back(std::move(address));
}

bool Tracer::hasStopped() {
  return arguments || Steps.isPassedBy(++steps) || (frame && frame->hasReturned);
}

void Tracer::initialiseParts(const Polynomial &address, QualType type,
                             ArrayRef<const Expr *> values) {
  if (const ArrayType *array = context.getAsArrayType(type))
    for (auto [index, value] : llvm::enumerate(values))
      initialise(address + scaled(Integer(index), array->getElementType()), array->getElementType(),
                 *value);
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || record->isUnion() || record->isInvalidDecl() ||
      values.size() < record->getNumBases())
    return;
  for (const CXXBaseSpecifier &base : record->bases())
    initialise(address + context.getASTRecordLayout(record)
                             .getBaseClassOffset(base.getType()->getAsCXXRecordDecl())
                             .getQuantity(),
               base.getType(), *values.consume_front());
  for (auto [field, value] : llvm::zip(record->fields(), values))
    if (value)
      initialise(address + offsetOf(*field), field->getType(), *value);
}

void Tracer::initialise(const Polynomial &address, QualType type, const Expr &given) {
  const Expr &init = *given.IgnoreParens();
  if (const auto *fallback = dyn_cast<CXXDefaultInitExpr>(&init))
    return initialise(address, type, *fallback->getExpr());
  if (type->isReferenceType())
    return write(address, context.VoidPtrTy, addressOf(init));
  if (type->isScalarType())
    return write(address, type, valueOf(init));
  // An empty class shares its address with its neighbour.
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl(); record && record->isEmpty())
    return;
  if (init.isGLValue())
    memory.copy(address, addressOf(init), sizeOf(type).value_or(0));
  else if (const Expr *inner = handedOn(init))
    initialise(address, type, *inner);
  else if (auto site = CallSite::of(init))
    enter(*site, address);
  else if (const auto *list = dyn_cast<InitListExpr>(&init))
    initialiseParts(address, type, {list->getInits(), list->getNumInits()});
  else if (const auto *lambda = dyn_cast<LambdaExpr>(&init))
    initialiseParts(address, type, {lambda->capture_init_begin(), lambda->capture_size()});
}

/// Where a variable of the type is, once it has this value.
Polynomial Tracer::place(QualType type, const Expr *value) {
  if (type->isReferenceType())
    return value ? addressOf(*value) : Polynomial::unknown();
  Polynomial address = newObject();
  if (value)
    initialise(address, type, *value);
  return address;
}

void Tracer::construct(const CXXConstructorDecl &constructor) {
  for (const CXXCtorInitializer *it : constructor.inits()) {
    Polynomial offset;
    if (const FieldDecl *field = it->getMember())
      offset = offsetOf(*field);
    else if (it->isBaseInitializer() && !it->isBaseVirtual())
      offset = context.getASTRecordLayout(constructor.getParent())
                   .getBaseClassOffset(it->getBaseClass()->getAsCXXRecordDecl())
                   .getQuantity();
    else if (!it->isDelegatingInitializer())
      continue;
    initialise(frame->self + offset,
               it->getMember() ? it->getMember()->getType() : it->getInit()->getType(),
               *it->getInit());
  }
}

Polynomial Tracer::enter(const CallSite &site, const Polynomial &destination) {
  if (!site.callee || site.callee->isInvalidDecl() || hasStopped() || Calls.isPassedBy(calls + 1))
    return Polynomial::unknown();
  const FunctionDecl &callee = *site.callee;
  Frame inner{.function = &callee, .self = destination, .destination = destination};
  if (frame && !frame->path.empty() && frame->path.front().site.expr == site.expr)
    if (inner.path = frame->path.drop_front(); inner.path.empty()) {
      std::vector<Polynomial> passed;
      for (const Expr *argument : site.arguments)
        passed.push_back(integerType(argument->getType()) ? valueOf(*argument)
                                                          : Polynomial::unknown());
      arguments = std::move(passed);
      return Polynomial::unknown();
    }
  if (site.object)
    inner.self =
        site.object->getType()->isPointerType() ? valueOf(*site.object) : addressOf(*site.object);
  // The compiler gives `std::move`, its kin and trivial copies no body.
  if (callee.getBuiltinID() != 0 && site.expr->isGLValue() && site.arguments.size() == 1)
    return addressOf(*site.arguments[0]);
  if (const auto *method = dyn_cast<CXXMethodDecl>(&callee);
      method && method->isTrivial() && site.arguments.size() == 1) {
    initialise(inner.self, method->getFunctionObjectParameterType(), *site.arguments[0]);
    return inner.self;
  }
  if (!callee.getBody())
    return Polynomial::unknown();
  for (auto [parameter, argument] : llvm::zip(callee.parameters(), site.arguments))
    inner.bind(*parameter, place(parameter->getType(), argument));

  llvm::SaveAndRestore inCallee(frame, &inner);
  llvm::SaveAndRestore deeper(calls, calls + 1);
  llvm::SaveAndRestore afresh(values, Memo());
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&callee))
    construct(*constructor);
  run(callee.getBody());
  return inner.result;
}

void Tracer::runExpression(const Expr &outer) {
  const Expr &expr = *outer.IgnoreParens();
  if (isa<CastExpr, FullExpr>(expr))
    return runExpression(*handedOn(expr));
  if (const auto *sequence = dyn_cast<BinaryOperator>(&expr); sequence && sequence->isCommaOp()) {
    runExpression(*sequence->getLHS());
    runExpression(*sequence->getRHS());
  } else if (auto site = CallSite::of(expr)) {
    enter(*site, Polynomial::unknown());
  } else if (assignedBy(expr)) {
    assign(expr);
  }
}

void Tracer::declare(const Decl &decl) {
  const auto *variable = dyn_cast<VarDecl>(&decl);
  if (!variable || !variable->hasLocalStorage())
    return;
  frame->bind(*variable, place(variable->getType(), variable->getInit()));
  if (const auto *whole = dyn_cast<DecompositionDecl>(variable))
    for (const BindingDecl *binding : whole->bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

void Tracer::leave(const Expr *value) {
  QualType type = frame->function->getReturnType();
  if (value && type->isReferenceType())
    frame->result = addressOf(*value);
  else if (value && type->isScalarType())
    frame->result = valueOf(*value);
  else if (value && type->isVoidType())
    runExpression(*value);
  else if (value)
    initialise(frame->destination, type, *value);
  frame->hasReturned = true;
}

bool Tracer::mayDependOnThread(const Stmt &node) {
  const auto *expr = dyn_cast<Expr>(&node);
  if (auto index = expr ? threadIndexOf(*expr) : std::nullopt)
    return index->kind == ThreadIndex::Kind::Thread;
  const auto *name = dyn_cast<DeclRefExpr>(&node);
  if (!name || !frame->variables.contains(name->getDecl()) || !integerType(name->getType()))
    return false;
  return !variationOf(read(addressOf(*name), name->getType()), table).isUniform();
}

/// For code that may or may not run. A thread on the path gets past its `return`.
void Tracer::skip(const Stmt &stmt) {
  bool mayReturn = false;
  auto nodes = user.trees.of(*frame->function).nodesIn(stmt);
  bool isAlike = llvm::none_of(nodes, [&](const Stmt *it) { return mayDependOnThread(*it); });
  for (const Stmt *node : nodes) {
    mayReturn |= isa<ReturnStmt>(node);
    if (const Expr *target = assignedBy(*node); target && isa<DeclRefExpr, MemberExpr>(target))
      write(addressOf(*target), target->getType(),
            isAlike ? newSymbol() : opaque(*target, integerType(target->getType())));
  }
  frame->hasReturned |= mayReturn && frame->path.empty();
}

void Tracer::runLoop(const ForStmt &loop) {
  run(loop.getInit());
  if (!loop.getCond() || llvm::any_of(user.trees.of(*frame->function).nodesIn(loop),
                                      llvm::IsaPred<BreakStmt, ContinueStmt>))
    return skip(loop);
  while (!hasStopped()) {
    values = Memo();
    auto holds = truthOf(*loop.getCond());
    if (holds != true)
      return holds ? void() : skip(loop);
    run(loop.getBody());
    run(loop.getInc());
  }
}

void Tracer::runOnPath(const Stmt &stmt) {
  const CallSite &next = frame->path.front().site;
  if (isa<Expr, DeclStmt, ReturnStmt>(stmt)) {
    enter(next, newObject());
    frame->hasReturned = true;
    return;
  }
  const SyntaxTree &tree = user.trees.of(*frame->function);
  const auto *loop = dyn_cast<ForStmt>(&stmt);
  for (const Stmt *child : stmt.children())
    if (child && (isa<CompoundStmt>(stmt) || isa<DeclStmt>(child) ||
                  (loop && child == loop->getInit()) || tree.contains(*child, *next.expr)))
      run(child);
}

void Tracer::run(const Stmt *stmt) {
  if (!stmt || hasStopped())
    return;
  values = Memo();
  const SyntaxTree &tree = user.trees.of(*frame->function);
  if (!frame->path.empty() && tree.contains(*stmt, *frame->path.front().site.expr))
    return runOnPath(*stmt);
  if (const auto *expr = dyn_cast<Expr>(stmt))
    return runExpression(*expr);
  if (const auto *exit = dyn_cast<ReturnStmt>(stmt))
    return frame->path.empty() ? leave(exit->getRetValue()) : void();
  if (const auto *loop = dyn_cast<ForStmt>(stmt))
    return runLoop(*loop);
  if (const auto *declaration = dyn_cast<DeclStmt>(stmt)) {
    for (const Decl *decl : declaration->decls())
      declare(*decl);
  } else if (isa<CompoundStmt, AttributedStmt>(stmt)) {
    for (const Stmt *child : stmt->children())
      run(child);
  } else if (const auto *branch = dyn_cast<IfStmt>(stmt); branch && branch->getCond()) {
    run(branch->getInit());
    run(branch->getConditionVariableDeclStmt());
    auto holds = truthOf(*branch->getCond());
    holds ? run(*holds ? branch->getThen() : branch->getElse()) : skip(*branch);
  } else {
    skip(*stmt);
  }
}

std::vector<Polynomial> Tracer::argumentsAtEndOf(const LibraryLaunch &launch) {
  Frame first{.function = launch.kernel, .path = launch.path};
  for (const ParmVarDecl *parameter : launch.kernel->parameters()) {
    first.bind(*parameter, newObject());
    memory.copy(first.addresses.back(), named(*parameter),
                sizeOf(parameter->getType()).value_or(0));
  }
  llvm::SaveAndRestore inKernel(frame, &first);
  run(launch.kernel->getBody());
  return arguments.value_or(std::vector<Polynomial>());
}

Polynomial Tracer::resultOf(const CallSite &site, bool isAddress) {
  userCall = site.expr;
  Polynomial result = enter(site, Polynomial::unknown());
  return site.expr->isGLValue() && !isAddress ? read(result, site.expr->getType()) : result;
}

} // namespace clang::gputidy
