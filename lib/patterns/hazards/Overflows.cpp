#include "Testimony.h"

namespace clang::gputidy {

namespace {

constexpr Limit Candidates{64, "products that may overflow in one kernel"};

Polynomial::Term leadOf(const Polynomial &product) {
  return std::ranges::max(product.terms(), {}, [](const Polynomial::Term &it) {
    return std::pair(it.factors.size(), magnitude(it.coefficient));
  });
}

/// The first later access to global memory whose address holds a multiple of this term.
const Touch *accessBy(const Sighting &sighting, const Polynomial::Term &lead, KernelModel &model) {
  for (const Touch &touch : model.touches)
    if (touch.order > sighting.order && touch.object->space == Space::Global &&
        llvm::any_of(touch.offset.terms(), [&](const Polynomial::Term &it) {
          return std::ranges::includes(it.factors, lead.factors) &&
                 it.coefficient % lead.coefficient == 0;
        }))
      return &touch;
  return nullptr;
}

/// The wide value is multiplied by another extent, so the product counts rows and not elements.
bool countsRows(const Touch &touch, const Factors &lead) {
  return llvm::all_of(touch.offset.terms(), [&](const Polynomial::Term &it) {
    return !std::ranges::includes(it.factors, lead) || it.factors.size() > lead.size();
  });
}

/// The product is a place within one slice, and the slice's own start is worked out in 64 bits.
bool staysInSlice(const Touch &touch, const Factors &lead, const KernelModel &model) {
  auto isNarrow = [&](const Polynomial::Term &term) {
    return llvm::any_of(model.sightings, [&](const Sighting &it) {
      return it.kind == Sighting::Kind::WidenedProduct &&
             llvm::any_of((it.operands[0] * it.operands[1]).terms(),
                          [&](const Polynomial::Term &own) { return own.factors == term.factors; });
    });
  };
  return llvm::any_of(touch.offset.terms(), [&](const Polynomial::Term &it) {
    return it.factors.size() > lead.size() && !isNarrow(it) &&
           (lead.size() == 1 ||
            llvm::any_of(lead, [&](SymbolId id) { return llvm::is_contained(it.factors, id); }));
  });
}

/// A search ends soonest where all factors but the widest have a given size.
std::optional<Witness> witnessOf(Guard claim, const Factors &factors, Inquiry &inquiry) {
  auto highest = [&](SymbolId id) { return inquiry.terms.symbols()[id].range.highest; };
  SymbolId widest = std::ranges::max(factors, {}, highest);
  for (Integer size : {1024, 2}) {
    Guard hinted = claim;
    for (SymbolId id : factors)
      if (id != widest)
        hinted = inquiry.guards.both(
            hinted, inquiry.guards.test(BO_EQ, Polynomial::of(id), std::min(size, highest(id))));
    if (const auto &witness = inquiry.prover.find(hinted).witness)
      return witness;
  }
  return inquiry.prover.find(claim).witness;
}

bool isUsual(const Polynomial &product, const KernelModel &model) {
  return llvm::any_of(llvm::zip(model.block, model.grid, model.scenario.block),
                      [&](const auto &it) {
                        const auto &[block, grid, extent] = it;
                        return product == block * extent || product == grid * extent;
                      });
}

bool followsGrid(const Polynomial &product, Terms &terms) {
  return terms.has(product, Role::Index) && terms.has(product, Role::Block | Role::Thread);
}

/// An `int` that is converted for an unsigned product is no larger for that.
Guard factorsFit(const Sighting &sighting, Terms &terms) {
  Guard all = Always;
  if (const auto *product = dyn_cast<BinaryOperator>(sighting.expr))
    for (auto [index, factor] : llvm::enumerate(std::array{product->getLHS(), product->getRHS()}))
      if (auto type = terms.integerType(written(*factor).getType()))
        all = terms.guards.both(
            all, terms.guards.test(BO_LE, sighting.operands[index], type->range().highest));
  return all;
}

/// AMD counts a grid in threads, in 32 bits.
Guard gridFits(KernelModel &model) {
  Guards &guards = model.terms.guards;
  return model.target.vendor == Dialect::Hip
             ? guards.test(BO_LE, model.grid[0] * model.scenario.block[0], UINT32_MAX)
             : Always;
}

} // namespace

std::vector<IndexOverflow> findOverflows(Inquiry &inquiry, Sighting::Kind products) {
  KernelModel &model = *inquiry.model;
  Terms &terms = inquiry.terms;
  Guards &guards = inquiry.guards;
  std::vector<IndexOverflow> found;
  llvm::DenseSet<const Expr *> seen;
  for (const Sighting &it : model.sightings) {
    if (it.kind != products || seen.contains(it.expr))
      continue;
    const Polynomial &a = it.operands[0];
    const Polynomial &b = it.operands[1];
    Polynomial product = a * b;
    Guard exceeds =
        guards.test(BO_GT, product, terms.integerType(it.expr->getType())->range().highest);
    bool isScaled = a.constant() || b.constant();
    // An argument, a datum or a counter times a number is no sign that the author expects much.
    if (exceeds == Never || product.constant() || terms.has(product, Role::Opaque) ||
        (isScaled && (products == Sighting::Kind::Product ||
                      (!followsGrid(product, terms) && !isUsual(product, model)))))
      continue;
    seen.insert(it.expr);
    Polynomial::Term lead = leadOf(product);
    const Touch *touch = Candidates.isPassedBy(seen.size()) ? nullptr : accessBy(it, lead, model);
    if (!touch)
      continue;
    Guard claim = guards.both(guards.both(touch->guard, it.guard), gridFits(model));
    claim = guards.both(guards.both(claim, exceeds), factorsFit(it, terms));
    std::optional<Witness> witness = witnessOf(claim, lead.factors, inquiry);
    if (!witness)
      continue;
    if (auto usual = llvm::find_if(found, std::mem_fn(&IndexOverflow::isUsual));
        usual != found.end() && isUsual(product, model)) {
      addFellow(*usual, it.expr);
      continue;
    }
    Testimony testimony(model, *witness);
    IndexOverflow &overflow = found.emplace_back();
    overflow.deed = testimony.of(it);
    overflow.isUsual = isUsual(product, model);
    overflow.isRemark = overflow.isUsual || countsRows(*touch, lead.factors) ||
                        staysInSlice(*touch, lead.factors, model);
    overflow.factors = {testimony.valueOf(a), testimony.valueOf(b)};
    overflow.access = touch->expr;
  }
  return found;
}

} // namespace clang::gputidy
