#include "support/Sandbox.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <filesystem>
#include <fstream>

namespace testing {

namespace fs = std::filesystem;

static const llvm::json::Value &valueAt(const llvm::json::Value &root, llvm::StringRef path) {
  const llvm::json::Value *value = &root;
  for (llvm::StringRef key : llvm::split(path, '.')) {
    size_t index = 0;
    if (const auto *array = value->getAsArray(); array && !key.getAsInteger(10, index))
      value = index < array->size() ? &(*array)[index] : nullptr;
    else
      value = value->getAsObject() ? value->getAsObject()->get(key) : nullptr;
    if (!value)
      FAIL(llvm::formatv("no {0} in {1:2}", path, root).str());
  }
  return *value;
}

std::string Found::text(llvm::StringRef path) const {
  return valueAt(json, path).getAsString().value_or("").str();
}

double Found::number(llvm::StringRef path) const {
  return valueAt(json, path).getAsNumber().value_or(-1);
}

Words Linted::warnings() const {
  Words lines;
  for (const Found &finding : findings)
    if (finding.severity == "warning")
      lines.push_back(std::to_string(finding.line) + " " + finding.check);
  return lines;
}

Words Linted::gapKinds() const {
  Words lines;
  for (const Found &gap : gaps)
    lines.push_back(std::to_string(gap.line) + " " + gap.text("kind"));
  return lines;
}

Sandbox::Sandbox() {
  llvm::SmallString<128> made;
  REQUIRE_FALSE(llvm::sys::fs::createUniqueDirectory("gpu-tidy-test", made));
  root = fs::canonical(std::string(made)) / "work";
  fs::create_directory(root);
}

Sandbox::~Sandbox() {
  if (std::getenv("GPU_TIDY_KEEP"))
    return;
  std::error_code ignored;
  fs::remove_all(fs::path(root).parent_path(), ignored);
}

void Sandbox::write(const std::string &name, const std::string &text) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  std::ofstream(path(name), std::ios::binary) << text;
}

std::string outputFor(const std::string &source, Words arguments, const std::string &file) {
  Sandbox box;
  box.write(file, source);
  arguments.insert(arguments.begin(), file);
  Result result = box.tidy(arguments);
  return result.out + result.err;
}

std::string setting(const char *name, const std::string &usual) {
  const char *text = std::getenv(name);
  return text ? text : usual;
}

size_t warningsOf(const std::string &check, const std::string &source, const std::string &file) {
  Sandbox box;
  box.write(file, source);
  return box.lint({"--min-severity=warning", "--checks=-*," + check, file}).findings.size();
}

std::string fixOf(const std::string &check, const std::string &source, Words arguments) {
  Sandbox box;
  box.write("a.hip", "#include <hip/hip_runtime.h>\n" + source + "\n");
  arguments.insert(arguments.begin(), {"--checks=-*," + check, "a.hip"});
  Linted linted = box.lint(arguments);
  INFO(source << linted.err);
  REQUIRE(linted.findings.size() == 1);
  return linted.findings.front().fix;
}

std::string contentsOf(const std::string &path) {
  auto text = clang::gputidy::readFile(path);
  if (!text)
    FAIL(llvm::toString(text.takeError()));
  return *text;
}

std::string Sandbox::read(const std::string &name) const { return contentsOf(path(name)); }

Result Sandbox::run(const Words &command) const {
  std::vector<llvm::StringRef> words = {"env", "-C", root};
  words.insert(words.end(), command.begin(), command.end());
  std::string out = path("../out");
  std::string err = path("../err");
  fs::remove(out);
  fs::remove(err);
  int status = llvm::sys::ExecuteAndWait("/usr/bin/env", words, std::nullopt, {"", out, err});
  return {status, contentsOf(out), contentsOf(err)};
}

Result Sandbox::tidy(Words arguments) const {
  arguments.insert(arguments.begin(), Tool);
  return run(arguments);
}

Linted Sandbox::lint(Words arguments) const {
  arguments.insert(arguments.begin(), "--format=json");
  Linted linted{tidy(arguments)};
  INFO(linted.err);
  auto json = llvm::expectedToOptional(llvm::json::parse(linted.out));
  REQUIRE(json.has_value());
  const llvm::json::Object &report = *json->getAsObject();
  auto itemsOf = [&](const char *key, const char *messageKey) {
    std::vector<Found> items;
    // Earlier releases, which the generator also tests, lack some lists.
    if (!report.getArray(key))
      return items;
    for (const llvm::json::Value &item : *report.getArray(key)) {
      auto text = [&](const char *name) {
        return item.getAsObject()->getString(name).value_or("").str();
      };
      items.push_back({text("check"), text("severity"), text("fix"), text("file"), text("function"),
                       text(messageKey), item.getAsObject()->getInteger("line").value_or(0), item});
    }
    return items;
  };
  linted.findings = itemsOf("findings", "message");
  linted.skipped = itemsOf("skipped", "reason");
  linted.gaps = itemsOf("gaps", "reason");
  linted.resources = itemsOf("kernels", "reason");
  linted.kernels = report.getObject("summary")->getInteger("kernels").value_or(-1);
  linted.skippedKernels = report.getObject("summary")->getInteger("kernels_skipped").value_or(-1);
  return linted;
}

Words sourceFiles(const std::string &folder, const std::string &suffix) {
  Words files;
  for (const fs::directory_entry &entry : fs::directory_iterator(fs::path(SOURCE_FOLDER) / folder))
    if (entry.path().string().ends_with(suffix))
      files.push_back(entry.path());
  llvm::sort(files);
  return files;
}

std::string kernel(const std::string &name, const std::string &body, bool isRestrict) {
  return llvm::formatv(
      "__global__ void {0}(float *{1}out, const float *{1}in, int *{1}idx, int n, int m) {{\n"
      "  int t = blockIdx.x * blockDim.x + threadIdx.x;\n{2}\n}\n",
      name, isRestrict ? "__restrict__ " : "", body);
}

} // namespace testing
