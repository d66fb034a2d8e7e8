#pragma once

#include "support/Sandbox.h"

namespace testing {

enum class Pointers : bool { Any, ApartAndAligned };

/// Compiles C++ with the CPU's stand-in for HIP, runs it, and returns what it prints.
std::string runOnCpu(const std::string &program, bool fuses = false);

/// Runs each `__global__` function of both sources on the CPU, and returns a line for each that
/// leaves other bits after the rewrite, or that never survives. "" when all is well.
std::string differences(const std::string &original, const std::string &rewritten,
                        Pointers pointers);

/// The source after a run with these arguments. Also checks that a second run changes nothing.
std::string fixed(const std::string &source, const Words &arguments);

} // namespace testing
