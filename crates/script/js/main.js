// Puts the API together, and runs a script with it.
import { coloring } from "./colors.js";
import { arranging, edit } from "./elements.js";
import { group } from "./grouping.js";
import { ask, expect, isObject, show } from "./host.js";
import { handle, handlePrototype, isPart, keyed, partPrototype, resolve } from "./keys.js";
import { animating } from "./motion.js";
import { path, pointOnPath } from "./paths.js";
import { rigging } from "./rig.js";
import { easing, mix, moving, stagger } from "./timing.js";
import { random, seedRandom, stopClock, watchBuiltIns } from "./world.js";

// A trace must reach from the deepest helper up to the script's own line.
Reflect.set(Error, "stackTraceLimit", 64);
for (const methods of [keyed, animating])
  Object.defineProperties(partPrototype, Object.getOwnPropertyDescriptors(methods));
for (const methods of [arranging, coloring, moving, rigging])
  Object.defineProperties(handlePrototype, Object.getOwnPropertyDescriptors(methods));

/** @type {(service: string, options?: object) => any} */
function serve(service, options = {}) {
  expect(isObject(options), `options for \`${service}\`, as an object`, options);
  return ask("serve", { service, arguments: options });
}

/** @type {(list: string) => (...values: unknown[]) => void} */
const writer =
  (list) =>
  (...values) => {
    const text = values.map((value) =>
      typeof value !== "object" || value instanceof Error || isPart(value) ? String(value) : show(value),
    );
    ask(list, text.join(" ").slice(0, 100_000).toWellFormed());
  };

const [doc, log, warn] = [handle("root"), writer("log"), writer("warn")];

/** @type {Partial<typeof globalThis>} */
const api = {
  doc,
  group,
  edit,
  stagger,
  easing,
  mix,
  random,
  path,
  pointOnPath,
  log,
  warn,
  console: { log, info: log, debug: log, warn, error: warn },
  canvas: () => ask("canvas"),
  add: (element, place) => doc.add(element, place),
  get: resolve,
  find: (query) => doc.find(query),
  findAll: (query) => doc.findAll(query),
  importFile: (file, keys, place) => doc.add(/** @type {Source} */ ({ ...keys, type: "import", file }), place),
  importSource: (source, keys, place) => doc.add(/** @type {Source} */ ({ ...keys, type: "import", source }), place),
  describe: (id) => serve("describe", { id, view: "outline" }).outline,
  validate: (options) => serve("validate", options).findings,
  preview: (options) => serve("preview", options),
  render: (options) => void serve("render", options),
  help: (name) => ask("help", name ?? ""),
  methods: () => ask("methods"),
};

/**
 * Runs a script's body, and returns its result as JSON.
 * @param {() => unknown} body
 * @param {string} setup
 */
function main(body, setup) {
  const { input, seed } = JSON.parse(setup);
  Reflect.deleteProperty(globalThis, "$main");
  Object.assign(globalThis, api, { input });
  seedRandom(seed);
  stopClock();
  watchBuiltIns();
  return show(body()) ?? "null";
}

Reflect.set(globalThis, "$main", main);
