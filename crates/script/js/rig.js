// Measuring, and changing what an element is tied to without moving it.
import { lineage, linkOf, ownLink } from "./elements.js";
import { ask, expect, tidy } from "./host.js";
import { handle, put, resolve } from "./keys.js";
import { framesIn, seconds, writeFrames } from "./tracks.js";

/**
 * @typedef {number[]} Matrix The six numbers of SVG's `matrix()`.
 * @typedef {Pick<Box, "layout" | "ink" | "lines" | "font_size" | "opacity"> & {bounds: Area, body: Area | null, outer: Matrix, matrix: Matrix}} Placed
 * @typedef {{time?: number, rests: boolean}} When
 */

/** @type {(m: Matrix, point: number[]) => [number, number]} */
const carry = (m, [x, y]) => [m[0] * x + m[2] * y + m[4], m[1] * x + m[3] * y + m[5]];

/** @type {(m: Matrix, n: Matrix) => Matrix} */
const times = (m, n) => [
  m[0] * n[0] + m[2] * n[1],
  m[1] * n[0] + m[3] * n[1],
  m[0] * n[2] + m[2] * n[3],
  m[1] * n[2] + m[3] * n[3],
  ...carry(m, n.slice(4)),
];

/** @type {(m: Matrix, whose: unknown) => Matrix} */
function inverse([a, b, c, d, e, f], whose) {
  const size = a * d - b * c;
  if (Math.abs(size) < 1e-9) throw new Error(`${whose} is scaled to nothing then; give a time at which it has a size`);
  return [d, -b, -c, a, c * f - d * e, b * e - a * f].map((part) => part / size);
}

/** @type {(a: number[], b: number[]) => boolean} */
export const isNear = (a, b) => a.every((part, at) => Math.abs(part - b[at]) < 1e-3);

/** @type {(time: number | undefined) => When} */
function when(time) {
  expect(time === undefined || typeof time === "number", "a time in seconds", time);
  return { time, rests: time === undefined };
}

/** @type {(element: Handle, moment: When, about?: Handle) => Placed} */
function placed(element, moment, about = element) {
  const found = ask("place", { id: element, ...moment });
  if (found) return found;
  const { start, end } = about.span();
  const why =
    start === null ? "it never shows" : `it is hidden, or is not there then: its time is from ${start} to ${end} s`;
  throw new Error(`${about} cannot be measured${moment.time === undefined ? "" : ` at ${moment.time} s`}; ${why}`);
}

/**
 * A point in pixels of an element's own box. Names and percentages are of its body, which is what `box` is around.
 * @param {Handle} element
 * @param {Placed} own
 * @param {Point} point
 * @returns {[number, number]}
 */
function inBox(element, { layout, body, font_size }, point) {
  const { width, height } = /\dv/.test(String(point)) ? ask("canvas") : layout;
  const area = body ?? layout;
  const [x, y] = ask("point", { point, within: [area.width, area.height, font_size], canvas: [width, height] });
  const [across, down] = [0, 1].map((axis) => /%|^\D+$/.test(String(Array.isArray(point) ? point[axis] : point)));
  if (!body && (across || down))
    throw new Error(`${element} has no size of its own, and paints nothing then; give a time at which it shows`);
  return [tidy(across ? area.x + x : x), tidy(down ? area.y + y : y)];
}

/**
 * Whether a stack would leave an element where it is put.
 * @param {Handle} element
 */
export const isPinned = (element) =>
  ["follow", "left", "top", "right", "bottom", "inset"].some((key) => element.get(key) !== undefined);

/**
 * The keys of a group that has a matrix, about its top left.
 * @param {Matrix} matrix
 * @returns {Changes}
 */
function keysOf([a, b, c, d, x, y]) {
  const [across, turn] = [Math.hypot(a, b), Math.atan2(b, a)];
  const down = (a * d - b * c) / across;
  const degrees = (/** @type {number} */ angle) => tidy((angle * 180) / Math.PI) || undefined;
  const [rotation, skew] = [degrees(turn), degrees(Math.atan((a * c + b * d) / across / down))];
  const [wide, tall] = [across, down].map((factor) => Number(factor.toPrecision(9)));
  const scale = wide !== tall ? [wide, tall] : wide === 1 ? undefined : wide;
  return { x: tidy(x), y: tidy(y), pivot: rotation || skew || scale ? "top-left" : undefined, rotation, skew, scale };
}

