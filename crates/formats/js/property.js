// A property as expressions see it: its keyframes, and its own expression run on them.
import { FUNCTIONS, div, hash, isPath, keyed, keysOf, measured, mul, noise, plain, sub, sum } from "values.js";

/** The evaluation under way: its time, and what it has turned out to depend on. */
export const now = { time: 0, rate: 30, moves: false, isRandom: false, lacks: "", depth: 0 };

/**
 * What cannot be run. An expression may catch the error, so it is noted too.
 * @param {string} name
 * @returns {never}
 */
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

/** @type {<T>(value: T) => T} */
export const copy = (value) => (Array.isArray(value) ? /** @type {typeof value} */ (value.map(copy)) : value);

/**
 * A result with as many parts as the property has.
 * @param {Given} result
 * @param {unknown} like
 * @returns {Given}
 */
function fitted(result, like) {
  if (!Array.isArray(result)) return result;
  if (typeof like === "number") return plain(result[0]);
  return Array.isArray(like) ? like.map((own, at) => (at < 2 || Number.isFinite(result[at]) ? plain(result[at]) : own)) : result;
}

export class Property {
  /**
   * What its expression has given, by the time.
   * @type {Map<number | "always", Known>}
   */
  known = new Map();
  isRunning = false;
  draws = 0;
  randomSeed = 0;
  isTimeless = false;
  /**
   * Its expression, compiled.
   * @type {(() => Given) | undefined}
   */
  code;
  /**
   * The prototype of what `seen` gives.
   * @type {object | undefined}
   */
  shared;

  /**
   * @param {Lottie.Property} json
   * @param {Place} place
   * @param {number} seed
   */
  constructor(json, place, seed) {
    this.json = json;
    this.place = place;
    this.seed = seed;
    this.keys = keysOf(json, now.rate);
  }

  /**
   * Its value before its expression.
   * @param {number} time
   */
  written(time) {
    now.moves ||= this.keys.length > 1;
    return copy(this.keys.length ? keyed(this.keys, time) : /** @type {Value} */ (this.json.k));
  }

  /**
   * Its value. Where it is needed to work itself out, as when two refer to each other, it is what is written.
   * @param {number} time
   * @returns {Value}
   */
  at(time) {
    if (typeof this.json.x !== "string" || this.isRunning) return this.written(time);
    const known = this.known.get(time) ?? this.known.get("always") ?? this.run(this.json.x, time);
    now.moves ||= known.moves;
    now.isRandom ||= known.isRandom;
    now.lacks ||= known.lacks;
    return copy(known.value);
  }

