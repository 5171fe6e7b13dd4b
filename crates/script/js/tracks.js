// Lists of keyframes, in both the forms that they are written in.
import { ask, expect, isObject, tidy } from "./host.js";
import { idOf, put } from "./keys.js";

/** @typedef {Step & {time: any, value: any}} Frame */

/**
 * The keyframes in a value, if it has any.
 * @param {any} value
 * @returns {Frame[] | undefined}
 */
export function framesIn(value) {
  const list = isObject(value) ? value.keyframes : value;
  return Array.isArray(list) && isObject(list[0]) && "time" in list[0] && "value" in list[0] ? list : undefined;
}

/**
 * The path of a key's list of keyframes, if it has one. It does not read the list, which may be long.
 * @param {Keyed} part
 * @param {string} key
 */
export const listAt = (part, key) => [key, `${key}.keyframes`].find((path) => part.get(`${path}.0.time`) !== undefined);

/**
 * Writes a key's keyframes, and keeps their `loop`.
 * @param {Keyed} part
 * @param {string} key
 * @param {Frame[]} frames
 */
export const writeFrames = (part, key, frames) => put(part, listAt(part, key) ?? key, frames);

/**
 * What some times come to in an element's own clock.
 * @param {Keyed} part
 * @param {Time[]} times
 * @returns {number[]}
 */
export function secondsOf(part, times) {
  return times.map((time) => {
    expect(typeof time === "string" || Number.isFinite(time), 'seconds, or a time such as "end - 0.5"', time);
    return typeof time === "number" ? tidy(time) : ask("times", { id: idOf(part), value: [{ time, value: 0 }] })[0];
  });
}

/**
 * @param {Keyed} part
 * @param {Time} time
 */
export const seconds = (part, time) => secondsOf(part, [time])[0];

/**
 * How many of a list's keyframes come no later than a time.
 * @param {Keyed} part
 * @param {string} list
 * @param {number} time
 */
export function countUpTo(part, list, time) {
  let [low, high] = [0, part.get(`${list}.length`)];
  // The last is tried first, since keyframes are mostly written in order.
  for (let middle = high - 1; low < high; middle = (low + high) >> 1) {
    if (seconds(part, part.get(`${list}.${middle}.time`)) <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Puts keyframes in place of those that a key has from the time of the first of them to that of the last.
 * @param {Keyed} part
 * @param {string} key
 * @param {Frame[]} frames
 */
export function splice(part, key, frames) {
  const list = listAt(part, key);
  if (!list) return put(part, key, frames);
  const [start, end] = secondsOf(part, [frames[0].time, frames[frames.length - 1].time]);
  const [from, to] = [countUpTo(part, list, start - 5e-7), countUpTo(part, list, end)];
  // At the end of the list, or in place of as many, the others need not be written again.
  // One copy of a `for_each` keeps its keys as a list of changes, so there they are.
  const fits = to - from === frames.length || (to - from < frames.length && to === part.get(`${list}.length`));
  if (fits && !idOf(part).includes(":")) {
    return frames.forEach((frame, at) => put(part, `${list}.${from + at}`, frame));
  }
  put(part, list, part.get(list).toSpliced(from, to - from, ...frames));
}

/**
 * The dot paths of the values with keyframes in some keys.
 * @param {any} value
 * @param {string} path
 * @returns {string[]}
 */
export function animatedIn(value, path = "") {
  if (framesIn(value)) return [path];
  if (typeof value !== "object" || value === null) return [];
  const own = Object.entries(value).filter(([key]) => path || !["variables", "when"].includes(key));
  return own.flatMap(([key, inner]) => animatedIn(inner, path ? `${path}.${key}` : key));
}

/**
 * The easing that undoes another when time runs backwards.
 * @param {Easing | undefined} easing
 * @returns {Easing | undefined}
 */
function mirrored(easing) {
  const curve =
    easing === "ease"
      ? [0.25, 0.1, 0.25, 1]
      : (/^cubic-bezier\((.*)\)$/.exec(String(easing))?.[1].split(",") ?? easing);
  if (Array.isArray(curve)) return [2, 3, 0, 1].map((at) => tidy(1 - Number(curve[at])));
  return curve?.replace(/^ease-(in|out)(?!-out)/, (_, way) => (way === "in" ? "ease-out" : "ease-in"));
}

/**
 * Keyframes that play backwards. `sum` is the first time and the last added together.
 * @param {Frame[]} frames
 * @param {number} sum
 * @returns {Frame[]}
 */
export function reversed(frames, sum) {
  const turned = frames.map(({ time, value }, at) => {
    const [own, before] = [{ time: tidy(sum - time), value }, frames[at - 1]];
    if (!before) return [own];
    // A hold jumps as it ends, so backwards it jumps at once.
    if (before.easing === "hold") return [own, { ...own, value: before.value, easing: "hold" }];
    const [easing, easing_y] = [mirrored(before.easing), mirrored(before.easing_y)];
    return [{ ...own, easing, easing_y, handle_out: before.handle_in, handle_in: before.handle_out }];
  });
  return turned.reverse().flat();
}

/**
 * Which of some evenly spaced samples to keep, for straight lines between them to pass near all the others.
 * @param {number[][]} samples
 * @param {number} tolerance
 */
export function corners(samples, tolerance) {
  const [kept, open] = [[0], [samples.length - 1]];
  while (open.length > 0) {
    const [from, to] = [kept[kept.length - 1], open[open.length - 1]];
    let [worst, most] = [from, tolerance];
    for (let at = from + 1; at < to; at++) {
      const share = (at - from) / (to - from);
      samples[at].forEach((value, axis) => {
        const error = Math.abs(samples[from][axis] * (1 - share) + samples[to][axis] * share - value);
        if (error > most) [worst, most] = [at, error];
      });
    }
    if (worst > from) open.push(worst);
    else kept.push(...open.splice(-1));
  }
  return kept;
}
