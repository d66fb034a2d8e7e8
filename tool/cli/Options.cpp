#include "Options.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

using llvm::createStringError;
using llvm::Error;

// LLVM's command-line library is not used, as it would also accept hundreds of LLVM's own options.
constexpr OptionSpec Options[] = {
    {"p", "DIR", "Take flags from DIR/compile_commands.json"},
    {"extra-arg", "FLAG", "Add a compiler flag after the others"},
    {"extra-arg-before", "FLAG", "Add a compiler flag before the others"},
    {"offload-arch", "ARCH,...", "The targets; by default the build's, else gfx90a or sm_80",
     "OffloadArch"},
    {"sdk", "auto|none", "With 'none', ignore any installed HIP or CUDA"},
    {"checks", "GLOBS", "Turn checks on and off, as in '-*,gpu-loop-*'", "Checks"},
    {"warnings-as-errors", "GLOBS", "Exit with status 1 on these checks' warnings",
     "WarningsAsErrors"},
    {"min-severity", "remark|warning", "With 'warning', hide remarks; with 'remark', fold none",
     "MinSeverity"},
    {"header-filter", "REGEX", "Report only in the included headers that match",
     "HeaderFilterRegex"},
    {"exclude-header-filter", "REGEX", "Do not report in the included headers that match",
     "ExcludeHeaderFilterRegex"},
    {"line-filter", "JSON", R"(Report only on these lines: [{"name":"a.hip","lines":[[1,9]]}])"},
    {"report-in", "all|sources|headers",
     "Report only in the sources, or only in what they include"},
    {"strict", "", "Exit with status 2 on a skipped function or a gap", "Strict"},
    {"baseline", "FILE", "Report only the findings, skips and gaps that FILE does not hold"},
    {"write-baseline", "FILE",
     "Accept all current findings, skips and gaps, by writing them to FILE"},
    {"fix", "", "Apply the safe fixes"},
    {"fix-notes", "", "Apply the fixes that state an assumption as well"},
    {"diff", "", "Print the fixes as a patch and write nothing"},
    {"measure", "", "Compile each fix, and report what it changes in the machine code"},
    {"measure-kernels", "N", "Measure a fix in at most N kernels or instantiations; by default 3"},
    {"resources", "", "Compile every kernel, and report its registers, spills and occupancy"},
    {"resources-instantiations", "N",
     "Compile at most N instantiations of a kernel; by default 16"},
    {"export-fixes", "FILE", "Write the findings as YAML for clang-apply-replacements"},
    {"format-style", "STYLE", "Run clang-format on fixed lines: file, llvm, google, ...",
     "FormatStyle"},
    {"format", "text|json|sarif|github|html", "How to print the findings"},
    {"use-color", "", "Use colour; by default only on a terminal", "UseColor"},
    {"quiet", "", "Print no progress and no summary, and one line for all gaps"},
    {"config", "YAML", "Use this configuration instead of .gpu-tidy files"},
    {"config-file", "FILE", "Use this file instead of .gpu-tidy files"},
    {"init", "", "Write a .gpu-tidy for a team's first day, and print the hook's entry"},
    {"dump-config", "", "Print the configuration in force"},
    {"verify-config", "", "Check the configuration for mistakes"},
    {"list-checks", "", "List the enabled checks"},
    {"explain", "CHECK", "Print a check's page"},
    {"explain-loops", "", "Print what is known about each loop"},
    {"dump-facts", "", "For developers: print what the analyses know about each function"},
    {"j", "N", "Lint N files at once; by default one per core"},
    {"shard", "K/N", "Lint only the K-th of N even parts of the files"},
    {"timeout", "SECONDS", "Give up on a file after this long; by default 600, and 0 for never"},
    {"stamp", "FILE", "On success, write FILE and the Make dependencies FILE.d"},
    {"cache-dir", "DIR", "Where to keep the cache; by default ~/.cache/gpu-tidy"},
    {"cache-size", "MB", "The most that the cache may hold; by default 512"},
    {"no-cache", "", "Neither read nor write the cache"},
    {"enable-check-profile", "", "Print the time that each check took"},
    {"version", "", "Print the version"},
    {"help", "", "Print this help"},
};

