// Small Rive files for what published ones seldom show by itself, and the writer that makes them.
// An object is [type, properties, ...children]. `id` names it, and a property whose value is "#id" refers to it.
const TYPES = {
  artboard: 1, node: 2, shape: 3, ellipse: 4, corner: 5, free: 6, rect: 7, triangle: 8, path: 16, radial: 17, solid: 18, stop: 19, fill: 20, linear: 22,
  stroke: 24, ease: 28, smooth: 35, bone: 40, root: 41, clip: 42, skin: 43, tendon: 44, weight: 45, trim: 47, target: 48, rules: 49, star: 52, ik: 81,
  distance: 82, transform: 83, place: 87, scale: 88, turn: 89, nested: 92, play: 96, remap: 98, swing: 138, solo: 147, joystick: 148, follow: 165,
  elastic: 174, dashes: 506, dash: 507, future: 4000,
};
// Each property's key, and how it is stored: as a whole number, as bytes, as a float or as a colour.
const [WHOLE, BYTES, FLOAT, COLOR] = [0, 1, 2, 3];
const KEYS = Object.fromEntries([
  [WHOLE, { parent: 5, blend: 23, closed: 32, rule: 40, visible: 41, cap: 48, scales: 50, object: 51, property: 53, fps: 56, frames: 57, loop: 59, workStart: 60,
    workEnd: 61, workArea: 62, frame: 67, moves: 68, easing: 69, source: 92, clips: 94, bone: 95, weights: 102, tendons: 103, trimMode: 117, beside: 119,
    behind: 120, drawTarget: 121, idValue: 122, points: 125, target: 173, invert: 174, bones: 175, distanceMode: 178, fromLocal: 179, toLocal: 180, boolValue: 181,
    offset: 188, hasMax: 191, board: 197, timeline: 198, plays: 201, soloist: 296, xTimeline: 301, elasticEnd: 405, isShare: 693, hole: 770, futureWhole: 4001 }],
  [BYTES, { name: 4, timelineName: 55, futureBytes: 4002 }],
  [FLOAT, { boardWidth: 7, boardHeight: 8, originX: 11, x: 13, y: 14, rotation: 15, scaleX: 16, scaleY: 17, opacity: 18, width: 20, height: 21, vx: 24, vy: 25, radius: 26,
    cornerRadius: 31, toX: 34, toY: 35, position: 39, thickness: 47, speed: 58, x1: 63, y1: 64, x2: 65, y2: 66, value: 70, angle: 82, reach: 83, length: 89, rootX: 90,
    rootY: 91, bindX: 100, bindY: 101, trimStart: 114, trimEnd: 115, trimOffset: 116, starRadius: 126, strength: 172, distance: 177, factor: 182, max: 184,
    playSpeed: 199, mix: 200, time: 202, tilt: 299, along: 363, amplitude: 406, period: 407, dashOffset: 690, dashLength: 692, hostSpeed: 907, futureFloat: 4003 }],
  [COLOR, { color: 37, stopColor: 38, colorValue: 88, futureColor: 4004 }],
].flatMap(([field, keys]) => Object.entries(keys).map(([name, key]) => [name, { key, field }])));

const whole = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...whole(Math.floor(value / 128))]);
const word = (Kind, value) => [...new Uint8Array(Kind.of(value).buffer)];
const WRITERS = [whole, (text) => [text.length, ...Buffer.from(text)], (value) => word(Float32Array, value), (value) => word(Uint32Array, value)];

