// A property as expressions see it: its keyframes, and its own expression run on them.
import { FUNCTIONS, div, hash, keyed, keysOf, measured, mul, noise, plain, sub, sum } from "values.js";

/** The evaluation under way: its time, and what it has turned out to depend on. */
export const now = { time: 0, rate: 30, moves: false, isRandom: false, lacks: "", depth: 0 };

/** What cannot be run. An expression may catch the error, so it is noted too. */
export function lack(name) {
  now.lacks ||= name;
  throw new Error(name);
}

const LACKING = "sourceRectAtTime sampleImage smooth temporalWiggle lookAt footage marker rgbToHsl hslToRgb hexToRgb gaussRandom textIndex";

/** The time, for whatever depends on it. */
export function clock() {
  now.moves = true;
  return now.time;
}

export const copy = (value) => (Array.isArray(value) ? value.map(copy) : value);

/** A result with as many parts as the property has. */
function fitted(result, like) {
  if (!Array.isArray(result)) return result;
  if (typeof like === "number") return plain(result[0]);
  return Array.isArray(like) ? like.map((own, at) => (at < 2 || Number.isFinite(result[at]) ? plain(result[at]) : own)) : result;
}

export class Property {
  /** `place` has its `layer`, the group that is its `parent`, and the `scope` of names that its layer gives. */
  constructor(json, place, seed) {
    Object.assign(this, { json, place, seed, keys: keysOf(json, now.rate), known: new Map() });
  }

  /** Its value before its expression. */
  written(time) {
    now.moves ||= this.keys.length > 1;
    return copy(this.keys.length ? keyed(this.keys, time) : this.json.k);
  }

  /** Its value. Where it is needed to work itself out, as when two refer to each other, it is what is written. */
  at(time) {
    if (typeof this.json.x !== "string" || this.isRunning) return this.written(time);
    const known = this.known.get(time) ?? this.known.get("always") ?? this.run(time);
    now.moves ||= known.moves;
    now.isRandom ||= known.isRandom;
    now.lacks ||= known.lacks;
    return copy(known.value);
  }

  run(time) {
    const outer = { ...now };
    if (now.depth > 40) lack("so long a chain of expressions");
    Object.assign(now, { time, moves: false, isRandom: false, lacks: "", depth: now.depth + 1 });
    Object.assign(this, { isRunning: true, draws: 0, randomSeed: 0, isTimeless: false });
    try {
      const { x: code } = this.json;
      const body = code.includes("$bm_rt") ? `var $bm_rt; ${code}\n;return $bm_rt` : `return eval(${JSON.stringify(code)})`;
      this.code ??= new Function("$scope", `with ($scope) return function () { ${body} }`)(this.scope());
      const result = this.code();
      const value = fitted(plain(result), this.keys[0]?.value ?? this.json.k);
      const known = { value, link: result?.isProperty, moves: now.moves, isRandom: now.isRandom, lacks: now.lacks };
      this.known.set(known.moves ? time : "always", known);
      return known;
    } catch (error) {
      outer.lacks ||= now.lacks;
      throw error;
    } finally {
      this.isRunning = false;
      Object.assign(now, outer);
    }
  }

  /** Past one end of its keyframes, those within `seconds` of that end or else `count` of them come again. */
  loop(isOut, kind = "cycle", count = 0, seconds = 0) {
    const [time, { keys }] = [clock(), this];
    const [edge, far] = isOut ? [keys.at(-1), keys.at(count > 0 ? -1 - count : 0) ?? keys[0]] : [keys[0], keys[count || -1] ?? keys.at(-1)];
    const way = isOut ? 1 : -1;
    if (keys.length < 2 || (time - edge.time) * way <= 0) return this.written(time);
    const [span, past] = [seconds || Math.abs(edge.time - far.time), (time - edge.time) * way];
    const back = (distance) => this.written(edge.time - distance * way);
    const [rounds, rest] = [Math.floor(past / span + 1e-9), Math.max(0, past - Math.floor(past / span + 1e-9) * span)];
    switch (kind.toLowerCase()) {
      case "continue":
        return sum(back(0), mul(sub(back(0), back(1e-3)), past / 1e-3));
      case "offset":
        return sum(back(span - rest), mul(sub(back(0), back(span)), rounds + 1));
      default:
        return back(kind.toLowerCase() === "pingpong" && rounds % 2 === 0 ? rest : span - rest);
    }
  }

