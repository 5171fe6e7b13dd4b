// Compositions, layers and groups of properties, under the names that After Effects gives them.
import { Property, clock, lack, now } from "property.js";
import { FUNCTIONS, plain, sub } from "values.js";

const TRANSFORM = { a: "anchorPoint anchor", p: "position", s: "scale", r: "rotation zRotation rotateZ", rz: "rotation zRotation rotateZ", o: "opacity", sk: "skew", sa: "skewAxis" };
const PAINT = { c: "color", o: "opacity", w: "strokeWidth", s: "startPoint", e: "endPoint" };
/**
 * For each kind of thing, the names of the property under each of its keys.
 * @type {Record<string, Record<string, string> | undefined>}
 */
const NAMES = {
  tr: TRANSFORM,
  fl: PAINT,
  st: PAINT,
  gf: PAINT,
  gs: PAINT,
  rc: { s: "size", p: "position", r: "roundness" },
  el: { s: "size", p: "position" },
  sr: { pt: "points", p: "position", r: "rotation", ir: "innerRadius", or: "outerRadius", is: "innerRoundness", os: "outerRoundness" },
  sh: { ks: "path shape" },
  tm: { s: "start", e: "end", o: "offset" },
  rp: { c: "copies", o: "offset" },
  rd: { r: "radius" },
  mask: { pt: "maskPath maskShape", o: "maskOpacity", x: "maskExpansion" },
};

/**
 * Whether two ids name the same thing, as 1 and "1" do.
 * @type {(a?: Lottie.Id, b?: Lottie.Id) => boolean}
 */
export const isSame = (a, b) => ["number", "string"].includes(typeof a) && String(a) === String(b);
/** @param {string} name */
const fold = (name) => name.toLowerCase().replaceAll(" ", "");
/**
 * @param {unknown} json
 * @returns {json is Lottie.Property}
 */
const isProperty = (json) => typeof json === "object" && json !== null && "k" in json && !("ty" in json);

/**
 * The property for each object of the file that is one.
 * @type {Map<unknown, Property>}
 */
export const properties = new Map();

/**
 * Makes the properties in some JSON, but for those that are made already.
 * @param {unknown} json
 * @param {Place} place
 */
function register(json, place) {
  if (json === null || typeof json !== "object") return;
  if (isProperty(json) && !isProperty(json.k)) {
    if (!properties.has(json)) properties.set(json, new Property(json, place, properties.size));
  } else for (const inner of Object.values(json)) register(inner, place);
}

/**
 * A group: a function from a member's name or number to that member, which has them as its keys too.
 * @param {Lottie.Named} json
 * @param {Place} parent
 * @param {Fill} fill
 * @returns {Group}
 */
function group(json, parent, fill) {
  /** @type {{ names: Names, index?: number, get: () => unknown }[]} */
  const members = [];
  /** @param {Given} wanted */
  const find = (wanted) => {
    const key = plain(wanted);
    if (typeof key === "number") return members.find((member) => member.index === key) ?? (members[key - 1]?.index ? undefined : members[key - 1]);
    /** @param {(name: string) => boolean} matches */
    const named = (matches) => members.find((member) => member.names.some((name) => name && matches(name)));
    return named((name) => name === key) ?? named((name) => fold(name) === fold(key)) ?? named((name) => key.startsWith("ADBE") && fold(key).endsWith(fold(name)));
  };
  /** @param {Given} key */
  const call = (key) => {
    const member = find(key);
    if (!member) throw new Error(`there is no \`${key}\``);
    return member.get();
  };
  /** @type {Record<PropertyKey, unknown>} */
  const own = { name: json.nm, _name: json.nm, propertyIndex: json.ix, property: call, param: call, active: true, enabled: true };
  const self = new Proxy(/** @type {Group} */ (call), { get: (_, key) => (key in own ? own[key] : typeof key === "string" ? find(key)?.get() : undefined) });
  const above = (up = 1) => {
    if (up > 1 && parent.group) return parent.group(up - 1);
    if (up > 1) throw new Error("there is no group above a layer");
    return self;
  };
  const place = { ...parent, group: above };
  own.propertyGroup = parent.group;
  /** @type {Making["add"]} */
  const add = (names, index, get) => members.push({ names, index, get });
  /** @type {Making["addProperty"]} */
  const addProperty = (names, json, index) => {
    register(json, place);
    const property = properties.get(json);
    if (property) add(names, index ?? property.json.ix, () => property.seen());
  };
  /** @type {Making["addGroup"]} */
  const addGroup = (names, index, json, fill) => {
    const inner = group(json, place, fill);
    add(names, index, () => inner);
    return inner;
  };
  fill({ own, place, add, addProperty, addGroup });
  own.numProperties = members.length;
  return self;
}

