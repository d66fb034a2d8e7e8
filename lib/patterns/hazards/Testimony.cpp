#include "Testimony.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

Integer Testimony::valueOf(const Polynomial &value) const {
  return witness.valueOf(pair ? pair->second(value) : value).value_or(0);
}

/// "70", or "(6, 4)" where a later axis matters.
std::string Testimony::placeAmong(const std::array<Polynomial, 3> &axes) const {
  SmallVector<std::string, 3> numbers;
  for (const Polynomial &axis : axes)
    numbers.push_back(toString(valueOf(axis)));
  while (numbers.size() > 1 && numbers.back() == "0" &&
         (&axes == &model.block || axes[numbers.size() - 1].constant()))
    numbers.pop_back();
  return numbers.size() == 1 ? numbers.front() : "(" + llvm::join(numbers, ", ") + ")";
}

std::string Testimony::elementOf(const Touch &touch) const {
  Terms &terms = model.terms;
  const VarDecl *variable = touch.object->variable;
  if (!variable)
    return "one address";
  std::string name = variable->getNameAsString();
  if (llvm::any_of(unknownsIn(touch.offset, Role::Open, terms),
                   [&](SymbolId id) { return terms.find(id)->name.empty(); }))
    return "one element of '" + name + "'";

  Integer offset = valueOf(touch.offset);
  Integer rest = offset;
  std::string element = name;
  QualType type = variable->getType();
  bool isPointee = isa<ParmVarDecl>(variable) && type->isPointerType();
  while (std::exchange(isPointee, false) || type->isArrayType()) {
    type = type->isArrayType() ? type->getAsArrayTypeUnsafe()->getElementType()
                               : type->getPointeeType();
    Integer size = std::max<Integer>(terms.sizeOf(type).value_or(1), 1);
    element += "[" + toString(divideRoundingDown(rest, size)) + "]";
    rest = modulo(rest, size);
  }
  bool isPartOfRecord = element == name && touch.size < terms.sizeOf(type);
  return touch.size <= terms.sizeOf(type) && !isPartOfRecord
             ? element
             : "byte " + toString(offset) + " of '" + name + "'";
}

Deed Testimony::of(const Moment &moment, bool namesBlock) const {
  Deed deed{moment.expr, moment.function};
  for (const Nest *nest = moment.nest; nest; nest = nest->outer)
    if (nest->callee)
      deed.calls.push_back(nest->at);
  deed.thread = "thread " + placeAmong(model.thread);
  if (std::string block = placeAmong(model.block); namesBlock || block != "0")
    deed.thread += " of block " + block;
  return deed;
}

Deed Testimony::of(const Touch &touch, bool namesBlock, const Nest *loop) const {
  Deed deed = of(static_cast<const Moment &>(touch), namesBlock);
  deed.element = elementOf(touch);
  deed.reads = touch.reads;
  deed.writes = touch.writes;
  UnknownSet counters = unknownsIn(touch.offset, Role::Iteration | Role::Round, model.terms);
  for (const Nest *nest = touch.nest; nest && !loop; nest = nest->outer)
    if (!nest->callee && (nest->iteration.constant() > 0 ||
                          llvm::any_of(nest->iteration.symbols(),
                                       [&](SymbolId id) { return counters.contains(id); })))
      loop = nest;
  if (loop)
    deed.iteration = " in iteration " + toString(valueOf(loop->iteration));
  return deed;
}

std::string Testimony::argumentsIn(Guard claim, const Polynomial &value) const {
  UnknownSet arguments = unknownsIn(claim, Role::Argument, model.terms);
  arguments.set_union(unknownsIn(value, Role::Argument, model.terms));
  SmallVector<std::string> settings;
  for (SymbolId id : arguments)
    if (const Unknown &it = *model.terms.find(id); !it.name.empty() && hasAny(it.roles, Role::Open))
      settings.push_back(it.name + " = " + toString(valueOf(Polynomial::of(id))));
  return settings.empty() ? "" : ", with " + llvm::join(settings, " and ");
}

} // namespace clang::gputidy
