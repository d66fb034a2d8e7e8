#include "OpeningCache.h"

#include "gpu-tidy/frontend/Sdk.h"
#include "gpu-tidy/support/Files.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"

namespace clang::gputidy {

namespace {

/// Parsing this many bytes takes about as long as precompiling nothing.
constexpr std::uint64_t CostOfLayer = 400'000;
constexpr size_t MostLayers = 8;
constexpr std::uint64_t LargestLedger = 1 << 20;

struct Charge {
  std::uint64_t account;
  std::uint64_t bytes;
};

class CostRecorder : public PPCallbacks {
public:
  CostRecorder(const SourceManager &sources, llvm::StringMap<OpeningCache::Offsets> &costs)
      : sources(sources), costs(costs) {}

  void InclusionDirective(SourceLocation /*hash*/, const Token & /*keyword*/, StringRef name,
                          bool /*isAngled*/, CharSourceRange /*range*/,
                          OptionalFileEntryRef /*file*/, StringRef /*searchPath*/,
                          StringRef /*relativePath*/, const Module * /*module*/,
                          bool /*isImported*/, SrcMgr::CharacteristicKind /*kind*/) override {
    latest = name;
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason,
                        SrcMgr::CharacteristicKind /*kind*/, FileID /*previous*/,
                        SourceLocation /*location*/) override {
    if (reason == LexedFileChangeReason::EnterFile) {
      // A file takes up all its offsets as soon as it is entered.
      open.emplace_back(std::exchange(latest, ""),
                        sources.getNextLocalOffset() - sources.getFileIDSize(file));
    } else if (!open.empty()) {
      auto [name, start] = open.pop_back_val();
      costs.try_emplace(name, start, sources.getNextLocalOffset());
    }
  }

private:
  const SourceManager &sources;
  llvm::StringMap<OpeningCache::Offsets> &costs;
  std::string latest;
  SmallVector<std::pair<std::string, std::uint64_t>> open;
};

} // namespace

OpeningCache::OpeningCache(const Command &command, const Overlay &overlay, const Prelude &prelude,
                           StringRef folder, Lookups &lookups)
    : command(command), overlay(overlay), prelude(prelude), folder(folder), lookups(lookups),
      options(ownOptionsOf(command)) {
  std::string optionsKey = Archive::pack(options) + llvm::join(command.torchHeaders, "\n");
  for (Opening &opening : openingsOf(command, overlay, prelude.spentIncludes)) {
    std::string entry = cachePath(
        folder,
        {Archive::pack(prelude.options), Archive::pack(searchPathVariables()),
         opening.isOfLibraries ? "" : optionsKey, Archive::pack(opening.includes),
         // A forced include is first looked for there.
         command.flags.forcedIncludes.empty() || opening.isOfLibraries ? "" : absolutePath(".")},
        ".opening");
    candidates.push_back({std::move(opening), entry, FileStamp::of(entry)});
  }
  takeLongest();
  if (best && best->hasCycle)
    llvm::erase_if(candidates, [](const Candidate &it) { return it.opening.isShortened; });
  if (!best || best->layers.size() < MostLayers)
    buildCostliest();
}

std::optional<SharedHeaders> OpeningCache::load(const Candidate &candidate) const {
  auto headers = Archive::unpack<SharedHeaders>(readCacheEntry(candidate.entry).value_or(""));
  return headers && headers->isCurrent(prelude, overlay) ? std::move(headers) : std::nullopt;
}

bool OpeningCache::suits(const SharedHeaders &headers, const Opening &opening) const {
  auto isOpen = [&](const Dependencies::UserFile &it) {
    return llvm::is_contained(opening.openFiles, it.parsed.path);
  };
  auto isMet = [&](const std::string &guard) {
    return headers.footprint.mentions(guard) || prelude.footprint.mentions(guard) ||
           llvm::any_of(options, [&](StringRef it) { return it.starts_with("-D" + guard); });
  };
  auto wasLeftOut = [&](const std::string &it) {
    return !llvm::is_contained(headers.options, it) && headers.footprint.isChangedBy(it, lookups);
  };
  return !headers.layers.empty() && !(opening.isShortened && headers.hasCycle) &&
         llvm::none_of(headers.dependencies.userFiles, isOpen) &&
         llvm::none_of(opening.guards, isMet) && llvm::none_of(options, wasLeftOut);
}

void OpeningCache::takeLongest() {
  for (size_t index = candidates.size(); index-- > 0;) {
    auto headers = candidates[index].stamp.identity == 0 ? std::nullopt : load(candidates[index]);
    if (!headers)
      continue;
    auto at = candidates.begin() + static_cast<std::ptrdiff_t>(index);
    if (suits(*headers, at->opening)) {
      best = std::move(headers);
      candidates.erase(candidates.begin(), at + 1);
      return;
    }
    // What fails in a shorter opening fails in the longer ones.
    candidates.erase(at, headers->layers.empty() ? candidates.end() : at + 1);
  }
}

std::uint64_t OpeningCache::accountOf(const Candidate &candidate) const {
  return llvm::xxh3_64bits(Archive::pack(candidate.stamp) +
                           (best ? best->foundation().header : ""));
}

std::string OpeningCache::ledgerPath() const { return cachePath(folder, {}, ".ledger"); }

void OpeningCache::buildCostliest() {
  std::map<std::uint64_t, std::uint64_t> spent;
  for (const Candidate &candidate : candidates)
    spent[accountOf(candidate)] = 0;
  std::uint64_t most = 0;
  std::string ledger = llvm::expectedToOptional(readFile(ledgerPath())).value_or("");
  for (size_t at = 0; at + sizeof(Charge) <= ledger.size(); at += sizeof(Charge)) {
    Charge charge{};
    std::memcpy(&charge, &ledger[at], sizeof charge);
    if (auto account = spent.find(charge.account); account != spent.end())
      most = std::max(most, account->second += charge.bytes);
  }
  if (most < CostOfLayer)
    return;
  // A shorter opening suits more files, so a light tail is left off.
  auto chosen = llvm::find_if(
      candidates, [&](const Candidate &it) { return spent[accountOf(it)] * 4 >= most * 3; });
  buildAlone(chosen->entry, [&] {
    std::optional<SharedHeaders> headers = load(*chosen);
    if (!headers) {
      headers =
          SharedHeaders::build(command, overlay, chosen->opening, prelude, this->chosen(), folder);
      if (headers)
        writeCacheEntry(chosen->entry, Archive::pack(*headers));
    }
    if (headers && suits(*headers, chosen->opening)) {
      best = std::move(headers);
      candidates.erase(candidates.begin(), chosen + 1);
    }
  });
}

void OpeningCache::watch(Preprocessor &preprocessor) {
  preprocessor.addPPCallbacks(
      std::make_unique<CostRecorder>(preprocessor.getSourceManager(), costs));
}

/// One of its includes may lie within another.
std::uint64_t OpeningCache::costOf(const Opening &opening) const {
  auto parts = llvm::map_to_vector(opening.names, [&](StringRef it) { return costs.lookup(it); });
  llvm::sort(parts);
  std::uint64_t cost = 0;
  std::uint64_t reached = 0;
  for (auto [start, end] : parts)
    if (end > reached)
      cost += end - std::max(start, std::exchange(reached, end));
  return cost;
}

void OpeningCache::recordCosts() const {
  std::string charges;
  std::uint64_t before = 0;
  for (const Candidate &candidate : candidates) {
    Charge charge{accountOf(candidate), costOf(candidate.opening)};
    if (charge.bytes > before) {
      before = charge.bytes;
      charges.append(reinterpret_cast<const char *>(&charge), sizeof charge);
    }
  }
  if (charges.empty())
    return;
  namespace fs = llvm::sys::fs;
  std::error_code error;
  llvm::raw_fd_ostream ledger(ledgerPath(), error,
                              FileStamp::of(ledgerPath()).size < LargestLedger ? fs::OF_Append
                                                                               : fs::OF_None);
  if (error)
    return;
  ledger << charges;
  ledger.close();
  ledger.clear_error();
}

} // namespace clang::gputidy
