#include "WideAccess.h"

#include "../support/Wording.h"
#include "gpu-tidy/target/VectorTypes.h"

namespace clang::gputidy {

std::optional<WideAccess> WideAccess::at(const Access &scalar, const Polynomial &address,
                                         unsigned components, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  // A typedef or macro for the element may be changed one day, and the cast would not follow.
  if (!scalar.lvalue || context.mayLackSdk() || (components != 2 && components != 4) ||
      facts.hasTemplateValue(*scalar.lvalue) ||
      typeNameFor(*scalar.lvalue, facts.context) == "auto" ||
      context.variants.reach(*scalar.lvalue, Variant::Value))
    return std::nullopt;
  // The components of a `char4` are `char` in one SDK and `signed char` in another.
  if (scalar.type->isCharType() && !scalar.type->isSpecificBuiltinType(BuiltinType::UChar))
    return std::nullopt;
  Integer bytes = *facts.values.sizeOf(scalar) * components;
  WideAccess wide{&scalar, sdkVectorName(scalar.type, components), bytes,
                  alignmentOf(address, scalar.origin, bytes, facts), &facts.tree};
  return wide.type.empty() || wide.alignment == Alignment::Doubtful ? std::nullopt
                                                                    : std::optional(wide);
}

Code WideAccess::lvalue(bool isWritten, const Stmt &place, CodeBuilder &builder) const {
  if (alignment != Alignment::Proven)
    builder.assume(describe(scalar->origin, *tree) + " is " + toString(bytes) + "-byte aligned");
  return through(CodeBuilder::prefix(UO_AddrOf, builder.copy(*scalar->lvalue, place)), isWritten,
                 builder);
}

Code WideAccess::through(const Code &pointer, bool isWritten, CodeBuilder &builder) const {
  return CodeBuilder::prefix(
      UO_Deref,
      CodeBuilder::cast("reinterpret_cast",
                        (isWritten ? "" : "const ") + builder.sdkName(type) + " *", pointer));
}

} // namespace clang::gputidy
