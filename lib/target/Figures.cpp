#include "gpu-tidy/target/Figures.h"

namespace clang::gputidy {

std::array<Figures::Row, 10> Figures::rows() const {
  return {{{"instructions", "instructions", instructions},
           {"memory_operations", "memory operations", memoryOperations},
           {"double_operations", "double-precision operations", doubleOperations},
           {"vector_registers", "vector registers", vectorRegisters},
           {"scalar_registers", "scalar registers", scalarRegisters},
           {"spilled_registers", "spilled registers", spilledRegisters},
           {"scratch_bytes", "scratch bytes", scratchBytes},
           {"shared_bytes", "shared bytes", sharedBytes},
           {"occupancy", "occupancy", occupancy},
           {"code_bytes", "code bytes", codeBytes}}};
}

void transfer(Archive &archive, Figures &it) {
  archive(it.instructions, it.memoryOperations, it.doubleOperations, it.vectorRegisters,
          it.scalarRegisters, it.spilledRegisters, it.scratchBytes, it.sharedBytes, it.occupancy,
          it.codeBytes);
}

} // namespace clang::gputidy
