//! An artboard with timelines played on it: each property's value at each of some even steps of time.

use std::cell::Cell;

use kurbo::Affine;

use super::{
    file::{Board, Item, Timeline, nth},
    keys::{Property, board, kind, node, stick, time},
    timeline::{between, way},
};
use crate::{Result, export::curve::Way, refuse};

/// How deep an artboard's objects may nest.
const DEEPEST: usize = 250;
/// The most numbers that one import works out.
const WORK: usize = 150_000_000;

/// The steps of time that an import looks at, and the work that it has left.
pub(super) struct Steps {
    pub(super) count: usize,
    pub(super) seconds: f64,
    spent: Cell<usize>,
}

impl Steps {
    pub(super) fn new(count: usize, seconds: f64) -> Self {
        Self { count, seconds, spent: Cell::new(0) }
    }

    /// Whether there is room for so much more work.
    pub(super) fn afford(&self, work: usize) -> bool {
        self.spent.set(self.spent.get().saturating_add(work));
        self.spent.get() <= WORK
    }

    pub(super) fn spend(&self, work: usize) -> Result<()> {
        if self.afford(work) { Ok(()) } else { too_heavy() }
    }
}

pub(super) fn too_heavy<T>() -> Result<T> {
    refuse(
        "limit",
        "the artboard has too many objects for so long a timeline; choose a shorter one with `animation`, or set a work area",
    )
}

/// Values at each step. One value stands for all.
pub(super) fn at<T: Copy>(series: &[T], step: usize) -> T {
    series[step.min(series.len() - 1)]
}

/// A timeline, with the frame that it is at and how much it counts at each step.
pub(super) struct Play<'f> {
    pub(super) timeline: &'f Timeline,
    pub(super) frames: Vec<f64>,
    pub(super) mix: Vec<f64>,
}

/// Two keyframes of the file, as the steps that they fall on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stretch {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) way: Way,
}

/// One property of one object over time.
pub(super) struct Column {
    pub(super) key: u32,
    /// Not a number where no timeline has said.
    values: Vec<f64>,
    pub(super) stretches: Vec<Stretch>,
}

pub(super) struct Stage<'f> {
    pub(super) board: &'f Board,
    pub(super) steps: &'f Steps,
    /// The artboard has none, and nor has what is not part of it.
    pub(super) parents: Vec<Option<usize>>,
    pub(super) children: Vec<Vec<usize>>,
    pub(super) columns: Vec<Vec<Column>>,
    /// From each object's own coordinates to the artboard's.
    pub(super) worlds: Vec<Vec<Affine>>,
    /// Whether constraints move it, so that its own properties do not say where it is.
    pub(super) is_constrained: Vec<bool>,
}

