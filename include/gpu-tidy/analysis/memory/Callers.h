#pragma once

#include "gpu-tidy/analysis/memory/Origins.h"

namespace clang::gputidy {

enum class Space : std::uint8_t { Unknown, Private, Constant, Shared, Global };

/// Whether two accesses can touch the same bytes, from the surest "no" to the surest "yes".
enum class Overlap : std::uint8_t {
  Never,
  /// The optimizer takes them to be apart, by their types or after inlining. The source does not
  /// prove it, so a fix has to state it.
  Unlikely,
  /// Different pointers, which a caller could make overlap. A fix may assume that none does.
  Possible,
  /// One object, or objects that cannot be named. No fix may assume them apart.
  Likely,
  /// The very same bytes.
  Always,
};

/// What a function is given, as far as the calls and launches in sight show. `lib/program` answers,
/// so that the analyses of one function need not know of the others.
class Callers {
public:
  virtual ~Callers() = default;

  /// For an object that some function's caller chooses.
  virtual Space likelySpaceOf(Origin origin) = 0;
  /// For two objects that their own function cannot tell apart. Never `Never`.
  virtual Overlap overlapOf(Origin a, Origin b) = 0;
  /// A variable, or a method's object, that a kernel gets ready-made from the host.
  virtual bool isFilledByHost(const Decl &decl) = 0;
  /// Some call may hand it a pointer into the middle of an array.
  virtual bool mayPassOffset(const ValueDecl &parameter, const FunctionDecl &owner) = 0;
  /// Some call hands it an argument of a kernel, so inlining cannot make it a constant.
  virtual bool passesRunTimeValue(const ParmVarDecl &parameter) = 0;
};

} // namespace clang::gputidy
