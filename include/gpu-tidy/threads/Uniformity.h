#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"

namespace clang::gputidy {

class Uniformities;

inline constexpr Limit CallDepth{12, "levels of calls that threads are followed through"};

/// What may make a value differ between the threads of a block. With no bit set it is uniform.
struct Variation {
  static constexpr std::uint32_t X = 1 << 0;
  static constexpr std::uint32_t Axes = X | X << 1 | X << 2;
  /// The axes reach it through the address of a load.
  static constexpr std::uint32_t Loaded = 1 << 3;
  /// It may differ, but nothing shows that it does.
  static constexpr std::uint32_t Unclear = 1 << 4;
  /// The bits above those stand for the function's parameters, whatever a caller passes.
  static constexpr unsigned FirstParameterBit = 5;
  static constexpr unsigned MostParameters = 27;

  std::uint32_t bits = 0;

  bool isUniform() const { return bits == 0; }
  /// Something shows how it can differ, which takes a caller's argument if that is a parameter.
  bool isDivergent() const { return has(~Unclear); }
  bool has(std::uint32_t wanted) const { return (bits & wanted) != 0; }
  bool dependsOnParameter(unsigned index) const {
    return index < MostParameters && has(1U << (FirstParameterBit + index));
  }
  /// With what `argument` gives for each parameter's index in place of that parameter.
  Variation withArguments(llvm::function_ref<Variation(unsigned)> argument) const;
  /// Such as "threadIdx.x, n", with the names of the function's parameters.
  std::string print(const FunctionDecl &function) const;
};

/// How one function's values and branches depend on the thread, through data and control.
class Uniformity {
public:
  Uniformity(FunctionFacts &facts, Uniformities &others);

  Variation of(const Expr &expr) { return solve(nodeOf(expr)); }
  /// Of a variable in the version that starts at `since`. A loop's counter may be seen after it.
  Variation of(const VarDecl &variable, Position since);
  /// Of the symbols that are left in it, so what cancels does not count.
  Variation of(const Polynomial &value);
  /// Of whether control reaches the block.
  Variation ofReaching(const CFGBlock &block) { return solve(nodeOf({Kind::Reaching, &block})); }
  Variation ofResult();

private:
  enum class Kind : std::uint8_t { Expression, Version, Reaching, Leaving };
  enum class Passage : std::uint8_t { Plain, ThroughAddress, Blurred };
  struct Key {
    Kind kind;
    /// A statement, a block or a loop.
    const void *place;
    const VarDecl *variable = nullptr;
    unsigned index = 0;
  };
  struct Node {
    Key key;
    std::uint32_t bits = 0;
    bool blurs = false;
    SmallVector<std::pair<unsigned, Passage>, 2> users;
  };

  static std::uint32_t passed(std::uint32_t bits, Passage passage);
  unsigned nodeOf(Key key);
  unsigned nodeOf(const Stmt &stmt);
  Variation solve(unsigned node);
  void raise(unsigned node, std::uint32_t bits);
  void link(unsigned user, unsigned source, Passage passage = Passage::Plain);

  void expandExpression(unsigned node, const Stmt &stmt);
  void expandCall(unsigned node, const CallSite &call);
  void expandVersion(unsigned node, const VarDecl &variable, Position since);
  void expandJoin(unsigned node, const VarDecl &variable, const CFGBlock &join);
  void expandLeaving(unsigned node, const Loop &loop);
  bool linkCaptures(unsigned node, const CallSite &call);
  void linkArguments(unsigned node, const CallSite &call, Variation result);
  void linkChildren(unsigned node, const Stmt &stmt);
  void linkRead(unsigned node, const Access &read);
  void linkVersion(unsigned node, const VarDecl &variable, Position at, Passage passage);
  void linkBranch(unsigned node, const CFGBlock &block);
  void linkBranchesBetween(unsigned node, const CFGBlock &top, const CFGBlock &bottom);

  FunctionFacts &facts;
  Uniformities &others;
  std::vector<const Loop *> loopOfBlock;
  std::vector<Node> nodes;
  /// Most nodes are expressions, and those go by their number in the syntax tree. 0 for none yet.
  std::vector<unsigned> afterExpressions;
  llvm::DenseMap<std::tuple<Kind, const void *, const VarDecl *, unsigned>, unsigned> numbers;
  unsigned expanded = 0;
};

} // namespace clang::gputidy
