#pragma once

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

namespace farlight::wide {

/// While it lives, this thread takes floats under 1e-38 as zero. They would be a hundred times
/// slower, and would make a result depend on what each thread of the pool had last been set to.
class FlushDenormals {
 public:
#ifdef __SSE2__
  FlushDenormals() { _mm_setcsr(saved_ | 0x8040); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;
  ~FlushDenormals() { _mm_setcsr(saved_); }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

}  // namespace farlight::wide
