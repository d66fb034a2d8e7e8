#pragma once

#include "gpu-tidy/analysis/values/Polynomial.h"

#include <map>
#include <vector>

namespace clang::gputidy {

/// The objects that traced code makes. Each has an address of its own, to which offsets are added.
class TracedMemory {
public:
  /// A value, or else the address of the untraced bytes that these are a copy of.
  struct Contents {
    Polynomial value = Polynomial::unknown();
    bool isElsewhere = false;
  };

  void add(const Polynomial &object) { objects[object]; }
  void write(const Polynomial &address, Integer size, Contents contents);
  void copy(const Polynomial &to, const Polynomial &from, Integer size);
  Contents read(const Polynomial &address, Integer size) const;

private:
  struct Store {
    Integer offset;
    Integer size;
    Contents contents;
  };

  /// The latest comes last.
  std::map<Polynomial, std::vector<Store>> objects;
};

} // namespace clang::gputidy
