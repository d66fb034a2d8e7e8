// Ends the precompiled SDK. It declares nothing, but instantiates once what most programs' host
// code would instantiate anew.
#pragma clang system_header

#if defined(_GLIBCXX_CHRONO_H) && __cplusplus >= 201703L
#define __GPU_TIDY_SPAN(clock) (std::chrono::clock::time_point() - std::chrono::clock::time_point())
#define __GPU_TIDY_IN(unit)                                                                        \
  (std::chrono::duration_cast<unit>(__GPU_TIDY_SPAN(steady_clock)).count() == 0)
static_assert(__GPU_TIDY_SPAN(system_clock).count() == 0 &&
              __GPU_TIDY_IN(std::chrono::nanoseconds) && __GPU_TIDY_IN(std::chrono::microseconds) &&
              __GPU_TIDY_IN(std::chrono::milliseconds) &&
              std::chrono::duration<double>(__GPU_TIDY_SPAN(steady_clock)).count() == 0);
#undef __GPU_TIDY_IN
#undef __GPU_TIDY_SPAN
#endif
