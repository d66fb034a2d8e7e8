#include "gpu-tidy/target/Resources.h"

namespace clang::gputidy {

std::array<Resources::Row, 9> Resources::rows() const {
  return {{{"vector_registers", vectorRegisters},
           {"accumulation_registers", accumulationRegisters},
           {"scalar_registers", scalarRegisters},
           {"spilled_registers", spilledRegisters},
           {"spilled_scalar_registers", spilledScalarRegisters},
           {"spill_store_bytes", spillStoreBytes},
           {"spill_load_bytes", spillLoadBytes},
           {"scratch_bytes", scratchBytes},
           {"shared_bytes", sharedBytes}}};
}

void transfer(Archive &archive, LaunchSize &it) {
  archive(it.fewestThreads, it.mostThreads, it.dynamicSharedBytes);
}

void transfer(Archive &archive, Resources &it) {
  archive(it.compiler, it.compilerVersion, it.vectorRegisters, it.accumulationRegisters,
          it.scalarRegisters, it.spilledRegisters, it.spilledScalarRegisters, it.spillStoreBytes,
          it.spillLoadBytes, it.scratchBytes, it.sharedBytes, it.codeBytes, it.mostWaves);
}

void transfer(Archive &archive, Occupancy &it) {
  archive(it.waves, it.mostWaves, it.launch, it.limitedBy, it.nextWaves, it.fewerVectorRegisters,
          it.fewerScalarRegisters, it.fewerSharedBytes);
}

} // namespace clang::gputidy
