// The built program, and a folder for it to work in.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const repository = fileURLToPath(new URL("..", import.meta.url));
export const program = resolve(repository, process.env.CARGO_TARGET_DIR ?? "target", "debug/reelwright");

export function folder(test) {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "reelwright-test-")));
  test.after(() => rmSync(path, { recursive: true, force: true }));
  return path;
}
