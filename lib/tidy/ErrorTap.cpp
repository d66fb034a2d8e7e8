#include "gpu-tidy/tidy/Host.h"

namespace clang::gputidy {

ErrorTap::ErrorTap(IntrusiveRefCntPtr<DiagnosticsEngine> tapped, Listener listener)
    : engine(std::move(tapped)), listener(std::move(listener)), next(engine->getClient()),
      ownedNext(engine->takeClient()) {
  engine->setClient(this, false);
}

ErrorTap::~ErrorTap() {
  if (engine->getClient() == this)
    engine->setClient(next, ownedNext.release() != nullptr);
}

void ErrorTap::HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) {
  // A warning that `-Werror` raised says nothing about the AST.
  if (level >= DiagnosticsEngine::Error &&
      engine->getDiagnosticIDs()->isDefaultMappingAsError(diagnostic.getID())) {
    SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    listener(diagnostic, std::string(message));
  }
  next->HandleDiagnostic(level, diagnostic);
}

} // namespace clang::gputidy
