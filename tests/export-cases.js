// Documents that between them use all that the renderer draws. Each lasts two seconds, on a canvas of 400 by 300.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const presets = JSON.parse(readFileSync(new URL("../crates/document/data/presets.json", import.meta.url)));
export const PHOTO = fileURLToPath(new URL("../examples/photos/sunset.jpg", import.meta.url));

// The bar gives each frame some ink. Without it, one that is nearly empty would be judged by its anti-aliasing alone.
const BAR = { type: "rect", bottom: 0, height: 12, fill: "#ccc" };
export const page = (elements) => ({ reelwright: 1, width: 400, height: 300, duration: 2, background: "#182030", font_size: 40, elements: [...elements, BAR] });
const keys = (from, to, easing) => [{ time: 0.1, value: from, easing }, { time: 1.9, value: to }];
const box = (more) => ({ type: "rect", x: 120, y: 90, width: 160, height: 120, fill: "#ff7040", ...more });
const disc = (more) => ({ type: "ellipse", x: 60, y: 50, width: 150, height: 150, fill: "#30c0a0", ...more });
const text = (more) => ({ type: "text", text: "Lottie out", anchor: "center", font_weight: 700, ...more });
const photo = (more) => ({ type: "image", src: PHOTO, x: 80, y: 60, width: 240, height: 180, ...more });
const group = (elements, more) => ({ type: "group", elements, ...more });
const shape = (items, more) => ({ type: "shape", items, ...more });
const card = (more) => group([disc({ x: 10, y: 10, width: 60, height: 60 }), text({ font_size: 28 })], { x: 100, y: 80, width: 200, height: 140, background: "#ff7040", ...more });
const star = { type: "star", radius: 90, inner_radius: 45 };
const gold = { type: "fill", fill: "gold" };
const line = { type: "stroke", stroke: "white", stroke_width: 6 };
const slowly = (preset, more) => ({ preset, duration: 1.8, ...more });
const SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 40 30"><rect width="40" height="30" fill="teal"/><circle cx="20" cy="15" r="11" fill="gold" stroke="red"/></svg>';
const said = "Each word has its time".split(" ").map((word, at) => ({ text: word, start: at * 0.37, end: at * 0.37 + 0.35 }));
const each = (kind, make) => Object.fromEntries(Object.keys(presets[kind]).map((name) => [`${kind} ${name}`, make(name)]));

