// Paths and colours.
import { componentsOf, warnIfShared } from "./elements.js";
import { ask, expect, isObject, optionsOf } from "./host.js";
import { handle, ownKeys, put } from "./keys.js";

/** @type {typeof globalThis.path} */
export function path(points, options) {
  const { closed, smooth } = optionsOf(options, ["closed", "smooth"]);
  const isPoint = (/** @type {unknown} */ point) => Array.isArray(point) && point.length === 2 && point.every(Number.isFinite);
  expect(Array.isArray(points) && points.length > 1 && points.every(isPoint), "two or more points, each [x, y]", points);
  const count = points.length;
  const at = (/** @type {number} */ index) => points[closed ? (index + count) % count : Math.min(Math.max(index, 0), count - 1)];
  // A Catmull-Rom spline: at each point it runs parallel to the line between the neighbours.
  /** @type {(index: number, reach: number) => string} */
  const near = (index, reach) => at(index).map((own, axis) => Number((own + (at(index + 1)[axis] - at(index - 1)[axis]) * reach).toFixed(3))).join(" ");
  const step = (/** @type {number} */ to) => (smooth ? `C${near(to - 1, 1 / 6)} ${near(to, -1 / 6)} ` : "L") + near(to, 0);
  const steps = Array.from({ length: closed && smooth ? count : count - 1 }, (_, index) => step(index + 1));
  return `M${near(0, 0)}${steps.join("")}${closed ? "Z" : ""}`;
}

/** @type {typeof globalThis.pointOnPath} */
export const pointOnPath = (d, share) => ask("along", { d, shares: [share] })[0];

/** The keys whose values, however deep, are colours or gradients. */
const PAINTS = ["fill", "stroke", "background", "overlay", "highlight", "color", "colors", "palette", "stops", "line_background", "variables"];
/** The keys under those that hold other text. */
const PLAIN = ["type", "easing", "time", "expr", "description", "column"];
/** A template, which is passed over, or what may be a colour. */
const WORD = /\{\{.*?\}\}|\b(?:rgba?|hsla?|hwb|oklab|oklch|lab|lch|color)\([^()]*\)|#?[\w-]+/g;

/**
 * `#rrggbb`, with its opacity after it unless that is full, for each word that has been looked at.
 * @type {Map<string, string | null>}
 */
const parsed = new Map([["transparent", null], ["none", null]]);

/** @param {string} word */
function parse(word) {
  if (!parsed.has(word)) parsed.set(word, ask("color", word));
  return parsed.get(word);
}

/**
 * Passes each colour in an element, and in the components that it uses, through a function.
 * @param {Handle} top
 * @param {(color: string) => string | undefined} change
 */
function visitColors(top, change) {
  const components = top.id === "root" ? ask("components").map((/** @type {string} */ name) => handle(`components.${name}`)) : componentsOf(top);
  /** @type {(word: string) => string} */
  const swap = (word) => {
    const old = parse(word);
    const given = old && change(old.slice(0, 7));
    if (!old || given === undefined || given === null) return word;
    expect(typeof given === "string" && (given.includes("{{") || ask("color", given)), "a colour", given);
    const fresh = parse(given);
    return old.length > 7 && fresh?.length === 7 ? fresh + old.slice(7) : given;
  };
  /** @type {(value: any, key: string, role: string) => any} */
  const visit = (value, key, role) => {
    const own = PLAIN.includes(key) && role !== "variables" ? "" : role || (PAINTS.includes(key) ? key : "");
    if (Array.isArray(value)) return value.map((item) => visit(item, "", own));
    if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([inner, item]) => [inner, visit(item, inner.split(".").pop() ?? "", own)]));
    if (typeof value !== "string" || !own) return value;
    // Among a variable's other words, "red" is not a colour.
    return own !== "variables" || value.includes("-gradient(") ? value.replace(WORD, swap) : swap(value);
  };
  for (const element of new Set([top, ...components, ...top.findAll()])) {
    const keys = ownKeys(element);
    for (const [key, value] of Object.entries(keys)) {
      const changed = visit(value, key, "");
      if (JSON.stringify(changed) !== JSON.stringify(value)) put(element, key, changed);
    }
  }
}

/** @type {Pick<Arranging, "colors" | "recolor"> & ThisType<Handle>} */
export const coloring = {
  colors() {
    const counts = new Map();
    visitColors(this, (color) => void counts.set(color, (counts.get(color) ?? 0) + 1));
    return [...counts].map(([color, count]) => ({ color, count })).sort((a, b) => b.count - a.count);
  },

  recolor(change) {
    expect(typeof change === "function" || isObject(change), 'a function, or a table such as {"#ff0000": "teal"}', change);
    const table = new Map(Object.entries(change).map(([old, fresh]) => {
      expect(parse(old), "a colour", old);
      return [parse(old)?.slice(0, 7), fresh];
    }));
    let count = 0;
    warnIfShared(this);
    visitColors(this, (color) => {
      const fresh = typeof change === "function" ? change(color) : table.get(color);
      if (fresh === undefined || fresh === null || fresh === color) return undefined;
      count += 1;
      return fresh;
    });
    return count;
  },
};
