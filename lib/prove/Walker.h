#pragma once

#include "Locals.h"

#include "gpu-tidy/target/Intrinsics.h"

#include "clang/AST/StmtCXX.h"

namespace clang::gputidy {

/// Runs a kernel on symbols, into its callees, and writes down what it does.
class Walker {
public:
  Walker(KernelModel &model, Program &program, Products products)
      : model(model), terms(model.terms), guards(terms.guards), locals(model), program(program),
        context(model.scenario.function->getASTContext()), products(products) {}

  void run();

private:
  using Cell = Locals::Cell;

  /// What an lvalue names. Without an object, `offset` is the whole address.
  struct Slot {
    MemoryObject *object = nullptr;
    Polynomial offset = Polynomial::unknown();
  };

  struct Frame {
    const FunctionDecl *function = nullptr;
    /// The nearest function of the user's and, in a library, its call that leads here.
    const FunctionDecl *user = nullptr;
    const Expr *libraryCall = nullptr;
    Polynomial self = Polynomial::unknown();
    MemoryObject *result = nullptr;
    llvm::SmallDenseMap<const ValueDecl *, MemoryObject *, 16> variables{};
    llvm::SmallDenseMap<const OpaqueValueExpr *, MemoryObject *, 2> bound{};
    llvm::SmallDenseMap<const LabelDecl *, Guard, 2> gotos{};
  };

  /// The paths that have left the statement being walked.
  struct Jumps {
    Guard breaks = Never;
    Guard continues = Never;
    /// By `return` or `goto`.
    Guard leaves = Never;
  };

  struct Switch {
    Polynomial value;
    Guard entry = Never;
    const SwitchStmt *statement = nullptr;
  };

  struct LoopParts {
    const Stmt *loop = nullptr;
    const Stmt *testVariable = nullptr;
    const Expr *test = nullptr;
    const Stmt *element = nullptr;
    const Stmt *body = nullptr;
    const Expr *step = nullptr;
    bool testsFirst = true;
  };
  struct Iteration;
  struct Carried;
  struct LoopSummary;

  // The launch, in WalkedLaunch.cpp.
  std::vector<Polynomial> launchArguments();
  void bindParameters();
  Polynomial indexValue(ThreadIndex index);
  Polynomial indexValues(ThreadIndex::Kind kind);
  Polynomial globalThreadNumber();

  // Statements, in WalkedStatements.cpp.
  bool takesStep();
  void walk(const Stmt *statement);
  void walkBlock(const CompoundStmt &block);
  void walkSwitch(const SwitchStmt &statement);
  Guard entryOf(const SwitchCase &label);
  void walkAssembly(const GCCAsmStmt &assembly);
  void declare(const VarDecl &variable);
  void branch(Guard condition, llvm::function_ref<void()> whenTrue,
              llvm::function_ref<void()> whenFalse);
  void jump(Guard &target);
  Guard joined(Guard a, Guard b);
  void order(Ordering::Kind kind, bool isPresumed = false, Guard condition = Always);
  Moment momentOf(const Expr *expr);

  // Loops, in WalkedLoops.cpp.
  void walkLoop(const LoopParts &parts);
  Iteration walkIteration(const LoopParts &parts, unsigned run, const Polynomial &number,
                          bool isFollowing = false);
  SmallVector<Cell> namedTargetsOf(const LoopParts &parts);
  LoopSummary probe(const LoopParts &parts);
  void findStrides(LoopSummary &summary, SymbolId firstNew);
  void countTrips(LoopSummary &summary, const Iteration &iteration, const LoopParts &parts);
  void unroll(const LoopParts &parts, const LoopSummary &summary);
  void summarise(const LoopParts &parts, LoopSummary &summary);
  Guard domainOf(const Polynomial &counter, const Iteration &iteration, const LoopParts &parts);
  void leave(const LoopSummary &summary, Guard entry);

