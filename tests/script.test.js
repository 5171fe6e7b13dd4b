// `run_script` through the official client, and the guide's scripts: they run, and they have the types that are shipped.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { folder, program } from "./program.js";

const near = (path) => fileURLToPath(new URL(path, import.meta.url));
const snippets = [...readFileSync(near("../docs/scripts.md"), "utf8").matchAll(/```js\n([^]*?)```/g)].map(([, code]) => code);

async function connect(t, options) {
  const [client, home] = [new Client({ name: "test", version: "1" }, options), folder(t)];
  const env = { PATH: process.env.PATH, REELWRIGHT_DATA_DIR: join(home, "data") };
  await client.connect(new StdioClientTransport({ command: program, args: ["mcp", "--offline"], env, cwd: "/" }));
  t.after(() => client.close());
  const call = async (name, values, options) => {
    const result = await client.callTool({ name, arguments: values }, options);
    return { ...result, json: JSON.parse(result.content[0].text), kinds: result.content.map((block) => block.type) };
  };
  const fresh = async () => (await call("create_document", { base: home })).json.document_id;
  return { call, fresh, home };
}

for (const [era, options] of Object.entries({ "2025-11-25": {}, "2026-07-28": { versionNegotiation: { mode: { pin: "2026-07-28" } } } })) {
  test(`${era}: a script builds, looks and exports, and one that fails or is cancelled changes nothing`, async (t) => {
    const { call, fresh, home } = await connect(t, options);
    const document_id = await fresh();
    const code = `doc.set({ width: 200, height: 100, duration: 1 });
      const dot = add({ type: "ellipse", id: "dot", width: input.size, fill: "red" }).animate({ x: 160 }, { duration: 1, easing: "linear" });
      console.log("made", dot); console.warn("look"); preview(); render({ output: "dot.json" });
      return dot.box(0.5).center;`;
    const made = await call("run_script", { document_id, code, input: '{"size": 40}', note: "a dot" });
    assert.deepEqual(made.kinds, ["text", "image", "resource_link"]);
    assert.equal(made.structuredContent, undefined);
    const { result, logs, warnings, revision } = made.json;
    assert.deepEqual([result, logs, warnings, revision], [[100, 20], ["made dot"], ["line 3: look"], 2]);
    const lottie = JSON.parse(readFileSync(join(home, "dot.json"), "utf8"));
    assert.deepEqual([lottie.w, lottie.h, lottie.op / lottie.fr], [200, 100, 1]);

    const spoil = 'get("dot").remove(); render({ output: "none.png" });\n';
    const failed = await call("run_script", { document_id, code: `${spoil}while (true) {}`, timeout_seconds: 0.5 });
    assert.deepEqual([failed.isError, failed.json.kind, failed.json.line, failed.json.revision], [true, "script", 2, 2]);
    await assert.rejects(call("run_script", { document_id, code: `${spoil}for (;;);` }, { signal: AbortSignal.timeout(200) }));
    const read = await call("run_script", { document_id, code: "return doc.children" });
    assert.deepEqual([read.structuredContent.result, read.json.revision, existsSync(join(home, "none.png"))], [["dot"], 2, false]);
    assert.equal((await call("list_documents", { document_id })).json.revisions[0].note, "a dot");
  });
}

test("the guide's scripts run, with nothing to warn of", async (t) => {
  const { call, fresh } = await connect(t);
  assert.ok(snippets.length >= 4);
  for (const code of snippets) {
    const { isError, json, kinds } = await call("run_script", { document_id: await fresh(), code, timeout_seconds: 45 });
    assert.ok(!isError && json.changed && kinds.includes("image") && json.warnings === undefined, JSON.stringify(json));
    assert.deepEqual(json.new_findings.filter((finding) => finding.severity !== "note"), []);
  }
});

test("the guide's scripts and the API's examples have the shipped types, and slips do not", (t) => {
  const [home, declarations] = [folder(t), near("../docs/reelwright.d.ts")];
  const examples = [...readFileSync(declarations, "utf8").split("// ## Types")[0].matchAll(/`([\w.]+\([^`]+\))`/g)].map(([, code]) => `${code};`);
  assert.ok(examples.length > 15);
  const slips = ['add({ type: "rect", font_size: 3 })', "el.set({ opacty: 1 })", 'el.animate({ x: 1 }, { ease: "ease" })', 'el.set({ blend_mode: "sum" })'];
  const names = 'const [el, arm, hand] = doc.children, dots = doc.children, name = "";';
  const bodies = [...snippets, [names, ...examples, ...slips.map((code) => `// @ts-expect-error\n${code};`)].join("\n")];
  bodies.forEach((code, at) => writeFileSync(join(home, `${at}.js`), `export function body() {\n${code}\n}\n`));
  copyFileSync(declarations, join(home, "reelwright.d.ts"));
  const compilerOptions = { checkJs: true, noEmit: true, strict: true, target: "es2024", lib: ["es2024"], types: [] };
  writeFileSync(join(home, "tsconfig.json"), JSON.stringify({ compilerOptions }));
  const checked = spawnSync(near("node_modules/.bin/tsc"), ["-p", home], { encoding: "utf8" });
  assert.equal(checked.status, 0, checked.stdout + checked.stderr);
});