impl<'f> Stage<'f> {
    pub(super) fn new(board: &'f Board, plays: &[Play<'f>], steps: &'f Steps) -> Result<Self> {
        let count = board.items.len();
        steps.spend(count * 200)?;
        let parent = |(index, item): (usize, &Item)| {
            let is_easing = [kind::CUBIC_EASE, kind::CUBIC_VALUE, kind::ELASTIC].contains(&item.kind);
            Some(item.get(node::PARENT) as usize).filter(|parent| index > 0 && *parent < count && !is_easing)
        };
        let mut stage = Self {
            board,
            steps,
            parents: board.items.iter().enumerate().map(parent).collect(),
            children: vec![Vec::new(); count],
            columns: (0..count).map(|_| Vec::new()).collect(),
            worlds: vec![vec![Affine::IDENTITY]; count],
            is_constrained: vec![false; count],
        };
        for index in 1..count {
            steps.spend(0)?;
            match stage.lineage(index).take(DEEPEST).enumerate().last() {
                Some((depth, _)) if depth + 1 == DEEPEST => {
                    let message = format!(
                        "the artboard's objects lie within themselves, or more than {DEEPEST} deep; export it again"
                    );
                    return refuse("cycle", message);
                }
                Some((_, 0)) => stage.children[stage.parents[index].unwrap_or_default()].push(index),
                _ => {}
            }
        }
        plays.iter().try_for_each(|play| stage.play(play))?;
        for joystick in stage.within(0, &[kind::JOYSTICK]) {
            stage.steer(joystick)?;
        }
        stage.settle()?;
        Ok(stage)
    }

    fn play(&mut self, Play { timeline, frames, mix }: &Play<'_>) -> Result<()> {
        let count = frames.len().max(mix.len());
        for track in
            timeline.tracks.iter().filter(|track| !track.keyframes.is_empty() && track.object < self.parents.len())
        {
            let count = if track.keyframes.len() == 1 { mix.len() } else { count };
            self.steps.spend(count * 8 + 8)?;
            let (own, columns) = (self.board.items[track.object].given(track.key), &mut self.columns[track.object]);
            let before =
                columns.iter().position(|column| column.key == track.key).map(|place| columns.swap_remove(place));
            let before = before.map_or(vec![own.unwrap_or(f64::NAN)], |column| column.values);
            let (mut column, mut last) = (Column { key: track.key, values: Vec::new(), stretches: Vec::new() }, None);
            for step in 0..count.max(before.len()) {
                let frame = (at(frames, step) * 1e6).round() / 1e6;
                let frame = if timeline.item.is(time::QUANTIZE) { frame.floor() } else { frame };
                let (old, new, mix) = (at(&before, step), track.at(frame, self.board), at(mix, step));
                let usual =
                    if [node::SCALE_X.0, node::SCALE_Y.0, node::OPACITY.0].contains(&track.key) { 1.0 } else { 0.0 };
                column.values.push(match mix {
                    ..=0.0 => old,
                    1.0.. => new,
                    _ => between(track.key, if old.is_nan() { usual } else { old }, new, mix),
                });
                let place = track.place(frame);
                if track.keyframes[place].frame == frame && last.is_none_or(|(before, _)| before != place) {
                    let stretch = last.filter(|(before, _)| before + 1 == place).and_then(|(before, from)| {
                        Some(Stretch {
                            from,
                            to: step,
                            way: way(&track.keyframes[before], &track.keyframes[place], self.board)?,
                        })
                    });
                    column.stretches.extend(stretch);
                    last = Some((place, step));
                }
            }
            if column.values.iter().all(|value| value.to_bits() == column.values[0].to_bits()) {
                column.values.truncate(1);
            }
            columns.push(column);
        }
        Ok(())
    }

    /// A joystick scrubs through one timeline each way.
    fn steer(&mut self, joystick: usize) -> Result<()> {
        let handle = self.link(joystick, stick::HANDLE, 0);
        if handle.is_some() {
            self.settle()?;
        }
        let axes = [
            (stick::X_TIMELINE, [stick::X, stick::LEFT, stick::WIDTH, stick::ORIGIN_X]),
            (stick::Y_TIMELINE, [stick::Y, stick::TOP, stick::HEIGHT, stick::ORIGIN_Y]),
        ];
        for (axis, (timeline, properties)) in axes.into_iter().enumerate() {
            let Some(timeline) = nth(&self.board.timelines, self.get(joystick, timeline, 0)) else { continue };
            self.steps.spend(self.steps.count * 10)?;
            let frame = |step| {
                let [own, corner, size, origin] = properties.map(|property| self.get(joystick, property, step));
                let tilt = handle.map_or(own, |handle| {
                    let place = (self.outer(joystick, step).inverse() * self.world(handle, step)).translation();
                    (([place.x, place.y][axis] - corner) / size + origin) * 2.0 - 1.0
                });
                let is_inverted = self.get(joystick, stick::FLAGS, 0) as u8 >> axis & 1 == 1;
                (1.0 + if is_inverted { -tilt } else { tilt }) / 2.0 * timeline.span().1
            };
            self.play(&Play { timeline, frames: (0..self.steps.count).map(frame).collect(), mix: vec![1.0] })?;
        }
        Ok(())
    }

    /// The timelines that an object plays on the artboard that it nests.
    pub(super) fn nested_plays(&self, host: usize, inner: &'f Board) -> Vec<Play<'f>> {
        let play = |player: usize| {
            let timeline = nth(&inner.timelines, self.get(player, board::TIMELINE, 0))?;
            self.steps.afford(self.steps.count * 10).then_some(())?;
            let mut passed = 0.0;
            let frame = |step| match self.kind(player) {
                kind::NESTED_REMAP => timeline.looped(self.get(player, board::TIME, step) * timeline.span().1),
                _ => {
                    let (frame, speed) = (timeline.looped(passed), self.get(player, board::SPEED, step));
                    let rate = speed * timeline.item.get(time::SPEED).abs() * timeline.fps() * self.steps.seconds;
                    let runs = self.is(player, board::PLAYS, step) && !self.is(host, board::PAUSED, step);
                    passed += if runs { rate * self.get(host, board::HOST_SPEED, step) } else { 0.0 };
                    frame
                }
            };
            let steps = if self.moves(player) { self.steps.count } else { 1 };
            let mix = (0..steps).map(|step| self.get(player, board::MIX, step)).collect();
            Some(Play { timeline, frames: (0..self.steps.count).map(frame).collect(), mix })
        };
        self.parts(host, &[kind::NESTED_PLAY, kind::NESTED_REMAP]).filter_map(play).collect()
    }

    pub(super) fn kind(&self, object: usize) -> u32 {
        self.board.items[object].kind
    }

    pub(super) fn get(&self, object: usize, property: Property, step: usize) -> f64 {
        let played =
            self.columns[object].iter().find(|column| column.key == property.0).map(|column| at(&column.values, step));
        played.filter(|value| !value.is_nan()).unwrap_or_else(|| self.board.items[object].get(property))
    }

    pub(super) fn is(&self, object: usize, property: Property, step: usize) -> bool {
        self.get(object, property, step) != 0.0
    }

    /// The object that a property names.
    pub(super) fn link(&self, object: usize, property: Property, step: usize) -> Option<usize> {
        let id = self.get(object, property, step);
        nth(&self.parents, id).map(|_| id as usize)
    }

    /// Whether a property changes with time.
    pub(super) fn varies(&self, object: usize, property: Property) -> bool {
        self.columns[object].iter().any(|column| column.key == property.0 && column.values.len() > 1)
    }

    /// Whether anything of an object's own does.
    pub(super) fn moves(&self, object: usize) -> bool {
        self.is_constrained[object] && self.worlds[object].len() > 1
            || self.columns[object].iter().any(|column| column.values.len() > 1)
    }

    /// An object, its parent and so on, to the artboard.
    pub(super) fn lineage(&self, object: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(object), |object| self.parents[*object]).inspect(|_| _ = self.steps.afford(1))
    }

    /// The children of some types.
    pub(super) fn parts(&self, object: usize, kinds: &[u32]) -> impl Iterator<Item = usize> + Clone {
        self.children[object].iter().copied().filter(|child| kinds.contains(&self.kind(*child)))
    }

    /// An object and all within it.
    pub(super) fn subtree(&self, object: usize) -> Vec<usize> {
        let (mut all, mut next) = (vec![object], 0);
        while let Some(object) = all.get(next) {
            all.extend_from_slice(&self.children[*object]);
            next += 1;
        }
        self.steps.afford(all.len());
        all
    }

    /// Those of them of some types, in the file's order.
    pub(super) fn within(&self, object: usize, kinds: &[u32]) -> Vec<usize> {
        let mut found = self.subtree(object);
        found.retain(|object| kinds.contains(&self.kind(*object)));
        found.sort_unstable();
        found
    }

    /// Whether each solo around an object has chosen it.
    pub(super) fn is_chosen(&self, object: usize, step: usize) -> bool {
        self.lineage(object).all(|object| {
            self.parents[object].is_none_or(|parent| {
                self.kind(parent) != kind::SOLO || self.link(parent, node::SOLOIST, step) == Some(object)
            })
        })
    }
}
