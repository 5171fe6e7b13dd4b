// The official TypeScript client against the built program, in both eras of the protocol.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { folder, program } from "./program.js";

const ERAS = { "2025-11-25": {}, "2026-07-28": { versionNegotiation: { mode: { pin: "2026-07-28" } } } };

async function connect(t, era, home) {
  const client = new Client({ name: "test", version: "1" }, ERAS[era]);
  const env = { PATH: process.env.PATH, REELWRIGHT_DATA_DIR: join(home, "data") };
  // A host's working directory is anywhere.
  await client.connect(new StdioClientTransport({ command: program, args: ["mcp"], env, cwd: "/" }));
  t.after(() => client.close());
  assert.equal(client.getNegotiatedProtocolVersion(), era);
  const raw = (name, values, options) => client.callTool({ name, arguments: values }, options);
  const call = async (...given) => {
    const result = await raw(...given);
    assert.ok(!result.isError, result.content[0].text);
    assert.deepEqual(result.structuredContent, JSON.parse(result.content[0].text));
    return result.structuredContent;
  };
  return { client, raw, call };
}

const ffmpeg = (options, input) => execFileSync("ffmpeg", ["-v", "error", ...options], { input, maxBuffer: 1 << 28 });

// The colour at the top left of each frame.
function corners(file, input) {
  const filters = "scale=flags=accurate_rnd+full_chroma_int,format=rgb24,crop=1:1:4:4";
  const bytes = ffmpeg(["-i", file, "-vf", filters, "-f", "rawvideo", "-"], input);
  return Array.from({ length: bytes.length / 3 }, (_, frame) => [...bytes.subarray(frame * 3, frame * 3 + 3)]);
}

function assertColor(found, expected) {
  assert.ok(expected.every((level, channel) => Math.abs(found[channel] - level) <= 4), `${found} is not ${expected}`);
}

// The amplitude and the pitch of a tone, over half a second of the left channel.
function tone(file, from) {
  const bytes = ffmpeg(["-i", file, "-af", `atrim=${from}:duration=0.5,pan=mono|c0=c0`, "-f", "f32le", "-"]);
  const samples = Array.from({ length: bytes.length / 4 }, (_, at) => bytes.readFloatLE(at * 4));
  const amplitude = Math.sqrt((2 * samples.reduce((sum, level) => sum + level * level, 0)) / samples.length);
  return { amplitude, hertz: samples.filter((level, at) => level >= 0 !== samples[at - 1] >= 0).length };
}

const scene = (id, background) => ({
  type: "group", id, background, duration: 2,
  elements: [{ type: "text", text: id, anchor: "center", enter: "rise" }],
});

