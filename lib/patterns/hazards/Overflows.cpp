#include "Testimony.h"

namespace clang::gputidy {

namespace {

constexpr Limit Candidates{64, "products that may overflow in one kernel"};

/// The first later access to global memory whose address holds the product's leading term.
const Touch *accessBy(const Sighting &sighting, const Polynomial &product, KernelModel &model) {
  Factors lead = std::ranges::max(product.terms(), {}, [](const Polynomial::Term &it) {
                   return std::pair(it.factors.size(), magnitude(it.coefficient));
                 }).factors;
  for (const Touch &touch : model.touches)
    if (touch.order > sighting.order && touch.object->space == Space::Global &&
        llvm::any_of(touch.offset.terms(), [&](const Polynomial::Term &it) {
          return std::ranges::includes(it.factors, lead);
        }))
      return &touch;
  return nullptr;
}

bool isUsual(const Polynomial &product, const KernelModel &model) {
  return llvm::any_of(llvm::zip(model.block, model.grid, model.scenario.block),
                      [&](const auto &it) {
                        const auto &[block, grid, extent] = it;
                        return product == block * extent || product == grid * extent;
                      });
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
    // An argument or a datum times a number is no sign that the author expects much.
    if (exceeds == Never || terms.has(product, Role::Opaque) ||
        (isScaled && (products == Sighting::Kind::Product ||
                      (!terms.has(product, Role::Index) && !isUsual(product, model)))))
      continue;
    seen.insert(it.expr);
    const Touch *touch =
        Candidates.isPassedBy(seen.size()) ? nullptr : accessBy(it, product, model);
    if (!touch)
      continue;
    Guard claim = guards.both(guards.both(touch->guard, it.guard), gridFits(model));
    claim = guards.both(claim, exceeds);
    // A search among products ends soonest where each factor has a given size.
    std::optional<Witness> witness;
    for (Integer size : {Integer(1) << 16, Integer(1) << 24, Integer(0)}) {
      const Polynomial &larger = terms.rangeOf(a).highest > terms.rangeOf(b).highest ? a : b;
      Guard hint = size == 0 || isScaled ? Always : guards.test(BO_EQ, larger, size);
      if (!witness)
        witness = inquiry.prover.find(guards.both(claim, hint)).witness;
    }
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
    overflow.isRemark = overflow.isUsual = isUsual(product, model);
    overflow.factors = {testimony.valueOf(a), testimony.valueOf(b)};
    overflow.access = touch->expr;
  }
  return found;
}

} // namespace clang::gputidy
