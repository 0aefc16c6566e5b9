// Controls that read their values from the viewer. All text goes in as text.

/** @typedef {HTMLElement & {read?: () => void}} Control */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, unknown>} [properties] @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag] & Control}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Has each control under `root` read its value. @param {Control} root */
export function readAll(root) {
  root.read?.();
  if (!root.hidden) for (const child of root.children) readAll(/** @type {Control} */ (child));
}

/** @param {string} name @param {HTMLElement[]} controls */
export function row(name, ...controls) {
  for (const control of controls)
    if (name && control.matches("input, select")) control.ariaLabel ??= name;
  return make(
    "div",
    { className: "row" },
    ...(name ? [make("span", { className: "name" }, name)] : []),
    ...controls,
  );
}

/** @param {() => unknown} holds @param {HTMLElement[]} controls */
export function when(holds, ...controls) {
  const group = make("div", { read: () => (group.hidden = !holds()) }, ...controls);
  return group;
}

/** @param {() => boolean} holds @param {HTMLElement[]} controls */
export function enabled(holds, ...controls) {
  const group = make("fieldset", { read: () => (group.disabled = !holds()) }, ...controls);
  return group;
}

/** @param {() => string} get */
export function text(get) {
  const span = make("span", { read: () => (span.textContent = get()) });
  return span;
}

/** @param {string} name @param {() => unknown} act @param {() => boolean} [pressed] */
export function button(name, act, pressed) {
  const made = make(
    "button",
    { onclick: act, read: () => pressed && (made.ariaPressed = String(pressed())) },
    name,
  );
  return made;
}

/** @param {string} name @param {() => string[][]} options Values and their titles. @param {() => string} get @param {(value: string) => unknown} set */
export function choice(name, options, get, set) {
  let listed = "";
  const read = () => {
    if (listed !== (listed = JSON.stringify(options())))
      select.replaceChildren(...options().map(([value, title]) => new Option(title, value)));
    if (select.value !== get()) select.value = get();
  };
  const select = make("select", {
    ariaLabel: name,
    title: name,
    onchange: () => set(select.value),
    read,
  });
  return select;
}

/** @param {string} name @param {() => boolean} get @param {(on: boolean) => unknown} set */
export function toggle(name, get, set) {
  const box = make("input", {
    type: "checkbox",
    onchange: () => set(box.checked),
    read: () => (box.checked = get()),
  });
  return row(name, box);
}

/** It keeps what the user is typing. @param {string} name @param {() => number} get @param {(value: number) => unknown} set */
export function number(name, get, set) {
  const input = make("input", {
    type: "number",
    step: "any",
    ariaLabel: name,
    onchange: () => Number.isFinite(input.valueAsNumber) && set(input.valueAsNumber),
    read: () =>
      document.activeElement !== input &&
      (input.value = String(+get().toPrecision(get() >= 1000 ? 6 : 3))),
  });
  return input;
}

/** It is logarithmic if its range starts above 0. @param {string} name @param {number[]} range @param {() => number} get @param {(value: number) => unknown} set */
export function slider(name, [least, most], get, set) {
  const [there, back] = least > 0 ? [Math.log, Math.exp] : [Number, Number];
  const input = make("input", {
    type: "range",
    min: there(least),
    max: there(most),
    step: (there(most) - there(least)) / 200,
    oninput: () => set(+back(input.valueAsNumber).toPrecision(3)),
    read: () => !input.matches(":active") && (input.value = String(there(Math.max(get(), least)))),
  });
  return row(name, input, number(`${name} value`, get, set));
}

/** @param {string} name @param {() => number[]} get @param {(vector: number[]) => unknown} set */
export function vector(name, get, set) {
  return row(
    name,
    ...[0, 1, 2].map((i) =>
      number(
        `${name} ${"xyz"[i]}`,
        () => +get()[i].toFixed(4),
        (value) => set(get().with(i, value)),
      ),
    ),
  );
}

/** The values are linear. @param {string} name @param {() => number[]} get @param {(color: number[]) => unknown} set */
export function color(name, get, set) {
  /** @type {(x: number) => string} */
  const encode = (x) =>
    Math.round(255 * (x <= 0.0031308 ? 12.92 * x : 1.055 * Math.min(x, 1) ** (1 / 2.4) - 0.055))
      .toString(16)
      .padStart(2, "0");
  /** @type {(x: number) => number} */
  const decode = (x) => +(x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4).toFixed(4);
  const input = make("input", {
    type: "color",
    oninput: () =>
      set([1, 3, 5].map((at) => decode(parseInt(input.value.slice(at, at + 2), 16) / 255))),
    read: () =>
      document.activeElement !== input &&
      (input.value = `#${get().slice(0, 3).map(encode).join("")}`),
  });
  return row(name, input);
}

/** @param {string} title @param {HTMLElement[]} controls */
export function section(title, ...controls) {
  return make("details", {}, make("summary", {}, title), ...controls);
}
