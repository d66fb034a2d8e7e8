#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"
#include "gpu-tidy/rewrite/UnitText.h"

namespace clang::gputidy {

/// What another build of the same source may see differently: the other side, another processor,
/// another compiler or other macros.
enum class Variant : std::uint8_t {
  None = 0,
  /// A constant or a type.
  Value = 1 << 0,
  /// What a callee or a macro does.
  Code = 1 << 1,
  /// A callee that only the device has, so the host must call another.
  HostOverload = 1 << 2,
  LLVM_MARK_AS_BITMASK_ENUM(HostOverload)
};

inline bool hasAny(Variant variants, Variant wanted) {
  return (variants & wanted) != Variant::None;
}

/// Follows code through the macros, constants, types and functions that it names, to the
/// conditionals that choose them. The SDK's own are taken to agree, apart from the size of a wave.
class BuildVariants {
public:
  BuildVariants(UnitText &text, FunctionFacts &facts) : text(text), facts(facts) {}

  /// Any of `wanted` bears on that code of the function, on what is ever stored in the locals that
  /// it names, or on the integers that it stores in other memory.
  bool reach(const Stmt &stmt, Variant wanted);
  /// For the text and its macros alone.
  Variant ofText(SourceRange range);
  Variant inWhole(const Decl &decl);
  /// Some build has the function, but not what stands there.
  bool isConditional(SourceLocation location);

private:
  class Finder;
  /// What one declaration adds, and which others it names.
  struct Step {
    Variant variants = Variant::None;
    SmallVector<const Decl *, 0> reached;
  };

  /// Stops at the first of `wanted`.
  Variant search(Finder &finder, Variant wanted = Variant::None);
  Variant follow(const Decl &decl, Finder &finder);
  Variant followStores(const VarDecl &variable, Finder &finder);
  Variant followFunction(const FunctionDecl &function, Finder &finder);
  Variant ofMacro(StringRef name, const MacroInfo &macro);
  Variant ofCallees(const Finder &finder);
  Variant ofLeadingWords(const Decl &decl);
  bool holdsConditional(SourceRange range);
  /// Another build may find something else under its name.
  bool hasConditionalNamesake(const Decl &decl);

  UnitText &text;
  FunctionFacts &facts;
  llvm::DenseMap<std::pair<const Stmt *, Variant>, bool> known;
  llvm::DenseMap<const Decl *, Step> steps;
};

} // namespace clang::gputidy
