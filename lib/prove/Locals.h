#pragma once

#include "gpu-tidy/prove/KernelModel.h"

namespace clang::gputidy {

/// What one thread's own variables hold. Each store keeps the condition under which it is made, so
/// branches and jumps need no copies of the state.
class Locals {
public:
  /// Some bytes of one variable. The type is null where they are not one value.
  struct Cell {
    const MemoryObject *object = nullptr;
    Integer offset = 0;
    Integer size = 0;
    QualType type;

    bool operator==(const Cell &other) const {
      return object == other.object && offset == other.offset && size == other.size;
    }
  };
  struct Checkpoint {
    size_t stores = 0;
    size_t objects = 0;
  };

  explicit Locals(KernelModel &model) : model(model), terms(model.terms) {}

  MemoryObject &create(QualType type, const VarDecl *variable);
  void write(const Cell &cell, const Polynomial &value, Guard path);
  Polynomial read(const Cell &cell, Guard path);
  /// For an offset that is not a number.
  void writeSomewhere(const MemoryObject &object, const Polynomial &value, Guard path);
  Polynomial readSomewhere(const MemoryObject &object, const Polynomial &offset, QualType type);

  Checkpoint checkpoint() const { return {journal.size(), model.objects.size()}; }
  /// Of the variables that there were then, each once.
  SmallVector<Cell> writtenSince(Checkpoint checkpoint) const;
  void rollBack(Checkpoint checkpoint);

private:
  struct Store {
    Cell cell;
    Guard guard;
    Polynomial value;
  };

  Polynomial assembled(const Cell &cell, Guard path);

  KernelModel &model;
  Terms &terms;
  /// For each object, its places in the journal.
  std::deque<SmallVector<unsigned, 2>> stores;
  std::deque<Store> journal;
};

} // namespace clang::gputidy
