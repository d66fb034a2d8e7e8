// Copies, names and operators. Arithmetic.cpp has the integers.
#include "gpu-tidy/rewrite/CodeBuilder.h"

#include "gpu-tidy/analysis/syntax/NodeKinds.h"
#include "gpu-tidy/analysis/syntax/Operation.h"
#include "gpu-tidy/analysis/values/ValueUse.h"
#include "gpu-tidy/rewrite/ValueNames.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/MacroInfo.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

Code joined(std::string text, Precedence precedence, ArrayRef<Code> parts) {
  Code code{std::move(text), precedence};
  for (const Code &part : parts) {
    code.isAwkward |= part.isAwkward;
    code.variables.append(part.variables);
  }
  return code;
}

/// A number that the author wrote as such, perhaps with a sign. A macro may change one day.
bool isWrittenNumber(const Expr &outer) {
  const Expr &expr = written(outer);
  auto unary = unaryOf(expr);
  return !expr.getBeginLoc().isMacroID() &&
         (isa<IntegerLiteral>(expr) ||
          (unary && unary->opcode == UO_Minus && isWrittenNumber(*unary->operand)));
}

} // namespace

void CodeBuilder::requireSameNames(const Stmt &node, const Stmt &place,
                                   const Substitutions &substitutions) {
  Span whole = source.expansionOf(node.getSourceRange());
  std::vector<Edit> holes;
  for (const Expr *replaced : substitutions.keys())
    if (facts.tree.contains(node, *replaced))
      holes.push_back({source.expansionOf(replaced->getSourceRange())});
  holes.push_back({{whole.end, whole.end}});
  sortEdits(holes);
  auto require = [&](StringRef name) {
    if (!names.meansSame(name, node, place, moving))
      giveUp();
  };
  for (const Edit &hole : holes) {
    for (StringRef name : source.withMacrosExpanded({whole.begin, hole.span.begin}).names)
      require(name);
    whole.begin = std::max(whole.begin, hole.span.end);
  }
  // A macro can paste a name together. That of a type leaves no trace.
  for (auto [name, macro] :
       source.withMacrosExpanded(source.expansionOf(node.getSourceRange())).macros)
    if (llvm::any_of(macro->tokens(), [](const Token &it) { return it.is(tok::hashhash); }) &&
        llvm::any_of(facts.function.decls(), llvm::IsaPred<TypeDecl>))
      giveUp();
  for (const Stmt *part : facts.tree.nodesIn(node))
    if (isa<DeclRefExpr>(part) && part->getBeginLoc().isMacroID())
      require(identifierOf(namedBy(*part)));
}

Code CodeBuilder::copy(const Expr &expr, const Stmt &place, const Substitutions &substitutions) {
  if (const auto *whole = substitutions.find(&written(expr)); whole != substitutions.end())
    return whole->second;
  // Braces are no expression.
  if (hasFailed() || trustIn(expr, facts.tree) != Trust::Movable ||
      isa<InitListExpr>(written(expr))) {
    giveUp();
    return {.type = written(expr).getType()};
  }
  requireSameNames(expr, place, substitutions);
  Span span = spanOf(expr.getSourceRange());
  std::vector<Edit> changes = editsIn(span, substitutions);
  Code code{textOf(span, changes), precedenceOf(expr),
            written(expr).getType().getUnqualifiedType()};
  // HIP 5 has a class for each thread index.
  if (threadIndexOfType(code.type))
    code.type = ast.UnsignedIntTy;
  for (const Stmt *node : facts.tree.nodesIn(expr))
    if (const auto *name = dyn_cast<DeclRefExpr>(node);
        name && isa<VarDecl>(name->getDecl()) && !isFromSystem(*name->getDecl()))
      code.variables.push_back(name->getDecl());
  for (const auto &[node, other] : substitutions)
    code.isAwkward |= other.isAwkward && facts.tree.contains(expr, *node);
  code.original = changes.empty() ? &written(expr) : nullptr;
  if (auto type = IntegerType::of(code.type, ast)) {
    Interval known = facts.symbols.rangeOf(facts.values.valueOf(written(expr)));
    code.range = {std::max(known.lowest, type->range().lowest),
                  std::min(known.highest, type->range().highest)};
    code.isLiteral = isWrittenNumber(expr) && known.lowest == known.highest;
  }
  return code;
}

