//! A guess at a picture's subject: the place that is sharp, near the middle, and unlike the edges in colour.
//! It knows nothing of faces or objects.

use frame::Picture;

/// The picture is judged in this many cells each way.
const CELLS: usize = 24;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// Brightness and two opponent colours.
    color: [f64; 3],
    detail: f64,
}

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

fn cells(picture: &Picture) -> Vec<Cell> {
    let color = |x: u32, y: u32| {
        let [r, g, b, _] = picture.pixel(x.min(picture.width - 1), y.min(picture.height - 1)).map(f64::from);
        [(r + g + b) / 4.0, r - g, (r + g) / 4.0 - b / 2.0]
    };
    let span = |cell: usize, side: u32| {
        let start = cell as u32 * side / CELLS as u32;
        start..((cell as u32 + 1) * side / CELLS as u32).max(start + 1)
    };
    let cell = |index: usize| {
        let (columns, rows) = (span(index % CELLS, picture.width), span(index / CELLS, picture.height));
        let (mut cell, count) = (Cell::default(), (columns.len() * rows.len()) as f64);
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let here = color(x, y);
            cell.color = std::array::from_fn(|axis| cell.color[axis] + here[axis] / count);
            cell.detail += (distance(here, color(x + 1, y)) + distance(here, color(x, y + 1))) / count;
        }
        cell
    };
    (0..CELLS * CELLS).map(cell).collect()
}

/// The likely subject, as shares of the width and the height.
pub(crate) fn focus(picture: &Picture) -> [f64; 2] {
    let cells = cells(picture);
    let place = |index: usize| [index % CELLS, index / CELLS].map(|cell| (cell as f64 + 0.5) / CELLS as f64);
    let apart = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    let is_edge = |index: usize| [index % CELLS, index / CELLS].iter().any(|cell| [0, CELLS - 1].contains(cell));
    let edge: Vec<_> = (0..cells.len()).filter(|index| is_edge(*index)).map(|index| cells[index].color).collect();
    let interest = |(index, cell): (usize, &Cell)| {
        // Not the very nearest, so that a subject may touch the edge.
        let mut distances: Vec<_> = edge.iter().map(|color| distance(*color, cell.color)).collect();
        let unlike = *distances.select_nth_unstable_by(edge.len() / 6, f64::total_cmp).1;
        (unlike + 4.0) * (cell.detail + 2.0).sqrt() * (-(apart(place(index), [0.5, 0.5]) / 0.45).powi(2)).exp()
    };
    let interest: Vec<_> = cells.iter().enumerate().map(interest).collect();
    let weights = |center: [f64; 2]| {
        interest.iter().enumerate().map(move |(index, value)| {
            (place(index), value * value * (-(apart(place(index), center) / 0.16).powi(2)).exp())
        })
    };
    let total = |center: [f64; 2]| weights(center).map(|(_, weight)| weight).sum::<f64>();
    let best = (0..cells.len()).map(|index| (total(place(index)), place(index))).max_by(|a, b| a.0.total_cmp(&b.0));
    // From the best cell to the middle of what is around it.
    let middle = |center: [f64; 2]| {
        [0, 1].map(|axis| weights(center).map(|(at, weight)| at[axis] * weight).sum::<f64>() / total(center))
    };
    (0..4).fold(best.unwrap_or_default().1, |center, _| middle(center))
}

/// For each cell of a square grid over a picture, row by row, its darkest and its lightest grey as a hexadecimal digit each.
pub(crate) fn tones(picture: &Picture) -> String {
    const SIDE: u32 = 16;
    let grey = |[r, g, b, _]: [u8; 4]| {
        let squares = [(r, 0.2126), (g, 0.7152), (b, 0.0722)].map(|(part, weight)| f64::from(part).powi(2) * weight);
        squares.iter().sum::<f64>().sqrt() / 17.0
    };
    let span = |cell: u32, side: u32| cell * side / SIDE..((cell + 1) * side / SIDE).max(cell * side / SIDE + 1);
    let cell = |index: u32| {
        let (columns, rows) = (span(index % SIDE, picture.width), span(index / SIDE, picture.height));
        let mut greys: Vec<_> = rows.flat_map(|y| columns.clone().map(move |x| grey(picture.pixel(x, y)))).collect();
        greys.sort_by(f64::total_cmp);
        // Specks hide no letter.
        let specks = greys.len() / 16;
        format!("{:x}{:x}", greys[specks] as u8, greys[greys.len() - 1 - specks].ceil().min(15.0) as u8)
    };
    (0..SIDE * SIDE).map(cell).collect()
}

/// The mean of the colours of the commonest hue, where vivid ones count for more.
pub(crate) fn main_color(picture: &Picture) -> String {
    let mut sums = [([0.0; 3], 0.0); 8];
    for (x, y) in (0..picture.height).flat_map(|y| (0..picture.width).map(move |x| (x, y))) {
        let [r, g, b, _] = picture.pixel(x, y);
        // The order of the channels tells the sixth of the colour wheel.
        let (sum, weight) = &mut sums[usize::from(r > g) + 2 * usize::from(g > b) + 4 * usize::from(b > r)];
        let chroma = f64::from(r.max(g).max(b) - r.min(g).min(b)).powi(2) + 1.0;
        *sum = std::array::from_fn(|channel| sum[channel] + f64::from([r, g, b][channel]) * chroma);
        *weight += chroma;
    }
    let (sum, weight) = sums.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
    let [r, g, b] = sum.map(|channel| (channel / weight).round() as u8);
    format!("#{r:02x}{g:02x}{b:02x}")
}
