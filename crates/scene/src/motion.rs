//! Presets at work: the pose of an element, or of a piece of one, at a time.

use std::f64::consts::TAU;

use document::{
    Time,
    model::{self, Content, Heading, Motion, Node, Order, Transition, Unit},
    presets::{Channel, EXIT_SHARE, Mark, Preset, catalogue},
    value::{Clock, Easing, Length, Lerp, Pivot},
};
use expr::Expr;
use kurbo::{Size, Vec2};
use peniko::Color;

use crate::pose::{Manner, Pose};

/// What a motion moves.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Piece {
    pub(crate) unit: Unit,
    pub(crate) index: usize,
    pub(crate) count: usize,
    pub(crate) size: Size,
    pub(crate) em: f64,
    pub(crate) canvas: Size,
    /// Whether cycles must end as the element does.
    pub(crate) seamless: bool,
}

/// A preset as it is set for one piece.
#[derive(Clone, Copy)]
struct Setup<'p> {
    manner: Manner,
    amount: f64,
    piece: &'p Piece,
}

#[derive(Clone, Copy)]
struct Progress {
    seconds: f64,
    plain: f64,
    eased: f64,
}

impl Progress {
    fn new(since: Time, length: Time, easing: Easing) -> Self {
        let plain = share(since, length);
        Self { seconds: since.seconds(), plain, eased: easing.at(plain) }
    }

    fn backwards(self) -> Self {
        Self { plain: 1.0 - self.plain, eased: 1.0 - self.eased, ..self }
    }
}

fn share(since: Time, length: Time) -> f64 {
    if since >= length { 1.0 } else { since.ratio(length).max(0.0) }
}

impl<'p> Setup<'p> {
    fn new(
        preset: Option<&Preset>,
        (direction, amount, origin, color): (Option<Heading>, Option<Length>, Option<Pivot>, Option<Color>),
        piece: &'p Piece,
    ) -> Self {
        let (size, way) = (piece.size, direction.or(preset.map(|preset| preset.direction)).unwrap_or_default().0);
        let amount = preset.map_or(0.0, |preset| {
            let whole = if preset.distance { (way.x * size.width).abs() + (way.y * size.height).abs() } else { 1.0 };
            amount.unwrap_or(preset.amount).resolve(whole, piece.em)
        });
        let origin =
            origin.and_then(|origin| if let Pivot::At(at) = origin { Some(at.resolve(size, piece.em)) } else { None });
        let origin =
            origin.map(|at| Vec2::new(at.x / size.width, at.y / size.height)).filter(|shares| shares.is_finite());
        Self { manner: Manner { way, origin, color }, amount, piece }
    }

    fn turned_round(self) -> Self {
        Self { manner: Manner { way: -self.manner.way, ..self.manner }, ..self }
    }

    fn add_preset<'c>(self, pose: &mut Pose, channels: impl IntoIterator<Item = &'c (Channel, Expr)>, at: Progress) {
        let (Piece { size, canvas, index, .. }, way) = (*self.piece, self.manner.way);
        let slots = [
            at.seconds,
            at.eased,
            at.plain,
            self.amount,
            way.x,
            way.y,
            size.width,
            size.height,
            index as f64,
            canvas.width,
            canvas.height,
        ];
        for (channel, expr) in channels {
            pose.add(*channel, expr.eval(&slots).and_then(|value| value.number()).unwrap_or_default(), self.manner);
        }
    }

    fn pose(self, channels: &[(Channel, Expr)], at: Progress) -> Pose {
        let mut pose = Pose::REST;
        self.add_preset(&mut pose, channels, at);
        pose
    }

    fn channels(self, pose: Option<&model::Pose>) -> [(Channel, f64); 9] {
        let (rest, Piece { size, em, .. }) = (model::Pose::default(), *self.piece);
        let pose = pose.unwrap_or(&rest);
        [
            (Channel::Opacity, pose.opacity.0),
            (Channel::X, pose.x.resolve(size.width, em)),
            (Channel::Y, pose.y.resolve(size.height, em)),
            (Channel::ScaleX, pose.scale.0.x),
            (Channel::ScaleY, pose.scale.0.y),
            (Channel::Rotation, pose.rotation),
            (Channel::RotationX, pose.rotation_x),
            (Channel::RotationY, pose.rotation_y),
            (Channel::Blur, pose.blur.resolve(size.min_side(), em)),
        ]
    }

    /// Adds `strength` of the pose that is `weight` of the way from a motion's `from` to its `to`.
    fn add_written(self, pose: &mut Pose, motion: &Motion, weight: f64, strength: f64) {
        let [rest, from, to] = [None, motion.from.as_ref(), motion.to.as_ref()].map(|pose| self.channels(pose));
        for (((channel, rest), (_, from)), (_, to)) in rest.into_iter().zip(from).zip(to) {
            pose.add(channel, rest.lerp(from.lerp(to, weight), strength), self.manner);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Enter,
    Exit,
    During,
}

/// One of an element's motions, with its preset looked up.
#[derive(Clone, Copy)]
pub(crate) struct Move<'s> {
    motion: &'s Motion,
    preset: Option<&'static Preset>,
    phase: Phase,
    pub(crate) unit: Unit,
}

