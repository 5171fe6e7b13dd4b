"""render.py WORKLOAD OUT, run in the folder that holds media/ and sprites/."""

import json
import sys
from pathlib import Path

import rust_motion  # type: ignore[import-not-found]

VIDEOS = {
    "titles": (1920, 1080, 300),
    "dense": (1920, 1080, 150),
    "reel": (1080, 1920, 450),
    "captions": (1080, 1920, 300),
}


def render(work: str, out: str) -> None:
    here = Path(__file__).parent
    shared = {
        "props": json.loads((here.parent / "words.json").read_text()),
        "sandbox_roots": [Path.cwd(), here, Path(out).parent],
    }
    if work == "still":
        rust_motion.render_still(str(here / "titles.rhai"), 75, out, **shared)
        return
    width, height, frames = VIDEOS[work]
    encoder = {"crf": 23, "preset": "veryfast", "hw_accel": "disabled"}
    rust_motion.render_script(
        here / f"{work}.rhai", out, width=width, height=height, duration=frames, **encoder, **shared
    )


if __name__ == "__main__":
    render(*sys.argv[1:])