  // Expressions, in WalkedExpressions.cpp.
  Polynomial valueOf(const Expr &expr);
  /// For an operand that may be an lvalue.
  Polynomial contentsOf(const Expr &expr);
  /// What initialises a variable of this type: for a reference, an address.
  Polynomial valueFor(QualType type, const Expr &expr);
  void discard(const Expr &expr);
  Guard conditionOf(const Expr &expr);
  Polynomial compute(const Expr &expr);
  Polynomial computeCast(const CastExpr &cast);
  Polynomial computeUnary(const UnaryOperator &unary);
  Polynomial computeBinary(const BinaryOperator &binary);
  Polynomial computeChoice(const AbstractConditionalOperator &choice);
  Polynomial computeList(const InitListExpr &list);
  Polynomial computeClosure(const LambdaExpr &lambda);
  Polynomial operate(const Expr &expr, BinaryOperatorKind opcode, const Polynomial &a,
                     const Polynomial &b, QualType type);
  Polynomial constantOf(const Expr &expr);

  // Memory, in WalkedMemory.cpp.
  Slot slotOf(const Expr &lvalue);
  Slot slotOfName(const DeclRefExpr &name);
  Slot slotOfMember(const MemberExpr &member);
  Slot slotOfGlobal(const VarDecl &variable);
  Slot slotAt(const Polynomial &address);
  Slot temporary(QualType type, const Polynomial &value);
  Polynomial addressOf(const Slot &slot);
  Integer bytesOf(QualType type) const;
  Polynomial load(const Slot &slot, QualType type, const Expr &at);
  void store(const Slot &slot, QualType type, const Polynomial &value, const Expr &at);
  Polynomial held(const Slot &slot, QualType type);
  void put(const Slot &slot, QualType type, const Polynomial &value);
  void touch(const Slot &slot, Touch touch, const Expr &at);
  /// For `=` and the operators that change a value. The old value goes to `before`.
  Slot assign(const Expr &expr, Polynomial *before = nullptr);

  // Calls, in WalkedCalls.cpp.
  Polynomial call(const CallSite &site);
  Polynomial construct(const CXXConstructExpr &construction);
  bool mayEnter(const FunctionDecl &callee);
  Polynomial enter(const CallSite &site, const Polynomial &self);
  void initializeMembers(const CXXConstructorDecl &constructor);
  Polynomial callUnseen(const CallSite &site);
  Polynomial callOperator(const CallExpr &call);
  std::optional<Polynomial> callGroup(const CallSite &site, const IntrinsicInfo &info);

  // Intrinsics, in WalkedIntrinsics.cpp.
  Polynomial callIntrinsic(const CallExpr &call, const IntrinsicInfo &info);
  Polynomial callAtomic(const CallExpr &call, const IntrinsicInfo &info);
  Polynomial callCopy(const CallExpr &call);
  Polynomial callCrossLane(const CallExpr &call, const IntrinsicInfo &info);

  // What the searches look at, in WalkedSightings.cpp.
  void sight(Sighting::Kind kind, const Expr &expr, ArrayRef<Polynomial> operands);
  void sightOperator(const Expr &expr, BinaryOperatorKind opcode, const Polynomial &a,
                     const Polynomial &b);
  void sightWidening(const CastExpr &cast);

  KernelModel &model;
  Terms &terms;
  Guards &guards;
  Locals locals;
  Program &program;
  ASTContext &context;
  const Products products;

  Guard path = Always;
  Frame *frame = nullptr;
  const Nest *nest = nullptr;
  Jumps jumps;
  Switch selection;
  /// Off while a loop is only probed for what it changes.
  bool isRecording = true;
  Ordering::Kind strongest = Ordering::Kind::None;
  unsigned clock = 0;
  unsigned depth = 0;
  unsigned calls = 0;
  SmallVector<const Expr *, 2> widened;
  llvm::DenseMap<SymbolId, MemoryObject *> objectsByAddress;
  llvm::DenseMap<const VarDecl *, MemoryObject *> globals;
  llvm::DenseMap<const Stmt *, SmallVector<const VarDecl *, 2>> loopTargets;
};

} // namespace clang::gputidy
