#include "CommandLine.h"

#include "Options.h"
#include "gpu-tidy/support/Cache.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Threading.h"

namespace clang::gputidy {
namespace {

using llvm::createStringError;
using llvm::Error;
using Action = CommandLine::Action;

constexpr unsigned DefaultTimeLimit = 600;

Action actionOf(const Given &given) {
  constexpr std::pair<StringRef, Action> Switches[] = {{"help", Action::Help},
                                                       {"version", Action::Version},
                                                       {"list-checks", Action::ListChecks},
                                                       {"init", Action::Init},
                                                       {"dump-config", Action::DumpConfig},
                                                       {"verify-config", Action::VerifyConfig}};
  for (auto [name, action] : Switches)
    if (given.isOn(name))
      return action;
  return given.value("explain") ? Action::Explain : Action::Lint;
}

Error readRunOptions(const Given &given, RunOptions &options) {
  options.format = llvm::StringSwitch<Format>(given.value("format").value_or(""))
                       .Case("json", Format::Json)
                       .Case("sarif", Format::Sarif)
                       .Case("github", Format::GitHub)
                       .Case("html", Format::Html)
                       .Default(Format::Text);
  options.printsDiff = given.isOn("diff");
  if (options.printsDiff && options.format != Format::Text)
    return createStringError("--diff and --format both write to standard output; give only one");
  if (given.isOn("fix-notes"))
    options.fixing = Fixing::Assumed;
  else if (given.isOn("fix") || options.printsDiff)
    options.fixing = Fixing::Safe;
  options.explainsLoops = given.isOn("explain-loops");
  if (options.explainsLoops && options.format > Format::Json)
    return createStringError("--explain-loops prints text or JSON only");
  if (options.explainsLoops && options.fixing != Fixing::None)
    return createStringError(
        "--explain-loops describes the code as it is; run it apart from --fix and --diff");
  options.measures = given.isOn("measure");
  if (Error error = given.readCount("measure-kernels", options.mostKernelsMeasured))
    return error;
  if (options.mostKernelsMeasured == 0)
    return createStringError("--measure-kernels: expected at least 1");
  if (options.measures && options.explainsLoops)
    return createStringError("--explain-loops shows no findings; run it apart from --measure");
  options.dumpsFacts = given.isOn("dump-facts");
  if (options.dumpsFacts &&
      (options.format != Format::Text || options.fixing != Fixing::None || options.measures))
    return createStringError("--dump-facts prints text in place of findings; run it apart from "
                             "--format, --fix, --diff and --measure");
  options.listsResources = given.isOn("resources");
  if (Error error = given.readCount("resources-instantiations", options.mostInstantiations))
    return error;
  if (options.mostInstantiations == 0)
    return createStringError("--resources-instantiations: expected at least 1");
  if (options.listsResources && (options.explainsLoops || options.dumpsFacts))
    return createStringError("run --resources apart from --explain-loops and --dump-facts");
  options.foldsFindings = given.value("min-severity") != "remark";
  options.profilesChecks = given.isOn("enable-check-profile");
  options.isQuiet = given.isOn("quiet");
  options.exportFixes = given.value("export-fixes").value_or("");
  options.sdk = given.value("sdk") == "none" ? SdkChoice::None : SdkChoice::Auto;
  if (auto folder = given.value("cache-dir"); !given.isOn("no-cache"))
    options.cacheFolder = folder ? absolutePath(*folder) : defaultCacheFolder();
  options.baseline = given.value("baseline").value_or("");
  options.writeBaseline = given.value("write-baseline").value_or("");
  options.scope = llvm::StringSwitch<Scope>(given.value("report-in").value_or(""))
                      .Case("sources", Scope::Sources)
                      .Case("headers", Scope::Headers)
                      .Default(Scope::All);
  options.stamp = given.value("stamp").value_or("");
  if (!options.writeBaseline.empty() && options.fixing != Fixing::None)
    return createStringError(
        "--write-baseline records the code as it is; run it apart from --fix and --diff");

  if (auto shard = given.value("shard")) {
    auto [part, parts] = StringRef(*shard).split('/');
    unsigned number = 0;
    unsigned count = 0;
    if (part.getAsInteger(10, number) || parts.getAsInteger(10, count) || number == 0 ||
        number > count)
      return createStringError("--shard: expected K/N with K from 1 to N, such as 2/8");
    if (options.fixing != Fixing::None || !options.writeBaseline.empty())
      return createStringError("--shard sees a part of the project; use --fix, --diff and "
                               "--write-baseline in a last run without it");
    options.shard = {number - 1, count};
  }

  if (Error error = given.readCount("cache-size", options.cacheMegabytes))
    return error;
  options.jobs = 0;
  options.timeLimit = DefaultTimeLimit;
  if (Error error = llvm::joinErrors(given.readCount("j", options.jobs),
                                     given.readCount("timeout", options.timeLimit)))
    return error;
  options.jobs = llvm::hardware_concurrency(options.jobs).compute_thread_count();
  return LineFilter::parse(given.value("line-filter").value_or("")).moveInto(options.lineFilter);
}

Error readConfigOptions(const Given &given, ConfigSource &configs) {
  if (Config trial; Error error = given.applyTo(trial))
    return error;
  configs.setOverrides([given](Config &config) { return given.applyTo(config); });
  auto text = given.value("config");
  auto file = given.value("config-file");
  if (text && file)
    return createStringError("give --config or --config-file, not both");
  if (text)
    configs.useText(*text, "--config", absolutePath("."));
  if (Error error = file ? readFileOrPipe(*file).moveInto(text) : Error::success())
    return error;
  if (file)
    configs.useText(*text, *file, foldersAbove(absolutePath(*file)).front());
  return Error::success();
}

} // namespace

Error CommandLine::parse(ArrayRef<std::string> arguments) {
  Given given;
  while (!arguments.empty()) {
    StringRef word = arguments.front();
    if (word == "--") {
      commands.useFlags(arguments.drop_front());
      commands.trustSdkIn(arguments);
      break;
    }
    if (!word.starts_with("-"))
      options.paths.push_back(arguments.consume_front());
    else if (Error error = given.take(arguments))
      return error;
  }
  action = actionOf(given);
  checkToExplain = given.value("explain").value_or("");
  if (Error error =
          llvm::joinErrors(readRunOptions(given, options), readConfigOptions(given, configs)))
    return error;
  Config typed;
  llvm::cantFail(given.applyTo(typed));
  commands.trustSdkIn(typed.extraArgsBefore);
  commands.trustSdkIn(typed.extraArgs);
  auto database = given.value("p");
  hasDatabase = database.has_value();
  return database ? commands.useDatabase(*database) : Error::success();
}

} // namespace clang::gputidy
