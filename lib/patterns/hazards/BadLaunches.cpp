#include "Searches.h"

#include "gpu-tidy/target/Intrinsics.h"
#include "gpu-tidy/target/Resources.h"

namespace clang::gputidy {

/// What any NVIDIA processor gives a block that opts in.
constexpr Integer MostOptedBytes = 227 << 10;
constexpr std::array<Integer, 3> LongestNvidiaBlock = {1024, 1024, 64};
constexpr std::array<Integer, 3> LongestNvidiaGrid = {INT32_MAX, UINT16_MAX, UINT16_MAX};

SharedNeeds sharedNeedsOf(Inquiry &inquiry) {
  SharedNeeds needs;
  llvm::DenseSet<const MemoryObject *> used;
  for (const Touch &touch : inquiry.model->touches) {
    const MemoryObject &object = *touch.object;
    if (object.space != Space::Shared)
      continue;
    if (!object.isDynamic && touch.reads && used.insert(&object).second)
      needs.staticBytes += object.bytes.constantTerm();
    if (!object.isDynamic || needs.dynamicAccess || !(object.bytes == 0))
      continue;
    // An argument may be there to choose a way without it. One that bounds an index is not.
    bool isChosen = false;
    forEachTest(touch.guard, [&](Guard it) {
      isChosen |= hasAny(it->roles, Role::Open) && !hasAny(it->roles, Role::Index);
    });
    if (!isChosen && inquiry.prover.find(inquiry.terms.certain(touch.guard)).witness)
      needs.dynamicAccess = touch.expr;
  }
  return needs;
}

static std::optional<BadLaunch> badExtentOf(const Launch &launch, const Target &target) {
  for (bool isGrid : {false, true})
    for (auto [axis, extent] : llvm::enumerate(isGrid ? launch.grid : launch.block)) {
      Integer longest = (isGrid ? LongestNvidiaGrid : LongestNvidiaBlock)[axis];
      std::string name = std::string(isGrid ? "gridDim." : "blockDim.") + "xyz"[axis];
      if (extent == 0)
        return BadLaunch{.kind = BadLaunch::Kind::Empty, .extent = name};
      if (extent > longest && target.vendor == Dialect::Cuda)
        return BadLaunch{.kind = BadLaunch::Kind::LongAxis,
                         .asked = *extent,
                         .allowed = longest,
                         .extent = name};
    }
  return std::nullopt;
}

std::optional<BadLaunch> findBadLaunch(const Launch &launch, const FunctionDecl &kernel,
                                       const SharedNeeds &needs, Program &program,
                                       const Target &target) {
  using Kind = BadLaunch::Kind;
  Integer threads = 1;
  for (const auto &extent : launch.block)
    threads *= extent.value_or(1);
  Integer bytes = needs.staticBytes + launch.dynamicSharedBytes.value_or(0);
  Integer mostBytes = target.vendor == Dialect::Cuda && program.calls.isConfigured(kernel)
                          ? MostOptedBytes
                          : target.sharedBytes;
  auto bounds = program.launches.mostThreadsOf(kernel);

  std::optional<BadLaunch> bad;
  if (threads > MostThreadsInBlock)
    bad = {.kind = Kind::TooManyThreads, .asked = threads, .allowed = MostThreadsInBlock};
  else if (bounds > 0 && threads > *bounds)
    bad = {.kind = Kind::PastBounds, .asked = threads, .allowed = *bounds};
  else if (launch.dynamicSharedBytes > 0 && mostBytes > 0 && bytes > mostBytes)
    bad = {.kind = Kind::TooMuchShared, .asked = bytes, .allowed = mostBytes};
  else if (launch.dynamicSharedBytes == 0 && needs.dynamicAccess)
    bad = {.kind = Kind::NoShared, .access = needs.dynamicAccess};
  else
    bad = badExtentOf(launch, target);
  if (bad) {
    bad->expr = launch.expr;
    for (const Call &wrapper : launch.wrappers)
      bad->calls.push_back(wrapper.site.expr);
  }
  return bad;
}

} // namespace clang::gputidy
