#!/usr/bin/env python3
"""Prints milliseconds a frame for Lottie files on one thread, beside native ThorVG. See docs/speed.md.

usage: bench/lottie.py FILE.json...
"""

import importlib
import math
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from run import table

THORVG, SIDE, FRAMES = "1.1.3", 1080, 30
HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "video-bench" / f"thorvg-{THORVG}"
ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1", "RAYON_NUM_THREADS": "1"}


def thorvg(file: str) -> float:
    """Fitted into the canvas, with evenly spaced frames that are each cleared and drawn in full."""
    sys.path.insert(0, str(HOME))
    tvg = importlib.import_module("thorvg_python")
    engine = tvg.Engine(threads=0)
    canvas, animation = tvg.SwCanvas(engine, tvg.EngineOption.NONE), tvg.Animation(engine)
    canvas.set_target(SIDE, SIDE)
    picture = animation.get_picture()
    if picture.load(file) != tvg.Result.SUCCESS:
        sys.exit(1)
    _, width, height = picture.get_size()
    picture.set_size(width * SIDE / max(width, height), height * SIDE / max(width, height))
    canvas.add(picture)
    _, total = animation.get_total_frame()

    def draw(index: int) -> float:
        started = time.perf_counter()
        animation.set_frame(total * (index + 0.5) / FRAMES)
        canvas.update()
        canvas.draw(True)
        canvas.sync()
        return 1000 * (time.perf_counter() - started)

    # This warms it up, and shows whether it draws anything.
    if not [index for index in range(0, FRAMES, 5) if draw(index) and any(bytes(canvas.buffer_arr))]:
        sys.exit(1)
    return statistics.mean(draw(index) for index in range(FRAMES))


def summary(name: str, times: list[float]) -> list[str]:
    figures = [
        statistics.median(times),
        sorted(times)[math.floor(0.9 * (len(times) - 1))],
        max(times),
        statistics.mean(times),
    ]
    return [name, *(f"{figure:.2f}" for figure in figures)]


def main(files: list[str]) -> None:
    if not HOME.exists():
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--target", HOME, f"thorvg-python=={THORVG}"], check=True
        )
    command = ["cargo", "bench", "--locked", "-p", "reelwright", "--bench", "lottie"]
    profile = ["--profile", os.environ.get("PROFILE", "release")]
    ours = subprocess.run(
        [*command, *profile, "--", *files],
        cwd=Path(__file__).parent,
        env=ONE_THREAD,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    rows: dict[str, list[float]] = {}
    for line in ours.stdout.splitlines():
        file, *times = line.split("\t")
        # A process each, since ThorVG crashes on some files.
        theirs = subprocess.run(
            [sys.executable, __file__, "--thorvg", file], env=ONE_THREAD, capture_output=True, text=True, check=False
        )
        if theirs.returncode == 0:
            rows[Path(file).name] = [*map(float, times), float(theirs.stdout.split()[-1])]
    names = ["Reelwright, in full", "Reelwright, what changed", "ThorVG, in full"]
    table(["File", *names], [[file, *(f"{time:.2f}" for time in times)] for file, times in rows.items()])
    heads = [f"ms a frame, {len(rows)} of {len(files)} files", "Median", "90th percentile", "Worst", "Mean"]
    table(heads, [summary(name, [times[column] for times in rows.values()]) for column, name in enumerate(names)])


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--thorvg":
        print(thorvg(sys.argv[2]), flush=True)
        # Its wrapper can crash as it is torn down.
        os._exit(0)
    main([str(Path(file).resolve()) for file in sys.argv[1:]])
