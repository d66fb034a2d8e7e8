#include "HeaderLog.h"

#include "Compiler.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"

namespace clang::gputidy {

namespace {

/// Turns one precompiled header's numbers into this parse's locations and declarations.
class Loaded {
public:
  Loaded(const HeaderLog &log, CompilerInstance &compiler)
      : reader(*compiler.getASTReader()),
        file(*reader.getModuleManager().lookupByFileName(log.header.path)) {}

  SourceLocation location(std::uint32_t number) const {
    SourceLocation written = SourceLocation::getFromRawEncoding(number);
    // An earlier header lies at the same place in every parse.
    return reader.getSourceManager().isLoadedSourceLocation(written)
               ? written
               : reader.TranslateSourceLocation(file, written);
  }

  Decl *declaration(std::uint64_t number) const {
    return reader.GetLocalDecl(file, LocalDeclID::get(reader, file, number));
  }

private:
  ASTReader &reader;
  serialization::ModuleFile &file;
};

template <class T, class Range> void prepend(std::vector<T> &to, Range &&items) {
  std::vector<T> front(items.begin(), items.end());
  to.insert(to.begin(), front.begin(), front.end());
}

std::vector<std::uint32_t> numbersOf(ArrayRef<SourceLocation> locations) {
  std::vector<std::uint32_t> numbers;
  llvm::transform(locations, std::back_inserter(numbers),
                  std::mem_fn(&SourceLocation::getRawEncoding));
  return numbers;
}

} // namespace

std::vector<const Decl *> parsedRootsOf(const ASTContext &context) {
  std::vector<const Decl *> roots;
  llvm::copy_if(context.getTranslationUnitDecl()->noload_decls(), std::back_inserter(roots),
                [](const Decl *it) { return !it->isFromASTFile(); });
  return roots;
}

HeaderLog HeaderLog::of(const ParseLog &log, const Instantiated &instantiated,
                        CompilerInstance &compiler, ASTWriter &writer) {
  HeaderLog saved{.kernelKeywords = numbersOf(log.kernelKeywords),
                  .deviceKeywords = numbersOf(log.deviceKeywords),
                  .names = numbersOf(llvm::to_vector(llvm::make_second_range(log.names)))};
  for (SourceRange range : log.inactive)
    llvm::append_range(saved.inactive, numbersOf({range.getBegin(), range.getEnd()}));
  auto numberOf = [&](const Decl *decl) { return writer.getDeclID(decl).getRawValue(); };
  for (const Decl *root : parsedRootsOf(compiler.getASTContext())) {
    saved.roots.push_back(numberOf(root));
    if (!isFromSystem(*root))
      saved.userRoots.push_back(numberOf(root));
  }
  llvm::transform(instantiated.ofUser, std::back_inserter(saved.instances), numberOf);
  for (const Decl *variable : instantiated.variables)
    if (variable->isFromASTFile() && variable->hasAttr<CUDAConstantAttr>())
      saved.constants.push_back(numberOf(variable));

  ParseLog deferred;
  DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
  recordErrors(diagnostics, deferred);
  for (const auto &[function, pending] : compiler.getSema().DeviceDeferredDiags) {
    for (const auto &[location, diagnostic] : pending)
      diagnostic.Emit(diagnostics.Report(location, diagnostic.getDiagID()));
    for (ParseLog::Error &error : std::exchange(deferred.errors, {}))
      saved.deferredErrors.push_back(
          {numberOf(function), error.location.getRawEncoding(), std::move(error.message)});
  }
  diagnostics.setClient(new IgnoringDiagConsumer());
  return saved;
}

void HeaderLog::restoreConstants(CompilerInstance &compiler) const {
  Loaded loaded(*this, compiler);
  for (std::uint64_t number : constants)
    if (Decl *variable = loaded.declaration(number); !variable->hasAttr<CUDAConstantAttr>())
      variable->addAttr(CUDAConstantAttr::CreateImplicit(compiler.getASTContext()));
}

void HeaderLog::restoreErrors(CompilerInstance &compiler) const {
  Loaded loaded(*this, compiler);
  Sema &sema = compiler.getSema();
  unsigned kind = compiler.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, "%0");
  for (const DeferredError &error : deferredErrors)
    if (const auto *function = cast_or_null<FunctionDecl>(loaded.declaration(error.function)))
      sema.DeviceDeferredDiags[function].emplace_back(loaded.location(error.location),
                                                      sema.PDiag(kind) << error.message);
}

void HeaderLog::prependTo(ParseLog &log, std::vector<const Decl *> &allRoots,
                          CompilerInstance &compiler) const {
  Loaded loaded(*this, compiler);
  auto location = [&](std::uint32_t it) { return loaded.location(it); };
  std::vector<SourceRange> ranges;
  for (size_t at = 0; at < inactive.size(); at += 2)
    ranges.emplace_back(location(inactive[at]), location(inactive[at + 1]));
  prepend(log.inactive, ranges);

  bool hasSystemErrors = llvm::any_of(log.errors, [&](const ParseLog::Error &it) {
    return compiler.getSourceManager().isInSystemHeader(it.location);
  });
  std::vector<const Decl *> own;
  for (std::uint64_t number : hasSystemErrors ? roots : userRoots)
    if (const Decl *root = loaded.declaration(number))
      own.push_back(root);
  prepend(allRoots, own);
  for (auto &[instance, rank] : log.precompiledInstances)
    rank += instances.size();
  for (auto [rank, number] : llvm::enumerate(instances))
    if (const Decl *instance = loaded.declaration(number))
      log.precompiledInstances[instance->getCanonicalDecl()] = rank;

  // The rest only serves to explain errors.
  if (log.errors.empty())
    return;
  prepend(log.kernelKeywords, llvm::map_range(kernelKeywords, location));
  prepend(log.deviceKeywords, llvm::map_range(deviceKeywords, location));
  Preprocessor &preprocessor = compiler.getPreprocessor();
  prepend(log.names, llvm::map_range(names, [&](std::uint32_t it) {
            SmallString<64> buffer;
            SourceLocation spelled = compiler.getSourceManager().getSpellingLoc(location(it));
            return std::pair(
                preprocessor.getIdentifierInfo(preprocessor.getSpelling(spelled, buffer)),
                location(it));
          }));
}

static void transfer(Archive &archive, HeaderLog::DeferredError &it) {
  archive(it.function, it.location, it.message);
}

void transfer(Archive &archive, HeaderLog &it) {
  archive(it.header, it.roots, it.userRoots, it.instances, it.constants, it.deferredErrors,
          it.kernelKeywords, it.deviceKeywords, it.names, it.inactive);
}

} // namespace clang::gputidy
