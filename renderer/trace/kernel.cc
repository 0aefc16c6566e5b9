#include "renderer/trace/kernel.h"

namespace farlight::trace {

Kernel BestKernel() { return FARLIGHT_WIDEST(TraceTile); }

}  // namespace farlight::trace