pub(crate) fn moves(node: &Node) -> impl Iterator<Item = Move<'_>> {
    let phases =
        [(Phase::Enter, &node.motions.enter), (Phase::Exit, &node.motions.exit), (Phase::During, &node.motions.during)];
    phases.into_iter().flat_map(|(phase, motions)| motions.iter().map(move |motion| (phase, motion))).map(
        |(phase, motion)| {
            let presets = if phase == Phase::During { &catalogue().during } else { &catalogue().enter };
            let preset = presets.iter().find(|preset| Some(&preset.name) == motion.preset.as_ref());
            let usual = preset.filter(|_| motion.by == Unit::Whole && matches!(node.content, Content::Text(..)));
            Move { motion, preset, phase, unit: usual.map_or(motion.by, |preset| preset.by) }
        },
    )
}

/// The pose of a piece under some moves. Those of another unit are passed over.
pub(crate) fn pose<'s>(moves: impl IntoIterator<Item = Move<'s>>, clock: &Clock<'_>, piece: &Piece) -> Pose {
    let mut pose = Pose::REST;
    moves.into_iter().filter(|step| step.unit == piece.unit).for_each(|step| _ = step.add_to(&mut pose, clock, piece));
    pose
}

/// When a piece moves.
struct Schedule {
    length: Time,
    /// How long after the first piece it goes.
    lag: Time,
    /// How long after the first the last does.
    last_lag: Time,
}