for (const era of Object.keys(ERAS)) {
  test(`${era}: create, edit, preview, render, restart, restore`, async (t) => {
    const home = folder(t);
    ffmpeg(["-f", "lavfi", "-i", "aevalsrc=0.8*sin(2*PI*440*t):d=10", join(home, "tone.wav")]);
    let { client, raw, call } = await connect(t, era, home);
    assert.match(client.getInstructions(), /docs/);
    assert.match((await raw("docs", {})).content[0].text, /^# Guide/);

    const source = {
      width: 320, height: 180, variables: { accent: "#e1306c" },
      elements: [
        { type: "sequence", elements: [scene("one", "{{accent}}"), scene("two", "#1030ff")] },
        { type: "audio", src: "tone.wav", time: 1, volume: 0.5 },
      ],
    };
    const { document_id, duration } = await call("create_document", { source, base: home });
    assert.equal(duration, 4);
    const operations = [
      { op: "update", id: "scene:2", adjust: { duration: 1 } },
      { op: "update", id: "root", set: { "variables.accent": "#00b894" } },
    ];
    // As some hosts send them: all as text.
    const edited = await call("edit_document", { document_id, operations: JSON.stringify(operations), expected_revision: "1" });
    assert.deepEqual([edited.revision, edited.duration], [2, 5]);

    const refused = await raw("edit_document", { document_id, operations: [{ op: "update", id: "one", set: { opacty: 0.5 } }] });
    const { kind, hint, fix } = JSON.parse(refused.content[0].text);
    assert.deepEqual([refused.isError, kind, fix[0].set], [true, "invalid_document", { opacty: null, opacity: 0.5 }]);
    assert.match(hint, /elements\[0\]\.elements\[0\]\.opacty/);

    const preview = await raw("preview", { document_id, times: [1, 4.5] });
    assert.equal(preview.structuredContent, undefined);
    const stills = preview.content.filter((block) => block.type === "image").map((block) => corners("-", Buffer.from(block.data, "base64"))[0]);
    assertColor(stills[0], [0x00, 0xb8, 0x94]);
    assertColor(stills[1], [0x10, 0x30, 0xff]);
    assert.deepEqual((await raw("preview", { document_id })).content.map((block) => block.type), ["text", "image"]);

    const progress = [];
    const rendered = await raw("render", { document_id }, { onprogress: (update) => progress.push(update.progress) });
    const [asset] = rendered.structuredContent.assets;
    assert.equal(asset.status, "done");
    assert.equal(fileURLToPath(rendered.content[1].uri), asset.path);
    assert.ok(progress.length > 0 && progress.every((value, at) => at === 0 || value > progress[at - 1]), `${progress}`);
    const frames = corners(asset.path);
    assert.equal(frames.length, 150);
    frames.forEach((color, frame) => assertColor(color, frame < 60 ? [0x00, 0xb8, 0x94] : [0x10, 0x30, 0xff]));
    const [before, during] = [tone(asset.path, 0.2), tone(asset.path, 3)];
    assert.ok(before.amplitude < 0.001 && Math.abs(during.amplitude - 0.4) < 0.01 && Math.abs(during.hertz - 440) <= 2, JSON.stringify(during));

    await client.close();
    ({ call } = await connect(t, era, home));
    assert.deepEqual((await call("list_documents", {})).documents.map((entry) => [entry.document_id, entry.revision]), [[document_id, 2]]);
    assert.equal((await call("get_assets", { ids: [asset.id] })).assets[0].path, asset.path);
    const restored = await call("restore_document", { document_id, revision: 1 });
    assert.deepEqual([restored.revision, restored.duration], [3, 4]);
    const again = corners((await call("render", { document_id, output: "again.mp4" })).assets[0].path);
    assert.equal(again.length, 120);
    assertColor(again[0], [0xe1, 0x30, 0x6c]);
  });

  test(`${era}: a render outlives its call and its server`, async (t) => {
    const home = folder(t);
    const { client, raw } = await connect(t, era, home);
    const source = { width: 640, height: 360, duration: 30, elements: [{ type: "text", text: "{{t}}" }] };
    const [output, stop] = [join(home, "out.mp4"), new AbortController()];
    await assert.rejects(raw("render", { source, output }, { signal: stop.signal, onprogress: () => stop.abort() }));
    await client.close();
    for (let tries = 0; tries < 1200 && !existsSync(output); tries++) await sleep(100);
    assert.equal(corners(output).length, 900);
  });

  test(`${era}: the tools are in a shape that hosts accept`, async (t) => {
    const { client, raw } = await connect(t, era, folder(t));
    const { tools } = await client.listTools();
    assert.equal(tools.length, 15);
    assert.ok(JSON.stringify(tools).length < 24_000);
    const check = (schema, path) => {
      assert.equal(typeof schema.type, "string", path);
      assert.deepEqual(Object.keys(schema).filter((key) => !["type", "description", "properties", "required", "items", "enum"].includes(key)), [], path);
      if (schema.type === "array") check(schema.items, `${path}[]`);
      Object.entries(schema.properties ?? {}).forEach(([key, inner]) => check(inner, `${path}.${key}`));
    };
    for (const tool of tools) {
      check(tool.inputSchema, tool.name);
      assert.ok(tool.title && tool.name.length <= 21 && tool.description.length > 40 && tool.description.length < 2048, tool.name);
      assert.equal(typeof tool.annotations.readOnlyHint, "boolean");
    }
    await assert.rejects(raw("nothing", {}), /no tool called/);
  });
}

for (const era of Object.keys(ERAS)) {
  test(`resources, prompts and their completion in ${era}`, async (t) => {
    const { client, raw, call } = await connect(t, era, folder(t));
    const { resources } = await client.listResources();
    for (const { uri } of resources) assert.ok((await client.readResource({ uri })).contents[0].text.length > 200, uri);
    const guide = await client.readResource({ uri: "reelwright://docs/guide" });
    assert.equal(guide.contents[0].text, (await raw("docs", {})).content[0].text);
    await assert.rejects(client.readResource({ uri: "reelwright://docs/launch" }), /nothing at/);

    const complete = async (ref, name, value) => (await client.complete({ ref, argument: { name, value } })).completion.values;
    const uri = (await client.listResourceTemplates()).resourceTemplates[1].uriTemplate;
    assert.deepEqual(await complete({ type: "ref/resource", uri }, "name", "f"), ["fonts", "functions"]);
    await call("save_brand_kit", { name: "Acme", accent: "teal" });
    const prompt = { type: "ref/prompt", name: "social_video" };
    assert.deepEqual([await complete(prompt, "brand", "a"), await complete(prompt, "style", "ed")], [["Acme"], ["editorial"]]);

    assert.equal((await client.listPrompts()).prompts[0].arguments[0].required, true);
    const { messages } = await client.getPrompt({ name: "social_video", arguments: { topic: "Cold brew" } });
    assert.match(messages[0].content.text, /compose[^]*topic: "Cold brew"/);
    await assert.rejects(client.getPrompt({ name: "social_video" }), /`topic` is missing/);
  });
}
