#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <bit>
#include <vector>

namespace clang {
class Stmt;
} // namespace clang

namespace clang::gputidy {

/// Numbers nodes in the order they are added. Its table holds the numbers alone, in a quarter of a
/// `DenseMap`'s room, which would be more than the nodes themselves take.
class NodeNumbering {
public:
  explicit NodeNumbering(size_t likelySize) {
    order.reserve(likelySize);
    makeRoomFor(likelySize);
  }

  llvm::ArrayRef<const Stmt *> nodes() const { return order; }

  /// One past the last for a node that was not added.
  unsigned numberOf(const Stmt &node) const {
    unsigned number = table[slotOf(node)];
    return number == Free ? order.size() : number;
  }

  /// False if it has a number already.
  bool add(const Stmt &node) {
    unsigned &number = table[slotOf(node)];
    if (number != Free)
      return false;
    number = order.size();
    order.push_back(&node);
    if (order.size() * 2 > table.size())
      makeRoomFor(order.size() * 2);
    return true;
  }

private:
  static constexpr unsigned Free = ~0U;

  size_t slotOf(const Stmt &node) const {
    constexpr std::uint64_t GoldenRatio = 0x9e3779b97f4a7c15;
    size_t slot = reinterpret_cast<std::uintptr_t>(&node) * GoldenRatio >> shift;
    while (table[slot] != Free && order[table[slot]] != &node)
      slot = (slot + 1) & (table.size() - 1);
    return slot;
  }

  void makeRoomFor(size_t count) {
    table.assign(std::bit_ceil(std::max<size_t>(count * 2, 64)), Free);
    shift = 64 - std::countr_zero(table.size());
    for (unsigned number = 0; number < order.size(); ++number)
      table[slotOf(*order[number])] = number;
  }

  std::vector<const Stmt *> order;
  std::vector<unsigned> table;
  int shift = 0;
};

} // namespace clang::gputidy
