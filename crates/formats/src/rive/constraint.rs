//! Constraints, as Rive's runtime solves them.

use std::f64::consts::{PI, TAU};

use kurbo::{Affine, ParamCurve, ParamCurveArclen, Point, Vec2};

use super::{
    keys::{bone, kind, rule},
    stage::Stage,
};

pub(super) const CONSTRAINTS: [u32; 7] = [
    kind::IK,
    kind::DISTANCE,
    kind::COPY_TRANSFORM,
    kind::COPY_PLACE,
    kind::COPY_SCALE,
    kind::COPY_TURN,
    kind::FOLLOW_PATH,
];

/// A matrix in the parts that constraints blend. Angles are radians.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) place: Vec2,
    pub(super) rotation: f64,
    pub(super) scale: Vec2,
    pub(super) skew: f64,
}

impl Pose {
    fn of(matrix: Affine) -> Self {
        let [a, b, c, d, ..] = matrix.as_coeffs();
        let across = a.hypot(b);
        Self {
            place: matrix.translation(),
            rotation: b.atan2(a),
            scale: Vec2::new(across, if across == 0.0 { 0.0 } else { matrix.determinant() / across }),
            skew: (a * c + b * d).atan2(across * across),
        }
    }

    pub(super) fn matrix(self) -> Affine {
        Affine::skew(self.skew, 0.0)
            .then_scale_non_uniform(self.scale.x, self.scale.y)
            .then_rotate(self.rotation)
            .then_translate(self.place)
    }
}

/// A share of the shorter way round.
fn turn(from: f64, to: f64, share: f64) -> f64 {
    from + ((to - from + PI).rem_euclid(TAU) - PI) * share
}

fn inverse(matrix: Affine) -> Option<Affine> {
    Some(matrix.inverse()).filter(Affine::is_finite)
}

