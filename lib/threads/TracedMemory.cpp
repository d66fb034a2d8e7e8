#include "TracedMemory.h"

#include "llvm/ADT/STLExtras.h"

namespace clang::gputidy {

void TracedMemory::write(const Polynomial &address, Integer size, Contents contents) {
  if (auto object = objects.find(address.variablePart());
      address.isKnown() && object != objects.end() && size > 0)
    object->second.push_back({address.constantTerm(), size, std::move(contents)});
}

void TracedMemory::copy(const Polynomial &to, const Polynomial &from, Integer size) {
  auto source = from.isKnown() ? objects.find(from.variablePart()) : objects.end();
  if (source == objects.end())
    return write(to, size, {from, true});
  for (const Store &store : std::vector(source->second)) {
    Integer begin = std::max(store.offset, from.constantTerm());
    Integer end = std::min(store.offset + store.size, from.constantTerm() + size);
    Contents part = end - begin == store.size ? store.contents : Contents();
    if (store.contents.isElsewhere)
      part = {store.contents.value + (begin - store.offset), true};
    write(to + (begin - from.constantTerm()), end - begin, part);
  }
}

TracedMemory::Contents TracedMemory::read(const Polynomial &address, Integer size) const {
  auto object = address.isKnown() ? objects.find(address.variablePart()) : objects.end();
  if (object == objects.end())
    return {address, true};
  for (const Store &store : llvm::reverse(object->second)) {
    Integer within = address.constantTerm() - store.offset;
    if (within >= store.size || within + size <= 0)
      continue;
    if (store.contents.isElsewhere)
      return {store.contents.value + within, true};
    return within == 0 && size == store.size ? store.contents : Contents();
  }
  return {};
}

} // namespace clang::gputidy
