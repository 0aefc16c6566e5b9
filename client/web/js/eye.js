import { about, add, aimed, dot, times, turn, undone } from "./geometry.js";

/** @import {Pose, Vector} from "./geometry.js" */

/** The camera that the user flies. It turns about a point that lies `distance` ahead. */
export class Eye {
  position = [0, -3, 1];
  quaternion = aimed([0, 3, -1]);
  distance = 3;
  fov = 45;

  /** @returns {Pose} */
  get pose() {
    return { position: this.position, quaternion: this.quaternion };
  }

  get forward() {
    return turn(this.quaternion, [0, 0, 1]);
  }

  get target() {
    return add(this.position, this.forward, this.distance);
  }

  /** The height of the view at a depth of 1. */
  get span() {
    return 2 * Math.tan((this.fov * Math.PI) / 360);
  }

  /** @param {number} yaw @param {number} pitch In radians. It stops short of the poles. */
  orbit(yaw, pitch) {
    const target = this.target;
    const elevation = Math.asin(Math.max(-1, Math.min(this.forward[2], 1)));
    const tilt = Math.max(-1.55, Math.min(elevation + pitch, 1.55)) - elevation;
    this.quaternion = times(
      times(about([0, 0, 1], yaw), this.quaternion),
      about([1, 0, 0], pitch && tilt),
    );
    this.position = add(target, this.forward, -this.distance);
  }

  /** @param {Vector} step Right, down and forward, in distances. */
  move(step) {
    this.position = add(this.position, turn(this.quaternion, step), this.distance);
  }

  /** @param {number} factor On the distance. */
  zoom(factor) {
    const distance = Math.max(1e-4, Math.min(this.distance * factor, 1e7));
    this.position = add(this.target, this.forward, -distance);
    this.distance = distance;
  }

  /** @param {Vector} point */
  focus(point) {
    const way = add(point, this.position, -1);
    this.quaternion = aimed(way);
    this.distance = Math.hypot(...way);
  }

  /** @param {{center: Vector, radius: number}} ball @param {number} aspect */
  frame({ center, radius }, aspect) {
    this.distance = radius / Math.sin(Math.atan((this.span / 2) * Math.min(aspect, 1)));
    this.position = add(center, this.forward, -this.distance);
  }

  /** Turns about the depth of the ball's centre, or a little way ahead. @param {Pose} pose @param {{center: Vector, radius: number}} ball */
  place({ position, quaternion }, { center, radius }) {
    Object.assign(this, { position, quaternion });
    this.distance = Math.max(dot(add(center, position, -1), this.forward), radius / 4);
  }

  /** Right and down from the middle, in heights of the view, and the depth. @param {Vector} point */
  project(point) {
    const [x, y, z] = turn(undone(this.quaternion), add(point, this.position, -1));
    return [x / z / this.span, y / z / this.span, z];
  }

  /** The inverse of that. @param {Vector} place */
  unproject([x, y, z]) {
    return add(this.position, turn(this.quaternion, [x * this.span, y * this.span, 1]), z);
  }
}