/**
 * How far the clock of a container's content is behind that of one around it.
 * @param {Handle[]} containers
 */
function lag(containers) {
  return containers.reduce((sum, container) => {
    const key = ["speed", "remap", "reverse", "loop"].find(
      (key) => ![undefined, false, key === "speed" && 1].includes(container.get(key)),
    );
    if (key)
      throw new Error(`${container} has \`${key}\`, so what goes in or out of it cannot keep its times; use \`move\``);
    return sum + container.span().time - seconds(container, container.get("trim_start") ?? 0);
  }, 0);
}

/**
 * Ties an element to another leader or container, through a link that stands for the area that it was placed in.
 * @param {Handle} element
 * @param {Handle} parent
 * @param {Handle | null} leader
 * @param {number | undefined} time
 */
function tie(element, parent, leader, time) {
  const home = element.parent;
  expect(home, "an element that has a parent", element);
  const laysOut = [home, parent].find(
    (own) => own.type === "sequence" || (own.type === "stack" && own === home && !isPinned(element)),
  );
  if (laysOut)
    throw new Error(`${laysOut} is a ${laysOut.type}, in which the others would shift; rig the children of a group`);
  const [old, id] = [ownLink(element), linkOf(element.id)];
  if (!old && ask("has", id))
    throw new Error(`the id \`${id}\` is needed for the link, and is taken; remove or rename that element`);
  const starts = () => [element, parent, leader].map((own) => own?.span().start ?? 0);
  const moment = {
    time: time ?? Math.min(Math.max(...starts()), (element.span().end ?? 0) - 1e-4),
    rests: when(time).rests,
  };

  // A group with no keys fills the area that it is placed in, so it shows where that is.
  const link = home.add({ type: "group", left: 0, top: 0, follow: element.get("follow") });
  try {
    const before = placed(link, moment, home);
    const after = placed(link.set({ follow: leader?.id ?? null }).move({ parent }), moment, parent);
    const matrix = times(inverse(after.matrix, leader ?? parent), before.matrix);
    inverse(matrix, element.leader ?? home);
    const { width, height } = before.layout;
    // In a stack, what neither follows nor is pinned would take a place among the others.
    const isLoose = parent.type === "stack" && !leader;
    const isNeeded =
      isLoose || !isNear([...matrix, width, height], [1, 0, 0, 1, 0, 0, after.layout.width, after.layout.height]);
    const { x, y, ...turn } = keysOf(matrix);
    const place = isLoose ? { left: x, top: y } : { left: null, top: null, x, y };
    old?.remove();
    if (isNeeded) link.set({ id, hidden: true, width, height, ...place, ...turn });
    element.set({ follow: isNeeded ? id : (leader?.id ?? null) });
    if (parent !== home) element.move({ parent });
  } finally {
    if (link.id !== id) link.remove();
  }
}

/**
 * Does something to an element, and warns if that has moved it after all.
 * @param {Handle} element
 * @param {number | undefined} time
 * @param {() => void} change
 */
function keeping(element, time, change) {
  const size = () => Object.values(ask("place", { id: element, ...when(time) })?.layout ?? {}).slice(2);
  const before = size();
  change();
  if (!isNear(before, size()))
    ask("warn", `${element} is not as it was: its size or its time depends on what is around it`);
}

