#!/usr/bin/env python3
"""Times Reelwright beside the peers and the floor, and prints Markdown tables. See docs/speed.md."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PROGRAM = HERE.parent / os.environ.get("CARGO_TARGET_DIR", "target") / "release/reelwright"
WORKLOADS = ["titles", "reel", "captions", "dense", "still"]
PEERS = ["ffmpeg", "rust-motion", "oxframe", "melt", "hyperframes"]
MELT_CAN = ["reel", "captions"]
# A run longer than this many seconds is not repeated: it is far from deciding anything.
LONG = 20

Command = Sequence[str | Path]
SCENE = {"kicker": "New season", "body": "Steeped for eighteen hours.", "art": "coffee"}
SCENES = [{**SCENE, "headline": f"Reason {count} to try *cold brew*"} for count in range(1, 9)]
PROMO: dict[str, object] = {"recipe": "promo_scenes", "style": "bold", "size": "16:9", "variation": 1}
PROMO |= {"name": "promo", "replace": True, "brief": {"name": "Northbound", "duration": 30, "scenes": SCENES}}


def run(command: Command, folder: Path = HERE.parent) -> str:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr[-2000:]}")
    return done.stdout


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def floor(workload: str, folder: Path, scratch: Path) -> Command:
    """A plain ffmpeg encode of our own finished frames and sound."""
    lossless, frames, sound = scratch / "lossless.mp4", scratch / "frames.y4m", scratch / "sound.wav"
    settings: Command = ["--no-cache", "--preset", "ultrafast", "--ffmpeg", HERE / "lossless-ffmpeg"]
    run([PROGRAM, "render", f"{workload}.json", "-o", lossless, *settings], folder)
    run(["ffmpeg", "-y", "-i", lossless, frames])
    heard: Command = []
    if "audio" in run(["ffprobe", "-show_entries", "stream=codec_type", lossless]):
        run(["ffmpeg", "-y", "-i", lossless, sound])
        heard = ["-i", sound, "-c:a", "aac", "-b:a", "192k"]
    x264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "23"]
    return ["ffmpeg", "-y", "-i", frames, *heard, *x264, scratch / "floor.mp4"]


def race(workload: str, peers: list[str], runs: int, folder: Path, scratch: Path) -> dict[str, float]:
    """The median time of each renderer. They take turns, so that a slow spell falls on all alike."""

    def output(name: str) -> Path:
        return folder / "out" / f"{workload}-{name}.{'png' if workload == 'still' else 'mp4'}"

    source = ["titles.json", "--time", "2.5"] if workload == "still" else [f"{workload}.json"]
    data = scratch / "data"
    commands: dict[str, Command] = {}
    if workload != "still":
        commands["floor"] = floor(workload, folder, scratch)
    commands["Reelwright"] = [PROGRAM, "render", *source, "-o", output("reelwright"), "--data-dir", data]
    for peer in peers:
        if peer != "melt" or workload in MELT_CAN:
            commands[peer] = ["bash", HERE / "peers/run.sh", peer, workload, output(peer)]
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(runs):
        # Default settings, and a cache that is empty each time.
        run(["rm", "-rf", data])
        for name, command in commands.items():
            if not times[name] or times[name][0] < LONG or name not in peers:
                times[name].append(seconds(partial(run, command, folder)))
    return {name: statistics.median(taken) for name, taken in times.items()}


def tools(scratch: Path) -> dict[str, float]:
    """An agent's loop over MCP, on a server that is running."""
    command: Command = [PROGRAM, "mcp", "--data-dir", scratch / "studio"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def call(name: str, /, **arguments: Any) -> None:
            assert server.stdin and server.stdout
            meta = {"protocolVersion": "2026-07-28", "clientCapabilities": {}}
            meta = {f"io.modelcontextprotocol/{key}": value for key, value in meta.items()}
            params = {"name": name, "arguments": arguments, "_meta": meta}
            message = {"jsonrpc": "2.0", "id": time.monotonic_ns() % 10**9, "method": "tools/call", "params": params}
            print(json.dumps(message), file=server.stdin, flush=True)
            answer = json.loads(server.stdout.readline())
            if "result" not in answer or answer["result"].get("isError"):
                sys.exit(f"{name} failed: {answer}")

        def edit() -> None:
            change = {"op": "update", "id": "name", "set": {"elements.1.text": f"Take {time.monotonic_ns() % 999}"}}
            call("edit_document", document_id="launch", operations=[change])

        def median(work: Callable[[], object]) -> float:
            return statistics.median(seconds(work) for _ in range(9))

        for name in ["launch", "reel"]:
            call("create_document", name=name, file=str(HERE.parent / f"examples/{name}.json"))
        render = partial(call, "render", document_id="launch")
        times = {
            "`edit_document`": median(edit),
            "`validate`": median(partial(call, "validate", document_id="launch")),
            "`compose`, eight scenes": median(partial(call, "compose", **PROMO)),
            "`validate`, those 30 s": median(partial(call, "validate", document_id="promo")),
            "`preview`, 8 frames": median(partial(call, "preview", document_id="launch")),
            "`preview`, 8 frames of `reel.json`": median(partial(call, "preview", document_id="reel")),
            "`render`, first": seconds(render),
        }
        edit()
        return times | {"`render`, after one line changed": seconds(render), "`render`, unchanged": seconds(render)}


def table(head: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(*("| " + " | ".join(row) + " |" for row in [head, ["---"] * len(head), *rows]), "", sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=WORKLOADS)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    run(["cargo", "build", "--release", "--locked"])
    folder = Path(run(["bash", HERE / "media.sh"]).strip())
    (folder / "out").mkdir(exist_ok=True)
    for peer in options.peers:
        run(["bash", HERE / "peers/run.sh", peer, "setup"], folder)
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        results = [race(workload, options.peers, options.runs, folder, Path(name)) for workload in options.workloads]

    def row(title: str, cell: Callable[[dict[str, float]], str | None]) -> list[str]:
        return [title, *(cell(result) or "" for result in results)]

    def time_of(name: str, result: dict[str, float]) -> str | None:
        return f"{result[name]:.{3 if result[name] < 0.2 else 2}f}" if name in result else None

    def lead(result: dict[str, float]) -> str | None:
        engines = [result[peer] for peer in options.peers if peer in result and peer != "ffmpeg"]
        return f"{min(engines) / result['Reelwright']:.1f}x" if engines else None

    rows = [row(name, partial(time_of, name)) for name in ["floor", "Reelwright", *options.peers]]
    rows.append(row("Reelwright / floor", lambda r: f"{r['Reelwright'] / r['floor']:.2f}x" if "floor" in r else None))
    table(["Seconds", *options.workloads], [*rows, row("best other engine / Reelwright", lead)])
    # On a real disk, since an edit waits for it.
    with tempfile.TemporaryDirectory(dir=folder) as name:
        table(["Over MCP", "ms"], [[what, f"{taken * 1000:.0f}"] for what, taken in tools(Path(name)).items()])
    print(run(["cargo", "bench", "--locked", "--quiet", "--bench", "compile"]))


if __name__ == "__main__":
    main()