impl Stage<'_> {
    pub(super) fn constrain(&mut self, object: usize, constraint: usize, step: usize) {
        let target = self.link(constraint, rule::TARGET, 0);
        if target.is_some_and(|target| !self.is_chosen(target, step)) {
            return;
        }
        let world = match (self.kind(constraint), target) {
            (kind::IK, Some(target)) => {
                return self.reach(constraint, self.world(target, step).translation().to_point(), step);
            }
            (kind::DISTANCE, Some(target)) => self.keep_distance(object, constraint, target, step),
            (kind::COPY_TRANSFORM | kind::FOLLOW_PATH, Some(target)) => self.follow(object, constraint, target, step),
            (kind::COPY_PLACE | kind::COPY_SCALE | kind::COPY_TURN, _) => self.copy(object, constraint, target, step),
            _ => None,
        };
        if let Some(world) = world.filter(Affine::is_finite) {
            self.put(object, step, world);
        }
    }

    fn keep_distance(&self, object: usize, constraint: usize, target: usize, step: usize) -> Option<Affine> {
        let (world, get) = (self.world(object, step), |property| self.get(constraint, property, step));
        let (away, wanted) = (world.translation() - self.world(target, step).translation(), get(rule::DISTANCE));
        let is_met =
            [away.length() < wanted, away.length() > wanted].get(get(rule::DISTANCE_MODE) as usize) == Some(&true);
        (!is_met && away.length() >= 1e-3)
            .then(|| world.then_translate(away * (wanted / away.length() - 1.0) * get(rule::STRENGTH)))
    }

    /// A target's matrix in the coordinates that a constraint reads it in.
    fn read(&self, constraint: usize, target: usize, matrix: Affine, step: usize) -> Option<Affine> {
        if self.is(constraint, rule::FROM_LOCAL, step) {
            Some(inverse(self.outer(target, step))? * matrix)
        } else {
            Some(matrix)
        }
    }

    /// Takes all of a target's transform, or a place along its path.
    fn follow(&self, object: usize, constraint: usize, target: usize, step: usize) -> Option<Affine> {
        let (own, strength) = (Pose::of(self.world(object, step)), self.get(constraint, rule::STRENGTH, step));
        let (mut matrix, is_path) = (self.world(target, step), self.kind(constraint) == kind::FOLLOW_PATH);
        let orients = self.is(constraint, rule::ORIENTS, step);
        if is_path && let Some((point, heading)) = self.along(target, self.get(constraint, rule::ALONG, step), step) {
            let offset =
                if self.is(constraint, rule::PATH_OFFSET, step) { self.pose(object, step).place } else { Vec2::ZERO };
            matrix = if orients { Affine::rotate(turn(Pose::of(matrix).rotation, heading, strength)) } else { matrix };
            matrix = matrix.with_translation(point.to_vec2() + offset);
        }
        let matrix = self.read(constraint, target, matrix, step)?;
        let goal = Pose::of(if self.is(constraint, rule::TO_LOCAL, step) {
            self.outer(object, step) * matrix
        } else {
            matrix
        });
        let place = own.place.lerp(goal.place, strength);
        let pose = match is_path {
            true => Pose { place, rotation: if orients { goal.rotation } else { own.rotation }, ..own },
            false => Pose {
                place,
                rotation: turn(own.rotation, goal.rotation, strength),
                scale: own.scale.lerp(goal.scale, strength),
                skew: own.skew + (goal.skew - own.skew) * strength,
            },
        };
        Some(pose.matrix())
    }

    /// The point a share of the way along a shape's paths, and the way that they run there.
    fn along(&self, target: usize, share: f64, step: usize) -> Option<(Point, f64)> {
        let paths = self
            .paths(target)
            .into_iter()
            .map(|path| self.outline(path, self.world(path, step), Affine::IDENTITY, step));
        let segments = paths.flat_map(|outline| outline.path().segments().collect::<Vec<_>>());
        let measured = segments.filter(|_| self.steps.afford(50)).map(|segment| (segment, segment.arclen(1e-2)));
        let segments: Vec<_> = measured.filter(|(_, length)| length.is_normal() && *length < 1e9).collect();
        let share = if share != 0.0 && share.rem_euclid(1.0) == 0.0 { 1.0 } else { share.rem_euclid(1.0) };
        let mut left = share * segments.iter().map(|(_, length)| length).sum::<f64>();
        let mut found = 0;
        while found + 1 < segments.len() && left > segments[found].1 {
            (left, found) = (left - segments[found].1, found + 1);
        }
        let (segment, length) = segments.get(found)?;
        let u = segment.inv_arclen(left.min(*length), 1e-2);
        Some((segment.eval(u), (segment.eval((u + 1e-4).min(1.0)) - segment.eval((u - 1e-4).max(0.0))).angle()))
    }

    /// Takes a target's place, scale or rotation, within limits.
    fn copy(&self, object: usize, constraint: usize, target: Option<usize>, step: usize) -> Option<Affine> {
        let (kind, get) = (self.kind(constraint), |property| self.get(constraint, property, step));
        let part = |pose: Pose| match kind {
            kind::COPY_PLACE => [pose.place.x, pose.place.y],
            kind::COPY_SCALE => [pose.scale.x, pose.scale.y],
            _ => [pose.rotation; 2],
        };
        let with = |pose: Pose, [x, y]: [f64; 2]| match kind {
            kind::COPY_PLACE => Pose { place: Vec2::new(x, y), ..pose },
            kind::COPY_SCALE => Pose { scale: Vec2::new(x, y), ..pose },
            _ => Pose { rotation: x, ..pose },
        };
        let (world, outer) = (self.world(object, step), self.outer(object, step));
        let (own, is_scale, is_local) = (Pose::of(world), kind == kind::COPY_SCALE, get(rule::TO_LOCAL) != 0.0);
        let mut goal = own;
        if let Some(target) = target {
            let theirs = Pose::of(self.read(constraint, target, self.world(target, step), step)?);
            let axes = [(rule::COPIES_X, rule::FACTOR_X), (rule::COPIES_Y, rule::FACTOR_Y)];
            let copied = std::array::from_fn(|axis| {
                let (taken, base) = (part(theirs)[axis] * get(axes[axis].1), part(self.pose(object, step))[axis]);
                match (get(axes[axis].0) != 0.0, get(rule::OFFSET) != 0.0) {
                    (false, _) if is_local => f64::from(is_scale),
                    (false, _) => part(own)[axis],
                    (true, false) => taken,
                    (true, true) if is_scale => taken * base,
                    (true, true) => taken + base,
                }
            });
            goal = with(theirs, copied);
            goal = if is_local { Pose::of(outer * goal.matrix()) } else { goal };
        }
        let limited = |pose: Pose| {
            let axes = [
                [rule::HAS_MIN_X, rule::MIN_X, rule::HAS_MAX_X, rule::MAX_X],
                [rule::HAS_MIN_Y, rule::MIN_Y, rule::HAS_MAX_Y, rule::MAX_Y],
            ];
            let within = |axis: usize| {
                let [has_min, min, has_max, max] = axes[axis].map(get);
                part(pose)[axis].min(if has_max != 0.0 { max } else { f64::MAX }).max(if has_min != 0.0 {
                    min
                } else {
                    f64::MIN
                })
            };
            with(pose, [within(0), within(1)])
        };
        goal = match get(rule::LIMITS_LOCAL) != 0.0 {
            true => Pose::of(outer * limited(Pose::of(inverse(outer)? * goal.matrix())).matrix()),
            false => limited(goal),
        };
        let strength = get(rule::STRENGTH);
        Some(match kind {
            kind::COPY_PLACE => world.with_translation(own.place.lerp(goal.place, strength)),
            kind::COPY_SCALE => Pose { scale: own.scale.lerp(goal.scale, strength), ..own }.matrix(),
            _ => Pose { rotation: turn(own.rotation, goal.rotation, strength), ..own }.matrix(),
        })
    }

    /// Turns a chain of bones so that its tip comes to a point: each in turn, with all after it as one straight bone.
    fn reach(&mut self, constraint: usize, goal: Point, step: usize) {
        let chain = self.chain(constraint);
        let Some(tip) = chain.last().copied().filter(|_| self.steps.afford(chain.len().pow(2) * 20)) else { return };
        let into = |stage: &Self, link: usize| inverse(stage.outer(chain[link], step)).unwrap_or_default();
        let rest = |(link, bone): (usize, &usize)| Pose {
            rotation: Pose::of(self.pose(*bone, step).matrix()).rotation,
            ..Pose::of(into(self, link) * self.world(*bone, step))
        };
        let rests: Vec<_> = chain.iter().enumerate().map(rest).collect();
        let mut angles: Vec<_> = rests.iter().map(|rest| rest.rotation).collect();
        let set = |stage: &mut Self, link: usize, rotation: f64| {
            stage.put(chain[link], step, stage.outer(chain[link], step) * Pose { rotation, ..rests[link] }.matrix());
        };
        (0..chain.len()).for_each(|link| set(self, link, angles[link]));
        let joint = |stage: &Self, link: usize| stage.world(chain[link], step) * Point::ZERO;
        if chain.len() == 1 {
            angles[0] = (into(self, 0) * goal - into(self, 0) * joint(self, 0)).angle();
            set(self, 0, angles[0]);
        }
        let way = if self.is(constraint, rule::INVERT, step) { -1.0 } else { 1.0 };
        for link in 0..chain.len() - 1 {
            let end = self.world(tip, step) * Point::new(self.get(tip, bone::LENGTH, step), 0.0);
            let [root, knee, foot, aim] =
                [joint(self, link), joint(self, link + 1), end, goal].map(|point| into(self, link) * point);
            let (lower, upper, whole) = (foot.distance(knee), knee.distance(root), aim.distance(root));
            let facing = |side: f64, a: f64, b: f64| {
                Some((a * a + b * b - side * side) / (2.0 * a * b))
                    .filter(|cos| !cos.is_nan())
                    .unwrap_or(1.0)
                    .clamp(-1.0, 1.0)
                    .acos()
            };
            let is_last = link + 2 == chain.len();
            let bend = if is_last {
                0.0
            } else {
                (into(self, link + 2) * end - into(self, link + 2) * joint(self, link + 1)).angle()
            };
            angles[link] = (aim - root).angle() + way * facing(lower, upper, whole);
            angles[link + 1] = way * (facing(whole, lower, upper) - PI) - bend;
            [link, link + 1, chain.len() - 1].into_iter().for_each(|link| set(self, link, angles[link]));
        }
        let strength = self.get(constraint, rule::STRENGTH, step);
        if strength != 1.0 {
            (0..chain.len()).for_each(|link| set(self, link, turn(rests[link].rotation, angles[link], strength)));
        }
    }
}