/** @type {(json: Lottie.Holder, kind: string) => Fill} */
const named = (json, kind) => ({ add, addProperty }) => {
  Object.entries(NAMES[kind] ?? {}).forEach(([key, names]) => addProperty(names.split(" "), json[key]));
  if (kind !== "tr" || !json.p?.s) return;
  const { x, y } = json.p;
  addProperty(["xPosition"], x);
  addProperty(["yPosition"], y);
  add(["position"], 2, () => [x, y].map((axis) => properties.get(axis)?.at(now.time) ?? 0));
};

/** @type {(items?: Lottie.Shape[]) => Fill} */
const shapes = (items = []) => ({ addGroup }) =>
  items.filter((item) => item.ty !== "tr").forEach((item, at) => addGroup([item.nm, item.mn], item.ix ?? at + 1, item, shape(item)));

/** @type {(json: Lottie.Shape) => Fill} */
const shape = (json) => (made) => {
  if (json.ty === "gr") made.own.content = made.addGroup(["Contents", "ADBE Vectors Group"], 2, {}, shapes(json.it));
  const transform = json.tr ?? json.it?.find((item) => item.ty === "tr");
  if (transform) made.addGroup(["transform", "ADBE Vector Transform Group"], 3, {}, named(transform, "tr"));
  named(json, json.ty)(made);
  register(json, made.place);
};

/** @type {(list: Lottie.Effect[] | undefined, layer: Composition["layer"]) => Fill} */
const effects = (list = [], layer) => ({ add, addGroup, addProperty }) =>
  list.forEach((json, at) => {
    const [names, index] = [[json.nm, json.mn], json.ix ?? at + 1];
    const value = typeof json.v === "number" ? { k: json.v } : json.v;
    if (json.ef) addGroup(names, index, json, effects(json.ef, layer));
    else if (json.ty === 10) add(names, index, () => layer(value?.k));
    else addProperty(names, value, index);
  });

/**
 * Takes a point of a layer to its parent, or back.
 * @param {Lottie.Layer} layer
 * @param {number[]} point
 * @param {number} time
 * @param {boolean} [isBack]
 */
