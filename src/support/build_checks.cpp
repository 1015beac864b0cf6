// Stops a build whose flags would make culling lose objects in silence.

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error \
    "Sightline's own sources need exact arithmetic: compile them with -fno-fast-math or /fp:precise."
#endif

#if !defined(__cpp_exceptions) && !defined(_CPPUNWIND)
#error \
    "Sightline's own sources need exceptions: compile them with -fexceptions or /EHsc. None reaches the host."
#endif
