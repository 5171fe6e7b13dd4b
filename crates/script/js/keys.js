// Handles, and reading and writing their keys.
import { ask, expect, isObject } from "./host.js";

/**
 * The element that each handle is of, and the path in it that a part is at. Parts share their element's `owner`.
 * @type {WeakMap<object, {owner: {id: string}, prefix: string}>}
 */
const places = new WeakMap();
/** @type {Map<string, Handle>} */
const handles = new Map();

/**
 * @param {object} target
 * @param {string} word
 */
function unknown(target, word) {
  const among = [partPrototype, handlePrototype].flatMap((methods) => Object.keys(methods));
  const usual = `; keys are read with get("${word}") and written with set({${word}: …}), and \`methods()\` lists the rest`;
  const hint = among.includes(word)
    ? "; that is for whole elements"
    : (word.length > 3 && ask("nearest", { word, among })) || usual;
  return new Error(`${target} has no \`${word}\`${hint}`);
}

// `el.x = 5` would otherwise do nothing, and say nothing.
const guard = new Proxy(Object.prototype, {
  get(target, key, receiver) {
    if (typeof key === "symbol" || key in target || key === "then") return Reflect.get(target, key, receiver);
    throw unknown(receiver, key);
  },
  set(_, key, __, receiver) {
    throw unknown(receiver, String(key));
  },
});

/** @param {any} value */
export const isPart = (value) => places.has(value);

/** @param {object} part */
function placeOf(part) {
  const place = places.get(part);
  expect(place, "an element", part);
  return place;
}

/** @this {object} */
function label() {
  const { owner, prefix } = placeOf(this);
  return `${owner.id}.${prefix}`.slice(0, -1);
}

export const partPrototype = Object.create(guard, { toString: { value: label }, toJSON: { value: label } });
export const handlePrototype = Object.create(partPrototype);

/**
 * The one handle of the element with an id.
 * @param {string} id
 * @returns {Handle}
 */
export function handle(id) {
  const found = handles.get(id) ?? Object.create(handlePrototype);
  if (!handles.has(id)) places.set(found, { owner: { id }, prefix: "" });
  handles.set(id, found);
  return found;
}

/**
 * The id of the element that a handle or a part is of.
 * @param {object} part
 */
export const idOf = (part) => placeOf(part).owner.id;

/**
 * @param {Target} target
 * @returns {Handle}
 */
export function resolve(target) {
  expect(typeof target === "string" || places.get(target)?.prefix === "", "an element or its id", target);
  return handle(typeof target === "string" ? ask("resolve", target) : idOf(target));
}

/**
 * @param {object} part
 * @param {"set" | "adjust"} verb
 * @param {Record<string, unknown>} keys
 */
function update(part, verb, keys) {
  const { owner, prefix } = placeOf(part);
  const changes = prefix ? Object.fromEntries(Object.entries(keys).map(([key, value]) => [prefix + key, value])) : keys;
  const { id } = ask("edit", { op: "update", id: owner.id, [verb]: changes });
  if (id !== owner.id) {
    handles.set(id, handle(owner.id)).delete(owner.id);
    owner.id = id;
  }
}

/**
 * Writes a value in place of what is at a key, rather than merging it in.
 * @param {Keyed} part
 * @param {string} key
 * @param {unknown} value
 */
export function put(part, key, value) {
  if (isObject(value)) update(part, "set", { [key]: /(^|\.)\d+$/.test(key) ? 0 : null });
  update(part, "set", { [key]: value });
}

/**
 * The keys of an element or a part, without the elements in it.
 * @param {Keyed} part
 * @returns {Record<string, any>}
 */
export const ownKeys = (part) => (placeOf(part).prefix ? (part.get() ?? {}) : ask("own_keys", part));

/** @type {Keyed & ThisType<Part>} */
export const keyed = {
  get(key = "") {
    const { owner, prefix } = placeOf(this);
    expect(typeof key === "string", "a key or a dot path", key);
    return ask("read", { id: owner.id, path: prefix + key }) ?? undefined;
  },

  set(keys, value = undefined) {
    expect(
      isObject(keys) || (typeof keys === "string" && value !== undefined),
      'keys such as {fill: "red"}, or a key and a value',
      keys,
    );
    update(this, "set", typeof keys === "string" ? { [keys]: value } : keys);
    return this;
  },

  adjust(amounts) {
    expect(isObject(amounts), "amounts such as {x: 20}", amounts);
    Object.entries(amounts).forEach(([key, amount]) => update(this, "adjust", { [key]: amount }));
    return this;
  },

  part(path) {
    expect(typeof path === "string" && path, 'a dot path such as "masks.0"', path);
    const [{ owner, prefix }, part] = [placeOf(this), Object.create(partPrototype)];
    places.set(part, { owner, prefix: `${prefix}${path}.` });
    return part;
  },

  items(type) {
    /** @type {(items: any, path: string) => string[]} */
    const paths = (items, path) =>
      (Array.isArray(items)
        ? items.map((item, at) => [item, `${path}.${at}`])
        : isObject(items)
          ? [[items, path]]
          : []
      ).flatMap(([item, own]) => [
        ...(type === undefined || item.type === type ? [own] : []),
        ...paths(item.items, `${own}.items`),
      ]);
    return paths(this.get("items"), "items").map((path) => this.part(path));
  },
};
