#pragma once

#include "gpu-tidy/frontend/Command.h"
#include "gpu-tidy/support/ParseLog.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace clang {
class ASTContext;
class CompilerInstance;
class Decl;
class Preprocessor;
class Sema;
} // namespace clang

namespace clang::gputidy {

struct ParsedUnit {
  ASTContext &context;
  Preprocessor &preprocessor;
  const ParseLog &log;
  /// The top-level declarations, without those of the precompiled SDK.
  llvm::ArrayRef<const Decl *> roots;
};

/// The body belongs to host code in a system header, and cannot lead to a launch of the user's
/// code.
bool isNeedlessBody(const Decl &decl);

/// Before headers are precompiled. Each later parse would load these declarations again, only to
/// warn of what a header leaves unused, and to look for errors that an SDK does not have.
void dropNeedlessRechecks(Sema &sema);

/// A compiler that is ready for an action on the command's file. `overlay` and `log` must outlive
/// it.
llvm::Expected<std::unique_ptr<CompilerInstance>>
prepareCompiler(const Command &command, llvm::ArrayRef<std::string> extra, const Overlay &overlay,
                llvm::StringRef cacheFolder, ParseLog &log);

/// Makes the preprocessor go on past missing includes, and note what `log` has room for.
void recordPreprocessing(Preprocessor &preprocessor, ParseLog &log);

/// Parses the device side of a file as far as it can, past errors and missing includes, and hands
/// it to `use`. The SDK's headers, and those that files begin with, are precompiled into
/// `cacheFolder`, unless that is "".
llvm::Error parse(const Command &command, const Overlay &overlay, llvm::StringRef cacheFolder,
                  llvm::function_ref<void(const ParsedUnit &)> use);

} // namespace clang::gputidy
