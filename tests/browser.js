// Chromium, on an empty page that cannot reach any network.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];
const MAC = "/Applications/Chromium.app/Contents/MacOS/Chromium";

export async function openPage(test) {
  const found = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? [...found, MAC].find(existsSync),
    args: ["--disable-gpu", "--disable-lcd-text", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  test.after(() => browser.close());
  const page = await browser.newPage({ offline: true });
  await page.route(/^(https?|wss?):/, (route) => route.abort());
  await page.setContent('<!doctype html><body style="margin:0;overflow:hidden"></body>');
  return page;
}

/** The same picture with each square of so many pixels as one. */
export function shrink({ width, height, data }, factor) {
  const [across, down] = [Math.floor(width / factor), Math.floor(height / factor)];
  const sums = new Float64Array(across * down * 4);
  for (let y = 0; y < down * factor; y++) {
    for (let x = 0; x < across * factor; x++) {
      const [from, to] = [(y * width + x) * 4, (Math.floor(y / factor) * across + Math.floor(x / factor)) * 4];
      for (let part = 0; part < 4; part++) sums[to + part] += data[from + 3] * (part < 3 ? data[from + part] : 1);
    }
  }
  return { width: across, height: down, data: sums.map((sum, at) => (at % 4 === 3 ? sum / factor ** 2 : sum / (sums[at | 3] || 1))) };
}
