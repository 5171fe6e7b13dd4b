#!/usr/bin/env python3
"""Renders ten minutes of 1080p with 200 cuts, and prints its memory and its sync. It needs Linux. See docs/speed.md."""

import array
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from run import PROGRAM, run, table

CUTS, SECONDS, FPS = 200, 3, 30
# Each clip flashes and beeps at this time, and each cut starts somewhere before it.
MARK = 4
CLIPS = [("30", 48_000), ("24", 44_100), ("30000/1001", 48_000), ("25", 44_100)]


def memory(pid: int) -> int:
    """The resident bytes of a process and all that it has started. Shared pages count once."""
    try:
        own = next(line for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines() if "Pss:" in line)
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
    except (OSError, StopIteration):
        return 0
    return int(own.split()[1]) * 1024 + sum(memory(int(child)) for child in children.split())


def decode(folder: Path, *options: str) -> bytes:
    command = ["ffmpeg", "-v", "error", "-i", "out.mp4", "-ss", str((CUTS - 1) * SECONDS), *options, "-"]
    return subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout


def main(folder: Path) -> None:
    run(["cargo", "build", "--release", "--locked"])
    for index, (fps, rate) in enumerate(CLIPS):
        marked = f"between(t,{MARK},{MARK + 0.2})"
        picture = f"testsrc2=s=1920x1080:r={fps}:d=7,drawbox=c=white:t=fill:enable='{marked}'"
        inputs = ["-f", "lavfi", "-i", picture, "-f", "lavfi", "-i", f"aevalsrc='sin(t*6283)/2*{marked}':s={rate}:d=7"]
        run(["ffmpeg", *inputs, "-preset", "veryfast", "-g", "60", f"{index}.mp4"], folder)
    cuts = [{"src": f"{cut % len(CLIPS)}.mp4", "trim_start": 1.5 + cut / 100} for cut in range(CUTS)]
    sequence = {"type": "sequence", "elements": [{"type": "video", "duration": SECONDS, **cut} for cut in cuts]}
    (folder / "long.json").write_text(json.dumps({"fps": FPS, "elements": [sequence]}))

    start, peak = time.perf_counter(), 0
    command = [str(PROGRAM), "render", "long.json", "-o", "out.mp4", "--data-dir", "data"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as render:
        while render.poll() is None:
            peak = max(peak, memory(render.pid))
            time.sleep(0.1)
    if render.returncode:
        sys.exit("the render failed")
    taken = time.perf_counter() - start

    frames = decode(folder, "-vf", "scale=1:1", "-pix_fmt", "gray", "-f", "rawvideo")
    samples = array.array("h", decode(folder, "-ac", "1", "-f", "s16le"))
    flash = next(number for number, level in enumerate(frames) if level > 245) / FPS
    beep = next(number for number, level in enumerate(samples) if abs(level) > 8000) / 48_000
    figures = {
        "Seconds to render": f"{taken:.0f}",
        "Most memory at once, with ffmpeg's, in MB": f"{peak / 1e6:.0f}",
        "Sound before picture at the last cut, in ms": f"{(flash - beep) * 1000:.0f}",
    }
    table(["Ten minutes, 200 cuts", ""], list(figures.items()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