std::string spellingOf(const OptionSpec &option) {
  return (option.name.size() == 1 ? "-" : "--") + option.name.str();
}

Error about(const OptionSpec &option, Error error) {
  return error ? createStringError(spellingOf(option) + ": " + llvm::toString(std::move(error)))
               : Error::success();
}

Error unknown(StringRef word) {
  if (word.starts_with("-I") || word.starts_with("-D") || word.starts_with("-std"))
    return createStringError("unknown option '" + word + "'; compiler flags go after '--'");
  return unknownName("option", word, llvm::map_to_vector(Options, spellingOf));
}

} // namespace

std::optional<std::string> Given::value(StringRef name) const {
  for (const auto &[option, text] : llvm::reverse(all))
    if (option->name == name)
      return text;
  return std::nullopt;
}

Error Given::take(ArrayRef<std::string> &arguments) {
  StringRef word = arguments.consume_front();
  auto [name, attached] = word.drop_front(word.starts_with("--") ? 2 : 1).split('=');
  bool hasValue = word.contains('=');
  if (name.size() > 1 && name.front() == 'j' && llvm::isDigit(name[1])) {
    attached = name.drop_front();
    name = "j";
    hasValue = true;
  }
  const auto *option = llvm::find_if(
      Options, [&](const OptionSpec &it) { return it.name == (name == "h" ? "help" : name); });
  if (option == std::end(Options))
    return unknown(word.split('=').first);
  if (option->value.empty()) {
    if (hasValue && !llvm::is_contained<StringRef>({"true", "1", "false", "0"}, attached))
      return about(*option, createStringError("takes no value other than true or false"));
    all.emplace_back(option, attached == "false" || attached == "0" ? "false" : "true");
    return Error::success();
  }
  if (!hasValue && arguments.empty())
    return about(*option, createStringError("needs a value: " + option->value));
  StringRef text = hasValue ? attached : StringRef(arguments.consume_front());
  if (option->value.contains('|') && !llvm::is_contained(llvm::split(option->value, '|'), text))
    return about(*option, createStringError("expected " + option->value + ", not '" + text + "'"));
  all.emplace_back(option, text);
  return Error::success();
}

Error Given::readCount(StringRef name, unsigned &count) const {
  if (auto text = value(name); text && StringRef(*text).getAsInteger(10, count))
    return createStringError((name.size() == 1 ? "-" : "--") + name +
                             ": expected a whole number, not '" + *text + "'");
  return Error::success();
}

Error Given::applyTo(Config &config) const {
  std::string targets;
  for (auto [option, text] : all) {
    if (option->name.starts_with("extra-arg"))
      (option->name == "extra-arg" ? config.extraArgs : config.extraArgsBefore).push_back(text);
    if (option->name == "offload-arch" && !text.empty())
      text = targets += "," + text;
    if (option->name == "baseline")
      config.baseline.clear();
    if (Error error = option->key.empty() ? Error::success() : config.set(option->key, text))
      return about(*option, std::move(error));
  }
  return Error::success();
}

std::string helpText() {
  std::string text = "A linter for HIP and CUDA kernels.\n\n"
                     "Usage: gpu-tidy [options] [FILE|DIRECTORY ...] [-- compiler flags]\n\n";
  for (const OptionSpec &option : Options) {
    StringRef joiner = option.name.size() == 1 ? " " : "=";
    text += llvm::formatv("  {0,-31} {1}\n",
                          spellingOf(option) +
                              (option.value.empty() ? "" : (joiner + option.value).str()),
                          option.help);
  }
  return text + "\nExit status: 0 when the run completed, 1 when --warnings-as-errors matched,\n"
                "2 when it could not do its job.\n";
}

} // namespace clang::gputidy
