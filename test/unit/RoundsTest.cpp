#include "gpu-tidy/findings/Merge.h"
#include "support/Sandbox.h"

using namespace clang::gputidy;

namespace {

/// Declares `name` at the start of a loop's span, and puts it in place of `replaced`.
Report hoist(const std::string &name, Span replaced, bool onlyNamesValues = true) {
  return {.fix = Fix{.edits = {{{10, 10}, "const int " + name + ";"}, {replaced, name}},
                     .scope = {10, 100},
                     .newNames = {name},
                     .onlyNamesValues = onlyNamesValues}};
}

} // namespace

TEST_CASE("one round names all the values of a loop that lie apart") {
  auto [second, together] = GENERATE(table<Report, size_t>({
      {hoist("b", {40, 50}), 2},
      {hoist("b", {25, 28}), 1},
      {hoist("a", {40, 50}), 1},
      {hoist("b", {40, 50}, false), 1},
  }));
  std::vector<Report> reports = {hoist("a", {20, 30}), second};
  CHECK(compatibleFixes({&reports.front(), &reports.back()}).size() == together);
  CHECK(fixesToHandOut(reports, false).size() == 1);
}
