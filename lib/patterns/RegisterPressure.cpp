#include "gpu-tidy/patterns/RegisterPressure.h"

#include "gpu-tidy/patterns/OptimizerModel.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {
namespace {

constexpr Integer RegisterBytes = 4;
constexpr Integer FewestRegisters = 32;
constexpr Integer FewestCopies = 16;
constexpr size_t MostOfKind = 2;

bool isAtConstantIndex(const Access &access, FunctionFacts &facts, OptimizerModel &optimizer) {
  Polynomial address = facts.values.addressOf(access);
  for (const Loop *loop = facts.loops.around(*access.at); loop; loop = loop->parent)
    if (optimizer.unrollingOf(*loop) != OptimizerModel::Unrolling::Unlikely)
      address = facts.inductions.atStart(address, *loop);
  // What is left is the array's own address.
  return address.isKnown() && address.symbols().size() <= 1;
}

void addArrays(FunctionFacts &facts, OptimizerModel &optimizer, std::vector<RegisterHog> &hogs) {
  for (const Stmt *node : facts.tree.nodes())
    if (const auto *declaration = dyn_cast<DeclStmt>(node))
      for (const Decl *decl : declaration->decls()) {
        const auto *array = dyn_cast<VarDecl>(decl);
        if (!array || !array->hasLocalStorage() || isSharedVariable(*array) ||
            !array->getType()->isConstantArrayType())
          continue;
        Integer registers = facts.values.sizeOf(array->getType()).value_or(0) / RegisterBytes;
        if (registers >= FewestRegisters &&
            llvm::all_of(facts.effects.accessesTo(Origin::of(*array)), [&](const Access *it) {
              return !it->lvalue || isAtConstantIndex(*it, facts, optimizer);
            }))
          hogs.push_back({.array = array, .size = registers, .weight = registers});
      }
}

void keepLargest(std::vector<RegisterHog> &hogs) {
  std::ranges::stable_sort(hogs, std::greater(), &RegisterHog::weight);
  hogs.resize(std::min(hogs.size(), MostOfKind));
}

} // namespace

std::vector<RegisterHog> findRegisterHogs(const FunctionDecl &kernel, Program &program) {
  std::vector<RegisterHog> arrays;
  std::vector<RegisterHog> loops;
  llvm::SetVector<const FunctionDecl *> functions;
  functions.insert(&kernel);
  for (size_t next = 0; next < functions.size(); ++next) {
    FunctionFacts *facts = program.facts.of(*functions[next]);
    if (!facts)
      continue;
    OptimizerModel optimizer(*facts);
    addArrays(*facts, optimizer, arrays);
    for (const Loop &loop : facts->loops.all())
      if (Integer copies = optimizer.copiesAskedOf(loop); copies >= FewestCopies)
        loops.push_back({.loop = loop.stmt,
                         .size = copies,
                         .weight = copies * optimizer.sizeOfIteration(loop)});
    for (const Stmt *call : facts->tree.calls())
      if (const FunctionDecl *callee = CallSite::of(*call)->callee; callee && callee->getBody())
        functions.insert(callee);
  }
  keepLargest(arrays);
  keepLargest(loops);
  llvm::append_range(arrays, loops);
  return arrays;
}

} // namespace clang::gputidy
