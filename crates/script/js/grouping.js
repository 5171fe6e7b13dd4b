// Putting siblings in a container of their own, with all of them where and when they were.
import { ownLink } from "./elements.js";
import { ask, expect } from "./host.js";
import { ownKeys, resolve } from "./keys.js";
import { isNear, isPinned } from "./rig.js";

const FLEX = ["direction", "gap", "justify", "align", "wrap", "columns"];
const WAY_OUT = 'change it or each of them instead, or pass a type, such as {type: "group"}, to have them placed anew';

/**
 * The type of a container, or of the component that it shows.
 * @param {Handle} container
 * @returns {string}
 */
const kindOf = (container) => (container.component ? kindOf(container.component) : container.type);

/**
 * When an element shows and, if its container lays it out, where.
 * @param {Handle} element
 * @param {boolean} isLaidOut
 * @returns {number[]}
 */
function state(element, isLaidOut) {
  const { start, end } = element.span();
  const place = isLaidOut && ask("place", { id: element, rests: true });
  // Layout is in single precision.
  const pixels = place ? [...place.matrix.slice(4), place.layout.width, place.layout.height] : [0, 0, 0, 0];
  return [start ?? -1, end ?? -1, ...pixels.map((length) => length / 20)];
}

/**
 * The containers that might stand for some of a parent's children, the one that stays most flexible first.
 * @param {Handle} parent
 * @param {Handle[]} members
 * @returns {Record<string, any>[]}
 */
function wrappers(parent, members) {
  const [type, own] = [kindOf(parent), ownKeys(parent)];
  if (type !== "stack" && type !== "sequence") return [{ type: "group" }];
  if (type === "stack" && members.every(isPinned)) return [{ type: "group", inset: 0 }];
  const keys = type === "stack" ? FLEX : ["transition"];
  const passed = (/** @type {any} */ from) => Object.fromEntries(keys.map((key) => [key, from?.[key]]));
  const when = [own.when ?? []].flat().filter(({ set }) => keys.some((key) => set?.[key] !== undefined));
  const like = { type, ...passed(own), when: when[0] && when.map((rule) => ({ ...rule, set: passed(rule.set) })) };
  const grow = members.reduce((sum, member) => sum + (Number(member.get("grow")) || 1), 0);
  if (type === "stack") return [{}, { grow }].map((size) => ({ ...like, align_self: "stretch", ...size }));
  const [first, last] = [members[0], members[members.length - 1]];
  // A sequence's `transition` is for its children, so it has none to come in by.
  if (first.get("transition") !== undefined && kindOf(first) !== "sequence" && (first !== parent.children[0] || own.loop))
    throw new Error(`${first} would lose its own \`transition\`; group the child before it too, or unset that first`);
  const duration = last.span().time + last.span().duration - first.span().time;
  return [{}, { grow }, { duration }].map((length) => ({ ...like, ...length }));
}

/** @type {typeof globalThis.group} */
export function group(elements, keys = {}) {
  expect(Array.isArray(elements) && elements.length > 0, "a list of elements", elements);
  const members = new Set(elements.map(resolve));
  const [{ parent }] = members;
  expect(
    parent && [...members].every((member) => member.parent === parent),
    "elements that have the same parent",
    elements,
  );
  const [links, siblings, kind] = [new Set([...members].map(ownLink)), parent.children, kindOf(parent)];
  const places = [...siblings.entries()].filter(([, child]) => members.has(child) || links.has(child));
  const ordered = places.map(([, child]) => child);
  const { id, type, ...others } = keys;
  const isRelative = (/** @type {Handle} */ child) => /\b(prev|parent)\./.test(JSON.stringify(ownKeys(child)));
  const watched = type ? [] : kind === "stack" || kind === "sequence" ? siblings : siblings.filter(isRelative);
  const before = watched.map((child) => state(child, kind === "stack"));

  let moved;
  for (const wrapper of type ? [{ type }] : wrappers(parent, ordered)) {
    const made = parent.add(/** @type {any} */ ({ ...wrapper, id: id ?? undefined, elements: [] }), {
      after: ordered.findLast((child) => members.has(child)),
    });
    ordered.forEach((member) => member.move({ parent: made }));
    let holds = false;
    try {
      moved = watched.find((child, at) => !isNear(state(child, kind === "stack"), before[at]));
      holds = !moved;
    } finally {
      if (!holds) {
        ordered.forEach((member) => member.move({ before: made }));
        made.remove();
        places.forEach(([index, member]) => member.move({ index }));
      }
    }
    if (!holds) continue;
    if (/"by":"child"/.test(JSON.stringify(ownKeys(parent))) && ordered.length > 1)
      ask("warn", `${parent} moves its children one by one, and ${made} now counts as one of them`);
    return made.set(others);
  }
  throw new Error(
    kind === "stack" || kind === "sequence"
      ? `${parent} is a ${kind}, in which grouping these would shift ${moved}; ${WAY_OUT}`
      : `the times of ${moved} go by \`prev\` or \`parent\`, which grouping would change; name the element that is meant`,
  );
}
