// The triangle that a fragment belongs to, read from the mesh's buffers. It needs level 0.
#include "renderer/raster/shaders/varyings.glsl"

// In the view's frame, with normals on the viewer's side.
struct Triangle {
  mat3 corners;
  mat3 normals;
  vec3 face;
  vec3 weights;    // Of the fragment.
  mat3 gradients;  // Of those.
};

#if SHADING
layout(std430, binding = 0) readonly buffer Vertices { vec4 vertices[]; };  // Four for each.
layout(std430, binding = 1) readonly buffer Indices { uint indices[]; };

Triangle OwnTriangle() {
  Triangle t;
  for (int k = 0; k < 3; ++k) {
    uint first = 4u * indices[3 * gl_PrimitiveID + k];
    t.corners[k] = vec4(vertices[first].xyz, 1) * v_rows;
    t.normals[k] = NormalInView(mat3(v_rows), vec3(vertices[first].w, vertices[first + 1u].xy)) *
                   (gl_FrontFacing ? 1 : -1);
  }
  vec3 normal = cross(t.corners[1] - t.corners[0], t.corners[2] - t.corners[0]);
  for (int k = 0; k < 3; ++k) {
    t.gradients[k] =
        cross(normal, t.corners[(k + 2) % 3] - t.corners[(k + 1) % 3]) / dot(normal, normal);
    t.weights[k] = dot(t.gradients[k], v_position - t.corners[(k + 1) % 3]);
  }
  t.face = normalize(faceforward(normal, PARALLEL_RAYS != 0 ? vec3(0, 0, 1) : v_position, normal));
  return t;
}

// How many samples the fragment is from the nearest edge, along a row or a column.
float EdgeDistance() {
  Triangle t = OwnTriangle();
  // Neighbours outside the triangle read no buffers, so the weights have no derivatives.
  vec3 across = abs(dFdx(v_position) * t.gradients);
  vec3 away = t.weights / max(across, abs(dFdy(v_position) * t.gradients));
  return min(min(away.x, away.y), away.z);
}
#endif
