#pragma once

#include "gpu-tidy/report/Outcome.h"
#include "gpu-tidy/report/Words.h"

#include "llvm/Support/raw_ostream.h"

namespace clang::gputidy {

/// In Clang's style, with colour if the stream has it on.
/// `mayFold` puts many remarks into one line for each check, and repeated warnings into a note.
void printText(const Outcome &outcome, bool mayFold, llvm::raw_ostream &out);
/// The few warnings to start with, by kernel, where there are more than a few.
void printTopWarnings(const Outcome &outcome, llvm::raw_ostream &out);
/// One page that needs no other file.
void printHtml(const Outcome &outcome, llvm::raw_ostream &out);
/// What `--measure` ends with: the verdicts counted, and the gains ranked.
void printGains(const Outcome &outcome, llvm::raw_ostream &out);
/// The tables of `--resources`.
void printResources(const Outcome &outcome, llvm::raw_ostream &out);
/// Which kernels have no figures, and why.
void printUncompiled(const Outcome &outcome, llvm::raw_ostream &out);
/// The loop reports, and the facts that were dumped.
void printLoops(const Outcome &outcome, llvm::raw_ostream &out);
void printSkipped(const Outcome &outcome, llvm::raw_ostream &out);
/// Each gap, or one line for all.
void printGaps(const Outcome &outcome, bool isBrief, llvm::raw_ostream &out);
void printError(llvm::StringRef message, llvm::raw_ostream &out);
/// `offersFixes` adds which flag applies how many.
void printSummary(const Outcome &outcome, bool offersFixes, llvm::raw_ostream &out);

void printJson(const Outcome &outcome, llvm::raw_ostream &out);
void printSarif(const Outcome &outcome, llvm::raw_ostream &out);
void printGitHub(const Outcome &outcome, llvm::raw_ostream &out);

/// For `clang-apply-replacements`, which cannot compose fixes and applies every one that it sees.
/// So only fixes that fit together are given, and assumed ones only on request.
std::string exportedFixes(const Outcome &outcome, bool withAssumed);

} // namespace clang::gputidy
