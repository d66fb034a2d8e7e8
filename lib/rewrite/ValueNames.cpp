#include "gpu-tidy/rewrite/ValueNames.h"

#include "gpu-tidy/analysis/syntax/SyntaxTree.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

constexpr size_t LongestName = 24;

const Expr &stripped(const Expr &expr) {
  const Expr *inner = expr.IgnoreUnlessSpelledInSource()->IgnoreParenCasts();
  return inner == &expr ? expr : stripped(*inner);
}

std::string joined(StringRef first, StringRef second) {
  if (first.empty() || second.empty())
    return (first + second).str();
  return (first + "_" + second).str();
}

StringRef withoutFloatSuffix(StringRef name) {
  bool isFloatVariant = name.size() > 3 && name.ends_with("f") && !name.ends_with("ff") &&
                        !name.ends_with("lf") && !name.ends_with("of");
  return isFloatVariant ? name.drop_back() : name;
}

std::string wordsForOperator(const BinaryOperator &binary) {
  std::string left = subjectOf(*binary.getLHS());
  std::string right = subjectOf(*binary.getRHS());
  if (binary.isEqualityOp())
    return joined(left.empty() ? right : left, binary.getOpcode() == BO_EQ ? "matches" : "differs");
  if (binary.isComparisonOp() || binary.isLogicalOp())
    return joined(left.empty() ? right : left, "test");
  if (binary.getOpcode() == BO_Div && left.empty())
    return joined("inv", right);
  if (binary.getOpcode() == BO_Div)
    return right.empty() ? joined(left, "scaled") : joined(joined(left, "over"), right);
  if (binary.getOpcode() == BO_Rem)
    return joined(joined(left, "mod"), right);
  if (binary.getOpcode() == BO_Mul && !left.empty() && !right.empty())
    return joined(left, left == right ? "squared" : right);
  return joined(left.empty() ? right : left, binary.getOpcode() == BO_Mul ? "scaled" : "term");
}

/// For a number, a name, or a name and a number added to it. Otherwise "".
std::string wordsForIndex(const Expr &value) {
  const Expr &index = stripped(value);
  if (const auto *literal = dyn_cast<IntegerLiteral>(&index))
    return llvm::toString(literal->getValue(), 10, false);
  if (const auto *sum = dyn_cast<BinaryOperator>(&index);
      sum && sum->isAdditiveOp() && isa<DeclRefExpr>(stripped(*sum->getLHS())) &&
      isa<IntegerLiteral>(stripped(*sum->getRHS())))
    return joined(joined(subjectOf(*sum->getLHS()), sum->getOpcode() == BO_Sub ? "minus" : ""),
                  wordsForIndex(*sum->getRHS()));
  return isa<DeclRefExpr>(index) ? subjectOf(index) : "";
}

std::string describe(const Expr &value) {
  const Expr &expr = stripped(value);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expr)) {
    std::string index = wordsForIndex(*element->getRHS());
    return joined(subjectOf(expr), index.empty() ? "value" : index);
  }
  if (const auto *member = dyn_cast<MemberExpr>(&expr); member && !member->isImplicitAccess())
    return joined(subjectOf(*member->getBase()), identifierOf(member->getMemberDecl()));
  if (const auto *binary = dyn_cast<BinaryOperator>(&expr))
    return wordsForOperator(*binary);
  if (const auto *call = dyn_cast<CallExpr>(&expr)) {
    StringRef callee = withoutFloatSuffix(identifierOf(call->getDirectCallee()).ltrim('_'));
    if (!callee.empty() && callee != "ldg")
      return joined(callee, subjectOf(expr).empty() ? "value" : subjectOf(expr));
  }
  return joined(subjectOf(expr), "value");
}

/// Its declaration spells a built-in type in so many words.
bool hasPlainType(const NamedDecl &decl) {
  const auto *declarator = dyn_cast<DeclaratorDecl>(&decl);
  if (!declarator)
    return true;
  if (isFromSystem(decl))
    return true;
  const auto *function = dyn_cast<FunctionDecl>(&decl);
  const Type *type = (function ? function->getReturnType() : declarator->getType())
                         .getNonReferenceType()
                         .getTypePtr();
  while (isa<PointerType, ArrayType, DecayedType>(type))
    type = (isa<ArrayType>(type) ? cast<ArrayType>(type)->getElementType() : type->getPointeeType())
               .getTypePtr();
  return type->isRecordType() ||
         (isa<BuiltinType>(type) && !declarator->getTypeSpecStartLoc().isMacroID());
}

bool hasPlainTypes(const Stmt &node) {
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&node))
    return hasPlainTypes(*element->getBase());
  if (const auto *cast = dyn_cast<ExplicitCastExpr>(&node))
    return isa<BuiltinType>(cast->getTypeAsWritten().getTypePtr()) &&
           !cast->getTypeInfoAsWritten()->getTypeLoc().getBeginLoc().isMacroID();
  if (const NamedDecl *decl = namedBy(node); decl && !hasPlainType(*decl))
    return false;
  if (isa<FloatingLiteral>(node) && node.getBeginLoc().isMacroID())
    return false;
  return llvm::all_of(node.children(),
                      [](const Stmt *child) { return !child || hasPlainTypes(*child); });
}

} // namespace

std::string subjectOf(const Expr &value) {
  const Expr &expr = stripped(value);
  const NamedDecl *decl = namedBy(expr);
  StringRef name =
      isa_and_nonnull<VarDecl, FieldDecl, BindingDecl>(decl) ? identifierOf(decl).trim('_') : "";
  // A component's `x` says little without its vector's name.
  if (name.size() > 1 || (!name.empty() && !isa<MemberExpr>(expr)))
    return name.str();
  for (const Stmt *child : expr.children())
    if (const auto *operand = dyn_cast_or_null<Expr>(child))
      if (std::string subject = subjectOf(*operand); !subject.empty())
        return joined(subject, name);
  return name.str();
}

std::string wordsFor(const Expr &value) {
  std::string words = describe(value);
  return words.size() <= LongestName ? words : joined(subjectOf(value), "value");
}

std::string typeNameFor(const Expr &value, const ASTContext &context) {
  QualType type = value.getType().getCanonicalType().getUnqualifiedType();
  if (!isa<BuiltinType>(type) || type->isDependentType() || !hasPlainTypes(value))
    return "auto";
  return type.getAsString(context.getPrintingPolicy());
}

} // namespace clang::gputidy
