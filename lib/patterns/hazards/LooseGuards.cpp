#include "Testimony.h"
#include "gpu-tidy/analysis/syntax/Constants.h"
#include "gpu-tidy/target/DeviceCode.h"

#include "gpu-tidy/analysis/syntax/Operation.h"

#include "clang/Lex/Lexer.h"

namespace clang::gputidy {

namespace {

/// A comparison of a thread's or block's number in the grid with a count.
struct BoundTest {
  const Sighting *sighting;
  Polynomial index;
  Polynomial bound;
  /// The unknown of `index` whose coefficient is 1.
  SymbolId lead;
};

/// "" unless it is a plain variable or member.
StringRef nameOf(const Expr &expr) {
  const Expr &bare = *written(expr).IgnoreParenCasts();
  const auto *member = dyn_cast<MemberExpr>(&bare);
  return identifierOf(member ? member->getMemberDecl() : variableOf(bare));
}

bool hasAnyOf(StringRef name, ArrayRef<StringRef> words) {
  return llvm::any_of(words, [&](StringRef it) { return name.contains_insensitive(it); });
}

/// An assertion states what is allowed, and turns no thread away.
bool isAsserted(const Sighting &test) {
  const ASTContext &context = test.function->getASTContext();
  SourceLocation place = test.expr->getExprLoc();
  return place.isMacroID() &&
         Lexer::getImmediateMacroName(place, context.getSourceManager(), context.getLangOpts())
             .contains_insensitive("assert");
}

/// It has the sum `count + 1`, or a variable that was made from one.
bool holdsOneMore(const Stmt &node, const VarDecl &count, unsigned levels) {
  if (auto sum = binaryOf(node); sum && sum->opcode == BO_Add &&
                                 variableOf(written(*sum->left)) == &count &&
                                 integerConstantOf(*sum->right, count.getASTContext()) == 1)
    return true;
  const VarDecl *variable = isa<DeclRefExpr>(node) ? variableOf(cast<Expr>(node)) : nullptr;
  if (variable && variable->getInit() && levels > 0)
    return holdsOneMore(*variable->getInit(), count, levels - 1);
  return llvm::any_of(node.children(),
                      [&](const Stmt *it) { return it && holdsOneMore(*it, count, levels); });
}

class GuardSearch {
public:
  explicit GuardSearch(Inquiry &inquiry)
      : inquiry(inquiry), model(*inquiry.model), terms(inquiry.terms), guards(inquiry.guards) {}

  std::vector<Overrun> run() {
    static constexpr Limit Tests{16, "tests of the global index in one kernel"};
    llvm::DenseSet<Guard> seen;
    for (const Sighting &sighting : model.sightings) {
      auto test = sighting.kind == Sighting::Kind::IndexTest ? read(sighting) : std::nullopt;
      if (!test)
        continue;
      auto opcode = binaryOf(*sighting.expr)->opcode;
      bool isStrict = (opcode == BO_LT || opcode == BO_GE) == (test->index == sighting.operands[0]);
      Guard inside = guards.test(isStrict ? BO_LT : BO_LE, test->index, test->bound);
      if (!hasAny(inside->roles, Role::Index) || !seen.insert(inside).second)
        continue;
      if (Tests.isPassedBy(seen.size()))
        break;
      if (isStrict)
        findUnchecked(*test, inside);
      else if (!isAsserted(sighting) && !showsOneMore(*test) && !hostAddsOne(*test))
        findLoose(*test, inside);
    }
    return std::move(found);
  }

private:
  std::optional<BoundTest> read(const Sighting &sighting) {
    auto binary = binaryOf(*sighting.expr);
    for (unsigned side : {0, 1}) {
      const Polynomial &index = sighting.operands[side];
      const Polynomial &bound = sighting.operands[1 - side];
      StringRef name = nameOf(side == 0 ? *binary->right : *binary->left);
      if (terms.has(bound, OwnToThread | Role::Index | Role::Opaque) ||
          (bound.constantTerm() != 0 && !bound.constant()) || name.empty() ||
          hasAnyOf(name, {"last", "max", "end", "high", "upper", "stop"}) ||
          // The test of a block's number is no idiom, so the name has to show that it is against a
          // count.
          (!terms.has(index, Role::Thread) &&
           !hasAnyOf(name, {"num", "count", "size", "rows", "cols"})))
        continue;
      Polynomial start = index;
      for (SymbolId counter : unknownsIn(index, Role::Iteration, terms))
        start = terms.symbols().substitute(start, counter, 0);
      for (auto [thread, block, extent] :
           llvm::zip(model.thread, model.block, model.scenario.block))
        if (auto lead = index == block ? block.symbol() : thread.symbol();
            lead && (index == block || start == block * extent + thread))
          return BoundTest{&sighting, index, bound, *lead};
    }
    return std::nullopt;
  }

  static bool isUnder(const Touch &touch, Guard test) {
    return touch.object->space == Space::Global &&
           llvm::is_contained(conjunctsOf(touch.guard), test);
  }

  /// What the offset adds to a multiple of the index. Unknown if it is no such sum.
  Polynomial besideIndex(const Touch &touch, const BoundTest &test) {
    Polynomial scale = touch.offset.coefficientOf(test.lead);
    Polynomial rest = touch.offset - scale * test.index;
    return scale == 0 || unknownsIn(rest, Role::Index, terms).contains(test.lead)
               ? Polynomial::unknown()
               : rest;
  }

