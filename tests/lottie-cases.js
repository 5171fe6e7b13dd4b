// Small Lottie files for what the corpus lacks, each with the player that draws it as After Effects does.
const fixed = (k) => ({ a: 0, k });
const moving = (from, to) => ({ a: 1, k: [{ t: 0, s: [from].flat(), o: { x: 0, y: 0 }, i: { x: 1, y: 1 } }, { t: 10, s: [to].flat() }] });
const place = (keys) => ({ a: fixed([0, 0]), p: fixed([0, 0]), s: fixed([100, 100]), r: fixed(0), o: fixed(100), ...keys });
const layer = (shapes, keys) => ({ ty: 4, ip: 0, op: 10, st: 0, ks: place(), shapes, ...keys });
const file = (layers, keys) => ({ v: "5.12.0", fr: 10, ip: 0, op: 10, w: 200, h: 200, layers, ...keys });

const square = { ty: "rc", p: fixed([80, 80]), s: fixed([100, 100]), r: fixed(0) };
const disc = { ty: "el", p: moving([110, 110], [130, 120]), s: fixed([100, 100]) };
const fill = (color = [1, 0.5, 0]) => ({ ty: "fl", c: fixed(color), o: fixed(100) });
const stroke = { ty: "st", c: fixed([0, 0, 0.5]), o: fixed(100), w: fixed(6), lc: 2, lj: 2 };
const greys = { ty: "gf", t: 1, o: fixed(100), s: fixed([30, 0]), e: fixed([130, 0]), g: { p: 2, k: fixed([0, 0, 0, 0, 1, 1, 1, 1]) } };
const path = (v, c = true) => fixed({ c, v, i: v.map(() => [0, 0]), o: v.map(() => [0, 0]) });
const mask = (mode, v, keys) => ({ mode, inv: false, o: fixed(100), x: fixed(0), pt: path(v), ...keys });
const triangles = [[[20, 20], [180, 40], [60, 180]], [[0, 100], [150, 0], [150, 200]]];
const effect = (ty, ...values) => ({ ty, en: 1, ef: values.map((value) => ({ ty: Array.isArray(value) ? 2 : 0, v: value.k ? value : fixed(value) })) });
const withEffects = (...ef) => file([layer([square, greys], { ef })]);
const shadow = effect(25, [0, 0, 1, 1], 200, moving(90, 200), 25, 10, 0);
const red = effect(21, 0, 0, [1, 0, 0, 1], 0, 0, 0, 1);
const repeater = (m) => ({
  ty: "rp", m, c: fixed(4), o: fixed(0),
  tr: { ...place({ a: fixed([80, 80]), p: fixed([20, 15]), r: moving(0, 20), s: fixed([80, 80]) }), so: fixed(100), eo: fixed(100) },
});

const glyph = (ch, v) => ({ ch, fFamily: "Blocks", style: "Regular", size: 40, w: 70, data: { shapes: [{ ty: "gr", it: [{ ty: "sh", ks: path(v) }] }] } });
const letters = (style, keys) => file(
  [{ ...layer(), ty: 5, ks: place({ p: fixed([100, 80]) }), t: { d: { k: [{ t: 0, s: { t: "ABBA\rAB", f: "Blocks", s: 40, lh: 50, j: 2, tr: 0, fc: [0, 0.5, 0], ...style } }] }, p: {}, m: { g: 1, a: fixed([0, 0]) }, a: [], ...keys } }],
  {
    fonts: { list: [{ fName: "Blocks", fFamily: "Blocks", fStyle: "Regular", ascent: 75 }] },
    chars: [glyph("A", [[5, 0], [35, -70], [65, 0]]), glyph("B", [[5, 0], [5, -70], [60, -50], [60, 0]])],
  },
);

export const CASES = {
  ...Object.fromEntries(["add", "subtract", "intersect", "exclude"].map((name, at) =>
    [`merge: ${name}`, ["skottie", file([layer([square, disc, { ty: "mm", mm: at + 2 }, stroke, fill()])])]])),
  "copies above": ["skottie", file([layer([square, stroke, fill(), repeater(2)])])],
  "copies below": ["skottie", file([layer([square, stroke, fill(), repeater(1)])])],
  "offset": ["skottie", file([layer([square, { ty: "op", a: moving(-20, 25), lj: 2, ml: fixed(4) }, stroke, fill()])])],
  "blend in a layer": ["skottie", file([layer([{ ty: "gr", bm: 1, it: [disc, fill([0, 1, 1]), { ty: "tr", ...place() }] }, { ty: "gr", it: [square, fill(), { ty: "tr", ...place() }] }])])],
  "luma matte": ["thorvg", file([layer([square, greys], { td: 1 }), layer([disc, fill()], { tt: 3 })])],
  "inverted luma matte": ["thorvg", file([layer([square, greys], { td: 1 }), layer([disc, fill()], { tt: 4 })])],
  "intersecting masks": ["skottie", file([layer([square, fill()], { masksProperties: [mask("a", triangles[0]), mask("i", triangles[1])] })])],
  "feathered mask": ["skottie", file([layer([square, fill()], { masksProperties: [mask("a", triangles[0], { f: fixed([20, 20]) })] })])],
  "tint": ["skottie", withEffects(effect(20, [0, 0, 1, 1], [1, 1, 0, 1], moving(20, 100)))],
  "tritone": ["skottie", withEffects(effect(23, [1, 1, 0, 1], [1, 0, 0, 1], [0, 0, 1, 1], moving(0, 60)))],
  "fill, then shadow": ["skottie", withEffects(red, shadow)],
  "shadow, then fill": ["skottie", withEffects(shadow, red)],
  "blur across": ["skottie", withEffects(effect(29, 30, 2, 0))],
  "shadow style": ["skottie", file([layer([square, fill()], { sy: [{ ty: 1, c: fixed([0, 0, 1, 1]), o: fixed(60), a: fixed(120), d: fixed(30), s: fixed(10), ch: fixed(0) }] })])],
  "outlined letters": ["thorvg", letters({ sc: [1, 0, 0], sw: 3, of: true })],
  "letters in a range": ["thorvg", letters({ t: "ABBA" }, { a: [{ s: { t: 0, b: 1, r: 1, sh: 1, s: fixed(0), e: fixed(50), o: fixed(0), a: fixed(100) }, a: { p: moving([0, 0], [0, 60]) } }] })],
};
