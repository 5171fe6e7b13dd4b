// Fonts that are fetched, and the scripts that need them.
import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { PNG } from "pngjs";
import { FONTS, studio } from "./fonts.js";

const noto = (path) => (path.includes("thai") ? FONTS.thai : /notosans(jp|tc|sc)/.test(path) ? FONTS.han : undefined);
const source = (element, root) => ({ width: 400, height: 200, ...root, elements: [{ type: "text", font_size: 40, ...element }] });

async function pixels({ home, run }, element, root, ...options) {
  writeFileSync(join(home, "doc.json"), JSON.stringify(source(element, root)));
  await run("render", "doc.json", "-o", "out.png", ...options);
  const { data } = PNG.sync.read(readFileSync(join(home, "out.png")));
  assert.ok(data.some((byte) => byte > 0));
  return data;
}

test("a Google font is fetched once, in the weight that is used", async (t) => {
  const desk = await studio(t, () => FONTS.anton);
  const text = { text: "Hello", font_family: "open sans", font_weight: 650 };
  const expected = await pixels(desk, { text: "Hello", font_family: "Anton" });
  assert.ok(expected.equals(await pixels(desk, text)));
  assert.ok(expected.equals(await pixels(desk, text, {}, "--offline", "--no-cache")));
  const bold = readFileSync(new URL("../crates/scene/fonts/google.txt", import.meta.url), "utf8").match(/^OpenSans 700 (.+)$/m)[1];
  assert.deepEqual(desk.requests, [`/s/${bold}`]);
});

test("a stored document keeps the fonts that it was saved with", async (t) => {
  const desk = await studio(t, () => FONTS.anton);
  await desk.run("call", "create_document", JSON.stringify({ name: "a", source: source({ text: "Hello", font_family: "Lobster" }) }));
  rmSync(join(desk.home, "data/fonts"), { recursive: true });
  await desk.run("call", "render", JSON.stringify({ document_id: "a", output: "kept.png" }), "--offline");
  const kept = PNG.sync.read(readFileSync(join(desk.home, "kept.png"))).data;
  assert.ok(kept.equals(await pixels(desk, { text: "Hello", font_family: "Anton" })));
});

test("a font that cannot be had stops the render, and is asked for again", async (t) => {
  let answer;
  const desk = await studio(t, () => answer);
  await assert.rejects(pixels(desk, { text: "Hi", font_family: "Lobster" }), /missing-font.*Lobster.*404/);
  await assert.rejects(pixels(desk, { text: "Sale 🐳 東京" }), /missing-glyph.*U\+4EAC.*U\+6771/);
  answer = join(desk.home, "doc.json");
  await assert.rejects(pixels(desk, { text: "Hi", font_family: "Lobster" }), /missing-font/);
  answer = FONTS.anton;
  await assert.rejects(pixels(desk, { text: "東" }), /no font has 東/);
  await pixels(desk, { text: "Hi", font_family: "Lobster" });
});

test("Noto fills in by language, and lines break as each script has it", async (t) => {
  const desk = await studio(t, noto);
  const same = async (width, text, lines) =>
    assert.ok((await pixels(desk, { text, width })).equals(await pixels(desk, { text: lines, width })), lines);
  // Five characters fit, but no line starts with a full stop or ends with an opening bracket.
  await same(210, "あいうえお。かき「くけ」", "あいうえ\nお。かき\n「くけ」");
  // "Thai language is easy" has no spaces, and breaks between its words.
  await same(190, "ภาษาไทยง่าย", "ภาษาไทย\nง่าย");
  await same(140, "ภาษาไทยง่าย", "ภาษา\nไทยง่าย");
  await pixels(desk, { text: "這是測試" });
  assert.deepEqual(desk.requests.map((path) => path.split("/")[2]), ["notosansjp", "notosansthai", "notosanstc"]);
});

test("a family is chosen from a collection, and a document's own font needs no fetching", async (t) => {
  const desk = await studio(t, () => undefined);
  const fonts = [FONTS.han, FONTS.thai].map((path) => readFileSync(path));
  const head = Buffer.from(`ttcf\0\x01\0\0\0\0\0\x02${"\0".repeat(8)}`, "latin1");
  let start = head.length;
  for (const [index, font] of fonts.entries()) {
    // In a collection, tables are found from the start of the whole file.
    head.writeUInt32BE(start, 12 + 4 * index);
    for (let at = 20; at < 12 + 16 * font.readUInt16BE(4); at += 16) font.writeUInt32BE(font.readUInt32BE(at) + start, at);
    start += font.length;
  }
  writeFileSync(join(desk.home, "both.ttc"), Buffer.concat([head, ...fonts]));
  const set = (src) => pixels(desk, { text: "Aa ไทย", font_family: "Noto Sans Thai" }, { fonts: [{ src, family: "Noto Sans Thai" }] });
  assert.ok((await set("both.ttc")).equals(await set(FONTS.thai)));
  assert.deepEqual(desk.requests, []);
});
