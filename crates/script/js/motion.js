// Writing keyframes, and changing those that are there.
import { ask, expect, isObject, optionsOf, show, tidy } from "./host.js";
import { idOf, ownKeys, put, resolve } from "./keys.js";
import {
  animatedIn,
  corners,
  countUpTo,
  framesIn,
  listAt,
  reversed,
  seconds,
  secondsOf,
  splice,
  writeFrames,
} from "./tracks.js";

/**
 * What keys are when they are not written, by their last step or their last two.
 * @type {Record<string, unknown>}
 */
const RESTING = {
  opacity: 1,
  scale: 1,
  volume: 1,
  speed: 1,
  translate: [0, 0],
  rotation: 0,
  rotation_x: 0,
  rotation_y: 0,
  skew: 0,
  blur: 0,
  expand: 0,
  gap: 0,
  padding: 0,
  border_radius: 0,
  letter_spacing: 0,
  stroke_dashoffset: 0,
  offset_distance: 0,
  offset: 0,
  brightness: 1,
  contrast: 1,
  saturate: 1,
  grayscale: 0,
  sepia: 0,
  invert: 0,
  hue_rotate: 0,
  start: 0,
  end: 1,
  font_weight: 400,
  "shadow.x": 0,
  "shadow.y": 8,
  "shadow.blur": 24,
};

/**
 * The value of a key that is not written.
 * @param {Part} part
 * @param {string} key
 */
function implied(part, key) {
  const steps = `${part}.${key}`.split(".").filter((step) => !/^\d+$/.test(step));
  const resting = RESTING[steps.slice(-2).join(".")] ?? RESTING[steps[steps.length - 1]];
  if (resting !== undefined) return resting;
  if (steps.length === 2 && (key === "x" || key === "y") && part.get("anchor") === undefined) return 0;
  if (steps.length === 2 && ["x", "y", "width", "height", "font_size"].includes(key)) {
    const element = resolve(idOf(part));
    const isLaidOut = element.parent?.type === "stack" && !element.leader;
    const box = element.box();
    if (box && key === "font_size") return box.font_size;
    if (box && (key === "width" || key === "height")) return box.layout[key];
    // With no `x` or `y`, an anchor goes to the same point of its parent.
    const share = ask("point", { point: element.valueAt("anchor", 0), within: [100, 100, 0], canvas: [0, 0] });
    const fixed = ask("point", { point: element.valueAt("anchor", 0), within: [0, 0, 0], canvas: [0, 0] });
    return isLaidOut ? 0 : `${tidy(share[key === "x" ? 0 : 1] - fixed[key === "x" ? 0 : 1])}%`;
  }
  if (steps.length === 2 && key === "fill") {
    for (let up = resolve(idOf(part)).parent; up; up = up.parent)
      if (typeof up.get(key) === "string") return up.get(key);
  }
  throw new Error(`${part} has no \`${key}\` of its own to start from; set it first, or give it in \`from\``);
}

/**
 * The keys that a call is about: one that must have keyframes, or all that do.
 * @param {Part} part
 * @param {string | undefined} key
 */
function chosen(part, key) {
  if (key !== undefined && !listAt(part, key)) throw new Error(`\`${key}\` of ${part} has no keyframes`);
  return key === undefined ? part.animated() : [key];
}

/**
 * A key's last keyframe, if it has any.
 * @param {Part} part
 * @param {string} key
 */
function lastFrame(part, key) {
  const list = listAt(part, key);
  const frame = list && part.get(`${list}.${part.get(`${list}.length`) - 1}`);
  return frame ? { time: seconds(part, frame.time), value: frame.value } : undefined;
}

/**
 * What a key is at a time, as it is written if it is not changing then.
 * @param {Part} part
 * @param {string} key
 * @param {number} time
 */
function current(part, key, time) {
  const last = lastFrame(part, key);
  if (last) return last.time <= time ? last.value : part.valueAt(key, time);
  const written = part.get(key) ?? implied(part, key);
  return written.expr === undefined ? written : part.valueAt(key, time);
}

/**
 * Keys as dot paths, so that `{trim: {end: 1}}` is `{"trim.end": 1}`. A gradient is one value.
 * @param {Record<string, any>} keys
 * @returns {[string, unknown][]}
 */
const flat = (keys, prefix = "") =>
  Object.entries(keys).flatMap(([key, value]) => {
    if (isObject(value) && !value.stops) return flat(value, `${prefix}${key}.`);
    return value === undefined ? [] : [[prefix + key, value]];
  });

