// Choosing among the copies of a function that were compiled for each instruction set.
#pragma once

#include "renderer/core/machine.h"

#define FARLIGHT_DECLARE_WIDE(declaration) \
  namespace farlight::wide {               \
  inline namespace baseline {              \
  declaration;                             \
  }                                        \
  inline namespace avx2 {                  \
  declaration;                             \
  }                                        \
  inline namespace avx512 {                \
  declaration;                             \
  }                                        \
  }

#ifdef FARLIGHT_X86_KERNELS
#define FARLIGHT_WIDEST(name)                \
  (VectorLanes() == 16  ? wide::avx512::name \
   : VectorLanes() == 8 ? wide::avx2::name   \
                        : wide::baseline::name)
#else
#define FARLIGHT_WIDEST(name) wide::baseline::name
#endif
