//! Presets at work: the pose of an element, or of a piece of one, at a time.

use document::{
    Time,
    model::{self, Content, Heading, Motion, Node, Order, Transition, Unit},
    presets::{Channel, EXIT_SHARE, Preset, catalogue},
    value::{Clock, Easing, Lerp},
};
use expr::Expr;
use frame::{Blend, Effect, Geometry, Op};
use kurbo::{Affine, Circle, Point, Rect, Shape, Size, Vec2};

/// Far enough to stand for "no edge on this side".
const FAR: f64 = 1e5;

/// A difference from the resting state.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Pose {
    opacity: f64,
    shift: Vec2,
    scale: Vec2,
    degrees: f64,
    blur: Vec2,
    /// The share that shows, and the way that its edge travels.
    reveal: Option<(f64, Vec2)>,
    iris: f64,
    hole: f64,
    masked: bool,
    pub(crate) draw: f64,
}

impl Pose {
    pub(crate) const REST: Self = Self {
        opacity: 1.0,
        shift: Vec2::ZERO,
        scale: Vec2::new(1.0, 1.0),
        degrees: 0.0,
        blur: Vec2::ZERO,
        reveal: None,
        iris: 1.0,
        hole: 0.0,
        masked: false,
        draw: 1.0,
    };

    pub(crate) fn scaled(factor: f64) -> Self {
        Self { scale: Vec2::splat(factor), ..Self::REST }
    }

    fn add(&mut self, channel: Channel, value: f64, way: Vec2) {
        match channel {
            Channel::Opacity => self.opacity *= value.clamp(0.0, 1.0),
            Channel::X => self.shift.x += value,
            Channel::Y => self.shift.y += value,
            Channel::Scale => self.scale *= value,
            Channel::ScaleX => self.scale.x *= value,
            Channel::ScaleY => self.scale.y *= value,
            Channel::Rotation => self.degrees += value,
            Channel::Blur => self.blur += Vec2::splat(value.max(0.0)),
            Channel::BlurX => self.blur.x += value.max(0.0),
            Channel::BlurY => self.blur.y += value.max(0.0),
            Channel::Reveal => self.reveal = Some((value, way)).filter(|_| value < 1.0),
            Channel::Iris => self.iris = self.iris.min(value),
            Channel::Hole => self.hole = self.hole.max(value),
            Channel::Mask => self.masked |= value != 0.0,
            Channel::Draw => self.draw = self.draw.min(value.max(0.0)),
        }
    }

    fn add_preset(&mut self, channels: &[(Channel, Expr)], at: Progress, amount: f64, piece: &Piece) {
        let Piece { size, canvas, index, .. } = *piece;
        let slots = [
            at.seconds,
            at.eased,
            at.plain,
            amount,
            at.way.x,
            at.way.y,
            size.width,
            size.height,
            index as f64,
            canvas.width,
            canvas.height,
        ];
        for (channel, expr) in channels {
            self.add(*channel, expr.eval(&slots).and_then(|value| value.number()).unwrap_or_default(), at.way);
        }
    }

    fn add_written(&mut self, pose: &model::Pose, weight: f64, piece: &Piece) {
        let channels = [
            (Channel::Opacity, 1.0, pose.opacity.0),
            (Channel::X, 0.0, pose.x.resolve(piece.size.width, piece.em)),
            (Channel::Y, 0.0, pose.y.resolve(piece.size.height, piece.em)),
            (Channel::Scale, 1.0, pose.scale),
            (Channel::Rotation, 0.0, pose.rotation),
            (Channel::Blur, 0.0, pose.blur.resolve(piece.size.min_side(), piece.em)),
        ];
        channels
            .into_iter()
            .for_each(|(channel, rest, away)| self.add(channel, Lerp::lerp(rest, away, weight), Vec2::ZERO));
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.opacity <= 0.0
            || self.iris <= 0.0
            || self.hole >= 1.0
            || self.reveal.is_some_and(|(share, _)| share <= 0.0)
    }

