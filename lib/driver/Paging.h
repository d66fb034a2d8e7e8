#pragma once

namespace clang::gputidy {

/// Before the process starts a thread.
void tuneHeapForParsing();

/// Lets the heap grow by large pages where the system has them, as a fault for each small one is a
/// seventh of a parse. Only the pages that are used cost memory.
void reserveLargePages();

/// Where Linux can, a parse then takes some thirty faults on the program's code, not thousands.
void mapCodeInLargePages();

} // namespace clang::gputidy