impl Move<'_> {
    /// Whether it moves what is in a box, given whether that is a picture that fills it.
    pub(crate) fn is_inner(&self, fills: bool) -> bool {
        self.motion.within || fills && self.preset.is_some_and(|preset| preset.inner) && self.motion.to.is_none()
    }

    pub(crate) fn counts(&self) -> bool {
        self.preset.is_some_and(|preset| preset.pose.iter().any(|(channel, _)| *channel == Channel::Count))
    }

    /// For typing behind a cursor, how long ago the last of some pieces came.
    pub(crate) fn since_typed(&self, clock: &Clock<'_>, count: usize) -> Option<Time> {
        let schedule = self.schedule(clock, &Piece { unit: self.unit, count, ..Piece::default() });
        let since = clock.now - self.motion.delay.time(clock) - schedule.last_lag;
        (self.phase == Phase::Enter && self.preset?.mark == Mark::Caret).then_some(since)
    }

    fn schedule(&self, clock: &Clock<'_>, piece: &Piece) -> Schedule {
        let usual = self.preset.map(|preset| preset.duration);
        let length = self.motion.duration.map(|length| length.time(clock)).unwrap_or(match self.phase {
            Phase::Enter => usual.unwrap_or(Time::from_seconds(0.5)),
            Phase::Exit => usual.unwrap_or(Time::from_seconds(0.5)) * EXIT_SHARE,
            Phase::During => usual.unwrap_or_default(),
        });
        // A letter takes no time to type, so a length that is given is for them all.
        let is_typing = usual.is_some_and(|usual| usual.seconds() < 0.01)
            && length.seconds() >= 0.01
            && self.phase != Phase::During
            && self.motion.stagger.is_none();
        let (index, last) = (piece.index as f64, piece.count.saturating_sub(1) as f64);
        let (rank, ranks) = match self.motion.order {
            Order::Forward => (index, last),
            Order::Reverse => (last - index, last),
            Order::Center => ((index - last / 2.0).abs().floor(), (last / 2.0).floor()),
            // Steps of the golden ratio spread evenly, in an order that looks like none.
            Order::Random => (((index + 1.0) * 0.618_033_988_75).fract() * last, last),
        };
        // Pieces that take no time themselves, as in typing, are all pace, and get longer.
        let (usual, whole) = match piece.unit {
            _ if length.seconds() < 0.01 => (0.05, 3.0),
            Unit::Letter => (0.025, 0.8),
            Unit::Word => (0.07, 1.0),
            _ => (0.12, 1.0),
        };
        let (length, stagger) = match self.motion.overlap.map(|overlap| 1.0 - overlap.0).or(is_typing.then_some(1.0)) {
            Some(apart) => (length * (1.0 + ranks * apart).recip(), length * (apart / (1.0 + ranks * apart))),
            None => {
                (length, self.motion.stagger.unwrap_or(Time::from_seconds(f64::min(usual, whole / ranks.max(1.0)))))
            }
        };
        Schedule { length, lag: stagger * rank, last_lag: stagger * ranks }
    }

    /// Nothing while the piece is at rest.
    fn add_to(&self, pose: &mut Pose, clock: &Clock<'_>, piece: &Piece) -> Option<()> {
        let (motion, Schedule { length, lag, last_lag }) = (self.motion, self.schedule(clock, piece));
        let default = if self.phase == Phase::During { Easing::Linear } else { Easing::Out(|u| u.powi(3)) };
        let usual = self.preset.map_or(default, |preset| preset.easing);
        let (easing, delay) = (motion.easing.unwrap_or(usual), motion.delay.time(clock));
        let (since, end) = (clock.now - delay, motion.end.map_or(clock.duration, |end| end.time(clock)));
        let mut setup = Setup::new(self.preset, (motion.direction, motion.amount, motion.origin, motion.color), piece);

        let (at, weight, strength) = match self.phase {
            Phase::Enter => {
                let at = Some(Progress::new(since - lag, length, easing)).filter(|at| at.plain < 1.0)?;
                (at, at.eased, 1.0)
            }
            Phase::Exit => {
                // An exit is an entrance run backwards, and so comes in from the side that it is to leave by.
                setup = setup.turned_round();
                let at = Some(Progress::new(end - delay - (last_lag - lag) - clock.now, length, usual))
                    .filter(|at| at.plain < 1.0)?;
                let eased = motion.easing.map_or(at.eased, |easing| 1.0 - easing.at(1.0 - at.plain));
                (Progress { eased, ..at }, 1.0 - eased, 1.0)
            }
            Phase::During if length <= Time::ZERO => {
                let at = Progress::new(since, end - delay, easing);
                (at, at.eased, 1.0)
            }
            Phase::During if motion.end.is_some() && clock.now >= end => return None,
            Phase::During => {
                let cycles = clock.duration.ratio(length).round().max(1.0);
                let cycle = if piece.seamless { clock.duration * cycles.recip() } else { length };
                let at = Progress::new(if since < Time::ZERO { since } else { (since - lag) % cycle }, cycle, easing);
                // A cycle goes there and back. Between two poses it starts from the middle.
                let (sin, cos) = (at.eased * TAU).sin_cos();
                let weight = if motion.from.is_some() { (1.0 + sin) / 2.0 } else { (1.0 - cos) / 2.0 };
                (at, weight, share(since.min(end - clock.now), motion.ramp))
            }
        };
        pose.is_passing |= self.phase != Phase::During;
        let channels = self.preset.iter().flat_map(|preset| &preset.pose);
        let channels = channels.filter(|(channel, _)| motion.fade || *channel != Channel::Opacity);
        Setup { amount: setup.amount * strength, ..setup }.add_preset(pose, channels, at);
        (motion.from.is_some() || motion.to.is_some()).then(|| setup.add_written(pose, motion, weight, strength))
    }
}

/// The poses of the child that goes out and the one that comes in, `since` the start of a transition.
pub(crate) fn transition_poses(transition: &Transition, since: Time, piece: &Piece) -> [Pose; 2] {
    let Transition { preset: model::TransitionName(preset), direction, amount, origin, color, easing, .. } =
        *transition;
    let setup = Setup::new(Some(preset), (direction, amount, origin, color), piece);
    let at = Progress::new(since, transition.overlap(), easing.unwrap_or(preset.easing));
    [setup.turned_round().pose(&preset.outgoing, at.backwards()), setup.pose(&preset.pose, at)]
}

/// The pose of a piece of a caption, `since` it began to be said, and `after` the next word did if that has.
pub(crate) fn caption_pose(style: &Preset, since: Time, after: Option<Time>, piece: &Piece) -> Pose {
    let setup = Setup::new(Some(style), Default::default(), piece);
    match after.filter(|_| !style.outgoing.is_empty()) {
        Some(after) => setup.pose(&style.outgoing, Progress::new(after, style.duration, style.easing).backwards()),
        None => setup.pose(&style.pose, Progress::new(since, style.duration, style.easing)),
    }
}
