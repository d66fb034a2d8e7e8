#pragma once

#include "gpu-tidy/frontend/Command.h"
#include "gpu-tidy/target/Resources.h"

#include <map>

namespace clang::gputidy {

/// By symbol, from what `ptxas -v` printed and the file that it wrote. They name no compiler.
std::map<std::string, Resources> readPtxasReport(llvm::StringRef report, llvm::StringRef cubin);

/// Such as "13.0.88", from the banner that the toolkit's programs print and put in PTX.
std::string toolkitVersionIn(llvm::StringRef banner);

/// What `ptxas` makes of Clang's PTX. With an error, only the shared memory that the PTX declares.
llvm::Error assemble(llvm::StringRef ptx, llvm::StringRef kernel, const Command &command,
                     Resources &resources);

} // namespace clang::gputidy
