#include "renderer/trace/sampler.h"

namespace farlight::trace {

const Sampler::Table Sampler::kPoints = Tabulate();

Sampler::Table Sampler::Tabulate() {
  // Direction numbers, with their bits reversed, for the polynomials x + 1, x^2 + x + 1 and
  // x^3 + x + 1, from Joe and Kuo's starting values.
  std::array<Words, 16> v{Words{1, 1, 1, 1}, Words{2, 3, 3, 3}, Words{4, 5, 6, 4}};
  for (size_t i = 3; i < v.size(); ++i) {
    v[i] = Words{1U << i, v[i - 1][1] ^ v[i - 1][1] << 1, v[i - 1][2] ^ v[i - 2][2] ^ v[i - 2][2] << 2,
                 v[i - 2][3] ^ v[i - 3][3] ^ v[i - 3][3] << 3};
  }
  Table table{};
  for (size_t bit = 0; bit < v.size(); ++bit) {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      if ((byte << bit % 8 & 128) != 0) table[bit / 8][byte] ^= v[bit];
    }
  }
  return table;
}

}  // namespace farlight::trace
