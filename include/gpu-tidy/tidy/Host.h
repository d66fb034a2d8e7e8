#pragma once

#include "gpu-tidy/findings/Reports.h"
#include "gpu-tidy/support/ParseLog.h"

#include "clang/Basic/Diagnostic.h"

namespace clang::gputidy {

/// The program that runs the checks as clang-tidy checks. Each entry point defines `host()`.
class Host {
public:
  virtual ~Host() = default;

  /// An editor offers fixes one by one and names each by its note, shows only the open file, and
  /// takes its checks from `.gpu-tidy`. clang-tidy applies all fixes at once and has its own list.
  virtual bool isEditor() const = 0;

  /// Adds the errors in headers that were parsed before the checks were there to see them.
  virtual void addEarlierErrors(StringRef /*file*/, SourceManager & /*sources*/,
                                ParseLog & /*log*/) {}

  /// Called with all that is about to be shown for a file.
  virtual void willShow(StringRef /*file*/, ArrayRef<Report> /*reports*/) {}
};

Host &host();

/// Shows each error to a listener on its way to the engine's own consumer, until it is destroyed.
class ErrorTap : public DiagnosticConsumer {
public:
  using Listener = std::function<void(const Diagnostic &, std::string message)>;

  ErrorTap(IntrusiveRefCntPtr<DiagnosticsEngine> engine, Listener listener);
  ~ErrorTap() override;
  ErrorTap(const ErrorTap &) = delete;
  ErrorTap &operator=(const ErrorTap &) = delete;

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override;
  void BeginSourceFile(const LangOptions &language, const Preprocessor *preprocessor) override {
    next->BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { next->EndSourceFile(); }
  bool IncludeInDiagnosticCounts() const override { return next->IncludeInDiagnosticCounts(); }

private:
  IntrusiveRefCntPtr<DiagnosticsEngine> engine;
  Listener listener;
  DiagnosticConsumer *next;
  std::unique_ptr<DiagnosticConsumer> ownedNext;
};

} // namespace clang::gputidy
