#include "gpu-tidy/options/ConfigFile.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"

#include <set>
#include <yaml-cpp/yaml.h>

namespace clang::gputidy {
namespace {

using llvm::createStringError;
using llvm::Error;
using llvm::StringRef;

class YamlReader {
public:
  YamlReader(StringRef origin, StringRef folder, Config &config)
      : origin(origin), folder(folder), config(config) {}

  Error read(StringRef text) {
    try {
      YAML::Node root = YAML::Load(text.str());
      if (!root.IsNull() && !root.IsMap())
        return at(root.Mark(),
                  createStringError("expected keys and values, such as 'Checks: gpu-*'"));
      Error errors = Error::success();
      std::set<std::string> seen;
      for (const auto &entry : root) {
        Error error = seen.insert(entry.first.Scalar()).second
                          ? readEntry(entry.first, entry.second)
                          : at(entry.first.Mark(),
                               createStringError("'" + entry.first.Scalar() + "' is given twice"));
        errors = llvm::joinErrors(std::move(errors), std::move(error));
      }
      return errors;
    } catch (const YAML::Exception &problem) {
      return at(problem.mark, createStringError("invalid YAML: " + problem.msg));
    }
  }

private:
  Error at(const YAML::Mark &mark, Error error) const {
    if (!error)
      return error;
    return createStringError(origin + ":" + llvm::Twine(std::max(mark.line, 0) + 1) + ": " +
                             llvm::toString(std::move(error)));
  }

  using Use = llvm::function_ref<Error(StringRef)>;

  Error readScalar(const YAML::Node &key, const YAML::Node &value, Use use) const {
    if (!value.IsScalar() && !value.IsNull())
      return at(key.Mark(), createStringError("'" + key.Scalar() + "' takes a single value here"));
    return at(value.IsNull() ? key.Mark() : value.Mark(), use(value.Scalar()));
  }

  Error readList(const YAML::Node &key, const YAML::Node &value, Use use) const {
    if (!value.IsSequence())
      return value.IsNull() ? Error::success() : readScalar(key, value, use);
    for (const auto &item : value)
      if (Error error = readScalar(key, item, use))
        return error;
    return Error::success();
  }

  Error readCheckOptions(const YAML::Node &key, const YAML::Node &options) const {
    if (options.IsScalar())
      return at(key.Mark(),
                createStringError("'CheckOptions' takes lines such as 'check.Option: value'"));
    for (const auto &item : options) {
      // clang-tidy also takes a list of `key` and `value` pairs.
      if (options.IsSequence() && !(item.IsMap() && item["key"] && item["value"]))
        return at(item.Mark(),
                  createStringError("each item of 'CheckOptions' needs 'key' and 'value'"));
      YAML::Node name = options.IsMap() ? item.first : item["key"];
      if (Error error =
              readScalar(name, options.IsMap() ? item.second : item["value"], [&](StringRef text) {
                return config.setCheckOption(name.Scalar(), text);
              }))
        return error;
    }
    return Error::success();
  }

  Error readEntry(const YAML::Node &key, const YAML::Node &value) const {
    StringRef name = key.Scalar();
    if (!llvm::is_contained(configKeys(), name))
      return at(key.Mark(), unknownName("key", name, configKeys()));
    if (name == "CheckOptions")
      return readCheckOptions(key, value);
    if (name == "Exclude")
      return readList(key, value, [&](StringRef it) { return config.addExclusion(folder, it); });
    if (name.starts_with("ExtraArgs"))
      return readList(key, value, [&](StringRef it) {
        (name == "ExtraArgs" ? config.extraArgs : config.extraArgsBefore).push_back(it.str());
        return Error::success();
      });
    if (name == "Baseline")
      return readScalar(key, value, [&](StringRef it) {
        config.baseline = it.empty() ? "" : absolutePath(it, folder);
        return Error::success();
      });
    if (name == "OffloadArch") {
      config.offloadArchs.clear();
      return readList(key, value, [&](StringRef it) {
        return config.set(name, llvm::join(config.offloadArchs, ",") + "," + it.str());
      });
    }
    auto set = [&](StringRef it) { return config.set(name, it); };
    bool takesList = name == "Checks" || name == "WarningsAsErrors" || name.ends_with("Extensions");
    return takesList ? readList(key, value, set) : readScalar(key, value, set);
  }

  StringRef origin;
  StringRef folder;
  Config &config;
};

} // namespace

bool inheritsParent(const std::string &text) {
  try {
    YAML::Node root = YAML::Load(text);
    return root.IsMap() && root["InheritParentConfig"].as<bool>(false);
  } catch (const YAML::Exception &) {
    // Reading the file in full reports the problem.
    return false;
  }
}

llvm::ArrayRef<std::string> configKeys() {
  static const std::vector<std::string> keys = {"Checks",
                                                "CheckOptions",
                                                "WarningsAsErrors",
                                                "HeaderFilterRegex",
                                                "ExcludeHeaderFilterRegex",
                                                "ExtraArgs",
                                                "ExtraArgsBefore",
                                                "InheritParentConfig",
                                                "FormatStyle",
                                                "UseColor",
                                                "SystemHeaders",
                                                "User",
                                                "HeaderFileExtensions",
                                                "ImplementationFileExtensions",
                                                "OffloadArch",
                                                "MinSeverity",
                                                "Exclude",
                                                "Baseline",
                                                "Strict"};
  return keys;
}

Error applyYaml(StringRef text, StringRef origin, StringRef folder, Config &config) {
  return YamlReader(origin, folder, config).read(text);
}

std::string toYaml(const Config &config) {
  YAML::Emitter out;
  auto text = [&](const char *key, const std::string &value) {
    out << YAML::Key << key << YAML::Value << YAML::SingleQuoted << value;
  };
  auto list = [&](const char *key, const std::vector<std::string> &values) {
    out << YAML::Key << key << YAML::Value << YAML::Flow << values;
  };
  out << YAML::BeginMap;
  text("Checks", config.checks);
  text("WarningsAsErrors", config.warningsAsErrors);
  text("MinSeverity", config.minSeverity == Severity::Remark ? "remark" : "warning");
  text("OffloadArch", llvm::join(config.offloadArchs, ","));
  if (!config.baseline.empty())
    text("Baseline", config.baseline);
  if (config.isStrict)
    out << YAML::Key << "Strict" << YAML::Value << true;
  text("HeaderFilterRegex", config.headerFilter);
  text("ExcludeHeaderFilterRegex", config.excludeHeaderFilter);
  text("FormatStyle", config.formatStyle);
  if (config.useColor)
    out << YAML::Key << "UseColor" << YAML::Value << *config.useColor;
  std::vector<std::string> patterns;
  patterns.reserve(config.exclude.size());
  for (const Config::Exclusion &exclusion : config.exclude)
    patterns.push_back(exclusion.pattern);
  list("Exclude", patterns);
  list("ExtraArgs", config.extraArgs);
  list("ExtraArgsBefore", config.extraArgsBefore);
  out << YAML::Key << "CheckOptions" << YAML::Value << YAML::BeginMap;
  for (const auto &[name, value] : config.checkOptions) {
    auto [check, option] = StringRef(name).split('.');
    out << YAML::Key << name << YAML::Value;
    if (findOption(*findCheck(check), option)->type == OptionInfo::Type::Flag)
      out << (value != 0);
    else
      out << value;
  }
  out << YAML::EndMap << YAML::EndMap;
  return std::string(out.c_str()) + "\n";
}

} // namespace clang::gputidy
