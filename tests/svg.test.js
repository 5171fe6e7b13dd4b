// Imported SVG against Chromium. With REELWRIGHT_CORPUS, so are the files in its svg/.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { PNG } from "pngjs";
import { openPage, shrink } from "./browser.js";
import { compare } from "./compare.js";
import { folder, program } from "./program.js";
import { CASES } from "./svg-cases.js";

const corpus = process.env.REELWRIGHT_CORPUS;
// These need what cannot be had offline, and must say so.
const LACKING = { "resvg-text-text-anchor-middle-on-text.svg": "Arimo stands in for `Noto Sans`" };
// Where lines are thinner than a pixel, the two round curves off differently. So both draw these larger, and they are scaled down.
const FINE = ["art-flat_witch-and-cauldron.svg", "art-johnny_automatic_old_factory.svg", "logo-python.svg"];

async function chromium(page, bytes, width, height) {
  await page.setViewportSize({ width, height });
  const image = `<img style="display:block;width:100vw" src="data:image/svg+xml;base64,${Buffer.from(bytes).toString("base64")}">`;
  await page.locator("body").evaluate((body, image) => ((body.innerHTML = image), body.firstChild.decode()), image);
  return PNG.sync.read(await page.screenshot({ omitBackground: true }));
}

function assertSame(ours, theirs) {
  const { score, at } = compare(ours, theirs);
  assert.ok(score <= 1, `it scores ${score}, worst at ${at}`);
}

test("SVG", async (t) => {
  const [page, home] = [await openPage(t), folder(t)];
  const run = (...options) => {
    const { status, stderr } = spawnSync(program, [...options, "--offline", "--data-dir", home], { encoding: "utf8" });
    assert.equal(status, 0, stderr);
    return stderr;
  };
  const render = (file, width) => {
    run("render", file, "-o", join(home, "ours.png"), "--width", `${width}`);
    return PNG.sync.read(readFileSync(join(home, "ours.png")));
  };
  const font = readFileSync(new URL("../crates/scene/fonts/arimo/latin.wght.normal.woff2", import.meta.url), "base64");
  const face = (family) => `<style>@font-face { font-family: "${family}"; src: url(data:font/woff2;base64,${font}) format("woff2") }</style>`;

  for (const [name, body] of Object.entries(CASES)) {
    await t.test(`${name}, as a document and as an image`, async () => {
      const family = body.match(/font-family="(\w+)"/)?.[1];
      const text = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" text-rendering="geometricPrecision">${family ? face(family) : ""}${body}</svg>`;
      const [file, holder] = [join(home, "case.svg"), join(home, "holder.json")];
      writeFileSync(file, text);
      writeFileSync(holder, JSON.stringify({ width: 10, height: 10, elements: [{ type: "image", src: "case.svg" }] }));
      const theirs = await chromium(page, text, 300, 300);
      assertSame(render(file, 300), theirs);
      assertSame(render(holder, 300), theirs);
    });
  }

  await t.test("published files", { skip: !corpus && "REELWRIGHT_CORPUS is not set" }, async (t) => {
    for (const name of readdirSync(join(corpus, "svg")).filter((name) => name.endsWith(".svg"))) {
      await t.test(name, async () => {
        const file = join(corpus, "svg", name);
        if (LACKING[name]) return assert.ok(run("convert", file, "-o", join(home, "ours.json")).includes(LACKING[name]));
        const factor = FINE.includes(name) ? 2 : 1;
        const ours = render(file, 512 * factor);
        assertSame(shrink(ours, factor), shrink(await chromium(page, readFileSync(file), ours.width, ours.height), factor));
      });
    }
  });
});
