#include "LoopTags.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"

namespace clang::gputidy {
namespace {

using llvm::MDNode;
using llvm::MDString;
using llvm::StringRef;

constexpr StringRef TagName = "gpu-tidy.loop";
constexpr StringRef BlockPrefix = "gpu-tidy.loop.";

/// Gives each loop the metadata that `change` returns for it, once however many latches it has.
void changeLoops(llvm::Module &module, llvm::function_ref<MDNode *(MDNode &)> change) {
  llvm::DenseMap<MDNode *, MDNode *> changed;
  for (llvm::Function &function : module)
    for (llvm::BasicBlock &block : function)
      if (MDNode *loop = block.getTerminator()->getMetadata(llvm::LLVMContext::MD_loop)) {
        auto [entry, isNew] = changed.try_emplace(loop);
        if (isNew)
          entry->second = change(*loop);
        block.getTerminator()->setMetadata(llvm::LLVMContext::MD_loop, entry->second);
      }
}

LoopId tagOf(MDNode *loop) {
  MDNode *tag = llvm::findOptionMDForLoopID(loop, TagName);
  return tag ? llvm::cast<MDString>(tag->getOperand(1))->getString().str() : "";
}

/// `Loop::getLoopID` gives up when the latches disagree, as they do after two loops were merged.
LoopId tagOf(const llvm::Loop &loop) {
  llvm::SmallVector<llvm::BasicBlock *> latches;
  loop.getLoopLatches(latches);
  for (const llvm::BasicBlock *latch : latches)
    if (LoopId tag = tagOf(latch->getTerminator()->getMetadata(llvm::LLVMContext::MD_loop));
        !tag.empty())
      return tag;
  return "";
}

unsigned bytesMovedBy(const llvm::BasicBlock &block) {
  unsigned bytes = 0;
  for (const llvm::Instruction &instruction : block)
    if (llvm::isa<llvm::LoadInst, llvm::StoreInst>(instruction))
      bytes += block.getDataLayout().getTypeStoreSize(llvm::getLoadStoreType(&instruction));
  return bytes;
}

} // namespace

void tagLoops(llvm::Module &module, llvm::function_ref<LoopId(const llvm::DILocation &)> idAt) {
  llvm::LLVMContext &context = module.getContext();
  changeLoops(module, [&](MDNode &loop) {
    for (const llvm::MDOperand &operand : loop.operands())
      if (const auto *start = llvm::dyn_cast_or_null<llvm::DILocation>(operand.get()))
        return llvm::makePostTransformationMetadata(
            context, &loop, {},
            MDNode::get(context,
                        {MDString::get(context, TagName), MDString::get(context, idAt(*start))}));
    return &loop;
  });
  llvm::StripDebugInfo(module);
}

void keepRolled(llvm::Module &module, const std::set<LoopId> &loops) {
  llvm::LLVMContext &context = module.getContext();
  MDNode *noUnroll = MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"));
  MDNode *noVectors = MDNode::get(
      context,
      {MDString::get(context, "llvm.loop.isvectorized"),
       llvm::ConstantAsMetadata::get(llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), 1))});
  changeLoops(module, [&](MDNode &loop) {
    if (!loops.contains(tagOf(&loop)))
      return &loop;
    return llvm::makePostTransformationMetadata(
        context, &loop, {"llvm.loop.unroll", "llvm.loop.vectorize", "llvm.loop.interleave"},
        {noUnroll, noVectors});
  });
}

void labelLoops(llvm::Module &module, llvm::FunctionAnalysisManager &analyses,
                std::vector<MachineLoop> &loops) {
  module.getContext().setDiscardValueNames(false);
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    auto &nest = analyses.getResult<llvm::LoopAnalysis>(function);
    auto &evolution = analyses.getResult<llvm::ScalarEvolutionAnalysis>(function);
    for (const llvm::Loop *loop : nest.getLoopsInPreorder()) {
      MachineLoop found{tagOf(*loop), evolution.getSmallConstantTripCount(loop)};
      for (llvm::BasicBlock *block : loop->blocks()) {
        block->setName(BlockPrefix + llvm::Twine(loops.size()) + ".");
        found.bytes += bytesMovedBy(*block);
      }
      loops.push_back(std::move(found));
    }
  }
}

std::optional<unsigned> loopOfBlock(StringRef name) {
  unsigned index = 0;
  if (!name.consume_front(BlockPrefix) || name.consumeInteger(10, index))
    return std::nullopt;
  return index;
}

} // namespace clang::gputidy
