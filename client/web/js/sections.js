// The controls for the picture, the environment and the object that was clicked.
import {
  button,
  choice,
  color,
  enabled,
  make,
  row,
  section,
  slider,
  text,
  toggle,
  when,
} from "./controls.js";
import { histogram } from "./histogram.js";

/** @import {Json} from "./api.js" */
/** @import {Viewer} from "./viewer.js" */

/** @param {Viewer} viewer */
export function pictureSection(viewer) {
  /** @type {(title: string, key: string, values: string[]) => HTMLElement} */
  const setting = (title, key, values) =>
    row(
      title,
      choice(
        title,
        () => values.map((value) => [value, value]),
        () => viewer.settings[key],
        (value) => viewer.adjust(key, value),
      ),
    );
  const traced = () => viewer.settings.engine === "path";
  return section(
    "Picture",
    histogram(viewer),
    slider(
      "Exposure",
      [1e-3, 1e3],
      () => viewer.settings.exposure,
      (value) => viewer.adjust("exposure", value),
    ),
    toggle(
      "Automatic",
      () => viewer.settings.auto_exposure ?? false,
      (on) => viewer.adjust("auto_exposure", on),
    ),
    setting("Tone map", "tone_map", ["neutral", "filmic", "aces", "none", "direct"]),
    setting("Engine", "engine", ["raster", "path"]),
    when(() => !traced(), setting("Quality", "quality", ["fast", "standard", "high"])),
    when(
      traced,
      slider(
        "Samples",
        [1, 16384],
        () => viewer.settings.samples,
        (value) => viewer.adjust("samples", Math.round(value)),
      ),
    ),
    when(
      () => !viewer.through,
      slider(
        "Field of view",
        [5, 120],
        () => viewer.eye.fov,
        (value) => viewer.fly((eye) => (eye.fov = value)),
      ),
    ),
    row(
      "",
      button(
        "Compare A/B",
        () => viewer.set({ compared: viewer.compared ? undefined : viewer.settings }),
        () => viewer.compared !== undefined,
      ),
    ),
    when(
      () => viewer.compared,
      make(
        "p",
        { className: "hint" },
        "The left keeps these settings as they were. Change them to compare.",
      ),
    ),
  );
}

/** @param {Viewer} viewer */
export function environmentSection(viewer) {
  /** @type {() => Json | undefined} */
  const sky = () => viewer.description.scene.environment;
  /** @type {(key: string, value: unknown) => unknown} */
  const change = (key, value) =>
    viewer.edit({ change: { environment: { [key]: value } } }, `environment ${key}`);
  const kind = () => ["map", "studio", "color"].find((key) => sky()?.[key]) ?? "";
  const kinds = () => [
    ["", "None"],
    ["studio", "Studio"],
    ["color", "Colour"],
    ...(sky()?.map ? [["map", sky()?.map.split("/").at(-1)]] : []),
  ];
  /** @type {(value: string) => unknown} */
  const choose = (value) =>
    viewer.edit(
      value
        ? { add: { environment: { [value]: value === "studio" || [0.5, 0.5, 0.5] } } }
        : { remove_environment: true },
    );
  return section(
    "Environment",
    enabled(
      () => viewer.editing,
      row("Source", choice("Environment", kinds, kind, choose)),
      when(
        sky,
        slider(
          "Strength",
          [1e-3, 1e4],
          () => sky()?.intensity ?? 1,
          (value) => change("intensity", value),
        ),
        when(
          () => sky()?.color,
          color(
            "Sky colour",
            () => sky()?.color,
            (value) => change("color", value),
          ),
        ),
        when(
          () => !sky()?.color,
          slider(
            "Rotation",
            [0, 360],
            () => sky()?.rotation_deg ?? 0,
            (value) => change("rotation_deg", value),
          ),
        ),
        toggle(
          "Sky box",
          () => sky()?.skybox ?? true,
          (on) => change("skybox", on),
        ),
      ),
    ),
    make("p", { className: "hint" }, "Drop an HDR or EXR file on the page to light with it."),
  );
}

/** @param {Viewer} viewer */
export function objectSection(viewer) {
  const material = () => viewer.description.material;
  /** @type {(key: string, value: unknown) => unknown} */
  const change = (key, value) =>
    viewer.edit(
      { change: { objects: [{ name: viewer.picked?.object, material: { [key]: value } }] } },
      `${key} ${viewer.picked?.object}`,
    );
  /** @type {(title: string, key: string) => HTMLElement} */
  const share = (title, key) =>
    slider(
      title,
      [0, 1],
      () => material()[key],
      (value) => change(key, value),
    );
  /** @type {(values: number[], digits?: number) => string} */
  const listed = (values, digits = 4) =>
    values.map((value) => +value.toPrecision(digits)).join(", ");
  // A fourth number is the opacity, which a new colour must keep.
  const opacity = () => viewer.description.scene.objects?.[0].material?.base_color?.slice(3) ?? [];
  return section(
    "Object",
    when(() => !viewer.picked, make("p", { className: "hint" }, "Click the picture.")),
    when(
      () => viewer.picked,
      row(
        "Name",
        text(() => viewer.picked?.object ?? "Nothing"),
      ),
      when(
        () => viewer.picked?.point,
        row(
          "Label",
          text(() => String(viewer.picked?.label)),
        ),
        row(
          "Depth",
          text(() => `${listed([viewer.picked?.depth])} m`),
        ),
        row(
          "Point",
          text(() => listed(viewer.picked?.point.map((/** @type {number} */ x) => +x.toFixed(4)))),
        ),
      ),
      row(
        "Radiance",
        text(() => `${listed(viewer.picked?.radiance, 3)} cd/m²`),
      ),
    ),
    when(
      material,
      enabled(
        () => viewer.editing,
        color(
          "Base colour",
          () => material().base_color,
          (value) => change("base_color", [...value, ...opacity()]),
        ),
        share("Metallic", "metallic"),
        share("Roughness", "roughness"),
        share("Glass", "transmission"),
        row(
          "",
          button("Remove object", () => viewer.edit({ remove: [viewer.picked?.object] })),
        ),
      ),
    ),
  );
}
