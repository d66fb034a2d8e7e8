#include "WideAccess.h"

#include "gpu-tidy/target/VectorTypes.h"

namespace clang::gputidy {

std::optional<WideAccess> WideAccess::at(const Access &scalar, const Polynomial &address,
                                         unsigned lanes, CheckContext &context) {
  FunctionFacts &facts = context.facts;
  // A typedef or macro for the element may be changed one day, and the cast would not follow.
  if (!scalar.lvalue || (lanes != 2 && lanes != 4) || facts.hasTemplateValue(*scalar.lvalue) ||
      typeNameFor(*scalar.lvalue, facts.context) == "auto")
    return std::nullopt;
  Integer bytes = *facts.values.sizeOf(scalar) * lanes;
  WideAccess wide{&scalar, sdkVectorName(scalar.type, lanes), bytes,
                  alignmentOf(address, scalar.origin, bytes, facts)};
  return wide.type.empty() || wide.alignment == Alignment::Doubtful ? std::nullopt
                                                                    : std::optional(wide);
}

std::string WideAccess::lvalue(bool isWritten, FixBuilder &builder) const {
  if (alignment != Alignment::Proven)
    builder.assume("'" + scalar->origin.name() + "' is " + toString(bytes) + "-byte aligned");
  return "*reinterpret_cast<" + std::string(isWritten ? "" : "const ") + type + " *>(&" +
         builder.textOf(*scalar->lvalue) + ")";
}

} // namespace clang::gputidy
