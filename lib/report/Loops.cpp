// The loop report as text.
#include "gpu-tidy/report/Formats.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;

std::string tripsOf(const LoopReport &loop) {
  std::string text = loop.constant.empty() ? loop.symbolic : loop.constant;
  if (loop.constant.empty() && !loop.bound.empty())
    text += (text.empty() ? "at most " : ", at most ") + loop.bound;
  if (loop.constant.empty() && loop.divisor != "1")
    text += ", a multiple of " + loop.divisor;
  if (loop.assumesNoWrap && !text.empty())
    text += ", if nothing wraps";
  if (loop.constant.empty() && loop.symbolic.empty())
    text += (text.empty() ? "unknown: " : ": ") + loop.whyNotConstant;
  return text;
}

std::string vectorOf(const LoopReport &loop) {
  if (loop.vectorWidth == 0)
    return "no: " + loop.whyNotVectorizable;
  return loop.vectorWidth > 1 ? "yes, by " + std::to_string(loop.vectorWidth)
                              : "only with a remainder loop: the count has no known even divisor";
}

std::string groupsOf(const LoopReport &loop) {
  std::string text;
  for (const std::vector<unsigned> &group : loop.shiftGroups)
    text += llvm::formatv("{0}[{1}]", text.empty() ? "lines " : " ",
                          llvm::make_range(group.begin(), group.end()));
  return text.empty() ? "none" : text;
}

void printAccesses(const LoopReport &loop, StringRef margin, llvm::raw_ostream &out) {
  size_t widest = 0;
  size_t mostIndices = 0;
  for (const AccessReport &access : loop.accesses) {
    widest = std::max(widest, access.text.size());
    mostIndices = std::max(mostIndices, access.invariantIndices.size());
  }
  for (const AccessReport &access : loop.accesses) {
    std::string indices;
    for (char isInvariant : access.invariantIndices)
      indices += isInvariant ? "[same]" : "[varies]";
    std::string stride = access.stride == "0" ? "does not move" : "stride " + access.stride;
    out << margin << llvm::left_justify(access.kind, 14)
        << llvm::left_justify(printable(access.text), widest + 2)
        << llvm::left_justify(indices, (8 * mostIndices) + 2)
        << printable(access.stride.empty() ? "no stride: " + access.whyNoStride : stride)
        << (access.laneStride.empty() ? "" : "; lane stride: " + printable(access.laneStride))
        << '\n';
  }
}

void printLoop(const LoopReport &loop, llvm::raw_ostream &out) {
  std::string margin;
  for (unsigned level = 0; level < loop.depth; ++level)
    margin += "│ ";
  out << margin << "┌ ";
  out.changeColor(llvm::raw_ostream::Colors::SAVEDCOLOR, true)
      << loop.keyword << (loop.counter.empty() ? "" : " ") << printable(loop.counter);
  out.resetColor() << ", line " << loop.line << (loop.step.empty() ? "" : ", step ")
                   << printable(loop.step) << '\n';
  margin += "│ ";
  auto row = [&](StringRef label, const std::string &text) {
    out << margin << llvm::left_justify(label, 14) << printable(text) << '\n';
  };
  row("trip count", tripsOf(loop));
  printAccesses(loop, margin, out);
  row("vectorizable", vectorOf(loop));
  row("shift groups", groupsOf(loop));
  for (const std::string &pragma : loop.pragmas)
    row("pragma", pragma);
}

} // namespace

void printLoops(const Outcome &outcome, llvm::raw_ostream &out) {
  for (const FunctionReport &function : outcome.explained) {
    out.changeColor(llvm::raw_ostream::Colors::SAVEDCOLOR, true)
        << printable(outcome.nameOf(function.place.file)) << ':' << function.place.line << ": "
        << (function.isKernel ? "kernel '" : "function '")
        << printable(function.instance.empty() ? function.name : function.instance) << "'";
    out.resetColor() << '\n';
    for (const LoopReport &loop : function.loops)
      printLoop(loop, out);
    for (StringRef line : llvm::split(function.facts, '\n'))
      out << printable(line) << '\n';
  }
}

} // namespace clang::gputidy
