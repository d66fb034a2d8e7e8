#include "support/Sandbox.h"

#include "llvm/ADT/StringRef.h"

#include <map>

using namespace testing;

namespace {

const std::string Kernels =
    kernel("once", "out[t * 64] = 0; for (int i = 0; i < n; ++i) idx[t + i] = 0;") +
    kernel("looped", "for (int i = 0; i < n; ++i) out[t * n + i] = 0;") +
    kernel("wrong", "if (threadIdx.x < 5) __syncthreads();");

std::string manyRemarks(int count) {
  std::string source;
  for (int i = 0; i < count; ++i)
    source += "__global__ void k" + std::to_string(i) +
              "(int *p) { for (int i = 0; i < 3; ++i) p[i] = 0; }\n";
  return source;
}

/// The page as Chromium holds it, once its own script and then `script` have run.
std::string rendered(const Sandbox &box, const std::string &script = "") {
  box.write("page.html", box.tidy({"--format=html", "."}).out + "<script>" + script + "</script>");
  Result browser = box.run(
      {"chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
       "--user-data-dir=" + box.path(".browser"), "--dump-dom", "file://" + box.path("page.html")});
  INFO(browser.err);
  REQUIRE(browser.status == 0);
  return llvm::StringRef(browser.out).split("<script id=\"data\"").first.str();
}

} // namespace

TEST_CASE("bugs rank first, then what wastes the most of its kernel") {
  Sandbox box;
  box.write("a.hip", Kernels);
  std::map<std::string, double> ranks;
  for (const Found &finding : box.lint({"--min-severity=warning", "a.hip"}).findings)
    ranks[finding.function] = finding.number("rank");
  CHECK(ranks == std::map<std::string, double>{{"wrong", 1}, {"looped", 2}, {"once", 3}});
  CHECK_THAT(box.tidy({"a.hip"}).err, Contains("Where to start:\n  wrong\n    1. a.hip, line "));
}

TEST_CASE("many remarks are folded on a terminal only") {
  Sandbox box;
  box.write("a.hip", manyRemarks(11));
  auto onTerminal = [&](const std::string &flags) {
    return box.run({"script", "-qec", Tool + " a.hip " + flags, "/dev/null"}).out;
  };
  CHECK_THAT(onTerminal(""),
             Contains("11 remarks of gpu-constant-trip-count") && !Contains("trip count of 3"));
  CHECK_THAT(onTerminal("--min-severity=remark"), Contains("trip count of 3"));
  CHECK_THAT(box.tidy({"a.hip"}).out, Contains("trip count of 3"));
}

TEST_CASE("a function's many warnings of one check are folded on a terminal only") {
  Sandbox box;
  auto promotions = [](const std::string &name, int count) {
    std::string source = "__global__ void " + name + "(float *p) {\n";
    for (int i = 0; i < count; ++i)
      source += "  p[threadIdx.x] *= 0.1;\n";
    return source + "}\n";
  };
  box.write("a.hip", promotions("many", 4) + promotions("few", 3));
  auto shown = [](const std::string &out) { return llvm::StringRef(out).count("is a double, so"); };
  auto onTerminal = [&](const std::string &flags) {
    return box.run({"script", "-qec", Tool + " a.hip 2>/dev/null " + flags, "/dev/null"}).out;
  };
  CHECK_THAT(onTerminal(""),
             Contains("'many' has 3 more warnings of this check, in lines 3, 4, 5;"));
  CHECK(shown(onTerminal("--min-severity=warning")) == 4);
  CHECK(shown(onTerminal("--min-severity=remark")) == 7);
  CHECK(shown(box.tidy({"a.hip"}).out) == 7);
}

TEST_CASE("the option --init hides remarks, and replaces no file") {
  Sandbox box;
  box.write("a.hip", SafeFinding);
  CHECK_THAT(box.tidy({"--init"}).out, Contains("id: gpu-tidy"));
  CHECK(box.lint({"a.hip"}).findings.empty());
  box.write(".gpu-tidy", "# mine\n");
  CHECK(box.tidy({"--init"}).status == 2);
  CHECK(box.read(".gpu-tidy") == "# mine\n");
}

TEST_CASE("the page ranks kernels, and filters them") {
  Sandbox box;
  box.write("a.hip", Kernels);
  std::string page = rendered(box);
  CHECK(page.find("<h2 class=\"\">wrong") < page.find("<h2 class=\"\">looped"));
  CHECK_THAT(page, Contains("<h2 class=\"\">once"));
  page = rendered(box, "filters.check.value = 'gpu-uncoalesced-access'; applyFilters();");
  CHECK_THAT(page, !Contains("<h2 class=\"\">wrong") && Contains("<h2 class=\"\">looped"));
}

TEST_CASE("source text stays text in the page") {
  Sandbox box;
  box.write("<i>.hip", kernel("k", "out[t * 64] = 0; // </script><img src=x> <!--"));
  std::string page = rendered(
      box,
      "const row = document.querySelector('.finding'); row.dispatchEvent(new Event('toggle'));");
  CHECK_THAT(page, Contains("&lt;/script&gt;&lt;img src=x&gt;") && Contains("&lt;i&gt;.hip") &&
                       !Contains("<img") && Contains("lane wasteful"));
}

TEST_CASE("the page shows many findings in parts, and the keyboard reaches the next") {
  Sandbox box;
  box.write("a.hip", manyRemarks(205));
  CHECK_THAT(rendered(box), Contains("205 of 205 findings") && !Contains(">k204 "));
  CHECK_THAT(rendered(box, "for (let i = 0; i < 200; ++i)"
                           "  document.dispatchEvent(new KeyboardEvent('keydown', {key: 'j'}));"),
             Contains(">k204 "));
}
