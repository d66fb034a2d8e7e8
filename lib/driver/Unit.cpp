#include "Unit.h"

#include "Workers.h"
#include "gpu-tidy/lint/Linter.h"
#include "gpu-tidy/support/Files.h"

#include "clang/AST/ASTContext.h"
#include "llvm/Support/Process.h"

namespace clang::gputidy {

static UnitReport lintUnit(const Unit &unit, const Overlay &overlay, const RunOptions &options) {
  UnitReport report;
  llvm::Error error =
      parse(unit.command, overlay, options.cacheFolder, [&](const ParsedUnit &parsed) {
        // Loading the precompiled SDK's declarations would cost more than the whole lint.
        SmallVector<const Decl *> roots(parsed.context.getTranslationUnitDecl()->noload_decls());
        report = lint({parsed.context, parsed.preprocessor, parsed.log, *unit.config,
                       unit.command.dialect, roots, options.explainsLoops});
      });
  if (error)
    report.failures.push_back(llvm::toString(std::move(error)));
  return report;
}

std::vector<UnitReport> lintUnits(ArrayRef<const Unit *> units, const Overlay &overlay,
                                  const RunOptions &options) {
  std::vector<UnitReport> reports(units.size());
  bool showsProgress =
      units.size() > 1 && !options.isQuiet && llvm::sys::Process::StandardErrIsDisplayed();
  size_t finished = 0;
  runInWorkers(
      units.size(), {options.jobs, options.timeLimit},
      [&](size_t index) { return Archive::pack(lintUnit(*units[index], overlay, options)); },
      [&](size_t index, llvm::Expected<std::string> bytes) {
        if (auto report = bytes ? Archive::unpack<UnitReport>(*bytes) : std::nullopt)
          reports[index] = std::move(*report);
        else
          reports[index].failures.push_back(
              displayPath(units[index]->command.file) + ": " +
              (bytes ? "its result was cut short" : llvm::toString(bytes.takeError())));
        if (showsProgress)
          llvm::errs() << "\r" << (overlay.empty() ? "Linting " : "Fixing ") << ++finished << " of "
                       << units.size() << " files";
      });
  if (showsProgress)
    llvm::errs() << "\r\033[K";
  return reports;
}

} // namespace clang::gputidy
