#pragma once

#include "gpu-tidy/checks/CheckContext.h"
#include "gpu-tidy/patterns/Hazards.h"

namespace clang::gputidy {

/// Such as "reads tile[185] in iteration 0".
std::string describe(const Deed &deed);

/// Its notes are the witness, the others given, the calls on the way, and the flaw's other places.
Finding findingFor(const Flaw &flaw, std::string message, std::string witness,
                   std::vector<Note> others = {});

void addCallNotes(ArrayRef<const Stmt *> calls, std::vector<Note> &notes);

/// Such as "gfx90a".
std::string targetNameOf(const CheckContext &context);

} // namespace clang::gputidy
