// Imported Lottie files against independent players. REELWRIGHT_CORPUS names a folder that has lottie/ and dotlottie/.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { promisify } from "node:util";
import { PNG } from "pngjs";
import { compare } from "./compare.js";
import { CASES } from "./lottie-cases.js";
import * as players from "./players.js";
import { folder, program } from "./program.js";

const corpus = process.env.REELWRIGHT_CORPUS;
const needsCorpus = { skip: !corpus && "REELWRIGHT_CORPUS is not set" };
// Where two players agree and we do not, or only with the other player.
const OTHERWISE = {
  // Skottie alone draws a hairline on the frame's very edge.
  "thorvg-masking.json": "thorvg",
  // Its mattes do not say that they are. Skottie and lottie-web draw them as black boxes over the design.
  "android-exported_with_flow.json": "thorvg",
  // ThorVG and lottie-web round its faint layers down by a few levels.
  "thorvg-new_design.json": null,
};

const lines = (name) => readFileSync(join(corpus, "lottie", name), "utf8").trim().split("\n");

/** Our pictures of a file at some times. */
function draw(home, file, width, times, options = []) {
  return Promise.all(times.map(async (time, at) => {
    const picture = join(home, `${at}.png`);
    await promisify(execFile)(program, ["render", file, "-o", picture, "--width", width, "--time", time.toFixed(6), "--offline", "--data-dir", home, ...options]);
    return PNG.sync.read(readFileSync(picture));
  }));
}

async function match(home, file, player, width, shares) {
  const text = readFileSync(file, "utf8");
  const { ip, op, fr } = JSON.parse(text);
  const frames = shares.map((share) => Math.min(Math.round((op - ip) * share), op - ip - 1));
  const pictures = await draw(home, file, width, frames.map((frame) => frame / fr));
  for (const [place, ours] of pictures.entries()) {
    const { score, at } = compare(ours, await players[player](text, frames[place], ours.width, ours.height));
    assert.ok(score <= 1, `frame ${frames[place]} scores ${score} against ${player}, worst at ${at}`);
  }
}

test("what the corpus lacks", async (t) => {
  const home = folder(t);
  for (const [name, [player, json]] of Object.entries(CASES)) {
    writeFileSync(join(home, "case.json"), JSON.stringify(json));
    await t.test(name, () => match(home, join(home, "case.json"), player, 200, [0.1, 0.8]));
  }
});

test("Lottie files match where two players agree, and the others draw", needsCorpus, async (t) => {
  const home = folder(t);
  const agreed = lines("AGREED.txt").map((name) => [name, "skottie"]);
  const judges = { ...Object.fromEntries([...agreed, ...lines("TIEBREAK.tsv").map((line) => line.split("\t"))]), ...OTHERWISE };
  for (const name of readdirSync(join(corpus, "lottie")).filter((name) => name.endsWith(".json"))) {
    const file = join(corpus, "lottie", name);
    await t.test(name, async () => {
      if (judges[name]) return match(home, file, judges[name], 512, [0.1, 0.3, 0.5, 0.7, 0.9]);
      const { ip, op, fr } = JSON.parse(readFileSync(file, "utf8"));
      const [{ data }] = await draw(home, file, 128, [((op - ip) / fr) * 0.3]);
      assert.ok(data.some((level, at) => level !== data[at % 4]), "it is blank");
    });
  }
});

test("dotLottie archives match ThorVG, in the animation and the theme that are chosen", needsCorpus, async (t) => {
  const home = folder(t);
  const archives = readdirSync(join(corpus, "dotlottie")).filter((name) => name.endsWith(".lottie")).map((name) => [name, {}]);
  const choices = [["v2-themed.lottie", { theme: "Water" }], ["v2-multi_anim_theme.lottie", { animation: "rect", theme: "red" }], ["v1-multiple_animations.lottie", { animation: "1" }]];
  for (const [name, choice] of [...archives, ...choices]) {
    const [file, options] = [join(corpus, "dotlottie", name), Object.entries(choice).flatMap(([kind, id]) => [`--${kind}`, id])];
    await t.test([name, ...options].join(" "), async () => {
      const document = join(home, "document.json");
      await promisify(execFile)(program, ["convert", file, "-o", document, "--offline", "--data-dir", home, ...options]);
      const { fps, duration } = JSON.parse(readFileSync(document, "utf8"));
      const frame = Math.round(fps * duration * 0.1);
      const [ours] = await draw(home, document, 512, [frame / fps]);
      const { score, at } = compare(ours, await players.thorvg(readFileSync(file), frame, ours.width, ours.height, choice));
      assert.ok(ours.data.some((level) => level > 0), "it is blank");
      // ThorVG does not run the expressions of that one's first animation as lottie-web does.
      if (name !== "v1-multiple_animations.lottie" || choice.animation) assert.ok(score <= 1, `it scores ${score}, worst at ${at}`);
    });
  }
});
