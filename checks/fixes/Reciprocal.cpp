#include "Reciprocal.h"

#include "../support/ChosenTypes.h"
#include "Hoisting.h"

#include "gpu-tidy/target/DeviceCode.h"
#include "clang/AST/ASTContext.h"

namespace clang::gputidy {

std::optional<Fix> reciprocalFix(const InvariantDivision &group, Invariance &invariance,
                                 CheckContext &context) {
  FunctionFacts &facts = context.facts;
  const Loop &loop = *group.loop;
  QualType type = typeOfDivision(*group.divisions.front());
  bool isFloat = type->isSpecificBuiltinType(BuiltinType::Float);
  const Expr &divisor = group.divisor();
  if ((!isFloat && !type->isSpecificBuiltinType(BuiltinType::Double)) ||
      !written(divisor).getType()->isArithmeticType())
    return std::nullopt;
  Hoisting hoisting(loop, context);
  CodeBuilder &builder = hoisting.builder;
  for (const BinaryOperator *division : group.divisions) {
    Motion motion = *invariance.motionOf(*division->getRHS(), loop);
    // A moved definition may be guarded, and would then hold a placeholder.
    if (!motion.definitions.empty())
      builder.giveUp();
    hoisting.move(motion);
  }
  hoisting.requireHarmless(divisor);
  Code name = builder.name(
      builder.freshName("inverse_" + (variableOf(written(divisor)) ? subjectOf(divisor)
                                                                   : wordsFor(written(divisor)))),
      type);
  // In a template, another instantiation may divide integers.
  if (facts.hasTemplateType(divisor))
    builder.giveUp();
  hoisting.addBefore(
      builder.declaration((isFloat ? "const float " : "const double ") + name.text,
                          CodeBuilder::binary(BO_Div, builder.name(isFloat ? "1.0f" : "1.0"),
                                              hoisting.copyOut(divisor))));
  for (const BinaryOperator *division : group.divisions) {
    if (division->getOperatorLoc().isMacroID() || facts.hasTemplateType(*division) ||
        hasChosenType(*division, context) || isCutToInteger(*division, facts.tree) ||
        !ASTContext::hasSameType(typeOfDivision(*division), type))
      builder.giveUp();
    builder.replace(builder.spanOf(division->getOperatorLoc()),
                    division->isAssignmentOp() ? "*=" : "*");
    hoisting.replace(written(*division->getRHS()), name);
  }
  builder.assume("a change in rounding is acceptable");
  builder.assume("the reciprocal of " + context.quote(divisor) +
                 " neither overflows nor underflows");
  return hoisting.finish("multiply by its reciprocal");
}

} // namespace clang::gputidy
