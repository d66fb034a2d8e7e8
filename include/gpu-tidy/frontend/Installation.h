#pragma once

#include <string>
#include <vector>

namespace clang::gputidy {

/// The folder of the headers that the portable programs carry, laid out as a machine's root.
/// "" in other builds, which take the machine's own.
const std::string &bundleFolder();

/// Where Clang's own headers are.
std::string resourceFolder();

/// The Clang that this program was built from. It is never run; it only anchors search paths.
std::string clangPath();

/// Clang's options for the bundled C and C++ library, in front of the machine's other headers.
std::vector<std::string> bundleArguments();

} // namespace clang::gputidy
