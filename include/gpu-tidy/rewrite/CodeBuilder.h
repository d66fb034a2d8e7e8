#pragma once

#include "gpu-tidy/analysis/FunctionFacts.h"
#include "gpu-tidy/rewrite/Code.h"
#include "gpu-tidy/rewrite/FixBuilder.h"

#include "llvm/ADT/MapVector.h"

namespace clang::gputidy {

/// Other code to show in place of some nodes.
using Substitutions = llvm::MapVector<const Expr *, Code>;

/// Makes every expression of a fix. It knows precedence, the type that each step computes in, which
/// tokens may touch, and what a name means where. Whatever it is unsure of gives up the fix.
class CodeBuilder : public FixBuilder {
public:
  CodeBuilder(FunctionFacts &facts, const Source &source, const Names &names)
      : FixBuilder(source, names), facts(facts), ast(facts.context) {}

  /// The fix moves this declaration out, so its name will be in sight of all the new code.
  void noteMoving(const Decl &decl) { moving.push_back(&decl); }
  /// Requires that the node's text, but for the substitutions, means the same just before `place`.
  void requireSameNames(const Stmt &node, const Stmt &place,
                        const Substitutions &substitutions = {});
  /// The expression, for evaluation just before `place`.
  Code copy(const Expr &expr, const Stmt &place, const Substitutions &substitutions = {});
  /// Likewise, without the parentheses around it.
  Code copyBare(const Expr &expr, const Stmt &place, const Substitutions &substitutions = {});
  /// A variable that is in sight wherever the code goes.
  Code name(const VarDecl &variable);
  /// One that the fix declares.
  Code name(std::string spelling, QualType type = {}) const;
  /// A type or function of the SDK, which nothing of the user's may hide.
  std::string sdkName(StringRef spelling);
  std::string typeName(QualType type);

  /// An `int` where it fits one.
  Code number(Integer value) const;
  /// Of exactly this type, which has to hold it.
  Code literal(Integer value, QualType type);
  /// The value that a conversion to the integer type gives, though perhaps in another type.
  Code converted(const Code &code, QualType type);
  /// Likewise, in that very type.
  Code exactly(const Code &code, QualType type);
  /// `+`, `-`, `*` or `<<` on integers, as if computed in `type`, and as simple as that allows.
  Code arithmetic(BinaryOperatorKind opcode, const Code &left, const Code &right, QualType type);
  Code negated(const Code &operand, QualType type);
  /// As if both sides were converted to `type`.
  Code comparison(BinaryOperatorKind opcode, const Code &left, const Code &right, QualType type);

  /// These write what they are told, and leave the types to the language.
  static Code binary(BinaryOperatorKind opcode, const Code &left, const Code &right,
                     QualType type = {});
  static Code prefix(UnaryOperatorKind opcode, const Code &operand);
  static Code choice(const Code &test, const Code &whenTrue, const Code &whenFalse);
  static Code subscript(const Code &base, const Code &index);
  static Code member(const Code &object, StringRef field);
  static Code call(const std::string &callee, ArrayRef<Code> arguments, StringRef brackets = "()");
  /// Such as `static_cast<float>(x)`.
  static Code cast(StringRef keyword, const std::string &type, const Code &operand);

  /// `declarator = value;`. An integer `type` is that of the variable.
  std::string declaration(const std::string &declarator, const Code &value, QualType type = {});
  std::string statement(const Code &code);
  /// Its text, as it goes into the fix.
  std::string emit(const Code &code, Precedence loosest);

  /// Takes the parentheses around `expr` along, and adds those that `code` needs there.
  Edit editFor(const Expr &expr, const Code &code);
  /// For the substitutions that fall inside the span.
  std::vector<Edit> editsIn(Span span, const Substitutions &substitutions);
  void replace(const Expr &expr, const Code &code);
  using FixBuilder::replace;

private:
  IntegerType integerType(QualType type);
  QualType commonType(QualType a, QualType b) const;
  bool isAlike(QualType a, QualType b) { return integerType(a).range() == integerType(b).range(); }
  void requireBuiltIn(BinaryOperatorKind opcode, const Code &left, const Code &right);
  Code castTo(const Code &code, QualType type);
  const Code &beforeConversionTo(const Code &code, QualType type);
  std::pair<Code, Code> meetingIn(QualType type, const Code &left, const Code &right);
  std::optional<Code> simplified(BinaryOperatorKind opcode, const Code &left, const Code &right,
                                 QualType type);

  FunctionFacts &facts;
  ASTContext &ast;
  SmallVector<const Decl *> moving;
};

} // namespace clang::gputidy
