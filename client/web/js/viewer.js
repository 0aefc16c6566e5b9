import { readAddress, writeAddress } from "./address.js";
import { call, coalesced } from "./api.js";
import { Eye } from "./eye.js";
import { FrameStream, Pace } from "./frames.js";
import { readPose } from "./geometry.js";
import { Link } from "./link.js";
import { Tracker } from "./tracker.js";

/** @import {Json} from "./api.js" */
/** @import {Files} from "./files.js" */

const REST_MS = 180;
const MOST_PIXELS = 2560 * 1440;
const DEFAULTS = {
  engine: "raster",
  quality: "standard",
  exposure: 1,
  tone_map: "neutral",
  samples: 64,
};
const METERINGS = ["auto_exposure", "ev100", "camera_exposure"];

/**
 * What is looked at, and how. It sends "change" when controls should read it again, "move" when
 * only the eye has changed, "frame" for each that is painted, and "notice" with words for the user.
 */
export class Viewer extends EventTarget {
  eye = new Eye();
  /** The scene's camera that is looked through, or none to fly. */
  through = "";
  /** The scene's camera that the eye drives. */
  driven = "";
  output = "color";
  solo = "";
  /** @type {Json} Settings for this page alone. */
  overrides = {};
  /** @type {Json | undefined} The settings of side A. */
  compared;
  /** Whether the user may change the session. */
  editing = false;
  light = "";
  /** @type {Json | undefined} What was last clicked. */
  picked;
  /** @type {Json} */
  description = { scene: {}, places: [], bounds: { center: [0, 0, 0], radius: 1 } };
  /** Of the last frame, metering included. */
  exposure = 1;
  moving = false;
  #pace = new Pace();
  #rest = 0;
  /** @type {FrameStream[]} B, and then any A. */
  #streams = [];
  /** @type {URLSearchParams | undefined} Until it has been used. */
  #query = new URLSearchParams(location.search);

