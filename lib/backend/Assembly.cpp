#include "Assembly.h"

#include "LoopTags.h"
#include "NvidiaInstructions.h"
#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;

Counts amdCountsOf(StringRef name, bool isInLoop) {
  if (startsWithAny(name, {"s_wait", "s_nop", "s_delay", "s_clause", "s_inst_prefetch"}))
    return {};
  // Outside loops, scalar loads mostly fetch the kernel's arguments.
  bool isMemory =
      startsWithAny(name, {"global_", "flat_", "scratch_", "buffer_", "tbuffer_", "image_", "ds_"})
          ? !startsWithAny(name, {"ds_bpermute", "ds_permute", "ds_swizzle", "buffer_wb",
                                  "buffer_inv", "buffer_gl", "global_wb", "global_inv"})
          : isInLoop && startsWithAny(name, {"s_load", "s_buffer_load"});
  return {1, isMemory ? 1.0 : 0.0, !isMemory && name.contains("_f64") ? 1.0 : 0.0};
}

StringRef wordAfter(StringRef text, StringRef key) {
  return text.split(key).second.ltrim().take_until(llvm::isSpace);
}

class Reader {
public:
  explicit Reader(Dialect vendor) : vendor(vendor) {}

  void read(StringRef line) {
    auto [code, comment] = line.split(vendor == Dialect::Hip ? ";" : "//");
    bool hasLabel = code.rtrim().ends_with(":") && !llvm::isSpace(code.front());
    if ((hasLabel && code.contains("BB")) || comment.starts_with(" %bb.") ||
        comment.starts_with(" @"))
      block = {code.drop_front(hasLabel ? code.rfind("BB") : 0).split(':').first,
               loopOfBlock(comment.rsplit('%').second)};
    if (comment.contains("Parent Loop "))
      block.parent = wordAfter(comment, "Parent Loop ");
    if (comment.contains("in Loop: Header="))
      enter(wordAfter(comment, "Header="));
    if (comment.contains("Loop Header: Depth=")) {
      enter(block.label);
      loops[block.parent].children.push_back(block.label);
    }
    if (!hasLabel && code.starts_with("\t"))
      count(code.trim());
  }

  /// Returns the counts of one iteration of the loop with this header; of the whole code for "".
  Counts collect(StringRef header, std::optional<unsigned> outer,
                 llvm::ArrayRef<MachineLoop> labelled, KernelBuild &build) {
    const Loop &loop = loops[header];
    // The list is in preorder. A loop that the back end made shares the label of the one around it.
    auto own = outer ? loop.labels.upper_bound(*outer) : loop.labels.begin();
    bool isLabelled = own != loop.labels.end() && *own < labelled.size();
    MachineLoop result = isLabelled ? labelled[*own] : MachineLoop();
    result.counts = loop.own;
    for (StringRef child : loop.children) {
      Counts inner = collect(child, isLabelled ? *own : outer, labelled, build);
      result.counts.add(inner, std::max(build.loops.back().trips, 1U));
    }
    if (!header.empty())
      build.loops.push_back(result);
    return result.counts;
  }

private:
  void enter(StringRef header) {
    block.loop = header;
    if (block.labelled)
      loops[header].labels.insert(*block.labelled);
  }

  void count(StringRef code) {
    if (vendor == Dialect::Cuda && code.starts_with("@"))
      code = code.drop_until(llvm::isSpace).ltrim();
    StringRef name = code.take_until(llvm::isSpace);
    if (name.empty() || !llvm::isAlpha(name.front()))
      return;
    if (vendor == Dialect::Hip)
      loops[block.loop].own.add(amdCountsOf(name, !block.loop.empty()), 1);
    else if (!name.starts_with("param") && !name.starts_with("retval"))
      loops[block.loop].own.add(workOfPtx(name).counts, 1);
  }

  struct Block {
    StringRef label;
    std::optional<unsigned> labelled;
    StringRef parent;
    StringRef loop;
  };
  struct Loop {
    Counts own;
    std::set<unsigned> labels;
    std::vector<StringRef> children;
  };

  Dialect vendor;
  Block block;
  std::map<StringRef, Loop> loops;
};

} // namespace

void countInstructions(StringRef assembly, Dialect vendor, llvm::ArrayRef<MachineLoop> labelled,
                       KernelBuild &build) {
  Reader reader(vendor);
  for (StringRef line : llvm::split(assembly.split("\t.amdgpu_metadata").first, '\n'))
    reader.read(line);
  build.loops.clear();
  build.perThread = reader.collect("", std::nullopt, labelled, build);
}

} // namespace clang::gputidy
