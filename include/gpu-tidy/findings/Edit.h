#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace clang::gputidy {

/// Bytes `begin` up to `end` of a file.
struct Span {
  unsigned begin = 0;
  unsigned end = 0;

  bool operator==(const Span &) const = default;
  bool contains(Span other) const { return begin <= other.begin && other.end <= end; }
  bool touches(Span other) const { return begin <= other.end && other.begin <= end; }
};

struct Edit {
  Span span;
  std::string text;

  bool operator==(const Edit &) const = default;
};

/// A rewrite of one file.
struct Fix {
  /// What it does, such as "compute it once, before the loop".
  std::string title;
  /// Sorted, and no two touch.
  std::vector<Edit> edits;
  /// What must hold that the source cannot show. A fix with none is safe.
  std::vector<std::string> assumptions;
  /// The code that it relies on. Two fixes whose scopes touch cannot be applied together,
  Span scope;
  /// and neither can two that declare the same name in one function.
  std::vector<std::string> newNames;

  /// It only declares constants before a loop and uses them, so others of its kind may share the
  /// scope.
  bool onlyNamesValues = false;

  /// Of one check's fixes that conflict, the most urgent goes first.
  unsigned urgency = 0;

  /// What `--measure` has to know to compare the code before and after.
  enum class Effect : std::uint8_t {
    Plain,
    /// It changes how many iterations of the finding's loop are made at once.
    ReshapesLoop,
    /// Its gain does not show in the machine code.
    RemovesConflicts,
    /// It lets the kernel have more registers, and is judged by its spills alone.
    LiftsRegisterCap,
  };
  Effect effect = Effect::Plain;

  /// An author would take it even for no gain. A remark's fix is offered only then.
  bool readsWell = true;
  /// It is meant to turn `double` arithmetic into `float`, so types and overloads change.
  bool changesTypes = false;
  /// The code that its new text copies, or whose names that text uses.
  std::vector<Span> sources;

  bool isSafe() const { return assumptions.empty(); }
  /// YAML and the editors' protocol can carry nothing else.
  bool isUtf8() const;
};

/// By place. Insertions at one place keep their order.
void sortEdits(std::vector<Edit> &edits);

unsigned lineStartIn(llvm::StringRef text, unsigned offset);
/// Before the line break.
unsigned lineEndIn(llvm::StringRef text, unsigned offset);
/// The whole lines that hold bytes `span` of the text, without the last line break.
Span linesAround(llvm::StringRef text, Span span);

/// The edits are sorted and do not overlap.
std::string applyEdits(llvm::StringRef text, llvm::ArrayRef<Edit> edits);

} // namespace clang::gputidy
