//! How light and how busy a photo is behind words, and the shade that they then need.

use std::f64::consts::PI;

use document::Json;
use kurbo::{Point, Rect, Size};
use serde_json::json;

use crate::{Media, rounded};

/// The lightest grey that light words can be read on, and the darkest for dark ones, from 0 to 1.
pub(crate) const SHADED: f32 = 0.39;
pub(crate) const LIT: f32 = 0.62;

/// What lies behind a part of the canvas.
pub(crate) struct Ground {
    pub(crate) darkest: f64,
    pub(crate) lightest: f64,
    pub(crate) mean: f64,
    /// How much detail it has and how near the subject is, from 0 up.
    pub(crate) cost: f64,
}

impl Media {
    /// Judges a part of a canvas that it covers.
    pub(crate) fn behind(&self, rect: Rect, canvas: Size) -> Ground {
        let size = self.size * (canvas.width / self.size.width).max(canvas.height / self.size.height);
        let start =
            |whole: f64, seen: f64, focus: f64| (seen / 2.0 - whole * focus).clamp((seen - whole).min(0.0), 0.0);
        let origin = Point::new(
            start(size.width, canvas.width, self.focus[0]),
            start(size.height, canvas.height, self.focus[1]),
        );
        let side = self.tones.len().isqrt();
        let cell = |index: usize| {
            let cell = size / side as f64;
            Rect::from_origin_size(
                origin + (cell.width * (index % side) as f64, cell.height * (index / side) as f64),
                cell,
            )
        };
        // A photo drifts, so what is near counts too.
        let near = self.tones.iter().enumerate().filter(|(index, _)| cell(*index).overlaps(rect.inflate(2.0, 2.0)));
        let tones: Vec<_> = near.map(|(_, tones)| *tones).collect();
        let subject = origin + (size.width * self.focus[0], size.height * self.focus[1]);
        let gap = (subject - Point::new(subject.x.clamp(rect.x0, rect.x1), subject.y.clamp(rect.y0, rect.y1))).length();
        let detail = tones.iter().map(|[dark, light]| light - dark).sum::<f64>() / tones.len().max(1) as f64;
        Ground {
            darkest: tones.iter().map(|tones| tones[0]).reduce(f64::min).unwrap_or(0.0),
            lightest: tones.iter().map(|tones| tones[1]).reduce(f64::max).unwrap_or(1.0),
            mean: tones.iter().map(|[dark, light]| (dark + light) / 2.0).sum::<f64>() / tones.len().max(1) as f64,
            cost: detail + 0.16 * (1.0 - gap / 20.0).max(0.0),
        }
    }
}

/// Ink that brings a grey down to where words can be read. It is whole for a share of the way in a direction, and then thins out.
pub(crate) fn scrim(lightest: f64, fade: Option<(u32, f64)>) -> Json {
    const INK: f64 = 0.13;
    let depth = ((lightest - f64::from(SHADED)) / (lightest - INK)).clamp(0.2, 1.0);
    let Some((angle, from)) = fade else {
        return json!({ "type": "rect", "fill": "{{ink}}", "opacity": rounded(depth) });
    };
    let stop = |alpha: f64, at: f64| format!("#000000{:02x} {:.0}%", (alpha.min(0.94) * 255.0) as u8, at * 100.0);
    // Eased, since the end of a straight ramp shows as an edge.
    let eased = (0..=5).map(|step| f64::from(step) / 5.0);
    let eased = eased.map(|share| stop(depth * (1.0 + (share * PI).cos()) / 2.0, from + share * 0.26));
    let stops: Vec<_> = [stop(depth + 0.2, 0.0)].into_iter().chain(eased).collect();
    json!({ "type": "rect", "name": "Shade", "fill": format!("linear-gradient({angle}deg, {})", stops.join(", ")), "overlay": "{{ink}}" })
}
