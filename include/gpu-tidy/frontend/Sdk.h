#pragma once

#include "gpu-tidy/frontend/Command.h"

namespace clang::gputidy {

/// The folder whose `include` holds the SDK for this command; "" when the built-in headers serve.
std::string findSdk(const Command &command);

/// The path of one of the CUDA toolkit's programs; "" when there is none. Only the user's command
/// line and environment count, never a folder that the linted project names.
std::string findCudaProgram(llvm::StringRef name, const Command &command);

/// Clang's options for the device side of a HIP or CUDA file, with the SDK's headers included
/// first. They leave out the user's macros, search path and forced includes.
std::vector<std::string> sdkArguments(const Command &command);

/// The user's macros, search path and forced includes.
std::vector<std::string> userArguments(const Command &command);

/// The values of the environment variables that add to the search path.
std::vector<std::string> searchPathVariables();

} // namespace clang::gputidy
