// Finding, adding, copying and arranging elements.
import { ask, expect, isObject, optionsOf } from "./host.js";
import { handle, idOf, put, resolve } from "./keys.js";

export const PLACE = ["parent", "index", "before", "after"];

/**
 * The id of the hidden element through which one follows its leader.
 * @param {string} id
 */
export const linkOf = (id) => `${id}_link`;

/**
 * An element's own link, if it has one.
 * @param {Handle} element
 */
export const ownLink = (element) => (element.get("follow") === linkOf(element.id) && ask("has", linkOf(element.id)) ? handle(linkOf(element.id)) : undefined);

/**
 * @param {Handle} within
 * @param {Query | undefined} query
 * @param {boolean} first
 * @returns {Handle[]}
 */
function search(within, query, first) {
  const test = query instanceof RegExp
    ? (/** @type {Handle} */ element) => [element.id, element.name].some((text) => text !== undefined && text.search(query) >= 0)
    : query;
  if (typeof test === "function") {
    const all = search(within, undefined, false);
    return first ? [all.find((element) => test(element)) ?? []].flat() : all.filter((element) => test(element));
  }
  const keys = typeof test === "string" ? { called: test } : optionsOf(test, ["id", "name", "type", "text"]);
  return ask("find", { within, query: keys, first }).map(handle);
}

/** @type {Map<string, number>} */
const copies = new Map();

/**
 * An id like another, that no element has.
 * @param {string} id
 */
function freshId(id) {
  const stem = id.replace(/_\d+$/, "");
  let count = copies.get(stem) ?? 1;
  do count += 1;
  while (ask("has", `${stem}_${count}`));
  copies.set(stem, count);
  return `${stem}_${count}`;
}

/**
 * Some JSON with other ids, wherever they are given or referred to.
 * @param {any} value
 * @param {Map<string, string>} ids
 * @returns {any}
 */
function renamed(value, ids, key = "") {
  if (Array.isArray(value)) return value.map((item) => renamed(item, ids));
  if (isObject(value)) {
    const own = (/** @type {string} */ inner) => (inner === "ref" && value.type === "use") || inner === "variables";
    return Object.fromEntries(Object.entries(value).map(([inner, item]) => [inner, own(inner) ? item : renamed(item, ids, inner)]));
  }
  if (typeof value !== "string") return value;
  if (["id", "follow", "ref"].includes(key)) return ids.get(value) ?? value;
  const isTime = ["time", "end", "duration", "delay"].includes(key);
  return isTime ? value.replace(/[\p{L}\d_]+(?=\.(start|end|duration)\b)/gu, (id) => ids.get(id) ?? id) : value;
}

/** The keys that tie an element to what is around it, and so stay outside a component. */
const TIES = ["id", "name", "time", "end", "duration", "follow", "matte", "transition", "for_each", "as", "if"];

/** @type {Omit<Arranging, "colors" | "recolor"> & ThisType<Handle>} */
export const arranging = {
  get id() {
    return idOf(this);
  },

  get type() {
    return this.id === "root" ? "root" : (this.get("type") ?? "group");
  },

  get name() {
    return this.get("name");
  },

  get parent() {
    const id = ask("parent", this);
    return id === null ? null : handle(id);
  },

  get children() {
    return ask("children", this).map(handle);
  },

  add(element, place) {
    expect(isObject(element) && Object.hasOwn(element, "type"), 'an element such as {type: "rect"}', element);
    return handle(ask("edit", { op: "add", element, parent: this, ...optionsOf(place, PLACE) }).id);
  },

  find(query) {
    expect(query !== undefined, "what to look for", query);
    return search(this, query, true)[0] ?? null;
  },

  findAll(query) {
    return search(this, query, false);
  },

  move(place) {
    ask("edit", { op: "move", id: this, ...optionsOf(place, PLACE) });
    return this;
  },

  remove() {
    ownLink(this)?.remove();
    ask("edit", { op: "delete", id: this });
  },

  duplicate(keys = {}) {
    expect(this.parent, "an element that has a parent", this);
    const [link, id] = [ownLink(this), typeof keys.id === "string" ? keys.id : freshId(this.id)];
    const inner = this.findAll().map((element) => element.id);
    const ids = new Map([[this.id, id], ...inner.map((own) => /** @type {const} */ ([own, freshId(own)]))]);
    for (const own of [this.id, ...inner]) ids.set(linkOf(own), linkOf(ids.get(own) ?? own));
    const copy = this.parent.add(renamed(this.get(), ids), { after: this });
    if (link) this.parent.add({ ...link.get(), id: linkOf(id) });
    return copy.set(keys);
  },

  toComponent(name) {
    expect(typeof name === "string" && /^[^.[\]]+$/.test(name) && !ask("has", `components.${name}`), "a new name for a component", name);
    expect(this.parent, "an element that has a parent", this);
    const keys = Object.entries(this.get());
    const [outer, inner] = [true, false].map((isTie) => Object.fromEntries(keys.filter(([key]) => TIES.includes(key) === isTie)));
    ask("edit", { op: "replace", id: this, element: { type: "use", ref: name, ...outer } });
    put(handle("root"), `components.${name}`, inner);
    return this;
  },

  replace(find, replacement, kind) {
    ask("edit", { op: "replace", id: this, find, with: replacement, kind });
    return this;
  },
};

/** @type {typeof globalThis.group} */
export function group(elements, keys = {}) {
  expect(Array.isArray(elements) && elements.length > 0, "a list of elements", elements);
  const members = new Set(elements.map(resolve));
  const [{ parent }] = members;
  expect(parent && [...members].every((member) => member.parent === parent), "elements that have the same parent", elements);
  const links = new Set([...members].map(ownLink));
  const ordered = parent.children.filter((child) => members.has(child) || links.has(child));
  const { id, ...others } = keys;
  const made = parent.add({ type: "group", id: id ?? undefined, elements: [] }, { after: ordered.findLast((child) => members.has(child)) });
  ordered.forEach((member) => member.move({ parent: made }));
  return made.set(others);
}

/** @type {typeof globalThis.edit} */
export const edit = (operations) => [operations].flat().flatMap((operation) => ask("edit", operation).notes);

/**
 * @param {{file: string} | {source: unknown}} what
 * @param {ImportOptions | undefined} options
 */
export function bringIn(what, options) {
  const { keys = {}, animation, artboard, theme, ...place } = optionsOf(options, [...PLACE, "keys", "animation", "artboard", "theme"]);
  const made = handle(ask("import", { ...what, animation, artboard, theme })).set(keys);
  return Object.keys(place).length > 0 ? made.move(place) : made;
}