    pub(crate) fn transform(&self, pivot: Point) -> Affine {
        if (self.scale, self.degrees) == (Self::REST.scale, 0.0) {
            return Affine::translate(self.shift);
        }
        let turn = Affine::rotate(self.degrees.to_radians()).pre_scale_non_uniform(self.scale.x, self.scale.y);
        turn.pre_translate(-pivot.to_vec2()).then_translate(pivot.to_vec2() + self.shift)
    }

    /// Does to a picture all that is not a transform. `rest` and `posed` carry `rect` into the frame without the
    /// pose and with it, and a mask is `bleed` larger than `rect`.
    pub(crate) fn finish(&self, mut ops: Vec<Op>, rect: Rect, [rest, posed]: [Affine; 2], bleed: f64) -> Vec<Op> {
        if self.is_hidden() {
            return Vec::new();
        }
        let clip = |ops, geometry: Geometry, transform| Op::apply(ops, Effect::Clip { geometry, transform });
        let circle =
            |share: f64| Circle::new(rect.center(), share * rect.size().to_vec2().length() / 2.0).to_path(0.05);
        if let Some((share, way)) = self.reveal {
            let open = rect.inflate(FAR, FAR);
            let shown = match (way.x, way.y) {
                (1.0, _) => Rect { x1: rect.x0 + rect.width() * share, ..open },
                (-1.0, _) => Rect { x0: rect.x1 - rect.width() * share, ..open },
                (_, 1.0) => Rect { y1: rect.y0 + rect.height() * share, ..open },
                _ => Rect { y0: rect.y1 - rect.height() * share, ..open },
            };
            ops = clip(ops, Geometry::Rect(shown), posed);
        }
        if self.iris < 1.0 {
            ops = clip(ops, circle(self.iris).into(), posed);
        }
        if self.hole > 0.0 {
            let mut around = rect.inflate(FAR, FAR).to_path(0.0);
            around.extend(circle(self.hole).reverse_subpaths());
            ops = clip(ops, around.into(), posed);
        }
        if self.blur != Vec2::ZERO {
            ops = Op::apply(ops, Effect::Blur { sigma: self.blur * rest.determinant().abs().sqrt() });
        }
        if self.masked {
            ops = clip(ops, Geometry::Rect(rect.inflate(bleed, bleed)), rest);
        }
        if self.opacity < 1.0 {
            Op::apply(ops, Effect::Composite { opacity: self.opacity as f32, blend: Blend::NORMAL })
        } else {
            ops
        }
    }

    /// The opacity, if the pose is nothing but a fade.
    pub(crate) fn fade(&self) -> Option<f64> {
        (Self { opacity: 1.0, ..*self } == Self::REST).then_some(self.opacity)
    }
}

/// What a motion moves.
#[derive(Debug, Clone, Copy)]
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

#[derive(Clone, Copy)]
struct Progress {
    seconds: f64,
    plain: f64,
    eased: f64,
    way: Vec2,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Enter,
    Exit,
    During,
}

fn way(heading: Heading) -> Vec2 {
    match heading {
        Heading::Up => Vec2::new(0.0, -1.0),
        Heading::Down => Vec2::new(0.0, 1.0),
        Heading::Left => Vec2::new(-1.0, 0.0),
        Heading::Right => Vec2::new(1.0, 0.0),
    }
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
    for step in moves.into_iter().filter(|step| step.unit == piece.unit) {
        let Some(at) = step.progress(clock, piece) else { continue };
        if let Some(preset) = step.preset {
            let whole = if !preset.distance {
                1.0
            } else if at.way.x == 0.0 {
                piece.size.height
            } else {
                piece.size.width
            };
            pose.add_preset(
                &preset.pose,
                at,
                step.motion.amount.unwrap_or(preset.amount).resolve(whole, piece.em),
                piece,
            );
        }
        if let Some(written) = step.motion.from.as_ref().or(step.motion.to.as_ref()) {
            let weight = match step.phase {
                Phase::Enter | Phase::Exit => 1.0 - at.eased,
                // A cycle goes there and back.
                Phase::During if step.length() > Time::ZERO => (1.0 - (at.eased * std::f64::consts::TAU).cos()) / 2.0,
                Phase::During => at.eased,
            };
            pose.add_written(written, weight, piece);
        }
    }
    pose
}

