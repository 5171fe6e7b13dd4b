// Keyframes at a time, and the functions on values that expressions call. A value is a number, a list, a text or a path.

/**
 * What a property stands for, where it is used as a value.
 * @type {(value: Given) => Given}
 */
export const plain = (value) => (value?.isProperty ? value.value : value);

/** @type {(value: unknown) => value is unknown[]} */
const isList = Array.isArray;

/**
 * @param {unknown} value
 * @returns {value is Lottie.Path}
 */
export const isPath = (value) => typeof value === "object" && value !== null && "v" in value && Boolean(value.v);

/**
 * Makes an operation on numbers work on lists too. A number `spreads` over a list, or else goes with its first part.
 * @param {(a: Given, b: Given) => number | string} operate
 * @param {boolean} spreads
 */
function pairwise(operate, spreads) {
  /** @type {(value: Given, at: number) => Given} */
  const part = (value, at) => (isList(value) ? (value[at] ?? 0) : spreads || at === 0 ? value : 0);
  /** @type {(first: Given, second: Given) => Value} */
  const operation = (first, second) => {
    const [a, b] = [plain(first), plain(second)];
    if (!isList(a) && !isList(b)) return operate(a, b);
    const length = Math.max(isList(a) ? a.length : 0, isList(b) ? b.length : 0);
    return Array.from({ length }, (_, at) => operate(part(a, at), part(b, at)));
  };
  return /** @type {Operation} */ (operation);
}

export const sum = pairwise((a, b) => a + b, false);
export const sub = pairwise((a, b) => a - b, false);
export const mul = pairwise((a, b) => a * b, true);
export const div = pairwise((a, b) => a / b, true);

/**
 * From one value to another of its kind.
 * @template {Value} T
 * @param {T} a
 * @param {T | undefined} b
 * @param {number} u
 * @returns {T}
 */
export function mix(a, b, u) {
  if (typeof a === "number") return /** @type {T} */ (a + (Number(b ?? a) - a) * u);
  if (isList(a)) return /** @type {T} */ (a.map((part, at) => mix(part, /** @type {Value[] | undefined} */ (b)?.[at], u)));
  if (!isPath(a)) return a;
  const { v, i, o } = /** @type {Lottie.Path} */ (b);
  return /** @type {T} */ ({ c: a.c, v: mix(a.v, v, u), i: mix(a.i, i, u), o: mix(a.o, o, u) });
}

/** @type {(a: Given, b?: Given) => number} */
const length = (a, b) => Math.hypot(...[b === undefined ? plain(a) : sub(a, b)].flat());
/** @type {(a: number, b: number, c: number, d: number, s: number) => number} */
const cubic = (a, b, c, d, s) => (1 - s) ** 3 * a + 3 * s * (1 - s) * ((1 - s) * b + s * c) + s ** 3 * d;

/** @type {(x1: number, y1: number, x2: number, y2: number, u: number) => number} */
function eased(x1, y1, x2, y2, u) {
  let [low, high] = [0, 1];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (cubic(0, x1, x2, 1, middle) < u) low = middle;
    else high = middle;
  }
  return cubic(0, y1, y2, 1, (low + high) / 2);
}

/**
 * The function from a share of the length of some curves, each four points, to the point there.
 * @param {number[][][]} curves
 * @returns {(share: number) => number[]}
 */
export function measured(curves) {
  const STEPS = 48;
  /** @type {(curve: number[][]) => number[][]} */
  const flat = ([a, b, c, d]) =>
    Array.from({ length: STEPS + 1 }, (_, step) => a.map((_, at) => cubic(a[at], b[at], c[at], d[at], step / STEPS)));
  const [points, far] = [curves.flatMap(flat), [0]];
  points.slice(1).forEach((point, at) => far.push(far[at] + length(point, points[at])));
  return (share) => {
    const distance = Math.min(Math.max(share, 0), 1) * far[far.length - 1];
    const next = Math.max(1, far.findIndex((own) => own >= distance));
    return mix(points[next - 1], points[next], (distance - far[next - 1]) / (far[next] - far[next - 1] || 1));
  };
}

/**
 * Keyframes have their time there, and texts their words.
 * @type {(json: unknown) => json is { t: unknown }}
 */
const hasT = (json) => typeof json === "object" && json !== null && "t" in json;

/**
 * @param {Lottie.Property["k"]} k
 * @returns {k is Lottie.Keyframe[]}
 */
const isKeyed = (k) => isList(k) && hasT(k[0]);

/**
 * A property's keyframes, each with its time in seconds and its value.
 * @param {Lottie.Property} json
 * @param {number} rate
 * @returns {Key[]}
 */