Code CodeBuilder::copyBare(const Expr &expr, const Stmt &place,
                           const Substitutions &substitutions) {
  const Expr &bare = written(expr);
  return copy(source.spanOf(bare) ? bare : facts.tree.withParentheses(bare), place, substitutions);
}

Code CodeBuilder::name(const VarDecl &variable) {
  Code code = name(identifierOf(&variable).str(), variable.getType().getUnqualifiedType());
  code.variables.push_back(&variable);
  // Any use of it shows what the name is to mean.
  for (const Access *use : facts.effects.accessesTo(Origin::of(variable)).take_front(2))
    noteSource(source.expansionOf(use->declared ? variable.getLocation()
                                                : use->spelling().getSourceRange()));
  return code;
}

Code CodeBuilder::name(std::string spelling, QualType type) const {
  auto integer = IntegerType::of(type, ast);
  return {std::move(spelling), Precedence::Postfix, type,
          integer ? integer->range() : Interval::everything()};
}

std::string CodeBuilder::sdkName(StringRef spelling) {
  if (spelling.empty() || !names.isSystems(&ast.Idents.get(spelling)))
    giveUp();
  return spelling.str();
}

std::string CodeBuilder::typeName(QualType type) {
  const auto *alias = dyn_cast<TypedefType>(type.getTypePtr());
  const TypedefNameDecl *decl = alias ? alias->getDecl() : nullptr;
  if (decl && decl->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
      !decl->getName().starts_with("_") && !decl->getUnderlyingType().hasQualifiers() &&
      names.isGlobal(decl->getDeclName()))
    return decl->getName().str();
  if (ASTContext::hasSameUnqualifiedType(type, ast.getSizeType()) &&
      names.isSystems(&ast.Idents.get("size_t")))
    return "size_t";
  if (!type->isBuiltinType() || type->isDependentType())
    giveUp();
  return type.getCanonicalType().getUnqualifiedType().getAsString(ast.getPrintingPolicy());
}

Code CodeBuilder::binary(BinaryOperatorKind opcode, const Code &left, const Code &right,
                         QualType type) {
  Precedence own = precedenceOf(opcode);
  bool assigns = own == Precedence::Assignment;
  Code code =
      joined(left.within(assigns ? Precedence::Prefix : precedenceOfOperand(opcode, true)) +
                 (opcode == BO_Comma ? "" : " ") + BinaryOperator::getOpcodeStr(opcode).str() +
                 " " + right.within(assigns ? own : precedenceOfOperand(opcode, false)),
             own, {left, right});
  code.type = type;
  return code;
}

Code CodeBuilder::prefix(UnaryOperatorKind opcode, const Code &operand) {
  StringRef sign = UnaryOperator::getOpcodeStr(opcode);
  std::string text = operand.within(Precedence::Prefix);
  return joined(sign.str() + (wouldFuse(sign, text) ? "(" + text + ")" : text), Precedence::Prefix,
                operand);
}

Code CodeBuilder::choice(const Code &test, const Code &whenTrue, const Code &whenFalse) {
  return joined(test.within(Precedence::LogicalOr) + " ? " +
                    whenTrue.within(Precedence::LogicalOr) + " : " +
                    whenFalse.within(Precedence::LogicalOr),
                Precedence::Conditional, {test, whenTrue, whenFalse});
}

Code CodeBuilder::subscript(const Code &base, const Code &index) {
  return joined(base.within(Precedence::Postfix) + "[" + index.within(Precedence::Assignment) + "]",
                Precedence::Postfix, {base, index});
}

Code CodeBuilder::member(const Code &object, StringRef field) {
  return joined(object.within(Precedence::Postfix) + "." + field.str(), Precedence::Postfix,
                object);
}

Code CodeBuilder::call(const std::string &callee, ArrayRef<Code> arguments, StringRef brackets) {
  auto texts = llvm::map_to_vector(
      arguments, [](const Code &it) { return it.within(Precedence::Assignment); });
  return joined(callee + brackets.front() + llvm::join(texts, ", ") + brackets.back(),
                Precedence::Postfix, arguments);
}

