//! Pictures of a document for an agent or a person to look at.

use document::Time;
use frame::Picture;
use rayon::prelude::*;
use render::{Cell, Grid};
use scene::Scene;

use crate::{Compiled, Error, Result, Studio, output::moment};

/// The most frames on one sheet.
const MOST: usize = 48;

/// Which frames go on a sheet.
#[derive(Debug, Clone, Default)]
pub struct Filmstrip {
    /// Their times in seconds. If there are none, frames are spread evenly.
    pub times: Vec<f64>,
    /// How many to spread. Default 8.
    pub frames: Option<u32>,
}

impl Filmstrip {
    /// Models scale anything larger down before they look at it.
    pub(crate) const SIDE: u32 = 1568;

    pub(crate) fn moments(&self, scene: &Scene) -> Result<Vec<Time>> {
        let count = self.frames.unwrap_or(8);
        if self.times.len() > MOST || !(1..=MOST).contains(&(count as usize)) {
            return Err(Error::arguments(format!("a sheet holds 1 to {MOST} frames")));
        }
        if !self.times.is_empty() {
            return self.times.iter().map(|seconds| moment(scene, *seconds)).collect();
        }
        // The middle of each share, since the first frame is often empty.
        let (frames, count) = (scene.frame_count(), count.min(scene.frame_count()));
        Ok((0..count).map(|index| scene.composition().fps.time_of((2 * index + 1) * frames / (2 * count))).collect())
    }
}

impl Studio {
    /// Paints frames of a document in turn, and returns what `look` makes of each.
    pub fn paint_each<T>(
        &self,
        compiled: &Compiled,
        frames: &[frame::Frame],
        look: impl FnMut(&Picture) -> T,
    ) -> Result<Vec<T>> {
        Ok(self.renderer.paint_each(&compiled.production, frames, look)?.0)
    }

    /// A sheet of frames, each labelled with its time and its scene.
    pub fn filmstrip(&self, compiled: &Compiled, filmstrip: &Filmstrip) -> Result<Picture> {
        compiled.check()?;
        let (scene, moments) = (compiled.scene(), filmstrip.moments(compiled.scene())?);
        let grid =
            Grid::new(moments.len(), (scene.composition().width, scene.composition().height), 1, Filmstrip::SIDE);
        let cell = |time: Time| {
            let label = format!(
                "{:.2} s{}",
                time.seconds(),
                scene_at(scene, time).map(|name| format!(" · {name}")).unwrap_or_default()
            );
            Ok(Cell {
                picture: self.renderer.still(&compiled.production, time, grid.cell)?,
                label: vec![label],
                ..Cell::default()
            })
        };
        Ok(grid.sheet(moments.into_par_iter().map(cell).collect::<Result<_>>()?, "black"))
    }
}

/// What edits call the child of the outermost sequence that shows at a time.
fn scene_at(scene: &Scene, time: Time) -> Option<String> {
    let scenes = scene.composition().scenes();
    let place = scenes
        .iter()
        .rposition(|node| scene.spans()[*node].showing.is_some_and(|[start, end]| start <= time && time < end))?;
    let node = &scene.composition().nodes[scenes[place]];
    Some(node.identity.id.clone().filter(|_| node.copy.is_none()).unwrap_or_else(|| format!("scene:{}", place + 1)))
}
