// One triangle that covers a viewport of this size, at the farthest depth. Returns the corner's
// coordinates in pixels; llvmpipe interpolates them faster than it provides gl_FragCoord.
vec2 CoverViewport(vec2 size) {
  vec2 corner = vec2(gl_VertexID == 1 ? 2 : 0, gl_VertexID == 2 ? 2 : 0);
  gl_Position = vec4(corner * 2 - 1, 0, 1);
  return corner * size;
}
