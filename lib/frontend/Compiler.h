#pragma once

#include "gpu-tidy/frontend/Command.h"
#include "gpu-tidy/support/ParseLog.h"

#include "clang/Frontend/CompilerInstance.h"

namespace clang::gputidy {

/// A compiler for the device side of `file`, with the command's SDK and these further arguments.
/// It prints nothing: errors go to `log`, which must outlive it.
llvm::Expected<std::unique_ptr<CompilerInstance>> createCompiler(const Command &command,
                                                                 ArrayRef<std::string> arguments,
                                                                 StringRef file, ParseLog &log);

/// From now on its errors go to `log`.
void recordErrors(DiagnosticsEngine &diagnostics, ParseLog &log);

/// `overlay` must outlive the compiler.
void putOverlay(const Overlay &overlay, CompilerInstance &compiler);

} // namespace clang::gputidy
