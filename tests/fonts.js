// A stand-in for Google's font server, on loopback, and a way to run the program beside it.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { folder, program } from "./program.js";

const file = (path) => fileURLToPath(new URL(path, import.meta.url));
export const FONTS = {
  han: file("node_modules/@expo-google-fonts/chocolate-classical-sans/400Regular/ChocolateClassicalSans_400Regular.ttf"),
  thai: file("node_modules/@expo-google-fonts/noto-sans-thai/400Regular/NotoSansThai_400Regular.ttf"),
  anton: file("../crates/scene/fonts/anton/latin.400.normal.woff2"),
};

// `choose` gives the file to answer a path with, or nothing for a 404.
export async function studio(test, choose) {
  const [home, requests] = [folder(test), []];
  const server = createServer((request, response) => {
    const path = choose(request.url);
    requests.push(request.url);
    response.writeHead(path ? 200 : 404).end(path && readFileSync(path));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  test.after(() => server.close());
  const host = `127.0.0.1:${server.address().port}`;
  const settings = ["--data-dir", "data", "--font-server", `http://${host}/s`, "--allowed-media-hosts", host];
  const run = (...options) => promisify(execFile)(program, [...options, ...settings], { cwd: home });
  return { home, requests, run };
}
