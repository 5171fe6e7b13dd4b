#!/usr/bin/env bash
# run.sh PEER setup          installs or builds a peer, so that no timed run does
# run.sh PEER WORKLOAD OUT   renders once, in the folder that media.sh makes
set -euo pipefail
peer=$1 work=$2 out=${3:-}
here=$(cd "$(dirname "$0")" && pwd)
dir=$PWD/$peer
export PATH=$PWD/node22/bin:$PATH

setup() {
  mkdir -p "$dir"
  bash "$here/sprites.sh" sprites
  case $peer in
    rust-motion) python3 -m pip install -q --disable-pip-version-check --only-binary :all: --no-deps --upgrade --target "$dir/lib" rust-motion==1.0.0 ;;
    oxframe)
      install -D -m 755 "$here/oxframe/ffmpeg-veryfast" "$dir/shim/ffmpeg"
      ln -sf "$(command -v ffprobe)" "$dir/shim/ffprobe"
      install -m 644 "$here"/oxframe/{Cargo.toml,Cargo.lock,main.rs} "$dir/"
      (cd "$dir" && cargo build -q --release --target-dir target) ;;
    melt)
      (cd "$dir" && apt-get -q download {melt,libmlt7,libmlt++7,libmlt-data}='7.12.0-*' libebur128-1 libexif12 &&
        for deb in *.deb; do dpkg-deb -x "$deb" . && rm "$deb"; done) ;;
    hyperframes)
      command -v "${BENCH_BROWSER:-chromium-headless-shell}"
      node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' ||
        micromamba create -y -q -p "$PWD/node22" -c conda-forge nodejs=22
      install -m 755 "$here"/hyperframes/* "$dir/"
      (cd "$dir" && npm install --ignore-scripts --no-audit --no-fund --no-package-lock --no-update-notifier)
      for page in titles reel captions dense; do
        rm -rf "${dir:?}/$page" && mkdir "$dir/$page" && cp "$dir/$page.html" "$dir/$page/index.html"
        cp -r media "$dir/node_modules/gsap/dist/gsap.min.js" "$dir/$page/"
      done ;;
  esac
}

hyperframes() {
  BENCH_BROWSER=$(command -v "${BENCH_BROWSER:-chromium-headless-shell}")
  export BENCH_BROWSER HYPERFRAMES_NO_TELEMETRY=1 DO_NOT_TRACK=1 HYPERFRAMES_NO_UPDATE_CHECK=1 HYPERFRAMES_NO_AUTO_INSTALL=1 \
    HYPERFRAMES_NO_OPTIONAL_INSTALL=1 HYPERFRAMES_SKIP_SKILLS=1 HYPERFRAMES_NO_ORPHAN_CLEANUP=1 \
    HYPERFRAMES_NO_PREVIEW_DISCOVERY=1 HYPERFRAMES_CHROME_ENV_PASSTHROUGH=BENCH_BROWSER \
    HYPERFRAMES_BROWSER_PATH=$dir/chromium HYPERFRAMES_FFMPEG_PATH=$dir/ffmpeg-veryfast
  cd "$dir"
  local program=(node node_modules/hyperframes/bin/hyperframes.mjs)
  if [ "$work" = still ]; then
    "${program[@]}" snapshot titles --at 2.5 --no-end --no-browser-gpu --output snapshot
    exec mv snapshot/frame-*.png "$out"
  fi
  exec "${program[@]}" render "$work" --output "$out" --fps 30 --quality standard --crf 23 --workers "$(nproc)" \
    --no-browser-gpu --frames-cache-dir off
}

if [ "$work" = setup ]; then
  stamp=$(cat "$here/$peer"/*.* "$here"/{sprites.sh,words.json} | cksum)
  [ "$(cat "$dir/.stamp" 2>/dev/null)" = "$stamp" ] || { setup >&2; echo "$stamp" > "$dir/.stamp"; }
  exit
fi
case $peer in
  ffmpeg) exec bash "$here/ffmpeg/render.sh" "$work" "$out" ;;
  rust-motion) PYTHONPATH=$dir/lib exec python3 "$here/rust-motion/render.py" "$work" "$out" ;;
  melt) exec bash "$here/melt/render.sh" "$dir" "$work" "$out" ;;
  hyperframes) hyperframes ;;
  oxframe)
    still=()
    [ "$work" != still ] || still=(--at 2.5 --size 1920x1080)
    real=$(command -v ffmpeg)
    BENCH_FFMPEG=$real PATH=$dir/shim:$PATH WORKLOAD=$work exec "$dir/target/release/bench-oxframe" render --out "$out" "${still[@]}" ;;
esac
