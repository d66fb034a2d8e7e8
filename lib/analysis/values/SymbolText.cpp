// The part of Symbols that spells polynomials for messages.
#include "gpu-tidy/analysis/values/Symbols.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {

using Kind = Symbol::Kind;

/// For what a library's view holds. The names of its arrays mean nothing to its users.
static std::string nameOfPart(const Symbol &part, StringRef object) {
  const auto *field = dyn_cast<FieldDecl>(part.decl);
  bool isThis = object.starts_with("operator");
  if (field && !field->getType()->isArrayType())
    return (isThis ? "" : object.str() + ".") + field->getNameAsString();
  std::string what = field && field->getName().contains_insensitive("stride") ? "stride" : "extent";
  return isThis ? "a view's " + what : what + "(" + object.str() + ")";
}

std::string Symbols::print(const Symbol &symbol) const {
  auto operand = [&](unsigned index) {
    const Polynomial &value = symbol.operands[index];
    return value.symbol() || value.constant() ? print(value) : "(" + print(value) + ")";
  };
  switch (symbol.kind) {
  case Kind::Named:
    return symbol.operands.empty() ? symbol.decl->getNameAsString()
                                   : nameOfPart(symbol, print(symbol.operands[0].variablePart()));
  case Kind::Thread:
    return symbol.index.spelling();
  case Kind::Stored:
  case Kind::Opaque: {
    if (!symbol.expr)
      return operand(0);
    std::string text;
    llvm::raw_string_ostream out(text);
    PrintingPolicy policy{LangOptions()};
    policy.SuppressImplicitBase = true;
    symbol.expr->printPretty(out, nullptr, policy);
    return isa<BinaryOperator, ConditionalOperator>(symbol.expr) ? "(" + text + ")" : text;
  }
  case Kind::Wrapped:
    return operand(0);
  case Kind::Minimum:
  case Kind::Maximum:
    return (symbol.kind == Kind::Minimum ? "min(" : "max(") + print(symbol.operands[0]) + ", " +
           print(symbol.operands[1]) + ")";
  case Kind::PowerOfTwo:
    return "(1 << " + operand(1) + ")";
  case Kind::Quotient:
    return "(" + operand(0) + " / " + operand(1) + ")";
  case Kind::Remainder:
    return "(" + operand(0) + " % " + operand(1) + ")";
  case Kind::Variable:
    return "?";
  case Kind::Lane:
    return "lane";
  case Kind::Or:
  case Kind::Xor:
    return "(" + operand(0) + (symbol.kind == Kind::Or ? " | " : " ^ ") + operand(1) + ")";
  default:
    return "(" + operand(0) + (symbol.kind == Kind::And ? " & " : " >> ") + operand(1) + ")";
  }
}

std::string Symbols::print(const Polynomial &value) const {
  if (!value.isKnown())
    return "?";
  std::string text;
  for (const Polynomial::Term &term : value.termsAsRead()) {
    SmallVector<std::string> factors;
    if (magnitude(term.coefficient) != 1 || term.factors.empty())
      factors.push_back(toString(magnitude(term.coefficient)));
    for (SymbolId id : term.factors)
      factors.push_back(print(symbols[id]));
    if (term.coefficient < 0)
      text += text.empty() ? "-" : " - ";
    else if (!text.empty())
      text += " + ";
    text += llvm::join(factors, " * ");
  }
  return text.empty() ? "0" : text;
}

} // namespace clang::gputidy