export function keysOf({ k }, rate) {
  if (!isKeyed(k)) return [];
  /** @type {(at: number) => Value} */
  const value = (at) => {
    const held = k[at].s ?? k[at - 1]?.e ?? k[at - 1]?.s;
    return /** @type {Value} */ (isList(held) && held.length === 1 ? held[0] : hasT(held) ? held.t : held);
  };
  return k.map((written, at) => ({ written, index: at + 1, time: written.t / rate, value: value(at) }));
}

/** @type {(part: number | number[]) => number} */
const firstOf = (part) => (isList(part) ? part[0] : part);

/**
 * @param {Key[]} keys At least one.
 * @param {number} time
 * @returns {Value}
 */
export function keyed(keys, time) {
  const next = keys.findIndex((key) => key.time > time + 1e-9);
  if (next <= 0) return keys[next < 0 ? keys.length - 1 : 0].value;
  const [from, to] = [keys[next - 1], keys[next]];
  const { h, i, o, ti, to: out } = from.written;
  if (h) return from.value;
  const u = (time - from.time) / (to.time - from.time);
  const share = i && o ? eased(firstOf(o.x), firstOf(o.y), firstOf(i.x), firstOf(i.y), u) : u;
  if (!isList(ti) || !isList(out) || ![...ti, ...out].some(Boolean)) return mix(from.value, to.value, share);
  const [start, end] = /** @type {number[][]} */ ([from.value, to.value]);
  from.along ??= measured([[start, sum(start, out), sum(end, ti), end]]);
  return from.along(share);
}

/**
 * `linear` and the eases: (t, from, to), or (t, first, last, from, to).
 * @type {(curve: (u: number) => number) => (...given: Given[]) => Given}
 */
const ranged = (curve) => (...given) => {
  const [t, first, last, from, to] = (given.length === 3 ? [given[0], 0, 1, given[1], given[2]] : given).map(plain);
  const u = last === first ? Number(t >= last) : Math.min(Math.max((t - first) / (last - first), 0), 1);
  return mix(from, to, curve(u));
};

const [larger, smaller] = [Math.max, Math.min].map((choose) => pairwise(choose, true));
/** @type {(value: Given) => Value} */
const neg = (value) => mul(value, -1);
const arithmetic = { sum, sub, mul, div, mod: pairwise((a, b) => a % b, true), neg };

export const FUNCTIONS = {
  ...arithmetic,
  ...Object.fromEntries(Object.entries(arithmetic).map(([name, operate]) => [`$bm_${name}`, operate])),
  add: sum,
  length,
  /** @type {(value: Given) => Value} */
  normalize: (value) => div(value, length(value)),
  /** @type {(a: number[], b: number[]) => number} */
  dot: (a, b) => mul(a, b).reduce((total, part) => total + part),
  /** @type {(value: Given, a: Given, b: Given) => Value} */
  clamp: (value, a, b) => smaller(larger(value, smaller(a, b)), larger(a, b)),
  linear: ranged((u) => u),
  ease: ranged((u) => u * u * (3 - 2 * u)),
  easeIn: ranged((u) => u * u * (2 - u)),
  easeOut: ranged((u) => u * (1 + u - u * u)),
  /** @type {(degrees: number) => number} */
  degreesToRadians: (degrees) => (degrees * Math.PI) / 180,
  /** @type {(radians: number) => number} */
  radiansToDegrees: (radians) => (radians * 180) / Math.PI,
  /** @type {(v?: Given[], i?: Given[], o?: Given[], c?: unknown) => Lottie.Path} */
  createPath: (v = [], i = [], o = [], c = true) => {
    /** @type {(points: Given[]) => number[][]} */
    const each = (points) => v.map((_, at) => plain(points[at] ?? [0, 0]).slice(0, 2));
    return { c: Boolean(c), v: each(v), i: each(i), o: each(o) };
  },
};

/**
 * From 0 to 1, and the same for the same numbers.
 * @param {number[]} numbers
 */
export function hash(...numbers) {
  /** @type {(bits: number) => number} */
  const stir = (bits) => Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  return (stir(numbers.reduce((bits, number) => stir(stir(bits) ^ Math.round(number * 1000)), 0x9e3779b1)) >>> 0) / 2 ** 32;
}

/**
 * From -1 to 1, and smooth.
 * @type {(x: number, ...seeds: number[]) => number}
 */
export const noise = (x, ...seeds) => FUNCTIONS.ease(x - Math.floor(x), hash(Math.floor(x), ...seeds), hash(Math.floor(x) + 1, ...seeds)) * 2 - 1;
