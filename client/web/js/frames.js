import { openSocket } from "./api.js";

/** @import {Json} from "./api.js" */

/** A Watch stream, painted on a canvas. The server sends only the newest view, two frames ahead at most. */
export class FrameStream {
  #sequence = 0;
  #painted = 0;
  /** @type {Json | undefined} */
  #waiting;
  /** @type {Map<number, {time: number, tag: unknown}>} */
  #sent = new Map();
  #painting = Promise.resolve();

  /**
   * @param {HTMLCanvasElement} canvas @param {string} session
   * @param {{frame: (rendering: Json, latency?: number, tag?: unknown) => void, end: () => void}} listener
   */
  constructor(canvas, session, listener) {
    this.context = /** @type {ImageBitmapRenderingContext} */ (canvas.getContext("bitmaprenderer"));
    this.listener = listener;
    this.socket = openSocket("watch", (rendering, picture) => {
      const decoded = picture.size ? createImageBitmap(picture) : undefined;
      this.#painting = this.#painting.then(async () => this.#paint(rendering, await decoded));
    });
    this.socket.onopen = () => {
      this.socket.send(JSON.stringify({ session }));
      this.#flush();
    };
    this.socket.onclose = listener.end;
  }

  /** @param {Json} look A view and a solo. @param {unknown} [tag] Comes back with its first frame. */
  show(look, tag) {
    this.#waiting = { ...look, sequence: ++this.#sequence };
    this.#sent.set(this.#sequence, { time: performance.now(), tag });
    this.#flush();
  }

  close() {
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
  }

  #flush() {
    if (!this.#waiting || this.socket.readyState !== WebSocket.OPEN) return;
    // On a slow link, views wait here, where a newer one can replace them.
    if (this.socket.bufferedAmount > 2048) return void setTimeout(() => this.#flush(), 10);
    this.socket.send(JSON.stringify(this.#waiting));
    this.#waiting = undefined;
  }

  /** @param {Json} rendering @param {ImageBitmap} [picture] */
  #paint(rendering, picture) {
    if (this.socket.readyState !== WebSocket.OPEN) return;
    if (picture) {
      Object.assign(this.context.canvas, { width: picture.width, height: picture.height });
      this.context.transferFromImageBitmap(picture);
    }
    const sent = this.#sent.get(rendering.sequence);
    for (const sequence of this.#sent.keys())
      if (sequence <= rendering.sequence) this.#sent.delete(sequence);
    const acknowledged = ++this.#painted;
    const acknowledge = () =>
      this.socket.readyState === WebSocket.OPEN &&
      this.socket.send(JSON.stringify({ acknowledged }));
    // A hidden page gets no more until it shows again.
    if (document.hidden) requestAnimationFrame(acknowledge);
    else acknowledge();
    this.listener.frame(rendering, sent && performance.now() - sent.time, sent?.tag);
  }
}

/** Chooses the share of the full size that keeps frames quick while the camera moves. */
export class Pace {
  static TARGET_MS = 32;
  #wanted = 0.5;
  scale = 0.5;

  /** @param {number} scale Of a frame. @param {number} milliseconds What it took. */
  learn(scale, milliseconds) {
    const factor = Math.max(0.6, Math.min(Math.sqrt(Pace.TARGET_MS / milliseconds), 1.4));
    this.#wanted = Math.max(0.2, Math.min(0.75 * this.#wanted + 0.25 * scale * factor, 1.04));
    // In steps, as each new size makes the server draw its shadows again.
    if (Math.abs(this.#wanted - this.scale) > 0.07)
      this.scale = Math.min(Math.round(this.#wanted * 10) / 10, 1);
  }
}
