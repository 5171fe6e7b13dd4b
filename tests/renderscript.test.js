// Other people's RenderScript, with stand-ins for its files. REELWRIGHT_CORPUS names a folder that has renderscript/.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { FONTS, studio } from "./fonts.js";

const corpus = process.env.REELWRIGHT_CORPUS;
const REFUSED = {
  "editia-voiceOver-template-ok": /needs-speech/,
  "node-tags": /only names the templates tagged/,
  "node-template": /only names the template/,
  "tester-template-example": /only names the template/,
};
// Lengths that are not simply the document's `duration`, where each clip lasts 4 s and each sound 2 s.
const SECONDS = {
  "node-concatenate": 4 + 4,
  "node-filters": 6 * 3,
  "node-intro": 2.5 + 4 - 0.5,
  "node-responsive-overlay": 3 * 3,
  "node-story-video": 5 + 6 + 6 + 6 - 3,
  "node-text-animations": 8 * 2.5,
  "node-text-sizing": 3 * 2 + 8 * 3,
  "node-trim": 3,
  "tester-audio-example": 1.773 + 2,
  "tester-input-example": 1.773 + 2,
  "tester-video-concat": 3 * 4 - 1 - 1.5,
};

test("RenderScript as it was published", { skip: !corpus && "REELWRIGHT_CORPUS is not set" }, async (t) => {
  const { home, run } = await studio(t, () => FONTS.han);
  const ffmpeg = (options) => execFileSync("ffmpeg", ["-v", "error", ...options.split(" ")], { cwd: home, maxBuffer: 1 << 28 });
  ffmpeg("-f lavfi -i testsrc2=s=160x90:r=10:d=20 long.mp4 -t 4 video.mp4 -frames:v 1 image.png");
  ffmpeg("-f lavfi -i sine=d=2 audio.wav");
  const standIn = (key, value) => {
    if (typeof value?.source !== "string") return value;
    return { ...value, source: value.trim_start > 1 ? "long.mp4" : { video: "video.mp4", image: "image.png", audio: "audio.wav" }[value.type] };
  };
  for (const file of readdirSync(join(corpus, "renderscript")).filter((name) => name.endsWith(".json"))) {
    await t.test(file, async () => {
      const [name, request] = [file.slice(0, -5), JSON.parse(readFileSync(join(corpus, "renderscript", file), "utf8"), standIn)];
      writeFileSync(join(home, file), JSON.stringify(request));
      const { output_format: format = "mp4", duration } = request.source ?? request;
      const render = run("render", file, "-o", `out.${format}`, "--max-size", "160");
      if (REFUSED[name]) return assert.rejects(render, REFUSED[name]);
      await render;
      const frames = ffmpeg(`-i out.${format} -vf scale=32:32${["png", "jpg"].includes(format) ? "" : ",fps=10"} -pix_fmt gray -f rawvideo -`);
      const seconds = ["png", "jpg"].includes(format) ? 0.1 : (SECONDS[name] ?? parseFloat(duration ?? 4));
      assert.ok(Math.abs(frames.length / 1024 / 10 - seconds) <= 0.11, `it lasts ${frames.length / 10240} s, and not ${seconds}`);
      assert.equal(new Set(frames).size > 4, name !== "tester-audio-example", "whether it shows anything");
    });
  }
});
