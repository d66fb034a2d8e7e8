// Baselines, and the formats that CI systems read.
#include "support/Sandbox.h"

using namespace testing;

TEST_CASE("a baseline hides old findings wherever they move, and shows new ones") {
  Sandbox box;
  box.write("old/src/a.hip", AssumedFinding);
  CHECK(box.tidy({"--write-baseline=old/baseline.json", "--warnings-as-errors=*", "old"}).status ==
        0);
  box.shell("mv old new; sed -i 's|^    out.*|\\t& // why|' new/src/a.hip");
  box.write("new/src/a.hip", "\n\n" + box.read("new/src/a.hip"));
  Words arguments = {"--baseline=new/baseline.json", "--warnings-as-errors=*", "new"};
  CHECK(box.tidy(arguments).status == 0);

  box.shell("sed -i '$i\\  for (int i = 0; i < n; ++i)\\n    out[i] *= in[0];' new/src/a.hip");
  Linted linted = box.lint(arguments);
  CHECK(linted.status == 1);
  CHECK(linted.findings.size() == 1);
}

TEST_CASE("a baseline that .gpu-tidy names survives reformatting, and no edit") {
  Sandbox box;
  box.write("src/a.hip", AssumedFinding);
  box.write(".gpu-tidy", "Baseline: ci/old.json\nChecks: -gpu-missing-restrict");
  box.shell("mkdir ci");
  CHECK(box.tidy({"--write-baseline=ci/old.json", "src"}).status == 0);
  box.shell("clang-format-22 -i --style='{ColumnLimit: 12, InsertBraces: true}' src/a.hip");
  CHECK_THAT(box.read("src/a.hip"), !Contains("out[i] *= in[0]"));
  CHECK(box.shell("cd src; " + Tool + " --warnings-as-errors='*' .").status == 0);
  box.shell("sed -i 's/[*]=/+=/' src/a.hip");
  CHECK(box.lint({"src"}).findings.size() == 1);
}

TEST_CASE("findings in the baseline are not fixed") {
  Sandbox box;
  box.write("a.hip", SafeFinding);
  box.tidy({"--write-baseline", "baseline.json", "a.hip"});
  box.write("a.hip", AssumedFinding + SafeFinding);
  box.tidy({"--baseline", "baseline.json", "--fix-notes", "a.hip"});
  CHECK_THAT(box.read("a.hip"), Contains("in_0") && Contains(SafeFinding));
}

TEST_CASE("a baseline of version 1 keeps its meaning") {
  Sandbox box;
  box.write("a.hip", SafeFinding);
  box.write(
      "baseline.json",
      R"({"version": 1, "findings": [{"file": "a.hip", "fingerprint": "71db13e0760c112b"}]})");
  CHECK_THAT(box.tidy({"--baseline=baseline.json", "a.hip"}).err,
             Contains("The baseline hides 1 finding."));
}

TEST_CASE("a bad baseline stops the run before anything is fixed") {
  auto [text, cause] = GENERATE(
      table<std::string, std::string>({{"<<<<<<< HEAD", "not a baseline"},
                                       {"[]", "needs 'version'"},
                                       {R"({"version": 3})", "needs a newer gpu-tidy"},
                                       {R"({"version": 1, "findings": [3]})", "finding 1 needs"}}));
  Sandbox box;
  box.write("a.hip", SafeFinding);
  box.write("baseline.json", text);
  Result result = box.tidy({"--baseline=baseline.json", "--fix", "a.hip"});
  CHECK(result.status == 2);
  CHECK_THAT(result.err, Contains("baseline.json: ") && Contains(cause));
  CHECK(box.read("a.hip") == SafeFinding);
}

TEST_CASE("GitHub annotations keep users' text as text") {
  Sandbox box;
  box.write(
      "a,b:c.hip",
      "__global__ void k(int *out, int n) {\n  for (int i = 0; i < n; ++i) out[i] = 7 %n;\n}\n");
  CHECK(box.tidy({"--format=github", "."}).out ==
        "::notice file=a%2Cb%3Ac.hip,line=2,col=40,title=gpu-loop-invariant::'7 %25n' is the same "
        "on every iteration of "
        "the loop%0A--fix will compute it once, before the loop\n");
}

TEST_CASE("SARIF is valid, has fixes, and keeps its fingerprints when lines move") {
  Sandbox box;
  box.write("a b.hip", AssumedFinding + "__global__ void broken() { missing(); }\n");
  auto query = [&](const std::string &filter) {
    box.write("out.sarif", box.tidy({"--format=sarif", "--checks=*", ".", SOURCE_FOLDER "/examples",
                                     "absent.hip"})
                               .out);
    return box
        .run({"jq", "-c",
              ".runs[0].results[] | select(.locations[0].physicalLocation.artifactLocation.uri == "
              "\"a%20b.hip\") | " +
                  filter,
              "out.sarif"})
        .out;
  };
  CHECK(
      query(
          "[.ruleId, .level, .fixes[0].artifactChanges[0].replacements[1].insertedContent.text]") ==
      "[\"gpu-loop-invariant\",\"warning\",\"in_0\"]\n");
  Result validated =
      box.run({"/usr/bin/jsonschema", "-i", "out.sarif", BUILD_FOLDER "/sarif-schema.json"});
  INFO(validated.err);
  CHECK(validated.status == 0);
  CHECK_THAT(query(".partialFingerprints.primaryLocationLineHash"),
             Catch::Matches("\"[0-9a-f]+:1\"\n"));
  std::string rules =
      box.run({"jq", "-r", ".runs[0].tool.driver.rules[] | .fullDescription.text, .help.markdown",
               "out.sarif"})
          .out;
  CHECK_THAT(rules,
             Contains("reach.\n# gpu-divergent-barrier") && !Contains(".md)") && !Contains(".md#"));
  std::string fingerprint = query(".partialFingerprints");
  box.write("a b.hip", "\n" + box.read("a b.hip"));
  CHECK(query(".partialFingerprints") == fingerprint);
}