/** @type {Animating & ThisType<Part>} */
export const animating = {
  animate(to, options) {
    expect(isObject(to), "the values to go to, such as {opacity: 1}", to);
    const {
      from = {},
      time,
      delay = 0,
      duration = 0.5,
      easing = "ease-in-out",
    } = optionsOf(options, ["from", "time", "delay", "duration", "easing"]);
    const [starts, ends] = [new Map(flat(from)), new Map(flat(to))];
    const keys = [...new Set([...ends.keys(), ...starts.keys()])];
    const latest = () => Math.max(0, ...keys.map((key) => lastFrame(this, key)?.time ?? 0));
    const [start, length] = [tidy(seconds(this, time ?? latest()) + seconds(this, delay)), seconds(this, duration)];
    expect(length >= 0, "a `duration` from 0 up", duration);
    const values = keys.map((key) => [
      starts.get(key) ?? current(this, key, start),
      ends.get(key) ?? current(this, key, start + length),
    ]);
    keys.forEach((key, at) => {
      const [first, last] = values[at];
      const frames = [
        { time: start, value: first, easing },
        { time: tidy(start + length), value: last },
      ];
      const list = listAt(this, key);
      // What it did before stays as it was, and then it jumps to `from`.
      const before = list && countUpTo(this, list, start - 5e-7) > 0 ? current(this, key, start) : first;
      splice(this, key, show(before) === show(first) ? frames : [{ time: start, value: before }, ...frames]);
    });
    return this;
  },

  keyframe(key, time, value, step) {
    expect(typeof key === "string" && value !== undefined && value !== null, "a key, a time and a value", [
      key,
      time,
      value,
    ]);
    const rest = isObject(step) ? step : { easing: step };
    splice(this, key, [{ time: typeof time === "number" ? tidy(time) : time, value, ...rest }]);
    return this;
  },

  keyframes(key) {
    return (framesIn(this.get(key)) ?? []).map((frame) => ({ ...frame, time: seconds(this, frame.time) }));
  },

  removeKeyframes(key, from, to) {
    const frames = framesIn(this.get(key)) ?? [];
    const [start, end] = [
      from === undefined ? -Infinity : seconds(this, from),
      to === undefined ? Infinity : seconds(this, to),
    ];
    const times = secondsOf(
      this,
      frames.map((frame) => frame.time),
    );
    const kept = frames.filter((_, at) => times[at] < start || times[at] > end);
    if (kept.length > 0) writeFrames(this, key, kept);
    else if (frames.length > 0) put(this, key, frames[frames.length - 1].value);
    return this;
  },

  animated() {
    return animatedIn(ownKeys(this));
  },

  valueAt(key, time) {
    expect(typeof key === "string", "a key or a dot path", key);
    const value = this.get(key) ?? implied(this, key);
    return typeof value === "number" ? value : ask("sample", { id: idOf(this), key, value, time: seconds(this, time) });
  },

  ease(easing, key) {
    ask("ease", { easing, shares: [] });
    for (const own of chosen(this, key)) {
      const frames = framesIn(this.get(own)) ?? [];
      writeFrames(
        this,
        own,
        frames.map((frame, at) =>
          frame.easing === "hold" || at === frames.length - 1 ? frame : { ...frame, easing, easing_y: undefined },
        ),
      );
    }
    return this;
  },

  loop(mode = true, key = undefined) {
    for (const own of chosen(this, key)) {
      const keyframes = framesIn(this.get(own));
      put(this, own, mode ? { keyframes, loop: mode } : keyframes);
    }
    return this;
  },

  retime(options) {
    const { reverse, scale = 1, delay = 0, key } = optionsOf(options, ["reverse", "scale", "delay", "key"]);
    expect(scale > 0, "a `scale` above 0", scale);
    const tracks = chosen(this, key).map((own) => ({ own, frames: this.keyframes(own) }));
    const first = Math.min(...tracks.map(({ frames }) => frames[0].time));
    const last = Math.max(...tracks.map(({ frames }) => frames[frames.length - 1].time));
    for (const { own, frames } of tracks) {
      const turned = reverse ? reversed(frames, first + last) : frames;
      writeFrames(
        this,
        own,
        turned.map((frame) => ({ ...frame, time: tidy(first + (frame.time - first) * scale + delay) })),
      );
    }
    if (delay !== 0 && key === undefined && this.get("enter") !== undefined) {
      const later = motions(this, "enter").map((motion) => ({
        ...motion,
        delay: tidy(seconds(this, motion.delay ?? 0) + delay),
      }));
      put(this, "enter", later.length === 1 ? later[0] : later);
    }
    return this;
  },

  bake(key, value, options) {
    expect(typeof value === "function", "a function of time", value);
    const { time = 0, duration, tolerance } = optionsOf(options, ["time", "duration", "tolerance"]);
    const start = seconds(this, time);
    const length = duration === undefined ? seconds(this, "end") - start : seconds(this, duration);
    expect(length > 0, "a `duration` above 0", length);
    const steps = Math.max(1, Math.round(length * ask("frame_rate")));
    const results = Array.from({ length: steps + 1 }, (_, at) => value(start + (length * at) / steps, at / steps));
    const samples = results.map((result) => [result].flat());
    samples.forEach((sample) =>
      expect(
        sample.every(Number.isFinite) && sample.length === samples[0].length,
        "the function to return a number, or a list of them",
        sample,
      ),
    );
    const range = (/** @type {number} */ axis) =>
      samples.reduce((most, sample) => Math.max(most, sample[axis]), -Infinity) -
      samples.reduce((least, sample) => Math.min(least, sample[axis]), Infinity);
    const kept = corners(samples, tolerance ?? Math.max(1e-9, ...samples[0].map((_, axis) => range(axis) / 500)));
    const written = (/** @type {number} */ at) =>
      Array.isArray(results[at]) ? samples[at].map(tidy) : tidy(samples[at][0]);
    splice(
      this,
      key,
      kept.map((at) => ({ time: tidy(start + (length * at) / steps), value: written(at) })),
    );
    return this;
  },
};

/**
 * The motions under a key, each spelled out.
 * @param {Part} part
 * @param {string} key
 * @returns {Record<string, any>[]}
 */
const motions = (part, key) =>
  [part.get(key) ?? []].flat().map((motion) => (typeof motion === "string" ? { preset: motion } : motion));
