#pragma once

#include "Searches.h"

#include "gpu-tidy/prove/ThreadPair.h"

namespace clang::gputidy {

/// Puts a witness into words.
class Testimony {
public:
  /// With `pair`, it speaks of the second thread.
  Testimony(KernelModel &model, const Witness &witness, ThreadPair *pair = nullptr)
      : model(model), witness(witness), pair(pair) {}

  Deed of(const Moment &moment, bool namesBlock = false) const;
  /// `loop` is the one whose iteration to name; by default the innermost that moves the access.
  Deed of(const Touch &touch, bool namesBlock = false, const Nest *loop = nullptr) const;
  /// Such as ", with n = 65 and m = 2", for the arguments in them. "" for none.
  std::string argumentsIn(Guard claim, const Polynomial &value = {}) const;
  Integer valueOf(const Polynomial &value) const;

private:
  std::string placeAmong(const std::array<Polynomial, 3> &axes) const;
  std::string elementOf(const Touch &touch) const;

  KernelModel &model;
  const Witness &witness;
  ThreadPair *pair;
};

} // namespace clang::gputidy
