// Chance and the clock, made the same in every run, and built-in functions that heed a stop.

/**
 * Throws once the script has been told to stop.
 * @type {() => void}
 */
const check = Reflect.get(globalThis, "$check");
Reflect.deleteProperty(globalThis, "$check");

/** The built-in functions whose work grows with a list or a text, and that need not call back into the script. */
const SLOW = `assign concat copyWithin entries fill flat from includes indexOf join keys lastIndexOf localeCompare match
  normalize padEnd padStart parse repeat replace replaceAll reverse search set shift slice sort splice split stringify
  toLowerCase toReversed toSorted toSpliced toString toUpperCase unshift values with`.split(/\s+/);

/** The engine looks for a stop only every 10,000 calls and jumps, which takes minutes if the calls are slow. */
export function watchBuiltIns() {
  const [{ apply }, Typed] = [Reflect, Object.getPrototypeOf(Uint8Array)];
  for (const owner of [Array, Array.prototype, Typed, Typed.prototype, String.prototype, BigInt.prototype, Object, JSON])
    for (const name of SLOW.filter((name) => Object.hasOwn(owner, name))) {
      const own = owner[name];
      owner[name] = {
        /** @param {unknown[]} given */
        [name](...given) {
          check();
          return apply(own, this, given);
        },
      }[name];
    }
}

/**
 * Seeds `Math.random`. The generator is Mulberry32.
 * @param {number} seed
 */
export function seedRandom(seed) {
  let state = seed;
  Math.random = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** @type {typeof globalThis.random} */
export const random = (a = 1, b = undefined) => (b === undefined ? Math.random() * a : a + Math.random() * (b - a));

/** Stops the clock at the start of 1970, and makes local time UTC. */
export function stopClock() {
  const [Real, { parse, prototype }] = [Date, Date];
  for (const name of Object.getOwnPropertyNames(prototype).filter((name) => /^[gs]etUTC/.test(name))) {
    Reflect.set(prototype, name.replace("UTC", ""), Reflect.get(prototype, name));
  }
  for (const name of [
    "toString",
    "toDateString",
    "toTimeString",
    "toLocaleString",
    "toLocaleDateString",
    "toLocaleTimeString",
  ]) {
    Reflect.set(prototype, name, prototype.toUTCString);
  }
  prototype.getTimezoneOffset = () => 0;
  Real.now = () => 0;
  Real.parse = (text) => [parse(`${text}Z`), parse(`${text} GMT`), parse(text)].find(Number.isFinite) ?? NaN;
  /** @type {(given: any[]) => unknown} */
  const instant = (given) =>
    given.length > 1
      ? Reflect.apply(Real.UTC, Real, given)
      : typeof given[0] === "string"
        ? Real.parse(given[0])
        : given.length
          ? given[0]
          : 0;
  const Fixed = new Proxy(Real, {
    construct: (target, given, made) => Reflect.construct(target, [instant(given)], made),
    apply: () => new Real(0).toString(),
  });
  globalThis.Date = prototype.constructor = Fixed;
  for (const name of [
    "performance",
    "queueMicrotask",
    "Atomics",
    "SharedArrayBuffer",
    "WeakRef",
    "FinalizationRegistry",
  ]) {
    Reflect.deleteProperty(globalThis, name);
  }
}
