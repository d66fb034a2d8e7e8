#pragma once

#include "gpu-tidy/frontend/Command.h"

namespace llvm {
class Module;
} // namespace llvm

namespace clang::gputidy {

/// The folder of ROCm's bitcode; "" when there is none.
std::string findRocmLibrary(const Command &command);

/// Clang's options that link the target's math library. An error says what to install.
llvm::Expected<std::vector<std::string>> deviceLibraryArguments(const Command &command);

/// Defines the constants, those that Clang would link, through which ROCm's library learns the
/// processor and the math mode. It has a file for each value, but an old library has none for a new
/// processor.
void defineLibrarySettings(llvm::Module &module, const Command &command);

} // namespace clang::gputidy
