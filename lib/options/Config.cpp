#include "gpu-tidy/options/Config.h"

#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/target/Targets.h"

#include "clang-tidy/GlobList.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/YAMLParser.h"

namespace clang::gputidy {
namespace {

using llvm::createStringError;
using llvm::Error;

std::vector<std::string> checkNames() {
  std::vector<std::string> names;
  for (const CheckInfo &check : allChecks())
    names.push_back(check.name.str());
  return names;
}

Error appendGlobs(std::string &globs, StringRef more) {
  SmallVector<StringRef> items;
  llvm::SplitString(more, items, ", \t\r\n");
  for (StringRef item : items) {
    StringRef pattern = item.drop_front(item.starts_with("-"));
    tidy::GlobList glob(pattern);
    if (llvm::none_of(allChecks(), [&](const CheckInfo &it) { return glob.contains(it.name); }))
      return unknownName("check", pattern, checkNames());
    // A repeated glob overrides its earlier copy.
    SmallVector<StringRef> kept;
    llvm::SplitString(globs, kept, ",");
    llvm::erase(kept, item);
    kept.push_back(item);
    globs = llvm::join(kept, ",");
  }
  return Error::success();
}

Error setRegex(std::string &regex, StringRef value) {
  if (std::string problem; !value.empty() && !llvm::Regex(value).isValid(problem))
    return createStringError("'" + value + "' is not a regular expression: " + problem);
  regex = value;
  return Error::success();
}

Error setTargets(std::vector<std::string> &targets, StringRef list) {
  SmallVector<StringRef> names;
  llvm::SplitString(list, names, ",; ");
  targets.clear();
  for (StringRef name : names) {
    if (!targetNamed(name))
      return createStringError("unknown target '" + name +
                               "'; expected one such as gfx90a, gfx1100 or sm_80");
    if (!llvm::is_contained(targets, name))
      targets.push_back(name.str());
  }
  return Error::success();
}

bool matches(StringRef regex, StringRef path) {
  return !regex.empty() && llvm::Regex(regex).match(path);
}

llvm::Expected<bool> flagFrom(StringRef value) {
  if (auto flag = llvm::yaml::parseBool(value))
    return *flag;
  if (value == "0" || value == "1")
    return value == "1";
  return createStringError("expected true or false, not '" + value + "'");
}

} // namespace

Error unknownName(StringRef kind, StringRef name, ArrayRef<std::string> valid) {
  const std::string &nearest = *llvm::min_element(valid, [&](StringRef a, StringRef b) {
    return std::pair(!a.contains_insensitive(name), name.edit_distance_insensitive(a)) <
           std::pair(!b.contains_insensitive(name), name.edit_distance_insensitive(b));
  });
  return createStringError("unknown " + kind + " '" + name + "'; did you mean '" + nearest + "'?");
}

llvm::Expected<const CheckInfo *> checkNamed(StringRef name) {
  if (const CheckInfo *check = findCheck(name))
    return check;
  return unknownName("check", name, checkNames());
}

Config::Config() : checks("gpu-*") {
  for (const CheckInfo &check : allChecks()) {
    if (!check.isOnByDefault)
      checks += ",-" + check.name.str();
    for (const OptionInfo &option : check.options)
      checkOptions[(check.name + "." + option.name).str()] = option.defaultValue;
  }
}

std::vector<const CheckInfo *> Config::enabledChecks() const {
  tidy::GlobList globs(checks);
  std::vector<const CheckInfo *> enabled;
  for (const CheckInfo &check : allChecks())
    if (globs.contains(check.name))
      enabled.push_back(&check);
  return enabled;
}

bool Config::treatsAsError(StringRef check) const {
  return !warningsAsErrors.empty() && tidy::GlobList(warningsAsErrors).contains(check);
}

bool Config::isExcluded(StringRef path) const {
  return llvm::any_of(exclude, [&](const Exclusion &exclusion) {
    StringRef relative = path;
    if (!relative.consume_front(StringRef(exclusion.folder).rtrim('/')) ||
        !relative.consume_front("/"))
      return false;
    StringRef text = StringRef(exclusion.pattern).rtrim('/');
    bool isAnchored = text.contains('/');
    text.consume_front("./");
    llvm::GlobPattern pattern = llvm::cantFail(llvm::GlobPattern::create(text.ltrim('/')));
    for (; !relative.empty(); relative = llvm::sys::path::parent_path(relative))
      if (pattern.match(isAnchored ? relative : llvm::sys::path::filename(relative)))
        return true;
    return false;
  });
}

bool Config::reportsHeader(StringRef path) const {
  return matches(headerFilter, path) && !matches(excludeHeaderFilter, path);
}

Error Config::addExclusion(StringRef folder, StringRef pattern) {
  if (auto glob = llvm::GlobPattern::create(pattern); !glob)
    return createStringError("'" + pattern + "': " + llvm::toString(glob.takeError()));
  exclude.push_back({canonicalPath(folder), pattern.str()});
  return Error::success();
}

Error Config::set(StringRef key, StringRef value) {
  if (key == "Checks" || key == "WarningsAsErrors")
    return appendGlobs(key == "Checks" ? checks : warningsAsErrors, value);
  if (key == "HeaderFilterRegex" || key == "ExcludeHeaderFilterRegex")
    return setRegex(key == "HeaderFilterRegex" ? headerFilter : excludeHeaderFilter, value);
  if (key == "UseColor")
    return flagFrom(value).moveInto(useColor);
  if (key == "Strict")
    return flagFrom(value).moveInto(isStrict);
  if (key == "OffloadArch")
    return setTargets(offloadArchs, value);
  if (key == "SystemHeaders" || key == "InheritParentConfig") {
    auto flag = flagFrom(value);
    if (flag && *flag && key == "SystemHeaders")
      return createStringError(
          "system headers are never linted; name their folder with -I instead");
    return flag.takeError();
  }
  if (key == "FormatStyle") {
    formatStyle = value;
  } else if (key == "MinSeverity") {
    if (value != "remark" && value != "warning")
      return unknownName("severity", value, {"remark", "warning"});
    minSeverity = value == "remark" ? Severity::Remark : Severity::Warning;
  }
  return Error::success();
}

Error Config::setCheckOption(StringRef name, StringRef value) {
  auto entry = checkOptions.find(name.str());
  if (entry == checkOptions.end())
    return unknownName("check option", name,
                       llvm::to_vector_of<std::string>(llvm::make_first_range(checkOptions)));
  auto [check, key] = name.split('.');
  const OptionInfo &option = *findOption(*findCheck(check), key);
  if (option.type == OptionInfo::Type::Flag)
    return flagFrom(value).moveInto(entry->second);
  if (value.getAsInteger(10, entry->second) || entry->second < option.lowest)
    return createStringError("'" + name + "' must be a whole number of at least " +
                             Twine(option.lowest) + ", not '" + value + "'");
  return Error::success();
}

} // namespace clang::gputidy
