// The declarations that random statements draw on.
#pragma once

#include <string>

namespace testing {

enum class Language : bool { Hip, Cuda };

/// The macros, records and helpers that a file of random kernels starts with.
std::string preamble(Language language);

/// The statements after declarations of the locals that they use, and before a store of them.
std::string withLocals(const std::string &statements);

bool mentions(const std::string &code, const std::string &name);

} // namespace testing
