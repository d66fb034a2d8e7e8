#pragma once

#include "support/Sandbox.h"

namespace testing {

enum class Pointers : bool { Any, ApartAndAligned };

/// Only the device side has `__HIP_DEVICE_COMPILE__`. The kernels run on either, so for the host
/// side they should do no more than call `__host__ __device__` functions.
enum class Side : bool { Device, Host };

struct Rewrite {
  std::string original;
  std::string rewritten;
  Pointers pointers = Pointers::Any;
  Side side = Side::Device;
};

/// Compiles C++ with the CPU's stand-in for HIP, runs it, and returns what it prints.
std::string runOnCpu(const std::string &program, bool fuses = false, const Words &flags = {});

/// Runs each `__global__` function of both sources on the CPU, and returns a line for each that
/// leaves other bits after the rewrite, or that never survives. "" when all is well.
std::string differences(const std::string &original, const std::string &rewritten,
                        Pointers pointers, Side side = Side::Device, const Words &flags = {});

/// The same for each of several rewrites, at the cost of one compilation.
Words differences(const std::vector<Rewrite> &rewrites, const Words &flags = {});

/// The source after a run with these arguments. Also checks that a second run changes nothing.
std::string fixed(const std::string &source, const Words &arguments);

/// Whether `--fix` with one check changes HIP code.
bool isFixedSafely(const std::string &check, const std::string &code);

} // namespace testing
