#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

/// Whether two accesses can touch the same bytes, when both run in one iteration of the loops
/// around them, or when the address of `a` is the same in all iterations.
Overlap overlapOf(const Access &a, const Access &b, FunctionFacts &facts);

/// The local pointer through which an access reaches its part of the dynamic shared memory; else
/// null.
const VarDecl *sliceOf(const Access &access, FunctionFacts &facts);

/// Likely goes to memory, where a local, a kernel argument or a caller's variable stays in
/// registers. That tells what is worth doing, never what is safe.
bool isMemoryAccess(const Access &access, FunctionFacts &facts);

/// The access cannot fault, wherever in the function it is made.
bool isAlwaysValid(const Access &access, FunctionFacts &facts);

/// On every path to `position`, this thread has already read or written the same bytes. With
/// `needsWrite`, only a write counts, and only if nothing can have changed them since.
bool wasMadeBefore(const Access &access, Position position, bool needsWrite, FunctionFacts &facts);

/// The function compares pointers into the two, so its author expects that they may be one.
bool areCompared(Origin a, Origin b, FunctionFacts &facts);

/// Different fields of one record in memory, which the optimizer loads or stores together.
bool areFellowFields(const Access &a, const Access &b, FunctionFacts &facts);

} // namespace clang::gputidy
