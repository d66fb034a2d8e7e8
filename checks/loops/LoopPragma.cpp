#include "../fixes/Pragmas.h"
#include "../support/Wording.h"
#include "gpu-tidy/analysis/loops/LoopRequests.h"
#include "gpu-tidy/patterns/ScratchArrays.h"
#include "llvm/Support/Regex.h"

namespace clang::gputidy {
namespace {

using Unroll = LoopRequests::Unroll;

constexpr CountOption MaxUnrolledSize("MaxUnrolledSize", 8192);
constexpr CountOption MaxCopies("MaxCopies", 512);
/// With no more than these, it is the body that is large.
constexpr Integer FewCopies = 2;

class LoopPragmaCheck {
public:
  LoopPragmaCheck(const Loop &loop, CheckContext &context)
      : loop(loop), context(context), facts(context.facts),
        requests(requestsOf(loop, facts.context)), trips(facts.tripsOf(loop)) {}

  /// True when the loop's unrolled code is too large, by itself or through a loop inside it.
  bool run(bool isInnerTooLarge) {
    if (requests.distributeHint && checkDistribution())
      return isInnerTooLarge;
    if (requests.wantsFullUnroll() && hasRunTimeCount(loop, facts))
      report(*requests.unrollHint,
             requests.unroll == Unroll::Full ? Severity::Warning : Severity::Remark,
             "this loop cannot be fully unrolled: its trip count is known only at run time",
             requests.unroll == Unroll::Full ? hintRemovalFix(*requests.unrollHint, loop, context)
                                             : std::nullopt);
    else if (!isInnerTooLarge && checkSize())
      return true;
    else if (requests.unroll == Unroll::Partial)
      checkFactor();
    else if (requests.unroll == Unroll::Forbidden && context.threads.target.vendor == Dialect::Cuda)
      checkSpellingForNvcc();
    return isInnerTooLarge;
  }

private:
  void report(const LoopHintAttr &hint, Severity severity, std::string message,
              std::optional<Fix> fix, std::vector<Note> notes = {}) {
    notes.insert(notes.begin(), {hint.getLocation(), "asked for here"});
    context.report({.range = loop.stmt->getBeginLoc(),
                    .severity = severity,
                    .message = std::move(message),
                    .notes = std::move(notes),
                    .fix = std::move(fix)});
  }

  void checkSpellingForNvcc() {
    const LoopHintAttr &hint = *requests.unrollHint;
    unsigned at = context.source.expansionOf(hint.getLocation()).begin;
    Span line{at, context.source.lineEnd(at)};
    static const llvm::Regex ignoredPattern("^(nounroll|unroll +0|unroll *\\( *0 *\\))[ \t]*($|/)");
    SmallVector<StringRef> match;
    if (hint.getLocation().isMacroID() || !ignoredPattern.match(context.source.text(line), &match))
      return;
    FixBuilder builder = context.newPragmaFix();
    builder.setEffect(Fix::Effect::ReshapesLoop);
    builder.replace({at, at + static_cast<unsigned>(match[1].size())}, "unroll 1");
    report(hint, Severity::Warning,
           "nvcc ignores '#pragma " + match[1].str() + "', and may unroll this loop",
           builder.finish("write '#pragma unroll 1'", loop.stmt->getBeginLoc()));
  }

  void checkFactor() {
    if (trips.divisor % requests.factor == 0 || (trips.bound && *trips.bound <= requests.factor))
      return;
    std::string factor = toString(requests.factor);
    if (context.optimizer.forbidsRemainder(loop, context.threads.target.vendor) &&
        hasRunTimeCount(loop, facts))
      report(*requests.unrollHint, Severity::Warning,
             "this loop cannot be unrolled by " + factor +
                 ": that needs a remainder loop, which its barrier, cross-lane operation or "
                 "assembly rules out",
             smallerFactorFix(loop, context));
    else if (trips.exact)
      report(*requests.unrollHint, Severity::Remark,
             "unrolling by " + factor + " does not divide the count of " + toString(*trips.exact) +
                 ", so " + toString(*trips.exact % requests.factor) + " will be left over",
             smallerFactorFix(loop, context));
  }

  bool checkSize() {
    Integer copies = context.optimizer.copiesAskedOf(loop);
    Integer size = copies * context.optimizer.sizeOfIteration(loop);
    if (copies < 2 ||
        (size <= context.option(MaxUnrolledSize) && copies <= context.option(MaxCopies)) ||
        context.work.of(facts).runsOf(*loop.stmt) == 0)
      return false;
    const VarDecl *array = privateArrayWalkedBy(loop, facts);
    report(*requests.unrollHint,
           array || copies <= FewCopies ? Severity::Remark : Severity::Warning,
           "unrolling makes " + toString(copies) + " copies of this loop's body, roughly " +
               toString(size) + " instructions; fewer copies would keep the code small" +
               (array ? ", but put '" + array->getNameAsString() + "' in scratch memory" : ""),
           std::nullopt);
    return true;
  }

  bool checkDistribution() {
    Distribution distribution = distributionOf(loop, facts);
    if (!distribution.conflict || !distribution.conflict->isCertain)
      return false;
    report(*requests.distributeHint, Severity::Warning,
           "this loop cannot be distributed: " + describe(*distribution.conflict, context),
           hintRemovalFix(*requests.distributeHint, loop, context),
           {noteAt(*distribution.conflict->early), noteAt(*distribution.conflict->late)});
    return true;
  }

  const Loop &loop;
  CheckContext &context;
  FunctionFacts &facts;
  LoopRequests requests;
  const TripCount &trips;
};

void run(CheckContext &context) {
  llvm::SmallPtrSet<const Loop *, 4> tooLarge;
  for (const Loop &loop : llvm::reverse(context.facts.loops.all()))
    if (loop.hints.empty() ? tooLarge.contains(&loop)
                           : LoopPragmaCheck(loop, context).run(tooLarge.contains(&loop)))
      tooLarge.insert(loop.parent);
}

constexpr OptionInfo Options[] = {MaxUnrolledSize, MaxCopies};

} // namespace

extern const CheckInfo LoopPragma = {.name = "gpu-loop-pragma",
                                     .category = Category::Performance,
                                     .summary =
                                         "an unroll or distribute pragma that cannot be honoured",
                                     .run = run,
                                     .options = Options};

} // namespace clang::gputidy
