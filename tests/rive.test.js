// Imported Rive files against Rive's own runtime, in Chromium. With REELWRIGHT_CORPUS, so are the files in its rive/.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import test from "node:test";
import { PNG } from "pngjs";
import { openPage } from "./browser.js";
import { compare } from "./compare.js";
import { folder, program } from "./program.js";
import { CASES, riv } from "./rive-cases.js";

const corpus = process.env.REELWRIGHT_CORPUS;
// The first timelines of these are still.
const CHOICES = { "rocket.riv": { animation: "Roll_over" }, "trailblaze.riv": { artboard: "wall" } };

/** Runs in the page, and gives it `play`, which shows a timeline at five times as a player comes to them. */
async function install([source, wasm]) {
  const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const address = (data, type) => URL.createObjectURL(new Blob([data], { type }));
  const rive = await (await import(address(source, "text/javascript"))).default({ locateFile: () => address(bytes(wasm), "application/wasm") });
  globalThis.play = async (data, { artboard, animation }, width) => {
    const file = await rive.load(bytes(data), undefined, false);
    return [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => {
      const board = artboard ? file.artboardByName(artboard) : file.defaultArtboard();
      const timeline = animation ? board.animationByName(animation) : board.animationByIndex(0);
      const frames = timeline.enableWorkArea ? timeline.workEnd - timeline.workStart : timeline.duration;
      const seconds = Math.round((frames * share) / Math.abs(timeline.speed)) / timeline.fps + 1e-5;
      const player = new rive.LinearAnimationInstance(timeline, board);
      player.advance(seconds);
      player.apply(1);
      board.advance(seconds);
      const { maxX, maxY } = board.bounds;
      const canvas = Object.assign(globalThis.document.createElement("canvas"), { width, height: Math.round((width * maxY) / maxX) });
      const renderer = rive.makeRenderer(canvas);
      renderer.clear();
      renderer.save();
      renderer.align(rive.Fit.fill, rive.Alignment.center, { minX: 0, minY: 0, maxX: width, maxY: canvas.height }, board.bounds);
      board.draw(renderer);
      renderer.restore();
      rive.resolveAnimationFrame();
      return [seconds, canvas.toDataURL().split(",")[1]];
    });
  };
}

test("Rive", async (t) => {
  const [page, home] = [await openPage(t), folder(t)];
  const runtime = dirname(createRequire(import.meta.url).resolve("@rive-app/canvas-advanced"));
  await page.evaluate(install, [readFileSync(join(runtime, "canvas_advanced.mjs"), "utf8"), readFileSync(join(runtime, "rive.wasm"), "base64")]);
  const run = (...options) => execFileSync(program, [...options, "--offline", "--data-dir", home], { encoding: "utf8", stdio: "pipe" });
  const check = async (file, choice, width) => {
    const [document, picture] = [join(home, "ours.json"), join(home, "ours.png")];
    run("convert", file, "-o", document, ...Object.entries(choice).flatMap(([kind, name]) => [`--${kind}`, name]));
    for (const [seconds, theirs] of await page.evaluate((given) => globalThis.play(...given), [readFileSync(file, "base64"), choice, width])) {
      run("render", document, "-o", picture, "--width", `${width}`, "--time", `${seconds}`);
      const { score, at, ink } = compare(PNG.sync.read(readFileSync(picture)), PNG.sync.read(Buffer.from(theirs, "base64")));
      assert.ok(score <= 1 && ink > 0, `at ${seconds} s it scores ${score}, worst at ${at}, with ${ink} of ink`);
    }
  };

  for (const [name, boards] of Object.entries(CASES)) {
    await t.test(name, () => {
      writeFileSync(join(home, "case.riv"), riv(...boards));
      return check(join(home, "case.riv"), {}, 200);
    });
  }

  await t.test("published files", { skip: !corpus && "REELWRIGHT_CORPUS is not set" }, async (t) => {
    for (const name of readdirSync(join(corpus, "rive")).filter((name) => name.endsWith(".riv"))) {
      await t.test(name, () => check(join(corpus, "rive", name), CHOICES[name] ?? {}, 512));
    }
  });
});
