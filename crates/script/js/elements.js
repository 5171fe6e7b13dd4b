// Finding, adding, copying and arranging elements.
import { ask, expect, isObject, optionsOf } from "./host.js";
import { handle, idOf, put } from "./keys.js";

const PLACE = ["parent", "index", "before", "after"];

/**
 * The id of the hidden element through which one follows its leader.
 * @param {string} id
 */
export const linkOf = (id) => `${id}_link`;

/**
 * An element's own link, if it has one.
 * @param {Handle} element
 */
export const ownLink = (element) =>
  element.get("follow") === linkOf(element.id) && ask("has", linkOf(element.id))
    ? handle(linkOf(element.id))
    : undefined;

/**
 * @param {Handle} within
 * @param {Query | undefined} query
 * @param {boolean} first
 * @returns {Handle[]}
 */
function search(within, query, first) {
  const test =
    query instanceof RegExp
      ? (/** @type {Handle} */ element) =>
          [element.id, element.name].some((text) => text !== undefined && text.search(query) >= 0)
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
 * A copy of an element's JSON in which it and all that it holds have new ids.
 * @param {Record<string, any>} element
 * @param {Map<string, string>} ids Those that are chosen already.
 * @param {Record<string, string>} components New names for the components that it uses.
 */
function renamed(element, ids, components = {}) {
  const all = [element];
  for (const { id, elements = [] } of all) {
    if (id !== undefined && !ids.has(id)) ids.set(id, freshId(id));
    elements.forEach((/** @type {any} */ child) => all.push(child));
  }
  for (const [old, fresh] of [...ids]) ids.set(linkOf(old), linkOf(fresh));
  return ask("rename", { element, ids: Object.fromEntries(ids), components });
}

/**
 * The `use` elements that an element is or holds, however deep.
 * @param {Handle} element
 */
const usesIn = (element) => [element, ...element.findAll({ type: "use" })].filter((own) => own.type === "use");

/**
 * The components that an element shows.
 * @param {Handle} element
 */
export function componentsOf(element) {
  const found = new Set(usesIn(element).flatMap((use) => use.component ?? []));
  // A component may itself be the `use` of another.
  for (const { component } of found) if (component) found.add(component);
  return [...found];
}

/**
 * Warns that a change to an element's components will show elsewhere too.
 * @param {Handle} element
 */
export function warnIfShared(element) {
  const [uses, components] = [new Set(usesIn(element)), new Set(componentsOf(element))];
  const other =
    uses.size > 0 &&
    usesIn(handle("root")).find((use) => !uses.has(use) && use.component && components.has(use.component));
  if (other)
    ask(
      "warn",
      `${other} shows ${other.component} too, and so changes with ${element}; \`detach\` one of them first if it should not`,
    );
}

/** @type {(element: Handle | null) => Handle[]} */
export const lineage = (element) => (element ? [element, ...lineage(element.parent)] : []);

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

  get component() {
    const id = `components.${this.get("ref")}`;
    return this.type === "use" && ask("has", id) ? handle(id) : null;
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
    const copy = this.parent.add(renamed(this.get(), new Map([[this.id, id]])), { after: this });
    if (link) this.parent.add({ ...link.get(), id: linkOf(id) });
    return copy.set(keys);
  },

  toComponent(name) {
    expect(
      typeof name === "string" && /^[^.[\]]+$/.test(name) && !ask("has", `components.${name}`),
      "a new name for a component",
      name,
    );
    expect(this.parent, "an element that has a parent", this);
    const keys = Object.entries(this.get());
    const [outer, inner] = [true, false].map((isTie) =>
      Object.fromEntries(keys.filter(([key]) => TIES.includes(key) === isTie)),
    );
    ask("edit", { op: "replace", id: this, element: { type: "use", ref: name, ...outer } });
    put(handle("root"), `components.${name}`, inner);
    return this;
  },

  detach() {
    const shared = componentsOf(this).map((own) => own.id.slice("components.".length));
    const names = Object.fromEntries(
      shared.map((name) => [name, freshId(`components.${name}`).slice("components.".length)]),
    );
    const own = usesIn(this).filter((use) => lineage(use).includes(this));
    for (const name of shared)
      put(handle("root"), `components.${names[name]}`, renamed(handle(`components.${name}`).get(), new Map(), names));
    own.forEach((use) => use.set({ ref: names[use.get("ref")] }));
    return this;
  },

  replace(find, replacement, kind) {
    const faults = [];
    const holders = this.id === "root" ? [this] : [this, ...componentsOf(this)];
    warnIfShared(this);
    for (const id of holders) {
      try {
        ask("edit", { op: "replace", id, find, with: replacement, kind });
      } catch (fault) {
        faults.push(fault);
      }
    }
    if (faults.length === holders.length) throw faults[0];
    return this;
  },
};

/** @type {typeof globalThis.edit} */
export const edit = (operations) => [operations].flat().flatMap((operation) => ask("edit", operation).notes);
