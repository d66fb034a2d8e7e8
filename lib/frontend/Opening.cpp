#include "Opening.h"

#include "Heads.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/DenseSet.h"

#include <set>

namespace clang::gputidy {

namespace {

/// Past this many openings, only the source's own includes add more.
constexpr size_t MostNestedOpenings = 128;
constexpr size_t MostHeadersFollowed = 256;

/// What some includes read, as far as the heads of headers without a guard show it.
struct Reading {
  /// By spelling, in the order in which the text after their heads is read.
  std::vector<StringRef> headers;
  llvm::DenseSet<StringRef> entered;
  size_t followed = 0;

  bool isWhole() const { return followed <= MostHeadersFollowed; }
  bool leadsInto(const Reading &other) const {
    return isWhole() && other.isWhole() && headers.size() < other.headers.size() &&
           std::equal(headers.begin(), headers.end(), other.headers.begin());
  }
};

struct Draft {
  Opening opening;
  Reading reading;
  /// Each of the opening's includes does nothing a second time.
  bool isAllReadOnce = true;
};

class OpeningFinder {
public:
  OpeningFinder(const Command &command, const Overlay &overlay, ArrayRef<std::string> spent)
      : command(command), heads(command, overlay), spent(spent) {}

  std::vector<Opening> run() {
    Opening opening{.isOfLibraries = command.torchHeaders.empty()};
    opening.openFiles = {canonicalPath(command.file)};
    for (const std::string &name : command.flags.forcedIncludes) {
      opening.includes.push_back('"' + name + '"');
      opening.names.push_back(name);
      opening.isOfLibraries &= name.starts_with("gpu-tidy/");
      all.push_back(opening);
    }
    opening.openFiles.clear();
    addFrom(command.file, {.opening = opening, .isAllReadOnce = opening.includes.empty()});
    return std::move(all);
  }

private:
  bool isSpent(const Include &include) const {
    return include.path.empty() && llvm::is_contained(spent, include.name);
  }

  void read(const Include &include, Reading &reading) {
    if (isSpent(include) ||
        (heads.isReadOnce(include) && !reading.entered.insert(include.spelling).second))
      return;
    if (include.isOwn && ++reading.followed <= MostHeadersFollowed &&
        heads.of(include.path).guard.empty())
      for (const Include &inner : heads.of(include.path).includes)
        read(inner, reading);
    reading.headers.emplace_back(include.spelling);
  }

  /// A source that starts with what its next header starts with shares that header's opening.
  void dropWhatLeadsInto(const Include &include, Draft &draft) {
    if (!draft.isAllReadOnce || draft.opening.includes.empty())
      return;
    Reading alone;
    read(include, alone);
    if (draft.reading.leadsInto(alone)) {
      draft.opening.includes.clear();
      draft.opening.isShortened = true;
      draft.reading = {};
    }
  }

  void addFrom(const std::string &file, Draft draft) {
    std::string key = canonicalPath(file);
    if (!visited.insert(key).second)
      return;
    const Head &head = heads.of(file);
    Opening &opening = draft.opening;
    opening.openFiles.push_back(key);
    if (!head.guard.empty())
      opening.guards.push_back(head.guard);
    for (const Include &include : head.includes) {
      if (opening.openFiles.size() > 1 && all.size() > MostNestedOpenings)
        return;
      if ((opening.isOfLibraries && isSpent(include)) ||
          draft.reading.entered.contains(include.spelling))
        continue;
      if (include.isOwn)
        addFrom(include.path, draft);
      dropWhatLeadsInto(include, draft);
      read(include, draft.reading);
      draft.isAllReadOnce &= heads.isReadOnce(include);
      opening.includes.push_back(include.spelling);
      opening.names.push_back(include.name);
      opening.isOfLibraries &= include.path.empty();
      all.push_back(opening);
    }
  }

  const Command &command;
  Heads heads;
  ArrayRef<std::string> spent;
  std::set<std::string> visited;
  std::vector<Opening> all;
};

} // namespace

std::vector<Opening> openingsOf(const Command &command, const Overlay &overlay,
                                ArrayRef<std::string> spent) {
  return OpeningFinder(command, overlay, spent).run();
}

} // namespace clang::gputidy
