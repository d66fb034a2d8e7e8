#include "OptionalCode.h"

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

/// Those declared before the offset, whose values or contents the analyses follow.
llvm::StringSet<> numbersBefore(unsigned offset, const CheckContext &context) {
  llvm::StringSet<> names;
  auto add = [&](const VarDecl *variable) {
    if (variable && !variable->getType()->getPointeeOrArrayElementType()->isFloatingType() &&
        context.source.expansionOf(variable->getLocation()).begin < offset)
      names.insert(variable->getName());
  };
  llvm::for_each(context.facts.function.parameters(), add);
  for (const Access &access : context.facts.effects.accesses())
    add(access.declared);
  return names;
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
  llvm::StringSet<> numbers = numbersBefore(conditional.span.begin, context);
  for (ArrayRef<RawToken> branch : branchesOf(conditional.span, context.source)) {
    if (branch.back().kind != tok::semi && branch.back().kind != tok::r_brace)
      return true;
    for (auto [at, token] : llvm::enumerate(branch.drop_back())) {
      StringRef word = context.source.text(token.span);
      tok::TokenKind before = at == 0 ? tok::semi : branch[at - 1].kind;
      bool isChanged = isAssignment(afterParts(branch.drop_front(at + 1))) ||
                       before == tok::plusplus || before == tok::minusminus;
      if (llvm::is_contained<StringRef>({"return", "break", "continue", "goto"}, word) ||
          (isChanged && numbers.contains(word)))
        return true;
    }
  }
  return false;
}

} // namespace clang::gputidy