/** Each artboard is { objects, timelines }. A timeline's `tracks` are [id, property, ...[frame, value, easing]], and `null` is a hold. */
export function riv(...boards) {
  const listed = Object.values(KEYS).filter(({ key }) => key > 160);
  const bytes = [...Buffer.from("RIVE"), 7, 0, 0, ...listed.flatMap(({ key }) => whole(key)), 0];
  for (let at = 0; at < listed.length; at += 4) bytes.push(...word(Uint32Array, listed.slice(at, at + 4).reduce((bits, { field }, place) => bits | (field << (place * 2)), 0)));
  bytes.push(23, 0);
  for (const { objects, timelines = [], ...own } of boards) {
    const flat = [];
    const add = ([type, properties, ...children], parent) => {
      const isEasing = ["ease", "swing", "elastic"].includes(type);
      const index = flat.push([TYPES[type], { ...properties, parent: isEasing ? undefined : parent }]) - 1;
      children.forEach((child) => add(child, index));
    };
    add(["artboard", { boardWidth: 100, boardHeight: 100, ...own }, ...objects]);
    const write = (type, properties) => {
      bytes.push(...whole(type));
      for (const [name, given] of Object.entries(properties).filter(([name, given]) => name !== "id" && given !== undefined)) {
        const value = given[0] === "#" ? flat.findIndex(([, { id }]) => `#${id}` === given) : given;
        bytes.push(...whole(KEYS[name].key), ...WRITERS[KEYS[name].field](value));
      }
      bytes.push(0);
    };
    flat.forEach((object) => write(...object));
    for (const { tracks, ...timeline } of timelines) {
      write(31, timeline);
      for (const [id, name, ...keyframes] of tracks) {
        write(25, { object: `#${id}` });
        write(26, { property: KEYS[name].key });
        const [type, key] = { [FLOAT]: [30, "value"], [COLOR]: [37, "colorValue"] }[KEYS[name].field] ?? (keyframes[0][1][0] === "#" ? [50, "idValue"] : [84, "boolValue"]);
        for (const [frame, value, easing] of keyframes) write(type, { frame, [key]: value, moves: easing === null ? 0 : easing ? 2 : 1, easing: easing ?? undefined });
      }
    }
  }
  return Buffer.from(bytes);
}

const fill = (color, more) => ["fill", { ...more }, ["solid", { color, id: more?.id && `${more.id}Color` }]];
const stroke = (more, ...effects) => ["stroke", { thickness: 4, ...more }, ["solid", { color: 0xff222222 }], ...effects];
const [RED, GREEN, BLUE] = [0xffee3322, 0xff22aa55, 0xff2244ee];
const box = (own, color = RED, ...more) => ["shape", own, ["rect", { width: 30, height: 14 }], fill(color), ...more];
const disc = (own, color = BLUE, ...more) => ["shape", own, ["ellipse", { width: 40, height: 40 }], fill(color), ...more];
const line = (own, ...points) => ["path", own, ...points.map(([vx, vy, more, ...children]) => ["corner", { vx, vy, ...more }, ...children])];
const played = (objects, ...tracks) => ({ objects, timelines: [{ tracks }] });
const sweep = (id, name, from, to, easing) => [id, name, [0, from, easing], [60, to]];
const mover = ["node", { id: "aim", x: 20, y: 70 }];
const moving = [sweep("aim", "x", 20, 85), sweep("aim", "y", 75, 30), sweep("aim", "rotation", 0, 2.5), sweep("aim", "scaleX", 1, 2)];
const limb = (length) => ["shape", {}, ["rect", { x: length / 2, width: length, height: 5 }], fill(GREEN)];
const spinner = { boardWidth: 40, boardHeight: 40, objects: [box({ id: "a", x: 30, y: 20 })], timelines: [{ frames: 25, loop: 2, tracks: [["a", "rotation", [0, 0], [25, 2]]] }] };

