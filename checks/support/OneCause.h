#pragma once

#include "gpu-tidy/checks/CheckContext.h"

namespace clang::gputidy {

/// Makes one finding of those that share a cause: the first in the source, with the rest as notes.
template <class Cause> class OneCause {
public:
  /// `likewise` follows the quoted code in each note.
  OneCause(CheckContext &context, StringRef likewise) : context(context), likewise(likewise) {}

  void add(Cause cause, const Stmt &spelling, Finding finding) {
    // A helper's code comes once for each call.
    if (auto [entry, isNew] = severities.try_emplace(&spelling, finding.severity);
        !isNew && entry->second >= finding.severity)
      return;
    severities[&spelling] = finding.severity;
    groups[std::move(cause)].emplace_back(&spelling, std::move(finding));
  }

  void report() {
    const SyntaxTree &tree = context.facts.tree;
    for (auto &[cause, members] : groups) {
      llvm::erase_if(members,
                     [&](const Member &it) { return it.second.severity < severities[it.first]; });
      if (members.empty())
        continue;
      std::ranges::stable_sort(members, {},
                               [&](const Member &it) { return tree.numberOf(*it.first); });
      Finding &first = members.front().second;
      for (auto &[spelling, other] : llvm::drop_begin(members)) {
        first.notes.push_back(
            {other.range.getBegin(), context.quote(*spelling) + " " + likewise.str()});
        first.alsoAt.push_back({other.range.getBegin(), other.cost});
        for (const auto &place : other.alsoAt) {
          first.notes.push_back({place.first, "and here"});
          first.alsoAt.push_back(place);
        }
        if (!first.fix)
          first.fix = std::move(other.fix);
      }
      context.report(std::move(first));
    }
  }

private:
  using Member = std::pair<const Stmt *, Finding>;

  CheckContext &context;
  StringRef likewise;
  std::map<Cause, std::vector<Member>> groups;
  llvm::DenseMap<const Stmt *, Severity> severities;
};

} // namespace clang::gputidy
