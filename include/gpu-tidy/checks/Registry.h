#pragma once

#include "gpu-tidy/findings/Severity.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace clang::gputidy {

class CheckContext;

struct OptionInfo {
  enum class Type : std::uint8_t { Count, Flag };
  llvm::StringRef name;
  Type type;
  /// A flag is 0 or 1.
  unsigned defaultValue;
  unsigned lowest = 0;
};

struct CountOption : OptionInfo {
  constexpr CountOption(llvm::StringRef name, unsigned defaultValue, unsigned lowest = 0)
      : OptionInfo{name, Type::Count, defaultValue, lowest} {}
};

struct FlagOption : OptionInfo {
  constexpr FlagOption(llvm::StringRef name, bool isOn)
      : OptionInfo{name, Type::Flag, isOn ? 1U : 0U} {}
};

/// Each check's file defines its own.
struct CheckInfo {
  llvm::StringRef name;
  Category category;
  llvm::StringRef summary;
  void (*run)(CheckContext &);
  llvm::ArrayRef<OptionInfo> options;
  bool isOnByDefault = true;
  /// It runs on kernels under `--resources`, and its findings are drafts for the driver to finish.
  bool needsFigures = false;
  /// A warning that wastes a smaller share of its kernel becomes a remark.
  double leastWaste = 0;
  /// That share of its own loop is enough, since the loops' counts are mostly guesses.
  bool weighsInLoop = false;
};

/// In the order in which their fixes are applied when they meet in one loop nest.
llvm::ArrayRef<CheckInfo> allChecks();

const CheckInfo *findCheck(llvm::StringRef name);

const OptionInfo *findOption(const CheckInfo &check, llvm::StringRef name);

/// The check's page from the manual, in Markdown.
llvm::StringRef pageOf(const CheckInfo &check);

/// By "check.Option". Options that are absent have their defaults.
using CheckOptions = std::map<std::string, unsigned>;

} // namespace clang::gputidy
