#include "gpu-tidy/report/Fingerprints.h"

#include "gpu-tidy/support/Files.h"
#include "gpu-tidy/support/RawTokens.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SHA256.h"

namespace clang::gputidy {
namespace {

std::string digestOf(const Report &report, const std::string &before, const std::string &from) {
  std::string identity = report.check + "\n" + report.function + "\n" + before + "\n" + from;
  return llvm::toHex(llvm::SHA256::hash(llvm::arrayRefFromStringRef(identity)), true).substr(0, 16);
}

/// The head of a loop or an `if` is a statement of its own, so its body may gain or lose braces.
std::vector<unsigned> startsOfStatements(StringRef text) {
  std::vector<unsigned> starts = {0};
  bool hasEnded = false;
  bool wasInDirective = false;
  bool isInHead = false;
  int depth = 0;
  forEachRawToken(text, [&](const TextToken &token) {
    bool isBrace = token.kind == tok::l_brace || token.kind == tok::r_brace;
    if (hasEnded || isBrace || (token.startsLine && (wasInDirective || token.isInDirective)))
      starts.push_back(token.offset);
    wasInDirective = token.isInDirective;
    if (token.text == "for" || token.text == "while" || token.text == "if") {
      isInHead = true;
      depth = 0;
    }
    depth +=
        static_cast<int>(token.kind == tok::l_paren) - static_cast<int>(token.kind == tok::r_paren);
    hasEnded = isBrace ||
               (isInHead ? token.kind == tok::r_paren && depth == 0
                         : token.kind == tok::semi || token.text == "else" || token.text == "do");
    isInHead &= !hasEnded;
  });
  starts.push_back(text.size());
  return starts;
}

std::string tokensOf(StringRef text) {
  std::string tokens;
  forEachRawToken(text, [&](const TextToken &token) { tokens += token.text; });
  // A token's text holds the line continuation before it.
  llvm::erase_if(tokens, [](char c) { return llvm::isSpace(c) || c == '\\'; });
  return tokens;
}

} // namespace

std::string lineFingerprintOf(const Report &report, const Outcome &outcome) {
  StringRef text = outcome.textOf(report.place.file);
  Span line = linesAround(text, {report.place.offset, report.place.offset});
  std::string before = withoutByteOrderMark(text.slice(line.begin, report.place.offset)).str();
  std::string from = text.slice(report.place.offset, line.end).split("//").first.str();
  llvm::erase_if(before, llvm::isSpace);
  llvm::erase_if(from, llvm::isSpace);
  return digestOf(report, before, from);
}

std::string StatementFingerprints::of(const Report &report, const Outcome &outcome) {
  StringRef text = outcome.textOf(report.place.file);
  auto [entry, isNew] = starts.try_emplace(report.place.file);
  if (isNew)
    entry->second = startsOfStatements(text);
  unsigned at = report.place.offset;
  auto next = std::upper_bound(entry->second.begin(), entry->second.end() - 1, at);
  return digestOf(report, tokensOf(text.slice(next[-1], at)), tokensOf(text.slice(at, *next)));
}

} // namespace clang::gputidy
