#include "gpu-tidy/report/Outcome.h"

#include "gpu-tidy/support/Files.h"

namespace clang::gputidy {

llvm::StringRef Outcome::textOf(const std::string &file) const {
  auto found = texts.find(file);
  return found == texts.end() ? llvm::StringRef() : found->second;
}

std::string Outcome::nameOf(const std::string &file) const {
  auto found = names.find(file);
  return found == names.end() ? displayPath(file) : found->second;
}

llvm::StringRef levelOf(const Report &report) {
  return report.isError ? "error" : nameOf(report.severity);
}

std::string fixOffer(const Report &report) {
  if (!report.isFixOffered())
    return "the fix would " + report.fixDescription();
  return (report.fix->isSafe() ? "--fix will " : "--fix-notes will ") + report.fixDescription();
}

std::string kernelOf(const Report &report) {
  return report.kernelNames.empty() ? report.function : report.kernelNames.front();
}

std::string skipMessage(const FunctionReport &function) {
  return (function.isKernel ? "skipped kernel '" : "skipped function '") + function.name +
         "': " + function.whySkipped;
}

std::string gapMessage(const Gap &gap) {
  return "gap (" + nameOf(gap.kind).str() + "): " + gap.reason;
}

TextPosition Outcome::positionIn(const std::string &file, unsigned offset) const {
  llvm::StringRef text = textOf(file);
  auto [entry, isNew] = lineBreaks.try_emplace(file);
  std::vector<unsigned> &breaks = entry->second;
  for (size_t at = 0; isNew && (at = text.find('\n', at)) != llvm::StringRef::npos; ++at)
    breaks.push_back(at);
  llvm::StringRef before =
      withoutByteOrderMark(text.slice(linesAround(text, {offset, offset}).begin, offset));
  auto startsCharacter = [](char byte) { return (byte & 0xC0) != 0x80; };
  return {static_cast<unsigned>(llvm::lower_bound(breaks, offset) - breaks.begin() + 1),
          static_cast<unsigned>(llvm::count_if(before, startsCharacter) + 1)};
}

} // namespace clang::gputidy
