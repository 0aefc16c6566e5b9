import { call, coalesced, openSocket } from "./api.js";
import { readPose, within } from "./geometry.js";

/** @import {Viewer} from "./viewer.js" */

/** Tells scripts where the view is, follows where they put it, and may drive a camera of the scene. */
export class Tracker {
  #name = Math.random().toString(36).slice(2);
  /** @type {WebSocket | undefined} */
  #socket;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    // A failure is a lost connection, which the link reports.
    this.report = coalesced(() => this.#report().catch(() => {}), 40);
  }

  /** Reports the view, unless a script has already chosen one that `may` be taken. @param {string} session @param {boolean} may */
  async follow(session, may) {
    const { viewer } = this;
    this.#socket?.close();
    if (!may) await this.#report();
    const socket = openSocket("follow", (tracked) => {
      if (!tracked.pose || tracked.viewer) return;
      viewer.fly((eye) => {
        eye.place(readPose(tracked.pose), viewer.description.bounds);
        eye.fov = tracked.fov_y_deg;
      }, false);
    });
    socket.onopen = () => {
      socket.send(JSON.stringify({ session }));
      if (may) setTimeout(this.report, 100);
    };
    this.#socket = socket;
  }

  drive() {
    const { driven, eye, link } = this.viewer;
    const place = this.viewer.placeOf(driven);
    if (place)
      link.edit({ poses: { [driven]: within(place.parent, eye.pose) } }, `drive ${driven}`);
  }

  async #report() {
    const { eye, link } = this.viewer;
    await call("track", {
      session: link.session?.id,
      pose: eye.pose,
      fov_y_deg: eye.fov,
      viewer: this.#name,
    });
  }
}
