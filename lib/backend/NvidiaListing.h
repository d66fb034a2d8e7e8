#pragma once

#include "NvidiaInstructions.h"

namespace clang::gputidy {

struct SourceLine {
  llvm::StringRef file;
  unsigned line = 0;
};

/// A loop of the listing, or a kernel's code outside its loops.
struct ListedLoop {
  /// Without the inner loops.
  Work own;
  /// Where its instructions come from, the branches that repeat it first.
  std::vector<SourceLine> lines;
  std::vector<ListedLoop> inner;
};

/// The functions in nvcc's PTX or in `nvdisasm`'s output, which has to outlive this.
class NvidiaListing {
public:
  NvidiaListing(llvm::StringRef text, bool isPtx);

  /// With each function that it calls, once.
  ListedLoop loopsOf(llvm::StringRef kernel) const;

private:
  struct Instruction {
    llvm::StringRef name;
    llvm::StringRef operands;
    bool hasPredicate = false;
    SourceLine place;
  };
  struct Function {
    std::vector<Instruction> code;
    std::map<llvm::StringRef, size_t> labels;
  };

  void readPtx(llvm::StringRef text);
  void readMachineCode(llvm::StringRef text);
  static void add(llvm::StringRef statement, SourceLine place, Function &function);
  void addLoops(const Function &function, ListedLoop &outside) const;

  bool isPtx;
  std::map<llvm::StringRef, Function> functions;
};

} // namespace clang::gputidy