impl Move<'_> {
    /// Whether it moves a picture within its box.
    pub(crate) fn is_inner(&self) -> bool {
        self.preset.is_some_and(|preset| preset.inner) && self.motion.to.is_none()
    }

    fn length(&self) -> Time {
        let usual = self.preset.map(|preset| preset.duration);
        self.motion.duration.unwrap_or(match self.phase {
            Phase::Enter => usual.unwrap_or(Time::from_seconds(0.5)),
            Phase::Exit => usual.unwrap_or(Time::from_seconds(0.5)) * EXIT_SHARE,
            Phase::During => usual.unwrap_or_default(),
        })
    }

    /// How long after the first piece this one goes, and how long after it the last does.
    fn lag(&self, piece: &Piece) -> (Time, Time) {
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
            _ if self.length().seconds() < 0.01 => (0.05, 3.0),
            Unit::Letter => (0.025, 0.8),
            Unit::Word => (0.07, 1.0),
            _ => (0.12, 1.0),
        };
        let stagger = self.motion.stagger.unwrap_or(Time::from_seconds(f64::min(usual, whole / ranks.max(1.0))));
        (stagger * rank, stagger * ranks)
    }

    /// Nothing while the piece is at rest.
    fn progress(&self, clock: &Clock<'_>, piece: &Piece) -> Option<Progress> {
        let (length, delay, (lag, last_lag)) = (self.length(), self.motion.delay.time(clock), self.lag(piece));
        let default = if self.phase == Phase::During { Easing::Linear } else { Easing::Out(|u| u.powi(3)) };
        let usual = self.preset.map_or(default, |preset| preset.easing);
        let easing = self.motion.easing.unwrap_or(usual);
        let share = |since: Time| if since >= length { 1.0 } else { since.ratio(length).max(0.0) };
        let mut way = way(self.motion.direction.or(self.preset.map(|preset| preset.direction)).unwrap_or_default());
        let (plain, eased) = match self.phase {
            Phase::Enter => Some(share(clock.now - delay - lag)).filter(|u| *u < 1.0).map(|u| (u, easing.at(u)))?,
            Phase::Exit => {
                // An exit is an entrance run backwards, and so comes in from the side that it is to leave by.
                way = -way;
                let u = Some(share(clock.duration - delay - (last_lag - lag) - clock.now)).filter(|u| *u < 1.0)?;
                (u, self.motion.easing.map_or(usual.at(u), |easing| 1.0 - easing.at(1.0 - u)))
            }
            Phase::During => {
                let u = match length {
                    Time::ZERO => (clock.now - delay).ratio(clock.duration - delay).clamp(0.0, 1.0),
                    _ if clock.now < delay => 0.0,
                    _ => {
                        let cycles = clock.duration.ratio(length).round().max(1.0);
                        let cycle = if piece.seamless { clock.duration * cycles.recip() } else { length };
                        ((clock.now - delay - lag) % cycle).ratio(cycle)
                    }
                };
                (u, easing.at(u))
            }
        };
        Some(Progress { seconds: clock.now.seconds(), plain, eased, way })
    }
}

/// The poses of the child that goes out and the one that comes in, `since` the start of a transition.
pub(crate) fn transition_poses(transition: &Transition, since: Time, piece: &Piece) -> [Pose; 2] {
    let preset = transition.preset.0;
    let plain = since.ratio(transition.overlap());
    let eased = transition.easing.unwrap_or(preset.easing).at(plain);
    let coming =
        Progress { seconds: since.seconds(), plain, eased, way: way(transition.direction.unwrap_or(preset.direction)) };
    let going = Progress { plain: 1.0 - plain, eased: 1.0 - eased, way: -coming.way, ..coming };
    [(&preset.outgoing, going), (&preset.pose, coming)].map(|(channels, at)| {
        let mut pose = Pose::REST;
        pose.add_preset(channels, at, 0.0, piece);
        pose
    })
}