/** @type {Rigging & ThisType<Handle>} */
export const rigging = {
  span() {
    return ask("span", this);
  },

  box(time) {
    /** @type {Placed | null} */
    const own = ask("place", { id: this, ...when(time) });
    if (!own) return null;
    const {
      bounds: { x, y, width, height },
      ink,
      lines,
      layout,
      font_size,
      opacity,
    } = own;
    const [right, bottom] = [tidy(x + width), tidy(y + height)];
    return {
      x,
      y,
      width,
      height,
      right,
      bottom,
      center: [tidy(x + width / 2), tidy(y + height / 2)],
      ink,
      lines,
      layout,
      font_size,
      opacity,
    };
  },

  toCanvas(point, time) {
    const own = placed(this, when(time));
    const [x, y] = carry(own.matrix, inBox(this, own, point));
    return [tidy(x), tidy(y)];
  },

  fromCanvas(point, time) {
    expect(Array.isArray(point) && point.length === 2 && point.every(Number.isFinite), "[x, y] in pixels", point);
    const [x, y] = carry(inverse(placed(this, when(time)).matrix, this), point);
    return [tidy(x), tidy(y)];
  },

  setPivot(point, time) {
    const [before, written, old] = [placed(this, when(time)), this.get("translate"), this.get("pivot")];
    const back = inverse(before.outer, this.parent);
    const [pixels, { body, layout }] = [inBox(this, before, point), before];
    // A document's names and percentages are of the whole box.
    const isWhole = !body || isNear(Object.values(body), [0, 0, layout.width, layout.height]);
    put(this, "pivot", isWhole ? point : pixels);
    const [was, is] = [before, placed(this, when(time))].map(({ matrix }) => carry(back, matrix.slice(4)));
    if (isNear(was, is)) return this;
    if (written?.expr) {
      put(this, "pivot", old ?? null);
      throw new Error(
        `the \`translate\` of ${this} is an expression, which cannot take up the move; set its \`pivot\` before you turn it`,
      );
    }
    /** @type {(value: unknown) => unknown[]} */
    const moved = (value) =>
      ask("sample", { value, time: 0 }).map((/** @type {unknown} */ part, /** @type {number} */ axis) =>
        typeof part === "number" ? tidy(part + was[axis] - is[axis]) : `${part} + ${tidy(was[axis] - is[axis])}`,
      );
    const frames = framesIn(written);
    if (frames)
      writeFrames(
        this,
        "translate",
        frames.map((frame) => ({ ...frame, value: moved(frame.value) })),
      );
    else put(this, "translate", moved(written ?? [0, 0]));
    return this;
  },

  get leader() {
    const id = (ownLink(this) ?? this).get("follow");
    return id === undefined ? null : handle(id);
  },

  follow(target, time) {
    const [leader, parent] = [target === null ? null : resolve(target), this.parent ?? this];
    expect(leader?.id !== "root", "a sibling, or null to follow nothing", target);
    if (leader && leader.parent !== parent)
      throw new Error(`${leader} is not a sibling of ${this}; first call moveInPlace("${leader.parent ?? leader}")`);
    const chain = new Set([this]);
    for (let up = leader; up; up = up.leader) {
      if (chain.has(up)) throw new Error(`that would make a circle: ${[...chain, up].join(" → ")}`);
      chain.add(up);
    }
    tie(this, parent, leader, time);
    return this;
  },

  moveInPlace(target, time) {
    const parent = resolve(target);
    const [from, to] = [lineage(this.parent), lineage(parent)];
    if (to.includes(this)) throw new Error("an element cannot be moved into itself");
    if (from.at(-1) !== to.at(-1))
      throw new Error("an element cannot keep its place as it goes in or out of a component; use `move`");
    if (parent === this.parent) return this;
    const shift = tidy(lag(from.filter((own) => !to.includes(own))) - lag(to.filter((own) => !from.includes(own))));
    const before = this.span();
    keeping(this, time, () => {
      tie(this, parent, null, time);
      const isTimed = this.get("duration") !== undefined || this.get("end") !== undefined;
      if (shift !== 0 || typeof this.get("time") === "string") this.set({ time: tidy(before.time + shift) || null });
      if (isTimed || this.span().duration !== before.duration) this.set({ duration: before.duration });
    });
    const { start, end } = this.span();
    if (start !== before.start || end !== before.end)
      ask(
        "warn",
        `${this} showed from ${before.start} to ${before.end} s, and in ${parent} it shows from ${start} to ${end} s`,
      );
    return this;
  },
};