Code CodeBuilder::cast(StringRef keyword, const std::string &type, const Code &operand) {
  return call(keyword.str() + "<" + type + ">", operand);
}

std::string CodeBuilder::emit(const Code &code, Precedence loosest) {
  if (code.isAwkward)
    markAwkward();
  return code.within(loosest);
}

std::string CodeBuilder::declaration(const std::string &declarator, const Code &value,
                                     QualType type) {
  return declarator + " = " +
         emit(type.isNull() ? value : beforeConversionTo(value, type), Precedence::Assignment) +
         ";";
}

std::string CodeBuilder::statement(const Code &code) { return emit(code, Precedence::Comma) + ";"; }

/// With a name in it, `T(name)` declares that name wherever a declaration can stand.
static bool mayBecomeDeclarator(const Expr &expr, const SyntaxTree &tree) {
  const Stmt *user = tree.userOf(expr);
  while (isa_and_nonnull<UnaryOperator, ArraySubscriptExpr>(user) ||
         (isa_and_nonnull<CXXConstructExpr>(user) && !isa<CXXTemporaryObjectExpr>(user) &&
          isa_and_nonnull<CXXFunctionalCastExpr>(tree.userOf(*cast<Expr>(user)))))
    user = tree.userOf(*cast<Expr>(user));
  if (!isa_and_nonnull<CXXFunctionalCastExpr, CXXTemporaryObjectExpr, CXXUnresolvedConstructExpr>(
          user))
    return false;
  const Stmt *whole = user;
  while (isa_and_nonnull<Expr>(tree.parentOf(*whole)))
    whole = tree.parentOf(*whole);
  const auto *declaration = dyn_cast_or_null<DeclStmt>(tree.parentOf(*whole));
  if (!declaration)
    return whole->getBeginLoc() == user->getBeginLoc() &&
           !isa_and_nonnull<ReturnStmt>(tree.parentOf(*whole));
  return llvm::any_of(declaration->decls(), [](const Decl *decl) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    return variable && variable->getInitStyle() != VarDecl::CInit &&
           variable->getInitStyle() != VarDecl::ListInit;
  });
}

Edit CodeBuilder::editFor(const Expr &expr, const Code &code) {
  if ((!code.isSameObject && !isOnlyValueUsed(expr, facts)) ||
      mayBecomeDeclarator(expr, facts.tree))
    giveUp();
  const Expr &outer = facts.tree.withParentheses(expr);
  // Parentheses can change what `decltype(auto)` deduces.
  const Expr &target = source.spanOf(outer) && (!code.isSameObject ||
                                                isa_and_nonnull<Expr>(facts.tree.parentOf(outer)) ||
                                                !source.spanOf(expr))
                           ? outer
                           : expr;
  Span span = spanOf(target.getSourceRange());
  std::string text = emit(code, precedenceAt(target, facts.tree));
  StringRef before = source.text({source.lineStart(span.begin), span.begin});
  StringRef after = source.text({span.end, source.lineEnd(span.end)});
  if (wouldFuse(before, text))
    text = code.precedence == Precedence::Prefix ? "(" + text + ")" : " " + text;
  return {span, wouldFuse(text, after) ? text + " " : text};
}

std::vector<Edit> CodeBuilder::editsIn(Span span, const Substitutions &substitutions) {
  std::vector<Edit> edits;
  auto isInsideAnother = [&](const Expr *node) {
    for (const Stmt *outer = facts.tree.parentOf(*node); isa_and_nonnull<Expr>(outer);
         outer = facts.tree.parentOf(*outer))
      if (substitutions.contains(llvm::cast<Expr>(outer)))
        return true;
    return false;
  };
  for (const auto &[node, code] : substitutions)
    if (span.contains(source.expansionOf(node->getSourceRange())) && !isInsideAnother(node))
      edits.push_back(editFor(*node, code));
  return edits;
}

void CodeBuilder::replace(const Expr &expr, const Code &code) {
  Edit edit = editFor(expr, code);
  // What it drops must not have done anything but give a value.
  if (trustIn(expr, facts.tree) != Trust::Movable ||
      source.withMacrosExpanded(edit.span).names.contains("__COUNTER__"))
    giveUp();
  replace(edit.span, std::move(edit.text));
}

} // namespace clang::gputidy
