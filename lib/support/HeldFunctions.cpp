#include "gpu-tidy/support/HeldFunctions.h"

namespace clang::gputidy {

bool addFunctionsIn(const APValue &value, HeldFunctions &found) {
  bool isWhole = !value.isMemberPointer();
  if (value.isLValue()) {
    const auto *function =
        dyn_cast_or_null<FunctionDecl>(value.getLValueBase().dyn_cast<const ValueDecl *>());
    if (function)
      found.insert(function->getCanonicalDecl());
    isWhole = function || !value.getLValueBase();
  } else if (value.isStruct()) {
    for (unsigned base = 0; base < value.getStructNumBases(); ++base)
      isWhole &= addFunctionsIn(value.getStructBase(base), found);
    for (unsigned field = 0; field < value.getStructNumFields(); ++field)
      isWhole &= addFunctionsIn(value.getStructField(field), found);
  } else if (value.isArray()) {
    for (unsigned element = 0; element < value.getArrayInitializedElts(); ++element)
      isWhole &= addFunctionsIn(value.getArrayInitializedElt(element), found);
    if (value.hasArrayFiller())
      isWhole &= addFunctionsIn(value.getArrayFiller(), found);
  } else if (value.isUnion()) {
    isWhole = addFunctionsIn(value.getUnionValue(), found);
  }
  return isWhole;
}

} // namespace clang::gputidy
