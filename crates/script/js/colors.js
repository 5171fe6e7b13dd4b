// The colours that are written in elements.
import { componentsOf, warnIfShared } from "./elements.js";
import { ask, expect, isObject } from "./host.js";
import { handle, ownKeys, put } from "./keys.js";

/** The keys whose values, however deep, are colours or gradients. */
const PAINTS = [
  "fill",
  "stroke",
  "background",
  "overlay",
  "highlight",
  "color",
  "colors",
  "palette",
  "stops",
  "line_background",
];
/** The keys under those that hold other text. */
const PLAIN = ["type", "easing", "easing_y", "time", "expr"];
/** The keys that hold data, in which "Gold" or "#1234" is a colour only if it is declared or used as one. */
const DATA = ["variables", "for_each"];
/** A template, which is passed over, or what may be a colour. */
const WORD = /\{\{.*?\}\}|\b(?:rgba?|hsla?|hwb|oklab|oklch|lab|lch|color)\([^()]*\)|#?[\w-]+/g;

/**
 * `#rrggbb`, with its opacity after it unless that is full, for each word that has been looked at.
 * @type {Map<string, string | null>}
 */
const parsed = new Map([
  ["transparent", null],
  ["none", null],
]);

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
  const components =
    top.id === "root"
      ? ask("components").map((/** @type {string} */ name) => handle(`components.${name}`))
      : componentsOf(top);
  /** @type {(word: string) => string} */
  const swap = (word) => {
    const old = parse(word);
    const given = old && change(old.slice(0, 7));
    if (!old || given === undefined || given === null) return word;
    expect(typeof given === "string" && (given.includes("{{") || ask("color", given)), "a colour", given);
    const fresh = parse(given);
    return old.length > 7 && fresh?.length === 7 ? fresh + old.slice(7) : given;
  };
  /** The names in the expressions of paints. */
  const names = new Set();
  /** @type {(value: any, inner: (item: any, key: string) => any) => any} */
  const mapped = (value, inner) => {
    if (Array.isArray(value)) return value.map((item) => inner(item, ""));
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inner(item, key.replace(/.*\./, ""))]))
      : value;
  };
  /** @type {(value: any, key: string, isPaint: boolean) => any} */
  const paints = (value, key, isPaint) => {
    if (DATA.includes(key)) return value;
    if (typeof value !== "string")
      return mapped(value, (item, inner) => paints(item, inner, isPaint || PAINTS.includes(key)));
    if (!isPaint && !PAINTS.includes(key)) return value;
    if (key === "expr" || value.includes("{{")) value.match(/[\p{L}\d_]+/gu)?.forEach((name) => names.add(name));
    return PLAIN.includes(key) ? value : value.replace(WORD, swap);
  };
  /** @type {(value: any, isPaint: boolean) => any} */
  const data = (value, isPaint) => {
    if (typeof value === "string") return isPaint ? paints(value, "", true) : value;
    if (isObject(value) && "default" in value)
      return { ...value, default: data(value.default, isPaint || /^color/.test(value.type)) };
    return mapped(value, (item, key) => data(item, key ? names.has(key) : isPaint));
  };
  const elements = [...new Set([top, ...components, ...top.findAll()])];
  const written = elements.map(ownKeys);
  const changed = written.map((keys) => mapped(keys, (value, key) => paints(value, key, false)));
  // From the inside out, since a variable may be passed on under another name.
  for (const keys of changed.toReversed()) {
    for (const key of DATA.filter((key) => key in keys))
      keys[key] = data(keys[key], key === "for_each" && Array.isArray(keys[key]) && names.has(keys.as ?? "item"));
    if (typeof keys.for_each === "string" && names.has(keys.as ?? "item")) names.add(keys.for_each.trim());
  }
  elements.forEach((element, at) => {
    const keys = Object.entries(changed[at]).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(written[at][key]),
    );
    keys.forEach(([key, value]) => put(element, key, value));
  });
}

/** @type {Pick<Arranging, "colors" | "recolor"> & ThisType<Handle>} */
export const coloring = {
  colors() {
    const counts = new Map();
    visitColors(this, (color) => void counts.set(color, (counts.get(color) ?? 0) + 1));
    return [...counts].map(([color, count]) => ({ color, count })).sort((a, b) => b.count - a.count);
  },

  recolor(change) {
    expect(
      typeof change === "function" || isObject(change),
      'a function, or a table such as {"#ff0000": "teal"}',
      change,
    );
    const table = new Map(
      Object.entries(change).map(([old, fresh]) => {
        expect(parse(old), "a colour", old);
        return [parse(old)?.slice(0, 7), fresh];
      }),
    );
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
