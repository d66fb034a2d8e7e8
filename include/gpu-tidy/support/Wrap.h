#pragma once

/// For a symbol that the linker wraps: declares `real##name`, which is the library's own function,
/// and begins the one that takes its place.
#define GPU_TIDY_WRAP(Result, name, symbol, ...)                                                   \
  Result real##name(__VA_ARGS__) __asm__("__real_" symbol);                                        \
  Result wrap##name(__VA_ARGS__) __asm__("__wrap_" symbol);                                        \
  Result wrap##name(__VA_ARGS__)
