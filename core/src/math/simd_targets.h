// Which of Highway's targets the kernels are built for. It must come before any Highway header.
#pragma once

// On SVE and RVV a vector has no size, so it cannot be a member, and it has no operators. The
// kernels rely on both. Those processors get NEON, or plain C++.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
#endif

#include <hwy/detect_targets.h>

#if HWY_ARCH_ARM_V7
#error "32-bit NEON only approximates division and square roots, which would change the terrain"
#endif
