// Paths.
import { ask, expect, optionsOf } from "./host.js";

/** @type {typeof globalThis.path} */
export function path(points, options) {
  const { closed, smooth } = optionsOf(options, ["closed", "smooth"]);
  const isPoint = (/** @type {unknown} */ point) =>
    Array.isArray(point) && point.length === 2 && point.every(Number.isFinite);
  expect(
    Array.isArray(points) && points.length > 1 && points.every(isPoint),
    "two or more points, each [x, y]",
    points,
  );
  const count = points.length;
  const at = (/** @type {number} */ index) =>
    points[closed ? (index + count) % count : Math.min(Math.max(index, 0), count - 1)];
  // A Catmull-Rom spline: at each point it runs parallel to the line between the neighbours.
  /** @type {(index: number, reach: number) => string} */
  const near = (index, reach) =>
    at(index)
      .map((own, axis) => Number((own + (at(index + 1)[axis] - at(index - 1)[axis]) * reach).toFixed(3)))
      .join(" ");
  const step = (/** @type {number} */ to) =>
    (smooth ? `C${near(to - 1, 1 / 6)} ${near(to, -1 / 6)} ` : "L") + near(to, 0);
  const steps = Array.from({ length: closed && smooth ? count : count - 1 }, (_, index) => step(index + 1));
  return `M${near(0, 0)}${steps.join("")}${closed ? "Z" : ""}`;
}

/** @type {typeof globalThis.pointOnPath} */
export const pointOnPath = (d, share) => ask("along", { d, shares: [share] })[0];