  /** @param {HTMLElement} stage @param {HTMLCanvasElement[]} canvases For B and for A. */
  constructor(stage, canvases) {
    super();
    this.stage = stage;
    this.canvases = canvases;
    this.tracker = new Tracker(this);
    // A failure is a lost connection, which the link reports.
    this.refresh = coalesced(() => this.#describe().catch(() => {}), 50);
    this.refreshLater = coalesced(this.refresh, 500);
    this.link = new Link(
      { id: this.#query?.get("session"), name: this.#query?.get("name") },
      {
        joined: (fresh) => this.#joined(fresh),
        edited: this.refresh,
        listed: () => this.#tell("change"),
        say: (what) => this.say(what),
      },
    );
    new ResizeObserver(() => this.#hurry()).observe(stage);
  }

  /** @returns {Json[]} */
  get cameras() {
    return this.description.scene.cameras ?? [];
  }

  /** @returns {Json[]} */
  get lights() {
    return this.description.scene.lights ?? [];
  }

  /** @returns {Json} As they apply to this page. */
  get settings() {
    const own = { ...this.description.scene.settings };
    if ("auto_exposure" in this.overrides) for (const key of METERINGS) delete own[key];
    const metering = METERINGS.some((key) => key in own) ? {} : { auto_exposure: false };
    return { ...DEFAULTS, ...metering, ...own, ...this.overrides };
  }

  /** The poses of a light or camera, and of its parent, in the world. @param {string} name */
  placeOf(name) {
    const place = this.description.places.find((/** @type {Json} */ each) => each.name === name);
    return place && { world: readPose(place.world), parent: readPose(place.parent) };
  }

  /** @param {unknown} what An Error, or news. */
  say(what) {
    this.#tell("notice", what);
  }

  /** @param {Partial<Viewer>} fields */
  set(fields) {
    Object.assign(this, fields);
    if ("compared" in fields) this.#connect();
    if (fields.driven) this.tracker.drive();
    this.#show();
    this.#tell("change");
  }

  /** Changes the scene's settings if that is allowed, and else the page's. @param {string} key @param {unknown} value */
  adjust(key, value) {
    if (this.editing) {
      delete this.overrides[key];
      this.edit({ change: { settings: { [key]: value } } }, key);
    } else {
      this.set({ overrides: { ...this.overrides, [key]: value } });
      this.#hurry();
    }
  }

  /** @param {Json} edit @param {string} [key] @param {Files} [files] As Link takes them. */
  async edit(edit, key, files) {
    if (!this.editing)
      return this.say(new Error("A program owns this session. Turn on “Edit” to change it."));
    if (key) this.#hurry();
    await this.link.edit(edit, key, files);
  }

  /** @param {(eye: Eye) => void} move @param {boolean} [own] False if a script asked for it. */
  fly(move, own = true) {
    if (this.through) {
      this.#standAt(this.through);
      this.set({ through: "" });
    }
    move(this.eye);
    this.#hurry();
    if (own) this.tracker.report();
    this.tracker.drive();
  }

  frameAll() {
    this.fly((eye) =>
      eye.frame(this.description.bounds, this.stage.clientWidth / this.stage.clientHeight),
    );
  }

  /** @param {number} left @param {number} top In the window. @param {boolean} focus */
  async pick(left, top, focus) {
    const [width, height] = this.fitted();
    const x = 0.5 + (left - this.stage.clientWidth / 2) / width;
    const y = 0.5 + (top - this.stage.clientHeight / 2) / height;
    if (!this.link.live || Math.max(Math.abs(x - 0.5), Math.abs(y - 0.5)) > 0.5) return;
    const picked = await call("pick", {
      session: this.link.session?.id,
      look: this.look([width, height]),
      x,
      y,
    });
    if (focus && picked.point) this.fly((eye) => eye.focus(picked.point));
    this.picked = picked;
    await this.#describe();
    this.#tell("pick", focus);
  }

  /** The picture's size on the stage. */
  fitted() {
    const { clientWidth, clientHeight } = this.stage;
    const { width, height } = this.cameras.find(({ name }) => name === this.through) ?? {
      width: clientWidth,
      height: clientHeight,
    };
    const scale = Math.min(clientWidth / width, clientHeight / height);
    return [width * scale, height * scale];
  }

  /** The eye as a camera of a scene. */
  ownCamera() {
    const { radius } = this.description.bounds;
    return {
      pose: this.eye.pose,
      fov_y_deg: this.eye.fov,
      near: Math.min(radius, 5) / 500,
      far: Math.max(1000, 100 * radius),
    };
  }

  /** What to ask the server for. @param {number[]} size @param {Json} [settings] */
  look(size, settings = this.overrides) {
    const [width, height] = size.map((side) => Math.max(Math.round(side), 1));
    const camera_change = { width, height, ...(this.through ? {} : this.ownCamera()) };
    const outputs = [this.output.endsWith("color") ? `${this.output}.jpg` : this.output];
    return {
      view: {
        camera: this.through,
        own_camera: !this.through,
        camera_change,
        settings_change: settings,
        outputs,
        jpeg_quality: this.moving ? 75 : 92,
      },
      solo: this.solo,
    };
  }

  /** @param {string} type @param {unknown} [detail] */
  #tell(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  /** Frames are small and plain until things have been still for a moment. */
  #hurry() {
    this.moving = true;
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.set({ moving: false }), REST_MS);
    this.#show();
    this.#tell("move");
  }

  #show() {
    if (!this.link.live) return;
    const size = this.fitted();
    const full = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / (size[0] * size[1])));
    const scale = this.moving ? this.#pace.scale : 1;
    this.#streams.forEach((stream, side) => {
      const given = side ? this.compared : this.overrides;
      const quality = { ...this.settings, ...given }.quality === "fast" ? "fast" : "standard";
      const settings = this.moving ? { ...given, engine: "raster", quality } : given;
      stream.show(
        this.look(
          size.map((length) => length * full * scale),
          settings,
        ),
        this.moving && scale,
      );
    });
    if (!this.moving && !this.#query) writeAddress(this);
  }

  #connect() {
    for (const stream of this.#streams) stream.close();
    const { session, live } = this.link;
    /** @type {(rendering: Json, latency?: number, scale?: unknown) => void} */
    const frame = (rendering, latency, scale) => {
      if (rendering.error) return this.say(new Error(rendering.error.message ?? rendering.message));
      const { draw_ms = 0, readback_ms = 0, encode_ms = 0 } = rendering.timing;
      if (scale)
        this.#pace.learn(Number(scale), (draw_ms + readback_ms + encode_ms) * this.#streams.length);
      this.exposure = rendering.frames[0].exposure;
      if (rendering.scene_version !== this.description.version) this.refreshLater();
      this.#tell("frame", { ...rendering, latency });
    };
    this.#streams = this.canvases.slice(0, !live ? 0 : this.compared ? 2 : 1).map(
      (canvas, side) =>
        new FrameStream(canvas, session?.id ?? "", {
          frame: side ? () => {} : frame,
          end: () => this.link.lost(),
        }),
    );
  }

  async #describe() {
    const session = this.link.session?.id;
    const description = await call("describe", { session, object: this.picked?.object ?? "" });
    if (session !== this.link.session?.id) return;
    this.description = description;
    if (this.solo && !this.lights.some(({ name }) => name === this.solo)) this.set({ solo: "" });
    if (this.through && !this.cameras.some(({ name }) => name === this.through))
      this.set({ through: "" });
    this.#tell("change");
  }

  /** @param {string} name */
  #standAt(name) {
    const camera = this.cameras.find((each) => each.name === name);
    const place = this.placeOf(name);
    if (!camera || !place) return this.eye.frame(this.description.bounds, 1);
    this.eye.place(place.world, this.description.bounds);
    const measured =
      camera.intrinsics && (Math.atan(camera.height / 2 / camera.intrinsics.fy) * 360) / Math.PI;
    this.eye.fov = Math.min(measured ?? camera.fov_y_deg ?? 45, 120);
  }

  /** @param {boolean} fresh False if it takes the place of a session that was lost. */
  async #joined(fresh) {
    if (fresh)
      Object.assign(this, {
        through: "",
        driven: "",
        solo: "",
        light: "",
        overrides: {},
        picked: undefined,
      });
    await this.#describe();
    const posed = !fresh || (this.#query !== undefined && readAddress(this, this.#query));
    this.#query = undefined;
    if (!posed) this.#standAt(this.driven || this.cameras[0]?.name);
    this.set({
      editing: this.link.session?.unattended,
      compared: fresh ? undefined : this.compared,
    });
    this.tracker.drive();
    await this.tracker.follow(this.link.session?.id ?? "", !posed);
  }
}
