#include "NvidiaListing.h"

#include "gpu-tidy/support/Files.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

namespace clang::gputidy {
namespace {

using llvm::StringRef;

llvm::SmallVector<StringRef> wordsOf(StringRef operands) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(operands, words, " \t\n,;()`\"*");
  return words;
}

/// A function's jumps as LLVM's blocks, one for each instruction, so that LLVM finds its loops.
class Skeleton {
public:
  explicit Skeleton(llvm::ArrayRef<llvm::SmallVector<size_t, 2>> successors) {
    llvm::IRBuilder<> builder(context);
    auto *function = llvm::Function::Create(llvm::FunctionType::get(builder.getVoidTy(), false),
                                            llvm::Function::ExternalLinkage, "", module);
    auto *entry = llvm::BasicBlock::Create(context, "", function);
    for (size_t index = 0; index <= successors.size(); ++index)
      blocks.push_back(llvm::BasicBlock::Create(context, "", function));
    auto jump = [&](llvm::BasicBlock *from, llvm::ArrayRef<size_t> targets) {
      builder.SetInsertPoint(from);
      auto *branch = builder.CreateIndirectBr(llvm::PoisonValue::get(builder.getPtrTy()));
      for (size_t target : targets)
        branch->addDestination(blocks[target]);
    };
    for (auto [block, targets] : llvm::zip(blocks, successors))
      jump(block, targets);
    jump(blocks.back(), {});
    // Only a table of jumps leads to a block that no branch names.
    llvm::SmallVector<size_t> starts = {0};
    for (auto [index, block] : llvm::enumerate(blocks))
      if (llvm::pred_empty(block))
        starts.push_back(index);
    jump(entry, starts);
    dominators.recalculate(*function);
    loops.analyze(dominators);
  }

private:
  llvm::LLVMContext context;
  llvm::Module module{"", context};

public:
  std::vector<llvm::BasicBlock *> blocks;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
};

ListedLoop nested(const llvm::Loop *loop, std::map<const llvm::Loop *, ListedLoop> &flat) {
  ListedLoop listed = std::move(flat[loop]);
  for (const llvm::Loop *inner : loop->getSubLoops())
    listed.inner.push_back(nested(inner, flat));
  return listed;
}

} // namespace

NvidiaListing::NvidiaListing(StringRef text, bool isPtx) : isPtx(isPtx) {
  if (isPtx)
    readPtx(text);
  else
    readMachineCode(text);
}

void NvidiaListing::add(StringRef statement, SourceLine place, Function &function) {
  bool hasPredicate = statement.starts_with("@");
  if (hasPredicate)
    statement = statement.drop_until(llvm::isSpace).ltrim();
  auto [name, operands] = llvm::getToken(statement, " \t\n;");
  function.code.push_back({name, operands.ltrim(), hasPredicate, place});
}

void NvidiaListing::readPtx(StringRef text) {
  std::map<StringRef, StringRef> files;
  for (StringRef entry : llvm::drop_begin(llvm::split(text, "\t.file\t")))
    files[entry.take_while(llvm::isDigit)] = entry.split('"').second.split('"').first;
  StringRef declared;
  Function *function = nullptr;
  SourceLine place;
  for (StringRef rest = text; !rest.empty(); rest = rest.split('\n').second) {
    StringRef whole = rest.split('\n').first;
    StringRef line = whole.split("//").first.trim();
    if (whole.starts_with(".") && (line.contains(".entry ") || line.contains(".func "))) {
      declared = wordsOf(line).back();
    } else if (whole == "{" || whole == "}") {
      function = whole == "{" ? &functions[declared] : nullptr;
    } else if (!function || line.empty()) {
      continue;
    } else if (line.starts_with(".loc\t")) {
      place = {files[wordsOf(line)[1]]};
      wordsOf(line)[2].getAsInteger(10, place.line);
    } else if (line.ends_with(":")) {
      function->labels[line.drop_back()] = function->code.size();
    } else if (llvm::isAlpha(line.front()) || line.front() == '@') {
      // A call takes several lines.
      auto [statement, later] = rest.ltrim().split(';');
      add(statement, place, *function);
      rest = later;
    }
  }
}

void NvidiaListing::readMachineCode(StringRef text) {
  Function *function = nullptr;
  SourceLine place;
  for (StringRef line : llvm::split(text, '\n')) {
    line = line.trim();
    if (line.consume_front("//## File \"")) {
      place = {line.split('"').first};
      line.split("\", line ").second.consumeInteger(10, place.line);
    } else if (line.ends_with(":") && !line.starts_with(".")) {
      function = &functions[line.drop_back()];
    } else if (function && line.ends_with(":")) {
      function->labels[line.drop_back()] = function->code.size();
    } else if (function && line.starts_with("/*")) {
      add(line.split("*/").second.trim(" \t{}"), place, *function);
    }
  }
}

void NvidiaListing::addLoops(const Function &function, ListedLoop &outside) const {
  std::vector<llvm::SmallVector<size_t, 2>> successors(function.code.size());
  for (auto [index, instruction, next] : llvm::enumerate(function.code, successors)) {
    StringRef name = instruction.name;
    if (startsWithAny(name, {"bra", "BRA", "BRX", "JMP", "CALL"}))
      for (StringRef word : wordsOf(instruction.operands))
        if (auto label = function.labels.find(word); label != function.labels.end())
          next.push_back(label->second);
    bool leaves = startsWithAny(name, {"bra", "ret", "exit", "BRX", "EXIT", "RET"}) ||
                  (name == "BRA" && instruction.operands.starts_with("`"));
    if (instruction.hasPredicate || !leaves)
      next.push_back(index + 1);
  }
  Skeleton skeleton(successors);
  std::map<const llvm::Loop *, ListedLoop> flat;
  for (auto [instruction, block] : llvm::zip(function.code, skeleton.blocks)) {
    const llvm::Loop *loop = skeleton.loops.getLoopFor(block);
    if (!skeleton.dominators.isReachableFromEntry(block))
      continue;
    ListedLoop &listed = loop ? flat[loop] : outside;
    listed.own.add(isPtx ? workOfPtx(instruction.name) : workOfMachineCode(instruction.name));
    listed.lines.insert(loop && loop->isLoopLatch(block) ? listed.lines.begin()
                                                         : listed.lines.end(),
                        instruction.place);
  }
  for (const llvm::Loop *loop : skeleton.loops)
    outside.inner.push_back(nested(loop, flat));
}

ListedLoop NvidiaListing::loopsOf(StringRef kernel) const {
  ListedLoop outside;
  llvm::SetVector<StringRef> reached;
  if (functions.contains(kernel))
    reached.insert(kernel);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Function &function = functions.at(reached[next]);
    addLoops(function, outside);
    for (const Instruction &instruction : function.code)
      if (instruction.name.starts_with_insensitive("call"))
        for (StringRef word : wordsOf(instruction.operands))
          // Those are the rare paths of division and the like.
          if (functions.contains(word) && !word.starts_with("$__internal"))
            reached.insert(word);
  }
  return outside;
}

} // namespace clang::gputidy
