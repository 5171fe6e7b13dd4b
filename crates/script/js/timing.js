// Presets, motion paths, and what spreads motion out.
import { ask, expect, isObject, optionsOf, tidy } from "./host.js";
import { put, resolve } from "./keys.js";
import { seconds } from "./tracks.js";

/**
 * @param {Handle} element
 * @param {string} key
 * @param {string} preset
 * @param {MotionKeys | undefined} options
 */
function addMotion(element, key, preset, options) {
  expect(typeof preset === "string", 'the name of a preset, such as "fade"', preset);
  expect(options === undefined || isObject(options), "options such as {duration: 1}", options);
  const all = [element.get(key) ?? [], options ? { preset, ...options } : preset].flat();
  put(element, key, all.length === 1 ? all[0] : all);
  return element;
}

/** @type {Moving & ThisType<Handle>} */
export const moving = {
  enter(preset, options) {
    return addMotion(this, "enter", preset, options);
  },

  exit(preset, options) {
    return addMotion(this, "exit", preset, options);
  },

  during(preset, options) {
    return addMotion(this, "during", preset, options);
  },

  moveAlong(d, options) {
    const {
      orient,
      time = 0,
      delay = 0,
      duration,
      easing,
    } = optionsOf(options, ["time", "delay", "duration", "easing", "orient"]);
    ask("along", { d, shares: [] });
    const start = seconds(this, time) + delay;
    const tween = {
      from: { offset_distance: 0 },
      time: start,
      duration: duration ?? seconds(this, "end") - start,
      easing,
    };
    return this.set({ offset_path: d, offset_distance: null, auto_orient: orient }).animate(
      { offset_distance: 1 },
      tween,
    );
  },
};

/** @type {typeof globalThis.stagger} */
export function stagger(items, spacing, each) {
  expect(Array.isArray(items), "a list", items);
  const given =
    typeof spacing === "number" ? { each: spacing } : optionsOf(spacing, ["each", "total", "order", "easing"]);
  const { order = "forward", easing = "linear" } = given;
  const last = items.length - 1;
  const shuffled = () =>
    items
      .map((_, at) => [Math.random(), at])
      .sort((a, b) => a[0] - b[0])
      .map(([, at]) => at);
  const orders = {
    forward: () => items.map((_, at) => at),
    reverse: () => items.map((_, at) => last - at),
    center: () => items.map((_, at) => Math.floor(Math.abs(at - last / 2))),
    random: shuffled,
  };
  expect(Object.hasOwn(orders, order), "an `order` of forward, reverse, center or random", order);
  const ranks = orders[order]();
  const top = ranks.reduce((most, rank) => Math.max(most, rank), 0);
  const total = given.total ?? (given.each ?? NaN) * top;
  expect(Number.isFinite(total), "seconds, or {each} or {total}", spacing);
  /** @type {number[]} */
  const shares = ask("ease", { easing, shares: ranks.map((rank) => (top > 0 ? rank / top : 0)) });
  /** @type {(item: any, delay: number) => unknown} */
  const later = (item, delay) => {
    const element = resolve(item);
    if (element.get("end") !== undefined) element.adjust({ end: delay });
    return element.get("time") === undefined
      ? element.set({ time: delay || undefined })
      : element.adjust({ time: delay });
  };
  items.forEach((item, at) => (each ?? later)(item, tidy(shares[at] * total), at));
  return items;
}

/** @type {typeof globalThis.easing} */
export function easing(easing) {
  ask("ease", { easing, shares: [] });
  return (share) => ask("ease", { easing, shares: [share] })[0];
}

/** @type {(from: any, to: any, share: number) => any} */
export function mix(from, to, share) {
  if (typeof from === "number" && typeof to === "number") return from + (to - from) * share;
  return ask("sample", {
    value: [
      { time: 0, value: from },
      { time: 1, value: to },
    ],
    time: share,
  });
}
