#include "gpu-tidy/options/ConfigFile.h"
#include "support/Sandbox.h"

#include "llvm/ADT/StringExtras.h"

using namespace testing;

TEST_CASE("the JSON Schema describes exactly the keys and options that exist") {
  Sandbox box;
  const std::string schema = SOURCE_FOLDER "/config/gpu-tidy.schema.json";
  auto namesAt = [&](const std::string &path) {
    return box.run({"jq", "-r", path + " | keys | join(\" \")", schema}).out;
  };
  Words keys = clang::gputidy::configKeys();
  llvm::sort(keys);
  CHECK(namesAt(".properties") == llvm::join(keys, " ") + "\n");
  clang::gputidy::Config defaults;
  CHECK(namesAt(".properties.CheckOptions.oneOf[0].properties") ==
        llvm::join(llvm::make_first_range(defaults.checkOptions), " ") + "\n");

  auto [json, isValid] = GENERATE(table<std::string, bool>(
      {{R"({"Checks": ["-*", "gpu-loop-*"], "CheckOptions": {"gpu-strided-extract.MinLanes": 2}})",
        true},
       {R"({"MinSeverity": "error"})", false},
       {R"({"CheckOptions": {"gpu-strided-extract.MinLanes": 1}})", false}}));
  box.write("config.json", json);
  CHECK((box.run({"/usr/bin/jsonschema", "-i", "config.json", schema}).status == 0) == isValid);
  CHECK((box.tidy({"--verify-config", "--config-file=config.json"}).status == 0) == isValid);
}
