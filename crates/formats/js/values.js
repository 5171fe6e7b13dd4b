// Keyframes at a time, and the functions on values that expressions call. A value is a number, a list, a text or a path.

/** What a property stands for, where it is used as a value. */
export const plain = (value) => (value?.isProperty ? value.value : value);

const isList = Array.isArray;

/** Makes an operation on numbers work on lists too. A number `spreads` over a list, or else goes with its first part. */
const pairwise = (operate, spreads) => (first, second) => {
  const [a, b] = [plain(first), plain(second)];
  if (!isList(a) && !isList(b)) return operate(a, b);
  const part = (value, at) => (isList(value) ? (value[at] ?? 0) : spreads || at === 0 ? value : 0);
  return Array.from({ length: Math.max(a.length ?? 0, b.length ?? 0) }, (_, at) => operate(part(a, at), part(b, at)));
};

export const sum = pairwise((a, b) => a + b, false);
export const sub = pairwise((a, b) => a - b, false);
export const mul = pairwise((a, b) => a * b, true);
export const div = pairwise((a, b) => a / b, true);

export function mix(a, b, u) {
  if (typeof a === "number") return a + ((b ?? a) - a) * u;
  if (isList(a)) return a.map((part, at) => mix(part, b?.[at], u));
  return a?.v ? { c: a.c, v: mix(a.v, b.v, u), i: mix(a.i, b.i, u), o: mix(a.o, b.o, u) } : a;
}

const length = (a, b) => Math.hypot(...[b === undefined ? plain(a) : sub(a, b)].flat());
const cubic = (a, b, c, d, s) => (1 - s) ** 3 * a + 3 * s * (1 - s) * ((1 - s) * b + s * c) + s ** 3 * d;

function eased(x1, y1, x2, y2, u) {
  let [low, high] = [0, 1];
  while (high - low > 1e-6) {
    const middle = (low + high) / 2;
    if (cubic(0, x1, x2, 1, middle) < u) low = middle;
    else high = middle;
  }
  return cubic(0, y1, y2, 1, (low + high) / 2);
}

/** The function from a share of the length of some curves, each four points, to the point there. */
export function measured(curves) {
  const STEPS = 48;
  const flat = ([a, b, c, d]) =>
    Array.from({ length: STEPS + 1 }, (_, step) => a.map((_, at) => cubic(a[at], b[at], c[at], d[at], step / STEPS)));
  const [points, far] = [curves.flatMap(flat), [0]];
  points.slice(1).forEach((point, at) => far.push(far[at] + length(point, points[at])));
  return (share) => {
    const distance = Math.min(Math.max(share, 0), 1) * far.at(-1);
    const next = Math.max(1, far.findIndex((own) => own >= distance));
    return mix(points[next - 1], points[next], (distance - far[next - 1]) / (far[next] - far[next - 1] || 1));
  };
}

/** A property's keyframes, each with its time in seconds and its value. */
export function keysOf(json, rate) {
  if (!isList(json.k) || json.k[0]?.t === undefined) return [];
  const bare = (value) => (isList(value) && value.length === 1 ? value[0] : (value?.t ?? value));
  const value = (at) => json.k[at].s ?? json.k[at - 1]?.e ?? json.k[at - 1]?.s;
  return json.k.map((written, at) => ({ written, index: at + 1, time: written.t / rate, value: bare(value(at)) }));
}

export function keyed(keys, time) {
  const next = keys.findIndex((key) => key.time > time + 1e-9);
  if (next <= 0) return keys.at(next).value;
  const [from, to] = [keys[next - 1], keys[next]];
  const { h, i, o, ti, to: out } = from.written;
  if (h) return from.value;
  const u = (time - from.time) / (to.time - from.time);
  const share = i && o ? eased(...[o.x, o.y, i.x, i.y].map((part) => part[0] ?? part), u) : u;
  if (!isList(ti) || !isList(out) || ![...ti, ...out].some(Boolean)) return mix(from.value, to.value, share);
  from.along ??= measured([[from.value, sum(from.value, out), sum(to.value, ti), to.value]]);
  return from.along(share);
}

/** `linear` and the eases: (t, from, to), or (t, first, last, from, to). */
const ranged = (curve) => (...given) => {
  const [t, first, last, from, to] = (given.length === 3 ? [given[0], 0, 1, given[1], given[2]] : given).map(plain);
  const u = last === first ? Number(t >= last) : Math.min(Math.max((t - first) / (last - first), 0), 1);
  return mix(from, to, curve(u));
};

const [larger, smaller] = [Math.max, Math.min].map((choose) => pairwise(choose, true));
const arithmetic = { sum, sub, mul, div, mod: pairwise((a, b) => a % b, true), neg: (value) => mul(value, -1) };

export const FUNCTIONS = {
  ...arithmetic,
  ...Object.fromEntries(Object.entries(arithmetic).map(([name, operate]) => [`$bm_${name}`, operate])),
  add: sum,
  length,
  normalize: (value) => div(value, length(value)),
  dot: (a, b) => mul(a, b).reduce((total, part) => total + part),
  clamp: (value, a, b) => smaller(larger(value, smaller(a, b)), larger(a, b)),
  linear: ranged((u) => u),
  ease: ranged((u) => u * u * (3 - 2 * u)),
  easeIn: ranged((u) => u * u * (2 - u)),
  easeOut: ranged((u) => u * (1 + u - u * u)),
  degreesToRadians: (degrees) => (degrees * Math.PI) / 180,
  radiansToDegrees: (radians) => (radians * 180) / Math.PI,
  createPath: (v = [], i = [], o = [], c = true) => {
    const each = (points) => v.map((_, at) => plain(points[at] ?? [0, 0]).slice(0, 2));
    return { c: Boolean(c), v: each(v), i: each(i), o: each(o) };
  },
};

/** From 0 to 1, and the same for the same numbers. */
export function hash(...numbers) {
  const stir = (bits) => Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
  return (stir(numbers.reduce((bits, number) => stir(stir(bits) ^ Math.round(number * 1000)), 0x9e3779b1)) >>> 0) / 2 ** 32;
}

/** From -1 to 1, and smooth. */
export const noise = (x, ...seeds) => FUNCTIONS.ease(x - Math.floor(x), hash(Math.floor(x), ...seeds), hash(Math.floor(x) + 1, ...seeds)) * 2 - 1;
