// Runs each expression at every frame, and gives keyframes in its place.
import { now } from "property.js";
import { composition, isSame, properties } from "tree.js";
import { isPath, keysOf } from "values.js";

const MOST_FRAMES = 20_000;

const isNumber = /** @type {(value: unknown) => value is number} */ (Number.isFinite);

/**
 * Each property that has a `number`, by that, with the frames of its composition that can show.
 * @type {Map<number, Job>}
 */
const jobs = new Map();

/** @typedef {Map<Lottie.Composition, { about: About, range: Frames }>} Found */

/**
 * Finds the frames of each composition that can show.
 * @param {Lottie.Composition} json
 * @param {Frames} range
 * @param {About} about
 * @param {Lottie.Animation} root
 * @param {Found} found
 */
function spread(json, [first, last], about, root, found) {
  const known = found.get(json)?.range ?? [first, last];
  if (found.has(json) && known[0] <= first && last <= known[1]) return;
  found.set(json, { about, range: [Math.min(first, known[0]), Math.max(last, known[1])] });
  for (const layer of json.layers.filter((layer) => layer.ty === 0)) {
    const asset = root.assets?.find((asset) => isSame(asset.id, layer.refId) && asset.layers);
    if (!asset?.layers) continue;
    const shown = [Math.max(first, layer.ip ?? 0), Math.min(last, layer.op ?? last)].map((frame) => (frame - (layer.st ?? 0)) / (layer.sr || 1));
    const remapped = layer.tm ? [layer.tm.k, ...keysOf(layer.tm, 1).map((key) => key.value)].filter(isNumber) : [];
    const frames = remapped.length ? remapped.map((seconds) => seconds * now.rate) : shown;
    const about = { name: asset.nm ?? layer.nm, width: layer.w, height: layer.h };
    spread(asset, [Math.min(...frames), Math.max(...frames)], about, root, found);
  }
}

/** @type {Calls["$prepare"]} */
function prepare(text, rate) {
  /** @type {Lottie.Animation} */
  const root = JSON.parse(text);
  /** @type {Found} */
  const found = new Map();
  now.rate = rate;
  spread(root, [root.ip ?? 0, root.op], { name: root.nm, width: root.w, height: root.h }, root, found);
  for (const [json, { about, range }] of found) {
    const before = properties.size;
    composition(json, { ...about, duration: range[1] / rate });
    for (const property of [...properties.values()].slice(before))
      if (property.json.number !== undefined) jobs.set(property.json.number, { property, range });
  }
}

/** @type {(value: Value) => Value[]} */
const numbers = (value) => (isPath(value) ? [value.v, value.i, value.o].flat(2) : [value].flat());

/**
 * The places of the rows that straight lines must pass through to stay near them all.
 * @param {number[][]} rows
 */
function corners(rows) {
  if (rows.some((row) => row.length !== rows[0].length)) return rows.map((_, at) => at);
  const reach = rows[0].reduce((most, _, part) => rows.reduce((most, row) => Math.max(most, Math.abs(row[part] - rows[0][part])), most), 0);
  const [tolerance, kept, open] = [Math.min(reach / 1000, 0.05) + 1e-9, [0, rows.length - 1], [[0, rows.length - 1]]];
  for (const [from, to] of open) {
    let [worst, place] = [tolerance, 0];
    for (let at = from + 1; at < to; at++) {
      const u = (at - from) / (to - from);
      const error = rows[at].reduce((most, own, part) => Math.max(most, Math.abs(own - rows[from][part] * (1 - u) - rows[to][part] * u)), 0);
      if (error > worst) [worst, place] = [error, at];
    }
    if (!place) continue;
    kept.push(place);
    open.push([from, place], [place, to]);
  }
  return kept.sort((a, b) => a - b);
}

/**
 * The `k` for a property, or nothing if its expression changes nothing.
 * @param {Job} job
 * @returns {Lottie.Property["k"] | undefined}
 */
function keyframes({ property, range }) {
  const first = Math.floor(range[0]);
  const once = property.at(first / now.rate);
  // A plain link takes the keyframes themselves.
  const { link } = property.known.get(first / now.rate) ?? {};
  const isText = typeof property.written(0) === "string";
  if (link && link !== property && !link.json.x && !isText && (property.json.x ?? "").split(/[;?]/).length <= 3) return link.json.k;
  const frames = Array.from({ length: now.moves ? Math.max(Math.ceil(range[1]) - first + 1, 1) : 1 }, (_, at) => first + at);
  const samples = frames.map((frame, at) => (at ? property.at(frame / now.rate) : once));
  if (samples.every((value, at) => String(numbers(value)) === String(numbers(property.written(frames[at] / now.rate))))) return;
  if (isText) {
    /** @param {number} frame */
    const style = (frame) => /** @type {Lottie.Text} */ ((property.keys.findLast((key) => key.written.t <= frame) ?? property.keys[0]).written.s);
    const keys = samples.map((value, at) => ({ t: frames[at], s: { ...style(frames[at]), t: String(value) } }));
    return keys.filter((key, at) => key.s.t !== keys[at - 1]?.s.t);
  }
  const values = samples.map((value) => (typeof value === "boolean" ? Number(value) : value));
  const rows = values.map(numbers);
  if (!rows.every((row) => row.every(isNumber))) throw new Error("its result is not a number");
  if (rows.every((row) => String(row) === String(rows[0]))) return values[0];
  return corners(rows).map((at) => ({ t: frames[at], s: [values[at]].flat() }));
}

/** @type {Calls["$bake"]} */
function bake(number) {
  const job = jobs.get(number);
  Object.assign(now, { moves: false, isRandom: false, lacks: "", depth: 0 });
  try {
    if (job && job.range[1] - job.range[0] > MOST_FRAMES) throw new Error(`it runs for more than ${MOST_FRAMES} frames`);
    const k = job && keyframes(job);
    if (!now.lacks) return JSON.stringify({ k, random: now.isRandom });
  } catch (/** @type {Given} */ error) {
    if (!now.lacks) return JSON.stringify({ error: String(error?.message ?? error) });
  }
  return JSON.stringify({ error: `it needs ${now.lacks}` });
}

// The date would make an import differ from day to day.
Reflect.deleteProperty(globalThis, "Date");
Reflect.deleteProperty(globalThis, "performance");
Object.assign(globalThis, /** @satisfies {Calls} */ ({ $prepare: prepare, $bake: bake }));
