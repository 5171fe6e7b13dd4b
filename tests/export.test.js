// Exported Lottie files against independent players. REELWRIGHT_CORPUS names a folder that has lottie/.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { PNG } from "pngjs";
import { compare } from "./compare.js";
import { CASES, PHOTO, page } from "./export-cases.js";
import * as players from "./players.js";
import { folder, program } from "./program.js";

const corpus = process.env.REELWRIGHT_CORPUS;
const FIFTHS = [0.1, 0.3, 0.5, 0.7, 0.9];
// Soft edges that meet are added up by us, and laid over each other in a Lottie.
const LIMITS = { "transition whip": 5, "transition shift": 2 };

const run = async (home, ...options) =>
  (await promisify(execFile)(program, [...options, "--offline", "--data-dir", home], { maxBuffer: 1e8 })).stdout;
const framesOf = ({ ip, op }, shares) => shares.map((share) => Math.min(Math.round((op - ip) * share), op - ip - 1));

/** Checks that a document's export looks like its own frames in Skottie, and in ThorVG, which gets the archive if there is one. */
async function check(home, file, { width, shares, limit = 1, archive = false }) {
  const [json, lottie] = [join(home, "out.json"), join(home, "out.lottie")];
  await Promise.all([json, ...(archive ? [lottie] : [])].map((output) => run(home, "render", file, "-o", output)));
  const text = readFileSync(json, "utf8");
  const animation = JSON.parse(text);
  const draw = async (frame, at) => {
    await run(home, "render", file, "-o", join(home, `${at}.png`), "--width", width, "--time", frame / animation.fr);
    return [frame, PNG.sync.read(readFileSync(join(home, `${at}.png`)))];
  };
  for (const [frame, ours] of await Promise.all(framesOf(animation, shares).map(draw))) {
    for (const [player, source] of [["skottie", text], ["thorvg", archive ? readFileSync(lottie) : text]]) {
      const { score, at } = compare(ours, await players[player](source, frame, ours.width, ours.height));
      assert.ok(score <= limit, `frame ${frame} scores ${score} in ${player}, worst at ${at}`);
    }
  }
}

test("all that the renderer draws", async (t) => {
  const home = folder(t);
  for (const [name, elements] of Object.entries(CASES)) {
    await t.test(name, async () => {
      writeFileSync(join(home, "case.json"), JSON.stringify(page(elements)));
      await check(home, join(home, "case.json"), { width: 280, shares: [0.22, 0.62], limit: LIMITS[name] });
    });
  }
});

test("the composer's designs, as JSON and as archives", async (t) => {
  const home = folder(t);
  const call = async (tool, given) => JSON.parse(await run(home, "call", tool, JSON.stringify(given)));
  const scenes = [
    { kicker: "New season", headline: "Cold brew, *reinvented*", body: "Steeped for eighteen hours.", art: "coffee" },
    { headline: "Made *slowly*", items: ["Single-origin beans", "No added sugar"], photo: PHOTO },
    { figure: "$19", was: "$32", headline: "Twelve cans, delivered", art: "package" },
    { headline: "Wake up *differently*", button: "northbound.coffee", art: "rooster" },
  ];
  for (const style of ["bold", "editorial", "minimal", "playful", "cinematic", "tech", "sale"]) {
    await t.test(style, async () => {
      const { document_id } = await call("compose", { recipe: "promo_scenes", style, target: "lottie", variation: 1, brief: { name: "Northbound", scenes } });
      writeFileSync(join(home, "design.json"), JSON.stringify((await call("get_document", { document_id, view: "source" })).source));
      await check(home, join(home, "design.json"), { width: 288, shares: FIFTHS, archive: true });
    });
  }
});

test("the examples", async (t) => {
  const [home, examples] = [folder(t), join(PHOTO, "../..")];
  for (const name of readdirSync(examples).filter((name) => name.endsWith(".json"))) {
    await t.test(name, () => check(home, join(examples, name), { width: 320, shares: [0.3, 0.7] }));
  }
});

test("Lottie files come out as they went in, and no more than half as large again", { skip: !corpus && "REELWRIGHT_CORPUS is not set" }, async (t) => {
  const home = folder(t);
  for (const name of readFileSync(join(corpus, "lottie/AGREED.txt"), "utf8").trim().split("\n")) {
    await t.test(name, async () => {
      await run(home, "convert", join(corpus, "lottie", name), "--to", "lottie", "-o", join(home, "out.json"));
      const original = JSON.parse(readFileSync(join(corpus, "lottie", name), "utf8"));
      const texts = [JSON.stringify(original), readFileSync(join(home, "out.json"), "utf8")];
      assert.ok(texts[1].length <= texts[0].length * 1.5, `${texts[0].length} bytes became ${texts[1].length}`);
      for (const frame of framesOf(original, FIFTHS)) {
        const pictures = await Promise.all(texts.map((text) => players.skottie(text, frame, 256, Math.round(256 * original.h / original.w))));
        const { score, at } = compare(...pictures);
        assert.ok(score <= 1, `frame ${frame} scores ${score}, worst at ${at}`);
      }
    });
  }
});