function carry({ ks = {} }, [x, y], time, isBack) {
  /** @type {<T extends Value>(json: Lottie.Property | undefined, usual: T) => T} */
  const at = (json, usual) => /** @type {typeof usual} */ (properties.get(json)?.at(time) ?? usual);
  const position = ks.p?.s ? [at(ks.p.x, 0), at(ks.p.y, 0)] : at(ks.p, [0, 0]);
  const [anchor, scale, angle] = [at(ks.a, [0, 0]), at(ks.s, [100, 100]), FUNCTIONS.degreesToRadians(at((ks.rx ? ks.rz : ks.r) ?? ks.r ?? ks.rz, 0))];
  /** @type {(point: number[], angle: number) => number[]} */
  const turn = ([x, y], angle) => [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
  if (isBack) return turn([x - position[0], y - position[1]], -angle).map((part, axis) => (part * 100) / scale[axis] + anchor[axis]);
  return turn([x, y].map((part, axis) => ((part - anchor[axis]) * scale[axis]) / 100), angle).map((part, axis) => part + position[axis]);
}

/** @type {Map<Lottie.Layer, Group>} */
const made = new Map();

/**
 * @param {Lottie.Layer} json
 * @param {Composition} composition
 * @param {Lottie.Layer[]} siblings
 */
function layer(json, composition, siblings) {
  /** @param {Lottie.Layer} json */
  const parentOf = (json) => siblings.find((other) => isSame(other.ind, json.parent));
  /** @type {Lottie.Layer[]} */
  const chain = [];
  for (let /** @type {Lottie.Layer | undefined} */ link = json; link && chain.length < 200; link = parentOf(link)) chain.push(link);
  /** @type {(point: Given, time?: number) => number[]} */
  const toComp = (point, time = now.time) => [...chain.reduce((point, link) => carry(link, point, time), plain(point)), 0];
  /** @type {(point: Given, time?: number) => number[]} */
  const fromComp = (point, time = now.time) => [...chain.reduceRight((point, link) => carry(link, point, time, true), plain(point)), 0];
  /** @type {{ thisComp: Composition, comp: (name: string) => Composition, thisLayer?: Group }} */
  const scope = { thisComp: composition, comp: (name) => compositions.get(name) ?? lack(`the composition \`${name}\``) };
  const self = group(json, { scope }, ({ own, place, addGroup, addProperty }) => {
    /** @type {Fill} */
    const masks = ({ addGroup }) => (json.masksProperties ?? []).forEach((mask, at) => addGroup([mask.nm], at + 1, mask, named(mask, "mask")));
    const [inPoint, outPoint, startTime] = [json.ip ?? 0, json.op ?? composition.duration * now.rate, json.st ?? 0].map((frame) => frame / now.rate);
    const transform = addGroup(["transform", "ADBE Transform Group"], 6, {}, named(json.ks ?? {}, "tr"));
    Object.assign(own, {
      transform,
      content: addGroup(["Contents", "ADBE Root Vectors Group"], 2, {}, shapes(json.shapes)),
      effect: addGroup(["Effects", "ADBE Effect Parade"], 4, {}, effects(json.ef, composition.layer)),
      mask: addGroup(["Masks", "ADBE Mask Parade"], 3, {}, masks),
      text: addGroup(["Text"], undefined, {}, ({ addProperty }) => addProperty(["sourceText"], json.t?.d)),
      index: Number(json.ind),
      hasParent: chain.length > 1,
      width: json.w ?? json.sw ?? composition.width,
      height: json.h ?? json.sh ?? composition.height,
      /** @type {(way: Given, time?: number) => number[]} */
      toCompVec: (way, time) => sub(toComp(way, time), toComp([0, 0], time)),
      sourceRectAtTime: () => lack("sourceRectAtTime"),
      ...{ inPoint, outPoint, startTime, toComp, fromComp, toWorld: toComp, fromWorld: fromComp, fromCompToSurface: fromComp },
    });
    const parent = () => {
      if (chain.length < 2) throw new Error("the layer has no parent");
      return made.get(chain[1]);
    };
    /** @type {Record<string, () => unknown>} */
    const getters = { parent, active: () => inPoint <= clock() && clock() < outPoint };
    Object.values(TRANSFORM).forEach((names) => (getters[names.split(" ")[0]] = () => transform[names.split(" ")[0]]));
    Object.entries(getters).forEach(([name, get]) => Object.defineProperty(own, name, { get }));
    addProperty(["timeRemap"], json.tm);
    Object.setPrototypeOf(scope, own);
    register(json, place);
  });
  scope.thisLayer = self;
  made.set(json, self);
  return self;
}

/** @type {Map<string | undefined, Composition>} */
const compositions = new Map();

/**
 * Makes the layers and properties of a composition.
 * @param {Lottie.Composition} json
 * @param {About & { duration: number }} about
 */
export function composition(json, about) {
  /** @type {Composition["layer"]} */
  const find = (wanted, offset) => {
    const key = offset === undefined ? plain(wanted) : wanted.index + offset;
    const found = made.get(json.layers[json.layers.findIndex((own) => (typeof key === "number" ? isSame(own.ind, key) : own.nm === key))]);
    if (!found || key === undefined) throw new Error(`there is no layer \`${key}\``);
    return found;
  };
  const self = { ...about, layer: find, numLayers: json.layers.length, frameDuration: 1 / now.rate, displayStartTime: 0, pixelAspect: 1 };
  compositions.set(about.name, self);
  json.layers.forEach((own) => layer(own, self, json.layers));
}