  /// The kernel counts from 1, treats the bound as an index, goes past it, or has rows of one more.
  bool showsOneMore(const BoundTest &test) {
    auto subtracts = [](const Polynomial &value) {
      return llvm::any_of(value.terms(), [](const auto &term) { return term.coefficient < 0; });
    };
    return llvm::any_of(model.touches, [&](const Touch &touch) {
      bool shows = touch.offset == test.bound * touch.size ||
                   (besideIndex(touch, test).isKnown() && subtracts(touch.offset));
      for (SymbolId id : unknownsIn(touch.offset, Role::Index, terms)) {
        Polynomial pitch = touch.offset.coefficientOf(id);
        auto more = pitch.constantTerm() > 0 && !pitch.constant()
                        ? pitch.variablePart().dividedBy(pitch.commonDivisor())
                        : Polynomial::unknown();
        shows |= more == test.bound;
      }
      forEachTest(touch.guard, [&](Guard it) {
        Polynomial part = it->test.slack.variablePart();
        bool isOrder = it->test.kind == Comparison::Kind::NotNegative;
        shows |= part == test.index || (!isOrder && part == test.index * -1);
        shows |= it == guards.test(BO_EQ, test.index, test.bound) ||
                 it == guards.test(BO_NE, test.index, test.bound) ||
                 it == guards.test(BO_LT, test.index, test.bound) ||
                 (it == guards.test(BO_GT, test.index, test.bound) &&
                  besideIndex(touch, test).isKnown() && isUnder(touch, it));
      });
      return shows;
    });
  }

  /// One of the launch's arguments is made from `n + 1`, most likely as its size.
  bool hostAddsOne(const BoundTest &test) const {
    const Launch *launch = model.scenario.launch;
    if (!launch)
      return false;
    BinaryOperation guard = *binaryOf(*test.sighting->expr);
    const VarDecl *bound =
        variableOf(written(test.index == test.sighting->operands[0] ? *guard.right : *guard.left));
    const Expr *argument = bound ? CallSite::of(*launch->expr)->argumentFor(*bound) : nullptr;
    const VarDecl *count = argument ? variableOf(written(*argument)) : nullptr;
    constexpr unsigned LongestChain = 4;
    return count && llvm::any_of(launch->expr->arguments(), [&](const Expr *it) {
             return holdsOneMore(*it, *count, LongestChain);
           });
  }

  /// As far as the allocation shows, the element at the bound is outside it.
  bool mayEndAtBound(const Touch &touch, const BoundTest &test) {
    const Polynomial &bytes = touch.object->bytes;
    Polynomial room = bytes - touch.offset.coefficientOf(test.lead) * test.bound;
    if (room.constant())
      return *room.constant() < touch.size;
    return !test.bound.constant() && (!bytes.isKnown() || bytes.constantTerm() == 0);
  }

  /// The first thread past the bound makes the access.
  std::optional<Overrun> overrunAtBound(const Touch &touch, const BoundTest &test) {
    Guard claim =
        guards.both(terms.certain(touch.guard), guards.test(BO_EQ, test.index, test.bound));
    auto witness = mayEndAtBound(touch, test)
                       ? inquiry.prover.findPreferring(claim, guards.test(BO_GT, test.bound, 1))
                       : std::nullopt;
    if (!witness)
      return std::nullopt;
    Testimony testimony(model, *witness);
    Overrun overrun;
    overrun.deed = testimony.of(touch);
    overrun.other = testimony.of(*test.sighting);
    overrun.values = testimony.argumentsIn(claim, touch.offset);
    return overrun;
  }

  void findLoose(const BoundTest &test, Guard inside) {
    for (const Touch &touch : model.touches)
      if (auto overrun = isUnder(touch, inside) && besideIndex(touch, test).isKnown()
                             ? overrunAtBound(touch, test)
                             : std::nullopt) {
        overrun->kind = Overrun::Kind::LooseGuard;
        std::swap(overrun->deed, overrun->other);
        found.push_back(std::move(*overrun));
        return;
      }
  }

  /// The grid is cut to this bound, so no array is meant to have an element for each thread.
  bool mayOverhang(const BoundTest &test) {
    UnknownSet counts = unknownsIn(test.bound, Role::Open, terms);
    UnknownSet extents;
    for (auto [grid, isLaunched] : llvm::zip(model.grid, model.hasLaunchedGrid))
      if (isLaunched)
        extents.set_union(unknownsIn(grid, Role::Open, terms));
    bool strides = llvm::any_of(model.touches, [&](const Touch &it) {
      return terms.has(it.offset, Role::Iteration) && it.offset.coefficientOf(test.lead) == it.size;
    });
    return terms.has(test.index, Role::Thread) && terms.has(test.index, Role::Block) && !strides &&
           llvm::all_of(extents, [&](SymbolId id) { return counts.contains(id); });
  }

  void findUnchecked(const BoundTest &test, Guard inside) {
    if (!mayOverhang(test))
      return;
    bool isChecked = false;
    std::optional<Overrun> first;
    for (const Touch &touch : model.touches) {
      if (touch.object->space != Space::Global || !(touch.offset == test.index * touch.size))
        continue;
      isChecked |= isUnder(touch, inside);
      bool hasOwnTest = false;
      forEachTest(touch.guard, [&](Guard it) { hasOwnTest |= hasAny(it->roles, Role::Thread); });
      auto overrun = isChecked && !hasOwnTest ? overrunAtBound(touch, test) : std::nullopt;
      if (overrun && first)
        addFellow(*first, touch.expr);
      else if (overrun)
        first = std::move(overrun);
    }
    if (first) {
      first->kind = Overrun::Kind::Unchecked;
      found.push_back(std::move(*first));
    }
  }

  Inquiry &inquiry;
  KernelModel &model;
  Terms &terms;
  Guards &guards;
  std::vector<Overrun> found;
};

} // namespace

std::vector<Overrun> findLooseGuards(Inquiry &inquiry) { return GuardSearch(inquiry).run(); }

} // namespace clang::gputidy