export const CASES = {
  ...each("enter", (preset) => [card({ enter: slowly(preset), y: 30 }), text({ y: 220, text: "Top 250", enter: slowly(preset, { by: "letter", duration: 1.2 }) })]),
  ...each("during", (during) => [card({ during })]),
  ...each("transition", (preset) => [{
    type: "sequence", transition: { preset, duration: 1.7 },
    elements: [group([text()], { background: "#a03050", duration: 1.85 }), group([disc(), text({ text: "Next" })], { background: "#2050b0", duration: 1.85 })],
  }]),
  ...each("captions", (style) => [{ type: "captions", style, words: said, max_words: 3 }]),

  "styled runs": [text({ text: ["Only ", { text: "$5", fill: "gold", font_size: 60, font_style: "italic" }, { text: " now", text_decoration: "underline" }] })],
  "animated type": [text({ font_size: keys(20, 60, "ease-out"), letter_spacing: keys(0, 4), font_weight: keys(300, 800), fill: keys("white", "#ff000080") })],
  "outlined text": [text({ y: 80, stroke: "red", stroke_width: 3, enter: slowly("rise", { by: "word" }) }), text({ y: 200, fill: "transparent", stroke: "white", stroke_width: 2 })],
  "text with plates and a gradient": [text({ text: "Two short\nlines", fill: "linear-gradient(90deg, gold, #f0f)", line_background: "#000", enter: slowly("pop", { by: "line" }) })],
  "text on a path": [{ type: "text", text: "Along a curve", text_path: { d: "M20 220 Q200 0 380 220", offset: keys(0, 80) } }],
  "text animators": [text({ animators: [{ start: keys(0, 1), translate: [0, -40], rotation: 30, fill: "gold", opacity: 0.4 }] })],
  "counting by expression": [text({ text: "{{round(t * 500)}} km" })],
  "right to left and emoji": [text({ text: "שלום 🎉", enter: slowly("pop") })],
  "a stack that reflows": [{ type: "stack", direction: "row", gap: keys(0, 40), padding: 20, align: "center", elements: [
    { type: "rect", width: keys(20, 120, "spring"), height: 80, fill: "gold" }, { type: "text", text: "Push" }], enter: slowly("rise", { by: "child", duration: 0.8 }) }],
  expressions: [box({ width: 40, height: 40, x: { expr: "180 + 120 * cos(t * 4)" }, y: { expr: "130 + 90 * sin(t * 3)" }, rotation: { expr: "t * 400" }, opacity: { expr: "0.7 + 0.3 * sin(t * 9)" } })],
  "easings that Lottie lacks": ["ease-out-bounce", "ease-out-elastic", "steps(4)", "ease-in-out-expo", "spring"].map((easing, at) => box({ width: 30, height: 30, y: 20 + at * 55, x: keys(60, 300, easing) })),
  "looping keyframes": [box({ rotation: { keyframes: [{ time: 0, value: 0, easing: "ease" }, { time: 0.45, value: 80 }], loop: "alternate" } })],
  "skews and flips": [box({ skew: keys(0, 30), skew_axis: 25, scale: keys([1, 1], [-1, 0.5]), rotation: keys(0, 500), enter: slowly("spin") }), text({ scale: [1, -1] })],
  "a motion path": [box({ width: 50, height: 20, offset_path: "M40 250 C100 0 300 0 360 250", auto_orient: true })],
  parents: [box({ id: "arm", rotation: keys(0, 90), end: 1 }), disc({ id: "hand", follow: "arm", width: 40, height: 40, scale: keys(1, 2) }), box({ follow: "hand", x: 30, y: 0, width: 20, height: 20, fill: "white" })],
  "group opacity": [group([box(), disc({ time: 0.5 }), text()], { opacity: keys(1, 0.3), translate: keys([-150, -80], [20, 0]), rotation: 10 })],
  "clips and borders": [card({ clip: true, border_radius: keys(0, 60), stroke: "white", stroke_width: 4, width: keys(80.5, 220) })],
  "corners of their own": [box({ border_radius: keys([0, 20, 40, 60], [50, 0, 10, 0]) })],
  "a loop": [group([box({ duration: 0.7, translate: [{ time: 0, value: [-100, 0] }, { time: 0.7, value: [100, 0] }] })], { loop: true })],
  "a loop under an entrance": [group([box({ duration: 0.7, rotation: [{ time: 0, value: 0 }, { time: 0.7, value: 90 }] }), disc({ duration: 0.7 })], { loop: true, enter: slowly("rise", { by: "child" }) })],
  "speeds and remaps": [{ speed: 0.4 }, { reverse: true }, { speed: keys(0, 2) }, { remap: keys(1.8, 0.2, "ease") }].map((clock, at) =>
    group([box({ width: 40, height: 40, y: 20 + at * 70, x: keys(10, 350) }), disc({ time: 0.5, width: 20, height: 20, y: 30 + at * 70 })], clock)),

  "dashes and trims": [
    { type: "path", d: "M40 60 C140 -20 260 140 360 60", stroke: "white", stroke_width: 8, stroke_linecap: "round", stroke_dasharray: [20, 14], stroke_dashoffset: keys(0, 200) },
    disc({ y: 120, fill: undefined, stroke: "gold", stroke_width: 10, trim: { end: keys(0, 1, "ease"), offset: 0.2 } }),
    { type: "path", d: "M240 140 H360 M240 200 H360 M240 260 H300", stroke: "white", stroke_width: 8, trim: { end: keys(0, 1) } }],
  "dots that are dashes": [{ type: "path", view_box: [0, 0, 20, 15], width: 400, d: "M1 4 H18.5 M1 8 H18.5", stroke: "white", stroke_width: 0.3, stroke_linecap: "round", stroke_dasharray: [0.001, 0.999] }],
  "a trim across paths": [shape([line, { type: "trim", start: keys(0, 0.4), end: 0.8, together: true }, { type: "rect", center: [110, 150], size: [120, 120] }, { type: "ellipse", center: [290, 150], size: [120, 120] }])],
  "a faded group of shapes": [shape([{ type: "group", opacity: keys(1, 0.3), items: [{ type: "group", items: [gold, star] }, { type: "group", items: [{ type: "fill", fill: "red" }, { type: "ellipse", size: [120, 120] }] }] }])],
  "an overshoot on a bent way": [box({ width: 40, height: 40, translate: [{ time: 0, value: [-60, 0], easing: [0.4, -0.6, 0.5, 1.6], handle_out: [20, -90], handle_in: [-20, -90] }, { time: 2, value: [160, 60] }] })],
  "icons that draw on": [{ type: "image", src: "icon:coffee", x: 40, y: 80, height: 140, enter: slowly("draw") }, box({ x: 220, stroke: "white", stroke_width: 6, enter: slowly("draw") })],
  morphs: [{ type: "path", fill: "gold", d: keys("M100 60 H300 V240 H100 Z", "M200 40 L340 250 L200 200 L60 250 L120 120 Z M180 120 H220 V160 Z", "ease") }],
  stars: [shape([gold, { ...star, center: [100, 150], rotation: keys(0, 90) }, { ...star, center: [300, 150], roundness: keys(0, 0.8), points: 7 }])],
  "rounded and offset paths": [shape([{ type: "round", border_radius: keys(2, 20) }, gold, { ...star, center: [100, 150] }]), shape([{ type: "offset", amount: keys(-5, 12), linejoin: "round" }, gold, { ...star, center: [290, 150] }])],
  booleans: [shape([line, gold, { type: "merge", mode: "subtract" }, { type: "rect", size: [200, 160] }, { type: "ellipse", center: keys([100, 100], [300, 200]), size: [120, 120] }])],
  repeaters: [shape([{ type: "repeat", copies: 9, rotation: keys(10, 40), end_opacity: 0.3 }, gold, { type: "rect", center: [200, 50], size: [20, 50] }]),
    shape([{ type: "repeat", copies: keys(1, 8), translate: [45, 0] }, line, { type: "ellipse", center: [30, 270], size: [24, 24] }])],
  "a repeater that starts further on": [shape([{ type: "repeat", copies: keys(1, 14), offset: 3, rotation: 22, scale: 0.96 }, line, { type: "star", center: keys([200, 40], [200, 70]), radius: 24, inner_radius: keys(8, 16) }])],
  "ridges and puckers": [shape([{ type: "zigzag", amount: keys(2, 10) }, gold, { type: "rect", center: [100, 150], size: [120, 120] }]), shape([{ type: "pucker", amount: keys(-0.4, 0.5) }, gold, { ...star, center: [290, 150], radius: 70 }])],

  "linear and radial gradients": [box({ x: 20, fill: { type: "linear", angle: keys(0, 180), stops: ["red", "#00ff0040", "transparent"] } }), box({ x: 200, fill: "radial-gradient(white, #f0f 40%, transparent)", opacity: keys(1, 0.5) })],
  "conic gradients": [disc({ fill: { type: "conic", angle: keys(0, 200), stops: ["red", "gold", "blue", "red"] } })],
  "repeating gradients": ["repeat", "reflect"].map((spread, at) => box({ x: 20 + at * 190, fill: { type: at ? "radial" : "linear", from: [60, 60], to: keys([90, 70], [110, 80]), stops: ["red", "blue"], spread } })),
  masks: [box({ masks: [{ d: keys("M0 0 H160 V60 Z", "M0 0 H160 V120 Z") }, { d: "M100 10 H140 V40 H100 Z", mode: "subtract" }] }), disc({ masks: [{ d: "M40 40 H110 V110 H40 Z", invert: true }] })],
  "masks that are soft or grown": [box({ masks: [{ d: "M30 30 H130 V90 H30 Z", expand: keys(-10, 15) }] }), disc({ masks: [{ d: "M0 0 H80 V150 H0 Z", blur: 6 }, { d: "M0 0 H150 V110 H0 Z", invert: true, opacity: 0.6 }] })],
  mattes: ["alpha", "luma"].flatMap((mode, at) => [
    text({ id: mode, y: 70 + at * 150, scale: keys(1, 1.6), fill: "#ddd" }), box({ y: 20 + at * 150, height: 100, matte: { ref: mode, mode, invert: at > 0 } })]),
  "a matte that ends": [disc({ id: "lens", end: 1 }), box({ matte: { ref: "lens", temporary: true }, rotation: keys(0, 40) })],
  "blend modes": [box(), group([disc({ blend_mode: "screen", opacity: keys(0, 1) }), disc({ x: 200, blend_mode: "multiply" })], { enter: slowly("rise") })],
  "blends that opacity and a filter keep in": [
    box(),
    group([disc({ blend_mode: "multiply" })], { opacity: 0.9 }),
    group([disc({ x: 200, blend_mode: "difference" })], { filter: "saturate(1.2)" }),
  ],
  "a blend that a clip keeps in": [group([box(), disc({ blend_mode: "difference" })], { clip: true, inset: 20 })],
  hairlines: [0, 1, 2].map((at) => box({ y: 100.3 + at * 20.3, height: 0.7, fill: "white" })),
  blurs: [box({ x: 30, blur: keys(0, 6) }), disc({ x: 230, blur: 4, scale: 0.8 })],
  shadows: [box({ x: 30, fill: "white", shadow: { color: "#000", x: keys(-10, 10), y: 12, blur: 10 } }), disc({ x: 230, width: 100, height: 100, shadow: [{ color: "red", x: 8, y: 0, blur: 0 }, { color: "blue", x: -8, y: 8, blur: 8 }] })],
  "filters, tints and overlays": [card({ x: 0, y: 0, filter: { hue_rotate: keys(0, 180) } }), card({ x: 200, y: 0, tint: { colors: ["navy", "gold"], amount: keys(0, 1) } }),
    card({ x: 0, y: 150, tint: { colors: ["black", "red", "white"], amount: 0.7 } }), text({ x: 300, y: 220, overlay: "linear-gradient(red, blue)" })],
  "tiles of shapes": [disc({ x: 0, y: 0, width: 40, height: 40, fill: undefined, type: "group", elements: [disc({ x: 10, y: 10, width: 16, height: 16 })], tile: true, rotation: 20, translate: keys([0, 0], [90, 0]) })],
  "tiles that are cut": [group([disc({ x: 20, y: 20, width: 60, height: 60 })], { x: 0, y: 0, width: 60, height: 50, tile: true })],
  perspective: [card({ rotation_y: keys(-60, 50), rotation_x: 20, stroke: "white", stroke_width: 3 })],
  warps: [card({ warp: [[[0, 20], [100, -20], [200, 20]], [[0, 160], [100, 110], [200, 160]]] })],

  images: [photo({ during: "zoom-in", border_radius: 24, rotation: keys(0, 15) })],
  "images that are recoloured": [photo({ x: 0, width: 190, filter: "contrast(1.4) sepia(0.6)" }), photo({ x: 200, width: 190, overlay: keys("#0000", "#000c") })],
  "an image whose filter changes": [photo({ filter: { brightness: keys(0.6, 1.3), saturate: 1.2 } })],
  "an SVG as an image": [photo({ src: `data:image/svg+xml,${encodeURIComponent(SVG)}`, during: "zoom-in" })],
  "built-in art": [{ type: "image", src: "art:fox", anchor: "center", height: 200, enter: slowly("pop") }],
  "art that comes again": [0, 1, 2].map((at) => ({ type: "image", src: "art:fox", x: 10 + at * 125, y: 90, height: 120, enter: slowly("rise", { delay: at * 0.2 }) })),
  "a view box": [group([disc({ x: 10, y: 10, width: 30, height: 30 })], { view_box: [0, 0, 80, 60], width: keys(200, 400) })],
};
