// Two independent Lottie players. Each draws a frame, counted from the file's first, with straight alpha.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
let kit, Player;

/** `text` is Lottie JSON. */
export async function skottie(text, frame, width, height) {
  const loaded = await (kit ??= require("canvaskit-wasm/bin/full/canvaskit.js")());
  const [animation, surface] = [loaded.MakeManagedAnimation(text), loaded.MakeSurface(width, height)];
  surface.getCanvas().clear(loaded.TRANSPARENT);
  animation.seekFrame(frame);
  animation.render(surface.getCanvas(), loaded.LTRBRect(0, 0, width, height));
  const format = { width, height, colorType: loaded.ColorType.RGBA_8888, alphaType: loaded.AlphaType.Unpremul, colorSpace: loaded.ColorSpace.SRGB };
  const data = surface.getCanvas().readPixels(0, 0, format);
  animation.delete();
  surface.dispose();
  return { width, height, data };
}

/** `source` is Lottie JSON, or the bytes of a dotLottie archive. */
export async function thorvg(source, frame, width, height, { animation, theme } = {}) {
  if (!Player) {
    Player = require("@lottiefiles/dotlottie-web").DotLottie;
    // It would download its WebAssembly, which is installed beside it.
    const wasm = readFileSync(join(dirname(require.resolve("@lottiefiles/dotlottie-web")), "dotlottie-player.wasm"));
    Player.setWasmUrl("installed");
    globalThis.fetch = async () => new Response(wasm, { headers: { "content-type": "application/wasm" } });
  }
  const data = typeof source === "string" ? source : Uint8Array.from(source).buffer;
  const player = new Player({ canvas: { width, height }, data, useFrameInterpolation: true, renderConfig: { devicePixelRatio: 1, quality: 100 } });
  await new Promise((resolve, reject) => {
    player.addEventListener("load", resolve);
    player.addEventListener("loadError", (event) => reject(event.error));
  });
  if (animation) player.loadAnimation(animation);
  if (theme) player.setTheme(theme);
  player.setFrame(frame);
  const picture = { width, height, data: Buffer.from(player.buffer) };
  player.destroy();
  return picture;
}
