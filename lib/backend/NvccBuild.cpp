#include "NvccBuild.h"

#include "Nvcc.h"
#include "NvidiaListing.h"
#include "SourceLoops.h"
#include "gpu-tidy/frontend/Sdk.h"

#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

namespace clang::gputidy {
namespace {

/// A listed loop with its name in the source.
struct NamedLoop {
  LoopId source;
  Work own;
  std::vector<NamedLoop> inner;

  void visit(llvm::function_ref<void(const NamedLoop &)> use) const {
    for (const NamedLoop &loop : inner) {
      use(loop);
      loop.visit(use);
    }
  }
};

/// One compilation, with its code read.
class CountedRun {
public:
  explicit CountedRun(const SourceLoops &sources) : sources(sources) {}

  llvm::Error read(const Command &command) {
    if (llvm::Error error = nvcc.listing(command).moveInto(text))
      return error;
    listing.emplace(text, NvccRun::listsPtx(command));
    return llvm::Error::success();
  }

  NamedLoop loopsOf(const KernelRequest &kernel) {
    return named(listing->loopsOf(nvcc.symbolFor(kernel.symbol)));
  }

  NvccRun nvcc;

private:
  NamedLoop named(const ListedLoop &listed) {
    NamedLoop loop{.own = listed.own};
    for (const ListedLoop &inner : listed.inner)
      loop.inner.push_back(named(inner));
    std::set<LoopId> taken;
    loop.visit([&](const NamedLoop &it) { taken.insert(it.source); });
    for (const SourceLine &place : listed.lines) {
      auto [path, isNew] = paths.try_emplace(place.file);
      if (isNew)
        path->second = nvcc.originalOf(place.file);
      for (unsigned skipped = 0;
           !(loop.source = sources.at(path->second, place.line, skipped)).empty(); ++skipped)
        if (!taken.contains(loop.source))
          return loop;
    }
    return loop;
  }

  const SourceLoops &sources;
  std::string text;
  std::optional<NvidiaListing> listing;
  std::map<llvm::StringRef, std::string> paths;
};

/// How many iterations of `rolled` one of `real` makes; 0 when nothing shows it.
double unrollingOf(const Work &real, const Work &rolled) {
  double most = 0;
  for (double Work::*kind : {&Work::loadedBytes, &Work::storedBytes, &Work::floatOperations})
    if (rolled.*kind > 0)
      most = std::max(most, real.*kind / rolled.*kind);
  return std::round(most);
}

/// nvcc gains most of its speed by unrolling, so an innermost loop counts as its share of the
/// widest copy in the real build. The rolled build shows how large that share is.
Counts count(const NamedLoop &rolled, const NamedLoop &real, KernelBuild &build) {
  Counts counts = rolled.own.counts;
  double widest = 0;
  if (rolled.inner.empty() && !rolled.source.empty())
    real.visit([&](const NamedLoop &copy) {
      if (double times = unrollingOf(copy.own, rolled.own);
          copy.source == rolled.source && copy.inner.empty() && times > widest) {
        widest = times;
        counts = {};
        counts.add(copy.own.counts, 1 / times);
      }
    });
  for (const NamedLoop &inner : rolled.inner) {
    MachineLoop loop{.source = inner.source, .counts = count(inner, real, build)};
    Work all = inner.own;
    inner.visit([&](const NamedLoop &it) { all.add(it.own); });
    loop.bytes = static_cast<unsigned>(all.loadedBytes + all.storedBytes);
    counts.add(loop.counts, 1);
    build.loops.push_back(std::move(loop));
  }
  return counts;
}

/// The kernels that can share one rolled build.
struct Group {
  std::set<LoopId> rolled;
  std::set<LoopId> free;
  std::vector<size_t> kernels;
};

void addToGroup(size_t index, const KernelRequest &kernel, const NamedLoop &real,
                std::vector<Group> &groups) {
  std::set<LoopId> rolled = kernel.rolled;
  real.visit([&](const NamedLoop &it) { rolled.insert(it.source); });
  rolled.erase("");
  llvm::set_subtract(rolled, kernel.free);
  auto group = llvm::find_if(groups, [&](const Group &it) {
    return !llvm::set_intersects(it.rolled, kernel.free) && !llvm::set_intersects(it.free, rolled);
  });
  if (group == groups.end())
    group = groups.emplace(groups.end());
  group->rolled.merge(rolled);
  group->free.insert(kernel.free.begin(), kernel.free.end());
  group->kernels.push_back(index);
}

llvm::Error countAll(const BuildInput &input, ArrayRef<KernelRequest> kernels,
                     const SourceLoops &sources, CountedRun &real,
                     std::vector<KernelBuild> &builds) {
  if (llvm::Error error = real.read(input.command))
    return error;
  std::vector<NamedLoop> loops;
  std::vector<Group> groups;
  for (auto [index, kernel] : llvm::enumerate(kernels))
    addToGroup(index, kernel, loops.emplace_back(real.loopsOf(kernel)), groups);
  for (const Group &group : groups) {
    CountedRun rolled(sources);
    if (!group.rolled.empty()) {
      if (llvm::Error error = rolled.nvcc.compile(input, sources.withRolled(group.rolled), true))
        return error;
      if (llvm::Error error = rolled.read(input.command))
        return error;
    }
    for (size_t index : group.kernels) {
      NamedLoop counted = group.rolled.empty() ? loops[index] : rolled.loopsOf(kernels[index]);
      counted.source.clear();
      builds[index].countsPtx = NvccRun::listsPtx(input.command);
      builds[index].perThread = count(counted, loops[index], builds[index]);
    }
  }
  return llvm::Error::success();
}

} // namespace

bool isForNvcc(const Command &command) {
  std::string nvcc = findCudaProgram("nvcc", command);
  if (command.dialect != Dialect::Cuda || command.flags.isClangCuda || nvcc.empty())
    return false;
  // If it cannot even say, compiling will show why.
  auto known = llvm::expectedToOptional(Workbench().run({nvcc, "--list-gpu-code"}));
  StringRef target = StringRef(command.architecture).rtrim("af");
  return !known || !known->starts_with("sm_") ||
         llvm::is_contained(llvm::split(*known, '\n'), target);
}

llvm::Expected<std::vector<KernelBuild>> buildWithNvcc(const BuildInput &input,
                                                       ArrayRef<KernelRequest> kernels,
                                                       LoopNamer nameLoop, Lookups &lookups) {
  SourceLoops sources(nameLoop ? input : BuildInput{input.command, input.overlay, {}, ""},
                      nameLoop);
  CountedRun real(sources);
  if (llvm::Error error = real.nvcc.compile(input, input.overlay, static_cast<bool>(nameLoop)))
    return error;
  lookups.note(findCudaProgram("nvcc", input.command));
  for (const std::string &file : real.nvcc.dependencies()) {
    lookups.note(file);
    lookups.opened.insert(file);
  }
  std::vector<KernelBuild> builds;
  for (const KernelRequest &kernel : kernels)
    if (std::string symbol = real.nvcc.symbolFor(kernel.symbol); symbol.empty())
      builds.push_back({.failure = "nvcc's output has no kernel of this name"});
    else
      builds.push_back({.resources = real.nvcc.resourcesOf(symbol)});
  if (llvm::Error error =
          nameLoop ? countAll(input, kernels, sources, real, builds) : llvm::Error::success())
    return error;
  return builds;
}

} // namespace clang::gputidy
