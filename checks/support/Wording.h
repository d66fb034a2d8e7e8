#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Distribution.h"

namespace clang::gputidy {

/// Such as "the store to 'out'".
std::string describe(const Access &access, const CheckContext &context);

/// "'p->data'", or "any 'data' in 'p'" where that may be a field of several records.
std::string describe(Origin origin, const SyntaxTree &tree);

/// "the store is here" or "the load is here".
Note noteAt(const Access &access);

/// Names the two statements whose order matters.
std::string describe(const Distribution::Conflict &conflict, const CheckContext &context);

/// Adds assumptions such as "'in' and 'out' never overlap", unless the function expects them to.
void assumeApart(ArrayRef<Hazard> hazards, FixBuilder &builder, FunctionFacts &facts);

/// ", like 3 more fields of its record"; "" for none.
std::string describeFellows(size_t count);

/// "the loop", or "the loop at line 7" when the node is in another one inside it.
std::string describe(const Loop &loop, const Stmt &node, const CheckContext &context);

} // namespace clang::gputidy
