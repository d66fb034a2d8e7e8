// Runs two versions of a kernel on the same inputs, and compares every bit that they leave.
#pragma once

#include <Launch.h>
#include <hip/hip_runtime.h>

namespace cpu {

struct Layout {
  const char *name;
  float *out;
  const float *in;
  bool overlaps = false;
  bool isUnaligned = false;
};

struct Sizes {
  int n;
  int m;
};

class Comparison {
public:
  Comparison(const char *name, Kernel before, Kernel after, bool mayOverlap, bool mayBeUnaligned)
      : name(name), before(before), after(after), mayOverlap(mayOverlap),
        mayBeUnaligned(mayBeUnaligned) {}

  /// Prints the first scenario that the original survives and in which the rewrite differs.
  void run() {
    const Layout apart{"apart", First, Second};
    const Layout same{"same", First, First, true};
    // A tiny block is cheap, so it gets the breadth.
    const Coordinates tiny{4, 1, 1};
    const std::initializer_list<Sizes> many = {{7, 2}, {16, 5}, {4, 0},  {1, 5},  {0, 2},
                                               {0, 0}, {-3, 2}, {7, -1}, {-3, -4}};
    bool agrees = agree(tiny,
                        {apart,
                         {"null in", First, nullptr},
                         {"null out", nullptr, Second},
                         {"unaligned", First + 1, Second + 3, false, true},
                         same,
                         {"out ahead", First + 1, First, true},
                         {"in ahead", First, First + 2, true}},
                        many) &&
                  agree(tiny, {apart},
                        {{4, 4}, {1, 1}, {0, -1}, {2, 3}, {16, 0}, {5, -4}, {-3, 5}, {7, 5}}) &&
                  agree({128, 1, 1}, {apart}, {{7, 2}, {4, 5}, {1, -1}}) &&
                  agree({16, 4, 1}, {apart, same}, {{5, 3}});
    if (agrees && !hasSurvived)
      printf("%s never survives\n", name);
  }

private:
  bool agree(Coordinates block, std::initializer_list<Layout> layouts,
             std::initializer_list<Sizes> sizes) {
    for (const Layout &layout : layouts)
      if ((mayOverlap || !layout.overlaps) && (mayBeUnaligned || !layout.isUnaligned))
        for (auto [n, m] : sizes)
          if (const char *problem = problemIn({block, layout.out, layout.in, n, m})) {
            printf("%s %s with pointers %s, n = %d, m = %d, blocks of %ux%u\n", name, problem,
                   layout.name, n, m, block.x, block.y);
            return false;
          }
    return true;
  }

  const char *problemIn(const Launch &launch) {
    static Snapshot expected;
    // The limits are far apart, so that a slow original cannot pass where its rewrite is stopped.
    if (!survives(before, launch, 50))
      return nullptr;
    hasSurvived = true;
    expected.take();
    if (!survives(after, launch, 1000))
      return "faults";
    return expected.matchesMemory() ? nullptr : "differs";
  }

  const char *name;
  Kernel before;
  Kernel after;
  bool mayOverlap;
  bool mayBeUnaligned;
  bool hasSurvived = false;
};

} // namespace cpu
