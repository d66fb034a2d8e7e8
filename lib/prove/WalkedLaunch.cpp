// The part of Walker that sets a kernel up as its launch would.
#include "Walker.h"

#include "gpu-tidy/program/LaunchTerms.h"
#include "gpu-tidy/target/DeviceCode.h"

namespace clang::gputidy {

constexpr Integer MostBlocksAlongX = INT32_MAX;
constexpr Integer MostBlocksAcross = UINT16_MAX;
constexpr StringRef Axes[] = {".x", ".y", ".z"};

Polynomial KernelModel::threadNumber() const {
  return thread[0] + (thread[1] + thread[2] * scenario.block[1]) * scenario.block[0];
}

std::unique_ptr<KernelModel> modelOf(const Scenario &scenario, Program &program,
                                     const Target &target, Products products) {
  auto model = std::make_unique<KernelModel>(scenario, target);
  Walker(*model, program, products).run();
  return model;
}

/// Also sets the model's grid and its dynamic shared memory, in the same unknowns.
std::vector<Polynomial> Walker::launchArguments() {
  const Scenario &scenario = model.scenario;
  model.grid.fill(Polynomial::unknown());
  if (!scenario.launch)
    return {};
  Symbols &symbols = terms.symbols();
  LaunchTerms launch = termsOf(*scenario.launch, symbols, program);
  auto plain = [&](const Polynomial &it) { return symbols.unwrapWide(it).asMeant(); };
  std::map<SymbolId, Polynomial> leaves;
  for (auto [extent, chosen] : llvm::zip(launch.block, scenario.block))
    if (auto id = plain(extent).symbol())
      leaves[*id] = Integer(chosen);
    else if (!extent.constant())
      launch.dynamicSharedBytes =
          launch.dynamicSharedBytes.constant() ? launch.dynamicSharedBytes : Polynomial::unknown();
  model.areBytesByBlock = symbols.mentions(plain(launch.dynamicSharedBytes),
                                           [&](SymbolId id) { return leaves.contains(id); });
  for (auto [parameter, value] : llvm::zip(scenario.function->parameters(), launch.arguments))
    if (auto id = plain(value).symbol(); id && !leaves.contains(*id) &&
                                         symbols[*id].operands.empty() &&
                                         terms.integerType(parameter->getType()))
      leaves[*id] = terms.argument(parameter->getType(), parameter->getNameAsString());
  auto translated = [&](const Polynomial &value) {
    return symbols.substitute(plain(value), [&](SymbolId id) -> std::optional<Polynomial> {
      if (!leaves.contains(id) && symbols[id].operands.empty())
        leaves[id] = terms.argument(context.IntTy, "");
      return leaves.contains(id) ? std::optional(leaves[id]) : std::nullopt;
    });
  };

  for (auto [extent, given] : llvm::zip(model.grid, launch.grid))
    extent = translated(given);
  model.dynamicSharedBytes = translated(launch.dynamicSharedBytes);
  for (Polynomial &argument : launch.arguments)
    argument = translated(argument);
  for (const Comparison &condition : launch.conditions) {
    Guard holds = terms.certain(guards.test({condition.kind, translated(condition.slack)}));
    terms.forEachUnknown(holds, [&](SymbolId id) {
      Guard &domain = terms.find(id)->domain;
      domain = guards.both(domain ? domain : Always, holds);
    });
  }
  return launch.arguments;
}

Polynomial Walker::indexValue(ThreadIndex index) {
  switch (index.kind) {
  case ThreadIndex::Kind::Thread:
    // A library numbers the threads of any block, so its reading says nothing of this one.
    model.readsThread[index.axis] |= index.axis == 0 || !frame->libraryCall;
    return model.thread[index.axis];
  case ThreadIndex::Kind::Block:
    model.readsBlock[index.axis] = true;
    return model.block[index.axis];
  case ThreadIndex::Kind::BlockSize:
    return Integer(model.scenario.block[index.axis]);
  default:
    return model.grid[index.axis];
  }
}

/// As a `dim3`. Nothing shows which of its axes will be read.
Polynomial Walker::indexValues(ThreadIndex::Kind kind) {
  auto unread = std::pair(model.readsThread, model.readsBlock);
  std::vector<ValuePart> parts;
  parts.reserve(std::size(Axes));
  for (unsigned axis = 0; axis < std::size(Axes); ++axis)
    parts.push_back({Integer(axis) * sizeof(unsigned), sizeof(unsigned), indexValue({kind, axis})});
  for (unsigned axis = 1; axis < std::size(Axes); ++axis) {
    model.readsThread[axis] = unread.first[axis];
    model.readsBlock[axis] = unread.second[axis];
  }
  return terms.assembled(std::move(parts));
}

Polynomial Walker::globalThreadNumber() {
  model.readsThread[0] = model.readsBlock[0] = true;
  Polynomial block = model.block[0];
  if (model.scenario.launch)
    block += (model.block[1] + model.block[2] * model.grid[1]) * model.grid[0];
  return block * model.threadCount() + model.threadNumber();
}

void Walker::bindParameters() {
  std::vector<Polynomial> arguments = launchArguments();
  for (unsigned axis = 0; axis < std::size(Axes); ++axis) {
    if (unsigned extent = model.scenario.block[axis]; extent > 1)
      model.thread[axis] = terms.add({.roles = Role::Thread | Role::Index}, {0, extent - 1});
    Polynomial &grid = model.grid[axis];
    Integer most = axis == 0 ? MostBlocksAlongX : MostBlocksAcross;
    model.hasLaunchedGrid[axis] = grid.isKnown();
    if (!grid.isKnown())
      grid =
          terms.add({.roles = Role::Argument | Role::Open, .name = ("gridDim" + Axes[axis]).str()},
                    {1, most});
    most = std::min(most, terms.rangeOf(grid).highest);
    if (most > 1) {
      model.block[axis] = terms.add({.roles = Role::Block | Role::Index}, {0, most - 1});
      terms.find(model.block[axis])->domain = guards.test(BO_LT, model.block[axis], grid);
    }
  }

  ArrayRef<ParmVarDecl *> parameters = frame->function->parameters();
  arguments.resize(parameters.size(), Polynomial::unknown());
  for (auto [parameter, given] : llvm::zip(parameters, arguments)) {
    QualType type = parameter->getType();
    Polynomial value = given;
    if (model.scenario.root == Scenario::Root::Callable)
      value = parameters.size() == 1 && terms.integerType(type) && parameter->isUsed()
                  ? globalThreadNumber()
                  : terms.opaque(type);
    else if (model.scenario.launch &&
             model.scenario.launch->passesNull(parameter->getFunctionScopeIndex()))
      value = 0;
    else if (!given.isKnown() || !terms.integerType(type))
      value = terms.argument(type, parameter->getNameAsString());
    if (MemoryObject *object = terms.has(value, Role::Object) ? slotAt(value).object : nullptr) {
      object->variable = parameter;
      object->bytes = given;
    }
    frame->variables[parameter] = temporary(type, value).object;
    frame->variables[parameter]->variable = parameter;
  }
  if (const auto *method = dyn_cast<CXXMethodDecl>(frame->function);
      method && method->isInstance()) {
    QualType type = method->getFunctionObjectParameterType();
    frame->self = addressOf(temporary(type, terms.argument(type, "")));
  }
}

void Walker::run() {
  Frame root{model.scenario.function, model.scenario.function};
  frame = &root;
  bindParameters();
  walk(root.function->getBody());
  frame = nullptr;
}

} // namespace clang::gputidy