  /** What it has besides its value. `read` gives that at a time. */
  members(read) {
    const { keys, place, seed } = this;
    const key = (index) => {
      const { time, value } = keys[index - 1];
      return Object.assign({ index, time, value: copy(value) }, [value].flat());
    };
    const velocityAtTime = (time) => div(sub(read(time + 5e-5), read(time - 5e-5)), 1e-4);
    const speedAtTime = (time) => FUNCTIONS.length(velocityAtTime(time));
    const pointOnPath = (share = 0.5, time = clock()) => {
      const { c, v, i, o } = read(time);
      const side = (at, next = (at + 1) % v.length) => [v[at], sum(v[at], o[at]), sum(v[next], i[next]), v[next]];
      return measured(v.slice(c ? 0 : 1).map((_, at) => side(at)))(share);
    };
    const tangentOnPath = (share = 0.5, time = clock()) =>
      FUNCTIONS.normalize(sub(pointOnPath(share + 1e-4, time), pointOnPath(share - 1e-4, time)));
    const part = (name) => (time = now.time) => copy(read(time)[name]);
    return {
      numKeys: keys.length,
      propertyIndex: this.json.ix,
      propertyGroup: place.group,
      key,
      nearestKey: (time) => key(keys.reduce((a, b) => (Math.abs(b.time - time) < Math.abs(a.time - time) ? b : a)).index),
      valueAtTime: read,
      velocityAtTime,
      speedAtTime,
      get velocity() {
        return velocityAtTime(clock());
      },
      get speed() {
        return speedAtTime(clock());
      },
      loopOut: (kind, count) => this.loop(true, kind, count),
      loopIn: (kind, count) => this.loop(false, kind, count),
      loop_out: (kind, count) => this.loop(true, kind, count),
      loop_in: (kind, count) => this.loop(false, kind, count),
      loopOutDuration: (kind, seconds) => this.loop(true, kind, 0, seconds),
      loopInDuration: (kind, seconds) => this.loop(false, kind, 0, seconds),
      wiggle: (frequency, amount, octaves = 1, falloff = 0.5, time = clock()) => {
        now.isRandom = true;
        const layers = Array.from({ length: Math.min(octaves, 8) }, (_, octave) => octave);
        const stray = (axis) => layers.reduce((all, at) => all + noise(time * frequency * 2 ** at, seed, axis) * falloff ** at, 0);
        const value = read(time);
        return sum(value, mul(Array.isArray(value) ? value.map((_, axis) => stray(axis)) : stray(0), amount));
      },
      points: part("v"),
      inTangents: part("i"),
      outTangents: part("o"),
      isClosed: part("c"),
      pointOnPath,
      tangentOnPath,
      createPath: FUNCTIONS.createPath,
    };
  }

  /** Its value now, as an object that has its members too. */
  seen() {
    const value = this.at(now.time);
    this.shared ??= Object.setPrototypeOf(this.members((time) => this.at(time)), Object.getPrototypeOf(Object(value)));
    const boxed = Object.setPrototypeOf(value?.v ? { ...value } : Object(copy(value)), this.shared);
    return Object.defineProperties(boxed, { isProperty: { value: this }, value: { value } });
  }

  /** The names that its expression can use. */
  scope() {
    const random = (...limits) => {
      now.isRandom = true;
      const draw = () => hash(this.seed, this.randomSeed, this.isTimeless ? 0 : clock(), this.draws++);
      const [low, high] = limits.length > 1 ? limits : [0, limits[0] ?? 1];
      const span = sub(high, low);
      return sum(low, Array.isArray(span) ? span.map((part) => part * draw()) : span * draw());
    };
    const scope = Object.setPrototypeOf(this.members((time) => this.written(time)), this.place.scope);
    const given = {
      ...FUNCTIONS,
      ...Object.fromEntries(LACKING.split(" ").map((name) => [name, () => lack(name)])),
      random,
      Math: Object.create(Math, { random: { value: () => random() } }),
      noise: (x) => ((now.isRandom = true), noise([plain(x)].flat().reduce((a, b) => a + b))),
      seedRandom: (seed, isTimeless) => void Object.assign(this, { randomSeed: seed, isTimeless, draws: 0 }),
      posterizeTime: (rate) => void (now.time = Math.floor(clock() * rate + 1e-6) / rate || 0),
      timeToFrames: (time = clock(), rate = now.rate) => Math.floor(time * rate + 1e-6),
      framesToTime: (frames, rate = now.rate) => frames / rate,
    };
    // What an expression writes to these lasts until it has run.
    const live = (get) => {
      let set;
      return { get: () => (set && set.run === this.known.size ? set.value : get()), set: (value) => (set = { value, run: this.known.size }) };
    };
    Object.defineProperties(scope, Object.getOwnPropertyDescriptors(given));
    return Object.defineProperties(scope, {
      time: live(clock),
      value: live(() => this.written(now.time)),
      thisProperty: { get: () => this.seen() },
    });
  }
}
