// Whether two pictures show the same thing; a score of 1 or less passes. Both are blurred 3x3, and a pixel's error is how far
// it lies outside the other's 3x3 neighbourhood, which forgives anti-aliasing and a shift of one pixel.
const WHOLE_LIMIT = 0.02; // error as a share of the ink
const SPOT_LIMIT = 8;     // wrong pixels allowed in any one window
const WRONG = 32;         // error (of 255) above which a pixel is wrong
const WINDOW = 12;        // pixels a side
const NOISE = 2;          // error (of 255) put down to rounding
const INK_FLOOR = 1020;   // four full pixels, so two empty pictures do not divide by zero

// Four premultiplied channels; flattened onto `over` ([r, g, b]) when given. The outermost
// pixels copy their inner neighbours, since players differ in how they round the frame's edge.
function channels({ data, width: w, height: h }, over) {
  const inner = (v, size) => size < 3 ? v : Math.min(Math.max(v, 1), size - 2);
  return [0, 1, 2, 3].map(c => {
    const plane = new Float32Array(w * h);
    for (let y = 0, i = 0; y < h; y++) {
      for (let x = 0, row = inner(y, h) * w; x < w; x++, i++) {
        const from = 4 * (row + inner(x, w)), alpha = data[from + 3] / 255;
        plane[i] = c < 3 ? data[from + c] * alpha + (over ? over[c] * (1 - alpha) : 0) : over ? 255 : 255 * alpha;
      }
    }
    return plane;
  });
}

// Each pixel's 3x3 neighbourhood reduced to its mean, lowest or highest value.
function around(plane, w, h, mode) {
  const pick = (a, b, c) => mode === 'mean' ? (a + b + c) / 3 : mode === 'low' ? Math.min(a, b, c) : Math.max(a, b, c);
  const rows = new Float32Array(w * h), out = new Float32Array(w * h);
  for (let y = 0, i = 0; y < h; y++)
    for (let x = 0; x < w; x++, i++) rows[i] = pick(plane[x ? i - 1 : i], plane[i], plane[x < w - 1 ? i + 1 : i]);
  for (let y = 0, i = 0; y < h; y++)
    for (let x = 0; x < w; x++, i++) out[i] = pick(rows[y ? i - w : i], rows[i], rows[y < h - 1 ? i + w : i]);
  return out;
}

// How much is drawn: the summed distance from the picture's commonest colour.
function ink([r, g, b, a]) {
  const counts = new Map();
  let ground = 0, best = 0, total = 0;
  for (let i = 0; i < r.length; i += 7) {
    const key = r[i] << 24 | g[i] << 16 | b[i] << 8 | a[i], count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    if (count > best) { best = count; ground = i; }
  }
  for (let i = 0; i < r.length; i++)
    total += Math.max(Math.abs(r[i] - r[ground]), Math.abs(g[i] - g[ground]), Math.abs(b[i] - b[ground]), Math.abs(a[i] - a[ground]));
  return total;
}

export function compare(first, second, over) {
  const { width: w, height: h } = first;
  if (second.width !== w || second.height !== h) throw new Error(`sizes differ: ${w}x${h} and ${second.width}x${second.height}`);
  const A = channels(first, over), B = channels(second, over), error = new Float32Array(w * h);
  for (let c = 0; c < 4; c++) {
    const a = around(A[c], w, h, 'mean'), b = around(B[c], w, h, 'mean');
    for (const [own, other] of [[a, b], [b, a]]) {
      const low = around(other, w, h, 'low'), high = around(other, w, h, 'high');
      for (let i = 0; i < w * h; i++) error[i] = Math.max(error[i], low[i] - own[i], own[i] - high[i]);
    }
  }
  // sums[y][x]: wrong pixels above and to the left of that corner.
  const stride = w + 1, sums = new Int32Array(stride * (h + 1));
  let total = 0, spot = 0, at = [0, 0];
  for (let y = 1; y <= h; y++) {
    for (let x = 1; x <= w; x++) {
      const e = error[(y - 1) * w + x - 1], i = y * stride + x;
      if (e > NOISE) total += e;
      sums[i] = (e > WRONG) + sums[i - 1] + sums[i - stride] - sums[i - stride - 1];
      const left = Math.max(0, x - WINDOW), top = Math.max(0, y - WINDOW);
      const inside = sums[i] - sums[y * stride + left] - sums[top * stride + x] + sums[top * stride + left];
      if (inside > spot) { spot = inside; at = [left, top]; }
    }
  }
  const drawn = Math.max(ink(A), ink(B)), whole = total / (drawn + INK_FLOOR);
  return { score: Math.max(whole / WHOLE_LIMIT, spot / SPOT_LIMIT), whole, spot, at, ink: drawn / 255 };
}
