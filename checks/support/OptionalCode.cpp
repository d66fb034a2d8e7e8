#include "OptionalCode.h"

#include "gpu-tidy/analysis/flow/Execution.h"

namespace clang::gputidy {
namespace {

bool isAssignment(tok::TokenKind kind) {
  return llvm::is_contained({tok::equal, tok::plusequal, tok::minusequal, tok::starequal,
                             tok::slashequal, tok::percentequal, tok::ampequal, tok::pipeequal,
                             tok::caretequal, tok::lesslessequal, tok::greatergreaterequal,
                             tok::plusplus, tok::minusminus},
                            kind);
}

/// The code between each directive and the next.
std::vector<std::vector<RawToken>> branchesOf(Span span, const Source &source) {
  std::vector<std::vector<RawToken>> branches(1);
  bool isDirective = true;
  for (const RawToken &token : source.tokensIn(span)) {
    if (token.startsLine)
      isDirective = token.kind == tok::hash;
    if (!isDirective)
      branches.back().push_back(token);
    else if (!branches.back().empty())
      branches.emplace_back();
  }
  branches.pop_back();
  return branches;
}

std::vector<const VarDecl *> variablesBefore(unsigned offset, const CheckContext &context) {
  std::vector<const VarDecl *> variables;
  llvm::append_range(variables, context.facts.function.parameters());
  for (Origin origin : context.facts.effects.origins())
    if (const VarDecl *variable = origin.variable();
        variable && variable->isLocalVarDecl() &&
        context.source.expansionOf(variable->getLocation()).begin < offset)
      variables.push_back(variable);
  return variables;
}

/// An operand ends just before that token, so the `&` there takes no address.
bool endsOperand(ArrayRef<RawToken> tokens, size_t at) {
  return at > 0 && llvm::is_contained(
                       {tok::raw_identifier, tok::numeric_constant, tok::r_paren, tok::r_square},
                       tokens[at - 1].kind);
}

/// The first token after the subscripts and members that follow a name.
tok::TokenKind afterParts(ArrayRef<RawToken> rest) {
  unsigned depth = 0;
  for (bool isMember = false; const RawToken &token : rest) {
    depth += token.kind == tok::l_square;
    bool selects = token.kind == tok::period || token.kind == tok::arrow;
    if (!std::exchange(isMember, selects) && !selects && depth == 0 && token.kind != tok::r_paren)
      return token.kind;
    depth -= token.kind == tok::r_square;
  }
  return tok::eof;
}

} // namespace

bool mayAffectLaterCode(const Conditional &conditional, const CheckContext &context) {
  // The analyses follow no float's value.
  llvm::StringSet<> followed;
  llvm::StringSet<> leadingToFloats;
  for (const VarDecl *variable : variablesBefore(conditional.span.begin, context))
    if (QualType type = variable->getType(); !type->isFloatingType())
      (type->getPointeeOrArrayElementType()->isFloatingType() ? leadingToFloats : followed)
          .insert(variable->getName());
  for (ArrayRef<RawToken> branch : branchesOf(conditional.span, context.source)) {
    if (branch.back().kind != tok::semi && branch.back().kind != tok::r_brace)
      return true;
    for (auto [at, token] : llvm::enumerate(branch.drop_back())) {
      StringRef word = context.source.text(token.span);
      tok::TokenKind before = at == 0 ? tok::semi : branch[at - 1].kind;
      bool isChanged = isAssignment(afterParts(branch.drop_front(at + 1))) ||
                       before == tok::plusplus || before == tok::minusminus;
      bool isDereferenced = branch[at + 1].kind == tok::l_square ||
                            (before == tok::star && branch[at + 1].kind != tok::plusplus &&
                             branch[at + 1].kind != tok::minusminus);
      // A namesake hides it, or a pointer or a reference is made to it.
      if (followed.contains(word) &&
          (conditional.declared.contains(word) ||
           (before == tok::amp && !endsOperand(branch, at - 1)) ||
           (at >= 3 && before == tok::equal && branch[at - 3].kind == tok::amp)))
        return true;
      if (llvm::is_contained<StringRef>({"return", "break", "continue", "goto"}, word) ||
          (isChanged &&
           (followed.contains(word) || (leadingToFloats.contains(word) && !isDereferenced))))
        return true;
    }
  }
  return false;
}

bool mayReviveVariable(const Conditional &conditional, const Loop &loop,
                       const CheckContext &context) {
  FunctionFacts &facts = context.facts;
  llvm::StringSet<> words;
  for (ArrayRef<RawToken> branch : branchesOf(conditional.span, context.source))
    for (const RawToken &token : branch)
      words.insert(context.source.text(token.span));
  return llvm::any_of(facts.effects.accessesIn(*loop.stmt), [&](const Access &it) {
    const VarDecl *variable = it.writes ? it.origin.variable() : nullptr;
    const Stmt *declaration = variable ? facts.tree.declarationOf(*variable) : nullptr;
    return variable && words.contains(variable->getName()) &&
           facts.definitions.isPlainLocal(*variable) &&
           !(declaration && facts.tree.contains(*loop.stmt, *declaration)) &&
           isDeadAfter(*variable, loop, facts);
  });
}

bool namesChosenObject(CheckContext &context) {
  const SourceManager &sources = context.facts.context.getSourceManager();
  return llvm::any_of(context.facts.tree.nodes(), [&](const Stmt *node) {
    const auto *name = dyn_cast<DeclRefExpr>(node);
    const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
    if (!variable || !variable->isLocalVarDeclOrParm() || name->isNonOdrUse())
      return false;
    if (sources.isMacroBodyExpansion(name->getLocation()) &&
        context.variants.ofText(name->getLocation()) == Variant::Value)
      return true;
    // Another branch may make it a second name of something.
    Span declaration = context.source.expansionOf(variable->getLocation());
    Span use = context.source.expansionOf(name->getLocation());
    return llvm::any_of(context.source.conditionals(), [&](const Conditional &it) {
      return it.span.contains(declaration) && !it.span.contains(use) &&
             (variable->getType()->isPointerType() || context.source.text(it.span).contains('&'));
    });
  });
}

} // namespace clang::gputidy
