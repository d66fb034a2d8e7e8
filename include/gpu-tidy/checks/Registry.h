#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace clang::gputidy {

enum class Severity : std::uint8_t { Remark, Warning };

class CheckContext;

struct OptionInfo {
  enum class Type : std::uint8_t { Count, Flag };
  llvm::StringRef name;
  Type type;
  /// A flag is 0 or 1.
  unsigned defaultValue;
  unsigned lowest = 0;
};

struct CheckInfo {
  llvm::StringRef name;
  llvm::StringRef summary;
  void (*run)(CheckContext &);
  llvm::ArrayRef<OptionInfo> options;
  bool isOnByDefault = true;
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