  /**
   * @param {string} code
   * @param {number} time
   * @returns {Known}
   */
  run(code, time) {
    const outer = { ...now };
    if (now.depth > 40) lack("so long a chain of expressions");
    Object.assign(now, { time, moves: false, isRandom: false, lacks: "", depth: now.depth + 1 });
    Object.assign(this, { isRunning: true, draws: 0, randomSeed: 0, isTimeless: false });
    try {
      const body = code.includes("$bm_rt") ? `var $bm_rt; ${code}\n;return $bm_rt` : `return eval(${JSON.stringify(code)})`;
      this.code ??= /** @type {() => Given} */ (new Function("$scope", `with ($scope) return function () { ${body} }`)(this.scope()));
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

  /**
   * Past one end of its keyframes, those within `seconds` of that end or else `count` of them come again.
   * @param {boolean} isOut
   */
  loop(isOut, kind = "cycle", count = 0, seconds = 0) {
    const [time, { keys }] = [clock(), this];
    const [first, last] = [keys[0], keys[keys.length - 1]];
    const [edge, far] = isOut ? [last, keys.at(count > 0 ? -1 - count : 0) ?? first] : [first, keys[count || -1] ?? last];
    const way = isOut ? 1 : -1;
    if (keys.length < 2 || (time - edge.time) * way <= 0) return this.written(time);
    const [span, past] = [seconds || Math.abs(edge.time - far.time), (time - edge.time) * way];
    /** @type {(distance: number) => Value} */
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

  /**
   * What it has besides its value. `read` gives that at a time.
   * @param {(time: number) => Value} read
   */
  members(read) {
    const { keys, place, seed } = this;
    /** @param {number} index */
    const key = (index) => {
      if (!keys[index - 1]) throw new Error(`there is no keyframe ${index}: the property has ${keys.length}`);
      const { time, value } = keys[index - 1];
      return Object.assign({ index, time, value: copy(value) }, [value].flat());
    };
    /** @param {number} time */
    const velocityAtTime = (time) => div(sub(read(time + 5e-5), read(time - 5e-5)), 1e-4);
    /** @param {number} time */
    const speedAtTime = (time) => FUNCTIONS.length(velocityAtTime(time));
    const pointOnPath = (share = 0.5, time = clock()) => {
      const { c, v, i, o } = /** @type {Lottie.Path} */ (read(time));
      /** @type {(at: number, next?: number) => number[][]} */
      const side = (at, next = (at + 1) % v.length) => [v[at], sum(v[at], o[at]), sum(v[next], i[next]), v[next]];
      return measured(v.slice(c ? 0 : 1).map((_, at) => side(at)))(share);
    };
    const tangentOnPath = (share = 0.5, time = clock()) =>
      FUNCTIONS.normalize(sub(pointOnPath(share + 1e-4, time), pointOnPath(share - 1e-4, time)));
    /** @param {keyof Lottie.Path} name */
    const part = (name) => (time = now.time) => copy(/** @type {Lottie.Path} */ (read(time))[name]);
    /** @type {(isOut: boolean) => (kind?: string, count?: number) => Value} */
    const byCount = (isOut) => (kind, count) => this.loop(isOut, kind, count);
    /** @type {(isOut: boolean) => (kind?: string, seconds?: number) => Value} */
    const byDuration = (isOut) => (kind, seconds) => this.loop(isOut, kind, 0, seconds);
    return {
      numKeys: keys.length,
      propertyIndex: this.json.ix,
      propertyGroup: place.group,
      key,
      /** @param {number} time */
      nearestKey: (time) => key(keys.reduce((a, b) => (Math.abs(b.time - time) < Math.abs(a.time - time) ? b : a), keys[0])?.index ?? 1),
      valueAtTime: read,
      velocityAtTime,
      speedAtTime,
      get velocity() {
        return velocityAtTime(clock());
      },
      get speed() {
        return speedAtTime(clock());
      },
      loopOut: byCount(true),
      loopIn: byCount(false),
      loop_out: byCount(true),
      loop_in: byCount(false),
      loopOutDuration: byDuration(true),
      loopInDuration: byDuration(false),
      /** @type {(frequency: number, amount: Given, octaves?: number, falloff?: number, time?: number) => Value} */
      wiggle: (frequency, amount, octaves = 1, falloff = 0.5, time = clock()) => {
        now.isRandom = true;
        const layers = Array.from({ length: Math.min(octaves, 8) }, (_, octave) => octave);
        /** @param {number} axis */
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

  /**
   * Its value now, as an object that has its members too.
   * @returns {object}
   */
  seen() {
    const value = this.at(now.time);
    this.shared ??= /** @type {object} */ (Object.setPrototypeOf(this.members((time) => this.at(time)), Object.getPrototypeOf(Object(value))));
    const boxed = Object.setPrototypeOf(isPath(value) ? { ...value } : Object(copy(value)), this.shared);
    return Object.defineProperties(boxed, { isProperty: { value: this }, value: { value } });
  }

  /**
   * The names that its expression can use.
   * @returns {object}
   */
  scope() {
    /** @param {Given[]} limits */
    const random = (...limits) => {
      now.isRandom = true;
      const draw = () => hash(this.seed, this.randomSeed, this.isTimeless ? 0 : clock(), this.draws++);
      const [low, high] = limits.length > 1 ? limits : [0, limits[0] ?? 1];
      const span = /** @type {number | number[]} */ (sub(high, low));
      return sum(low, Array.isArray(span) ? span.map((part) => part * draw()) : span * draw());
    };
    const scope = Object.setPrototypeOf(this.members((time) => this.written(time)), this.place.scope);
    const given = {
      ...FUNCTIONS,
      ...Object.fromEntries(LACKING.split(" ").map((name) => [name, () => lack(name)])),
      random,
      Math: Object.create(Math, { random: { value: () => random() } }),
      /** @param {Given} x */
      noise: (x) => ((now.isRandom = true), noise([plain(x)].flat().reduce((a, b) => a + b))),
      /** @type {(seed: number, isTimeless?: boolean) => void} */
      seedRandom: (seed, isTimeless) => void Object.assign(this, { randomSeed: seed, isTimeless, draws: 0 }),
      /** @param {number} rate */
      posterizeTime: (rate) => void (now.time = Math.floor(clock() * rate + 1e-6) / rate || 0),
      timeToFrames: (time = clock(), rate = now.rate) => Math.floor(time * rate + 1e-6),
      /** @param {number} frames */
      framesToTime: (frames, rate = now.rate) => frames / rate,
    };
    /**
     * What an expression writes to these lasts until it has run.
     * @param {() => Value} get
     * @returns {PropertyDescriptor}
     */
    const live = (get) => {
      /** @type {{ value: Given, run: number } | undefined} */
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
