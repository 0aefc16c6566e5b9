// Vectors, and poses as the server writes them.

/** @typedef {number[]} Vector */
/** @typedef {{w: number, x: number, y: number, z: number}} Quaternion */
/** @typedef {{position: Vector, quaternion: Quaternion}} Pose */

/** `a` plus `factor` times `b`. @type {(a: Vector, b: Vector, factor?: number) => Vector} */
export const add = (a, b, factor = 1) => a.map((x, i) => x + factor * b[i]);
/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
/** @type {(a: Vector) => Vector} */
export const unit = (a) => a.map((x) => x / Math.hypot(...a));

/** @type {(a: Quaternion, b: Quaternion) => Quaternion} */
export const times = (a, b) => ({
  w: a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  x: a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
  y: a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
  z: a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
});
/** @type {(q: Quaternion) => Quaternion} */
export const undone = (q) => ({ w: -q.w, x: q.x, y: q.y, z: q.z });

/** @param {Vector} axis Of unit length. @param {number} angle @returns {Quaternion} */
export function about(axis, angle) {
  const [x, y, z] = axis.map((part) => part * Math.sin(angle / 2));
  return { w: Math.cos(angle / 2), x, y, z };
}

/** @param {Quaternion} q @param {Vector} vector @returns {Vector} */
export function turn(q, [x, y, z]) {
  const turned = times(times(q, { w: 0, x, y, z }), { w: q.w, x: -q.x, y: -q.y, z: -q.z });
  return [turned.x, turned.y, turned.z];
}

/** Aims +z, with -y toward the world's +z. @param {Vector} direction */
export function aimed([x, y, z]) {
  const heading = about([0, 0, 1], Math.atan2(y, x) - Math.PI / 2);
  return times(heading, about([1, 0, 0], -Math.atan2(Math.hypot(x, y), z)));
}

/** Puts back the zeros that the server leaves out. @param {Record<string, any>} pose @returns {Pose} */
export function readPose({ position, quaternion }) {
  return { position, quaternion: { w: 0, x: 0, y: 0, z: 0, ...quaternion } };
}

/** A pose in the world, as one in the frame of `parent`. @type {(parent: Pose, pose: Pose) => Pose} */
export function within(parent, pose) {
  const back = undone(parent.quaternion);
  return {
    position: turn(back, add(pose.position, parent.position, -1)),
    quaternion: times(back, pose.quaternion),
  };
}
