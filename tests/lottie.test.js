// Imported Lottie files against Skottie, an independent player. REELWRIGHT_CORPUS names a folder that has lottie/.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import test from "node:test";
import { PNG } from "pngjs";
import { compare } from "./compare.js";
import { folder, program } from "./program.js";

const corpus = process.env.REELWRIGHT_CORPUS;
const WIDTH = 512;
// These need what the importer leaves out, and must say so.
const LEFT_OUT = {
  "android-AnimatedShadow.json": "layer effects",
  "android-FillBlur.json": "layer effects",
  "ios-Boat_Loader.json": "turning along a motion path",
  "ios-MotionCorpse_Jrcanest.json": "rounded corners",
  "thorvg-isometric.json": "repeaters",
};
// A hairline on the frame's very edge differs in ten pixels, where eight are allowed.
const LIMITS = { "thorvg-masking.json": 1.25 };

function skottie(kit, text, frame, width, height) {
  const [animation, surface] = [kit.MakeManagedAnimation(text), kit.MakeSurface(width, height)];
  surface.getCanvas().clear(kit.TRANSPARENT);
  animation.seekFrame(frame);
  animation.render(surface.getCanvas(), kit.LTRBRect(0, 0, width, height));
  const format = { width, height, colorType: kit.ColorType.RGBA_8888, alphaType: kit.AlphaType.Unpremul, colorSpace: kit.ColorSpace.SRGB };
  const data = surface.getCanvas().readPixels(0, 0, format);
  animation.delete();
  surface.dispose();
  return { width, height, data };
}

test("Lottie files on which two players agree", { skip: !corpus && "REELWRIGHT_CORPUS is not set" }, async (t) => {
  const kit = await createRequire(import.meta.url)("canvaskit-wasm/bin/full/canvaskit.js")();
  const home = folder(t);
  const run = (...options) => execFileSync(program, [...options, "--data-dir", home], { encoding: "utf8", stdio: "pipe" });
  for (const name of readFileSync(join(corpus, "lottie/AGREED.txt"), "utf8").trim().split("\n")) {
    await t.test(name, () => {
      const [file, picture] = [join(corpus, "lottie", name), join(home, "frame.png")];
      if (LEFT_OUT[name]) return assert.ok(run("validate", file).includes(`left out: ${LEFT_OUT[name]}`));
      const text = readFileSync(file, "utf8");
      const { ip, op, fr } = JSON.parse(text);
      for (const share of [0.1, 0.3, 0.5, 0.7, 0.9]) {
        const frame = Math.min(Math.round((op - ip) * share), op - ip - 1);
        run("render", file, "-o", picture, "--width", `${WIDTH}`, "--time", `${frame / fr + 1e-6}`);
        const ours = PNG.sync.read(readFileSync(picture));
        const { score, at } = compare(ours, skottie(kit, text, frame, ours.width, ours.height));
        assert.ok(score <= (LIMITS[name] ?? 1), `frame ${frame} scores ${score}, worst at ${at}`);
      }
    });
  }
});
