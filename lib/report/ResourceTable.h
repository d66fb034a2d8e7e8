#pragma once

#include "gpu-tidy/report/Outcome.h"

#include "llvm/Support/JSON.h"

namespace clang::gputidy {

/// The fields of one of the JSON's `kernels`.
void printKernel(const KernelResources &row, const Outcome &outcome, llvm::json::OStream &json);

/// Such as "4 registers fewer would give 5 waves". "" where no saving would give more.
std::string nextStepOf(const KernelResources &row);

} // namespace clang::gputidy
