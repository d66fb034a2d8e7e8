#pragma once

#include "Hoisting.h"
#include "gpu-tidy/patterns/Indexing.h"

namespace clang::gputidy {

/// Writes an index's first value, and what each iteration adds to it. Both follow the author's own
/// arithmetic step by step, since terms that are multiplied out may overflow where it did not.
class IndexWriter {
public:
  IndexWriter(const Loop &loop, const VarDecl &counter, IndexForms &forms, Invariance &invariance,
              Hoisting &hoisting, FunctionFacts &facts)
      : loop(loop), counter(counter), forms(forms), invariance(invariance), hoisting(hoisting),
        builder(hoisting.builder), facts(facts) {}

  struct Start {
    Code code;
    /// A signed step may overflow, in an iteration in which the original skips it.
    bool mayOverflow = false;
    /// An unsigned step or a conversion may wrap.
    bool mayWrap = false;
    /// The counter passes through an unsigned step or a conversion that narrows, at any value.
    bool hasModularStep = false;
  };
  enum class Width : bool { AsWritten, Wide };
  /// For use before the loop. `Wide` takes every step that the counter passes through in 64 bits.
  Start startOf(const Expr &index, Width width);

  struct Step {
    Code amount;
    bool goesDown = false;
  };
  /// What has to be right of a step: its low 32 bits, its value, or that beyond 32 bits too.
  enum class Bits : std::uint8_t { Low, Value, Wide };
  /// For use in the loop's increment.
  Step stepOf(const IndexSite &site, Bits needed);

  /// The loop's own variables that were looked through, each after those that it uses.
  ArrayRef<const VarDecl *> locals() const { return expanded.getArrayRef(); }

private:
  Code valueOf(const Expr &outer, Width width, Start &start);
  Code valueOfOperator(const Expr &expr, Width width, Start &start);
  Code part(const Expr &expr, const Stmt &place);
  std::optional<Step> changeOf(const Expr &outer);
  Code factorOf(const Expr &expr);
  Code takenAsSigned(const Code &value);
  Step counterStep();
  Step sum(const Step &left, const Step &right, QualType type);
  Code combined(BinaryOperatorKind opcode, const Code &left, const Code &right, QualType type);
  bool isTooLong();

  const Loop &loop;
  const VarDecl &counter;
  IndexForms &forms;
  Invariance &invariance;
  Hoisting &hoisting;
  CodeBuilder &builder;
  FunctionFacts &facts;
  llvm::SetVector<const VarDecl *> expanded;
  Bits needs = Bits::Value;
  unsigned nodesVisited = 0;
};

} // namespace clang::gputidy
