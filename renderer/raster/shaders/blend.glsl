// A listed layer is one word, 24 bits of depth over 8 of opacity, so that nearer is greater.

uint PackLayer(float depth, float opacity) {
  return floatBitsToUint(depth) << 2 & ~255u | uint(int(opacity * 255 + 0.5));
}

bool InFront(uint layer, uint other) { return layer > (other | 255u); }

float OpacityOf(uint layer) { return float(int(layer & 255u)) / 255; }

const float kLeastOpacity = 0.5 / 255;
