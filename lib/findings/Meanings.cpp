#include "gpu-tidy/findings/Meanings.h"

#include "llvm/ADT/STLExtras.h"

namespace clang::gputidy {
namespace {

using llvm::ArrayRef;

ArrayRef<Meaning> meaningsIn(Span span, ArrayRef<Meaning> all) {
  auto firstFrom = [&](unsigned offset) {
    return llvm::partition_point(all, [&](const Meaning &it) { return it.offset < offset; });
  };
  return {firstFrom(span.begin), firstFrom(span.end)};
}

class Comparison {
public:
  Comparison(ArrayRef<Meaning> before, ArrayRef<const Fix *> fixes) : before(before) {
    for (const Fix *fix : fixes)
      for (const Edit &edit : fix->edits)
        changes.push_back({fix, edit.span, {0, static_cast<unsigned>(edit.text.size())}});
    llvm::stable_sort(changes,
                      [](const Change &a, const Change &b) { return a.old.begin < b.old.begin; });
    unsigned shift = 0;
    for (Change &change : changes) {
      unsigned length = change.now.end;
      change.now = {change.old.begin + shift, change.old.begin + shift + length};
      shift = change.now.end - change.old.end;
    }
  }

  bool isAsIntended(const Meaning &now) const {
    Origin place = originOf(now.offset);
    if (place.writer)
      return now.name.empty() || isMeantBy(*place.writer, now);
    ArrayRef<Meaning> there = meaningsIn({place.offset, place.offset + 1}, before);
    bool mayChangeType = llvm::any_of(changes, [&](const Change &it) {
      return it.fix->changesTypes && it.fix->scope.contains({place.offset, place.offset});
    });
    return llvm::none_of(there, [&](const Meaning &old) { return old.name == now.name; }) ||
           llvm::any_of(there, [&](const Meaning &old) { return agree(old, now, mayChangeType); });
  }

private:
  struct Change {
    const Fix *fix;
    Span old;
    Span now;
  };
  /// Where a byte was before, or else the fix that wrote it.
  struct Origin {
    unsigned offset = 0;
    const Fix *writer = nullptr;
  };

  Origin originOf(unsigned offset) const {
    auto after =
        llvm::partition_point(changes, [&](const Change &it) { return it.now.begin <= offset; });
    if (after == changes.begin())
      return {offset};
    const Change &last = *std::prev(after);
    return offset < last.now.end ? Origin{0, last.fix}
                                 : Origin{last.old.end + (offset - last.now.end)};
  }

  bool agree(const Meaning &old, const Meaning &now, bool mayChangeType) const {
    if (old.name != now.name || (old.kind != now.kind && !mayChangeType))
      return false;
    if (old.declaredAt == Meaning::NotLocal || now.declaredAt == Meaning::NotLocal)
      return old.declaredAt == now.declaredAt;
    // A declaration that a fix wrote stands for one that it copied.
    Origin declared = originOf(now.declaredAt);
    return declared.writer
               ? llvm::any_of(
                     declared.writer->sources,
                     [&](Span it) { return it.contains({old.declaredAt, old.declaredAt + 1}); })
               : declared.offset == old.declaredAt;
  }

  bool isMeantBy(const Fix &fix, const Meaning &now) const {
    bool wasCopied = false;
    for (Span source : fix.sources)
      for (const Meaning &old : meaningsIn(source, before)) {
        if (agree(old, now, fix.changesTypes))
          return true;
        wasCopied |= old.name == now.name && !old.isSystems;
      }
    bool isItsOwn = now.declaredAt != Meaning::NotLocal && originOf(now.declaredAt).writer == &fix;
    return !wasCopied && (isItsOwn || now.isSystems);
  }

  ArrayRef<Meaning> before;
  std::vector<Change> changes;
};

} // namespace

std::string changeOfMeaning(ArrayRef<Meaning> before, ArrayRef<Meaning> after,
                            ArrayRef<const Fix *> fixes) {
  Comparison comparison(before, fixes);
  for (const Meaning &now : after)
    if (!comparison.isAsIntended(now))
      return now.name.empty() ? "an expression would change its type"
                              : "'" + now.name + "' would mean something else";
  return "";
}

void transfer(Archive &archive, Meaning &it) {
  archive(it.offset, it.name, it.kind, it.declaredAt, it.isSystems);
}

void transfer(Archive &archive, FileMeanings &it) { archive(it.path, it.meanings); }

} // namespace clang::gputidy
