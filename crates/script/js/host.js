// The one way out of the engine, and the checks that arguments go through.

/** @type {(request: string) => string} */
const send = Reflect.get(globalThis, "$ask");
Reflect.deleteProperty(globalThis, "$ask");
const { parse, stringify } = JSON;

/**
 * JSON would turn these into null, which unsets a key, or drop them.
 * @this {unknown}
 * @param {string} key
 * @param {unknown} value
 */
function strict(key, value) {
  const isLost = typeof value === "number" ? !Number.isFinite(value) : value === undefined && Array.isArray(this);
  if (isLost || typeof value === "function") {
    const what = Array.isArray(this) ? "an item of a list" : `\`${key}\``;
    throw new Error(isLost ? `${what} is ${value}` : `${what} is a function; \`bake\` turns one into keyframes`);
  }
  if (typeof value === "string" && !value.isWellFormed()) {
    throw new Error('a text has half of an emoji in it; split text with [...text], and not with text.split("")');
  }
  return value;
}

/**
 * Makes a request of `src/session.rs`.
 * @param {string} name
 * @param {unknown} [details]
 * @returns {any}
 */
export const ask = (name, details = {}) => parse(send(stringify({ [name]: details }, strict)));

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * A value as a log or a result shows it.
 * @param {unknown} value
 */
export const show = (value) =>
  stringify(value, (_, inner) => {
    if (typeof inner === "string") return inner.toWellFormed();
    if (inner instanceof Set) return [...inner];
    if (inner instanceof Map) return Object.fromEntries(inner);
    const isWord =
      typeof inner === "number" ? !Number.isFinite(inner) : typeof inner === "bigint" || inner instanceof Error;
    return isWord ? String(inner) : inner;
  });

/**
 * Throws unless something holds.
 * @param {unknown} holds
 * @param {string} what
 * @param {unknown} found
 * @returns {asserts holds}
 */
export function expect(holds, what, found) {
  if (!holds) throw new Error(`expected ${what}, found ${(show(found) ?? typeof found).slice(0, 60)}`);
}

/**
 * Some options, in which an unknown one is an error.
 * @template {object} T
 * @param {T | undefined} given
 * @param {string[]} known
 * @returns {Partial<T>}
 */
export function optionsOf(given, known) {
  if (given === undefined) return {};
  expect(isObject(given), `options such as {${known.join(", ")}}`, given);
  const word = Object.keys(given).find((key) => !known.includes(key));
  if (word)
    throw new Error(
      `there is no option \`${word}\`; there are ${known.join(", ")}${ask("nearest", { word, among: known })}`,
    );
  return given;
}

/**
 * A number without the noise of arithmetic.
 * @param {number} number
 */
export const tidy = (number) => Math.round(number * 1e6) / 1e6 + 0;