export const CASES = {
  "easings": [played(
    [box({ id: "a", y: 15 }), box({ id: "b", y: 38 }), box({ id: "c", y: 61 }), box({ id: "d", y: 84 }),
      ["ease", { id: "e", x1: 0.7, y1: -0.4, x2: 0.2, y2: 1.3 }], ["elastic", { id: "f", elasticEnd: 2, amplitude: 0.6, period: 0.4 }], ["swing", { id: "g", y1: 120, y2: 0 }]],
    sweep("a", "x", 20, 80, "#e"), sweep("b", "x", 30, 70, "#f"), sweep("c", "x", 40, 40, "#g"), ["d", "x", [0, 20, null], [25, 50, null], [45, 80]])],
  "a work area played backwards at speed": [{ objects: [box({ id: "a", y: 50 })], timelines: [{ fps: 24, speed: -1.5, workArea: 1, workStart: 10, workEnd: 46, tracks: [sweep("a", "x", 0, 100)] }] }],
  "an origin off the corner, and what is unknown": [{ originX: 0.5, ...played([["future", { futureBytes: "abc", futureFloat: 1 }], ["node", { id: "a", y: 50, futureWhole: 900, futureColor: RED }, box({})]], sweep("a", "x", -30, 30)) }],
  "opacity handed down to each paint": [played([["node", { id: "a" }, disc({ x: 40, y: 50 }, BLUE, stroke({ thickness: 12 })), disc({ x: 60, y: 50, opacity: 0.8 }, RED)]], sweep("a", "opacity", 1, 0.2))],
  "colours that fade as they change": [played([["shape", { x: 50, y: 50 }, ["rect", { width: 80, height: 80 }], fill(RED, { id: "a" })]], sweep("aColor", "color", 0x00ff0000, BLUE))],
  "gradients": [played([["shape", { x: 50, y: 50 }, ["rect", { width: 90, height: 90 }], ["fill", {}, ["radial", { id: "g", toX: 40 }, ["stop", { id: "s", stopColor: RED }], ["stop", { stopColor: BLUE, position: 0.5 }], ["stop", { stopColor: 0x4022aa55, position: 1 }]]]]], sweep("g", "toY", 0, 40), sweep("s", "position", 0, 0.8))],
  "corners that round and scoop": [played([["shape", { x: 50, y: 50 }, line({ closed: 1 }, [-45, -40, { id: "a" }], [45, -45, { radius: -15 }], [0, -5, { radius: 30 }]), ["star", { id: "s", y: 22, width: 60, height: 45, points: 6, starRadius: 3 }], fill(GREEN)]], sweep("a", "radius", 0, 25), sweep("s", "rotation", 0, 1))],
  "a handle that turns": [played([["shape", { x: 50, y: 50 }, ["path", {}, ["corner", { vx: -40 }], ["smooth", { id: "a", reach: 30 }], ["corner", { vx: 40 }]], stroke({ cap: 1 })]], sweep("a", "angle", 0, 2))],
  "a trim across paths": [played([["shape", { x: 50, y: 50 }, ["rect", { x: -22, width: 30, height: 60 }], ["triangle", { hole: 1, x: 22, width: 40, height: 40 }], fill(GREEN, { rule: 2 }), stroke({}, ["trim", { id: "t", trimEnd: 0.4, trimMode: 1 }])]], sweep("t", "trimOffset", 0, 0.9))],
  "dashes": [played([["shape", { x: 50, y: 50 }, ["ellipse", { width: 80, height: 60 }], stroke({}, ["dashes", { id: "d" }, ["dash", { dashLength: 0.15, isShare: 1 }], ["dash", { dashLength: 0.1, isShare: 1 }]])]], sweep("d", "dashOffset", 0, 30))],
  "a stroke that keeps its width": [played([disc({ id: "a", x: 50, y: 50, rotation: 0.4 }, GREEN, stroke({ scales: 0, thickness: 6 }))], sweep("a", "scaleX", 0.5, 2.2))],
  "clips, one of them switched": [played([disc({ id: "hole", y: 50, opacity: 0 }), ["node", { x: 50, y: 50, rotation: 0.5 }, ["clip", { source: "#hole" }], ["clip", { id: "c", source: "#bar" }], disc({ scaleX: 2, scaleY: 2 })], box({ id: "bar", x: 50, y: 50, scaleX: 3 })], sweep("hole", "x", 20, 80), ["c", "clips", [0, 1], [35, 0]])],
  "blending from within a clip": [played([["node", {}, ["clip", { source: "#under" }], disc({ id: "a", y: 50, blend: 24, opacity: 0.8 }, 0xffffcc00, stroke({}))], disc({ id: "under", x: 50, y: 50, scaleX: 1.5 }, 0xff44ccff)], sweep("a", "x", 20, 80))],
  "an order that changes": [played([disc({ x: 40, y: 40 }, RED, ["rules", { id: "r" }, ["target", { id: "mid", beside: "#b", behind: 1 }], ["target", { id: "back", beside: "#c", behind: 1 }], ["target", { id: "front", beside: "#b" }]]), disc({ id: "b", x: 60, y: 40 }, GREEN), disc({ id: "c", x: 50, y: 60 })], ["r", "drawTarget", [0, "#front"], [15, "#back"], [40, "#mid"]])],
  "a solo": [played([["solo", { id: "s", x: 50, y: 50, soloist: "#a" }, box({ id: "a" }), disc({ id: "b" })]], ["s", "soloist", [0, "#a"], [20, "#b"], [50, "#a"]])],
  "a skin on two bones": [played([
    ["root", { id: "a", rootX: 10, rootY: 50, length: 40 }, ["bone", { id: "b", length: 40 }]],
    ["shape", { x: 7 }, [...line({ closed: 1 }, ...[[10, 44, 1], [50, 44], [90, 44, 2], [90, 56, 2], [50, 56], [10, 56, 1]].map(([x, y, only]) => [x, y, {}, ["weight", only ? { tendons: only } : { tendons: 0x201, weights: 0x7f80 }]])),
      ["skin", {}, ["tendon", { bone: "#a", bindX: 10, bindY: 50 }], ["tendon", { bone: "#b", bindX: 50, bindY: 50 }]]], fill(GREEN)]], sweep("a", "rotation", 0, -0.6), sweep("b", "rotation", 0, 1.6))],
  "inverse kinematics": [played([
    ["root", { rootX: 10, rootY: 20, length: 40 }, ["bone", { length: 35 }, limb(35), ["ik", { target: "#aim", bones: 1, invert: 1 }]], limb(40)],
    ["root", { rootX: 90, rootY: 90, length: 25, rotation: 3 }, ["bone", { length: 25, rotation: 0.5 }, ["bone", { length: 25, rotation: 0.3 }, limb(25), ["ik", { target: "#aim", bones: 2, strength: 0.7 }]], limb(25)], limb(25)], mover], ...moving)],
  "constraints that copy": [played([
    box({ x: 20, y: 15 }, RED, ["turn", { target: "#aim", factor: 0.5, hasMax: 1, max: 0.8 }]), box({ x: 65, y: 12 }, GREEN, ["scale", { target: "#aim", strength: 0.5 }]),
    ["node", { x: 10, rotation: 0.2 }, box({ y: 8 }, BLUE, ["place", { target: "#aim", factor: 0.6, offset: 1, toLocal: 1 }])], box({ x: 90, y: 90 }, RED, ["transform", { target: "#aim", strength: 0.6 }]),
    box({ x: 10, y: 95 }, GREEN, ["distance", { target: "#aim", distance: 30 }]), mover], ...moving)],
  "following a path": [played([box({}, RED, ["follow", { id: "f", target: "#track" }]), disc({ id: "track", x: 50, y: 50, scaleX: 1.8 })], sweep("f", "along", 0, 1.3))],
  "a joystick": [{ objects: [box({ id: "a", y: 50 }), ["joystick", { id: "j", xTimeline: 1 }]], timelines: [{ tracks: [sweep("j", "tilt", 1, -1)] }, { tracks: [sweep("a", "x", 10, 90), sweep("a", "rotation", 0, 2)] }] }],
  "nested artboards, played and remapped": [played([
    ["nested", { x: 5, y: 5, board: 1, opacity: 0.6, hostSpeed: 0.8 }, ["play", { timeline: 0, plays: 1, playSpeed: 1.5 }]],
    ["nested", { x: 50, y: 40, rotation: 0.3, board: 1 }, ["remap", { id: "r", timeline: 0, mix: 0.5 }]]], sweep("r", "time", 0, 0.9)), spinner],
};
