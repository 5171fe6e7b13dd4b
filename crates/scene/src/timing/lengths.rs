//! Starts and lengths, given or implied.

use document::{
    Time, limits,
    model::{Content, ElementType, Transition},
};

use super::{Fault, Query, Result, Solver, inward, is_present, outward, transition};
use crate::{clip::Clip, playback};

/// How long a child of a sequence lasts when nothing says, in seconds.
const SCENE: f64 = 3.0;
/// How long a document lasts when nothing says.
const DOCUMENT: f64 = 5.0;

/// What an element's own keys and content say about its length.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Extent {
    /// Until its last timed picture ends.
    picture: Option<Time>,
    /// Until its last sound or caption ends, which counts only when no picture does.
    sound: Option<Time>,
    /// Whether something in it goes on for as long as it is let.
    open: bool,
    /// Whether it is, or holds, a sequence that would share out any length that it is given.
    elastic: bool,
    /// Whether it holds a picture whose length is its own.
    rigid: bool,
}

impl Extent {
    const OPEN: Self = Self { picture: None, sound: None, open: true, elastic: false, rigid: false };

    fn lasting(length: Option<Time>, heard: bool) -> Self {
        if heard {
            Self { sound: length, ..Self::default() }
        } else {
            Self { picture: length, rigid: true, ..Self::default() }
        }
    }

    fn length(self) -> Option<Time> {
        self.picture.or(self.sound)
    }

    fn map(self, change: impl Fn(Time) -> Time) -> Self {
        Self { picture: self.picture.map(&change), sound: self.sound.map(&change), ..self }
    }
}

impl<'a> Solver<'a> {
    pub(super) fn present(&self, container: usize) -> impl DoubleEndedIterator<Item = usize> + use<'a> {
        let nodes = self.nodes;
        nodes[container].children.iter().copied().filter(|child| is_present(&nodes[*child]))
    }

    pub(super) fn sequence_of(&self, index: usize) -> Option<usize> {
        self.nodes[index].container.filter(|container| matches!(self.nodes[*container].content, Content::Sequence))
    }

    fn is_timed(&self, index: usize) -> bool {
        self.nodes[index].timing.duration.is_some() || self.nodes[index].timing.end.is_some()
    }

    /// How long a child of a sequence shares with the one before.
    pub(super) fn overlap(&self, index: usize) -> Time {
        let (node, sequence) = (&self.nodes[index], &self.nodes[self.sequence_of(index).unwrap_or_default()]);
        let loops = sequence.playback.r#loop;
        let follows = is_present(node) && (loops || self.previous[index].is_some());
        transition(sequence, node).filter(|_| follows).map_or(Time::ZERO, Transition::overlap)
    }

    pub(super) fn start(&mut self, index: usize) -> Result<Time> {
        if let Some(known) = self.starts[index] {
            return Ok(known);
        }
        let start = self.guarded(Query::Start(index), |solver| {
            if solver.sequence_of(index).is_none() {
                let time = solver.nodes[index].timing.time.as_ref();
                return time.map_or(Ok(Time::ZERO), |time| solver.time_in_parent(index, time, false));
            }
            // From the front, so that a long sequence does not make a long chain.
            let earlier = std::iter::successors(solver.previous[index], |index| solver.previous[*index]);
            let unknown: Vec<_> = earlier.take_while(|index| solver.starts[*index].is_none()).collect();
            unknown.into_iter().rev().try_for_each(|index| solver.start(index).map(drop))?;
            let after = solver.previous[index]
                .map_or(Ok(Time::ZERO), |before| Ok(solver.start(before)? + solver.length(before)?))?;
            Ok(after - solver.overlap(index))
        })?;
        Ok(*self.starts[index].insert(start))
    }

    pub(super) fn length(&mut self, index: usize) -> Result<Time> {
        if let Some(known) = self.lengths[index] {
            return Ok(known);
        }
        let length = self.guarded(Query::Length(index), |solver| {
            let timing = &solver.nodes[index].timing;
            let (key, length) = match (&timing.duration, &timing.end) {
                (Some(duration), _) => ("duration", solver.time_in_parent(index, duration, true)?),
                (_, Some(end)) => ("end", solver.time_in_parent(index, end, false)? - solver.start(index)?),
                _ => return solver.implied_length(index),
            };
            if length < Time::ZERO {
                solver.fault(index, key, format!("it ends {} before it starts", -length))
            } else {
                Ok(length)
            }
        })?;
        if index == 0 && length.seconds() > limits::SECONDS {
            return self.fault(
                index,
                "duration",
                format!("the document lasts {length}; the limit is {} s", limits::SECONDS),
            );
        }
        Ok(*self.lengths[index].insert(length))
    }

    fn implied_length(&mut self, index: usize) -> Result<Time> {
        let node = &self.nodes[index];
        let Some(container) = node.container else {
            return Ok(self.extent(index)?.length().unwrap_or(Time::from_seconds(DOCUMENT)));
        };
        if !is_present(node) {
            return Ok(Time::ZERO);
        }
        if self.sequence_of(index).is_some() {
            if self.is_flexible(index)? && self.is_bounded(container)? {
                self.guarded(Query::Shares(container), |solver| solver.share_out(container))?;
                return Ok(self.lengths[index].unwrap_or_default());
            }
            return self.unshared_length(index);
        }
        let extent = self.extent(index)?;
        let fills = extent.open || extent.elastic && self.is_bounded(container)?;
        match extent.picture.max(extent.sound) {
            Some(length) if !fills => Ok(length),
            _ if self.nodes[container].playback.remap.is_some() => Ok(Time::from_seconds(limits::SECONDS)),
            _ => {
                let end = self
                    .cycle(container)?
                    .map_or_else(|| Ok(inward(&self.nodes[container], self.length(container)?)), Ok)?;
                Ok((end - self.start(index)?).max(Time::ZERO))
            }
        }
    }

    /// The length of a child of a sequence that has no time to share out.
    fn unshared_length(&mut self, index: usize) -> Result<Time> {
        let usual = Time::from_seconds(SCENE * self.nodes[index].timing.grow.unwrap_or(1.0));
        if self.is_timed(index) { self.length(index) } else { Ok(self.extent(index)?.length().unwrap_or(usual)) }
    }

    /// Whether a child of a sequence takes a share of the time that is left.
    fn is_flexible(&mut self, index: usize) -> Result<bool> {
        let gives = |extent: Extent| extent.length().is_none() || extent.elastic && !extent.rigid;
        Ok(!self.is_timed(index) && (self.nodes[index].timing.grow.is_some() || gives(self.extent(index)?)))
    }

    fn has_flexible(&mut self, sequence: usize) -> Result<bool> {
        self.present(sequence).try_fold(false, |any, child| Ok(any || self.is_flexible(child)?))
    }

    /// Whether an element's length comes from outside it, and not from its content.
    fn is_bounded(&mut self, index: usize) -> Result<bool> {
        match self.nodes[index].container {
            _ if self.is_timed(index) => Ok(true),
            None => Ok(false),
            Some(container) => {
                Ok(self.is_bounded(container)? && (self.sequence_of(index).is_none() || self.is_flexible(index)?))
            }
        }
    }

    /// Sets the lengths of a sequence's flexible children.
    fn share_out(&mut self, sequence: usize) -> Result<()> {
        let whole = inward(&self.nodes[sequence], self.length(sequence)?);
        let (mut left, mut flexible) = (whole, Vec::new());
        for child in self.present(sequence) {
            left = left + self.overlap(child);
            if self.is_flexible(child)? {
                flexible.push((child, self.nodes[child].timing.grow.unwrap_or(1.0)));
            } else {
                left = left - self.length(child)?;
            }
        }
        if left <= Time::ZERO {
            let message = format!(
                "it lasts {whole}, and its children with lengths take {}, which leaves nothing for the others",
                whole - left
            );
            return self.fault(sequence, "duration", message);
        }
        let total = flexible.iter().map(|(_, grow)| grow).sum::<f64>().max(f64::MIN_POSITIVE);
        // Rounding the running total makes the shares add up exactly.
        let mut before = 0.0;
        for (child, grow) in flexible {
            self.lengths[child] = Some(left * ((before + grow) / total) - left * (before / total));
            before += grow;
        }
        Ok(())
    }

    /// What an element's content says about its length, whatever its own keys say.
    fn extent(&mut self, index: usize) -> Result<Extent> {
        if let Some(known) = self.extents[index] {
            return Ok(known);
        }
        let node = &self.nodes[index];
        let extent = match &node.content {
            _ if node.playback.remap.is_some() => Extent::OPEN,
            Content::Media(_) => match Clip::of(node, crate::pin(self.pins, node)).and_then(|clip| clip.length(node)) {
                Some(length) => Extent::lasting(Some(length), node.kind == ElementType::Audio),
                None => Extent::OPEN,
            },
            Content::Captions(captions) => Extent {
                open: true,
                ..Extent::lasting(
                    captions
                        .speech
                        .words
                        .iter()
                        .map(|word| word.end)
                        .chain(captions.cues.iter().map(|cue| cue.end))
                        .max(),
                    true,
                )
            },
            Content::Sequence => self.guarded(Query::Extent(index), |solver| {
                let mut end = Time::ZERO;
                for child in solver.present(index) {
                    end = match solver.nodes[child].timing.end {
                        Some(_) => solver.start(child)? + solver.length(child)?,
                        None => end + solver.unshared_length(child)? - solver.overlap(child),
                    };
                }
                let elastic = solver.has_flexible(index)?;
                Ok(Extent {
                    open: node.playback.r#loop,
                    elastic,
                    rigid: !elastic,
                    ..Extent::lasting(Some(outward(node, end)), false)
                })
            })?,
            Content::Group | Content::Stack(_) => {
                let all = self.together(index)?;
                let backed = node.surface.background.is_some() || node.stroke.stroke.is_some();
                Extent { open: all.open || backed || node.playback.r#loop, ..all.map(|length| outward(node, length)) }
            }
            _ => Extent::OPEN,
        };
        // What freezes before its end goes on for as long as it is let.
        let extent = if extent.length() >= Some(Time::from_seconds(limits::SECONDS))
            && playback::reaches(node, Time::from_seconds(limits::SECONDS)).is_none()
        {
            Extent::OPEN
        } else {
            extent
        };
        Ok(*self.extents[index].insert(extent.map(|length| length.max(Time::ZERO))))
    }

    /// The extent of children that play side by side, in their own clock.
    fn together(&mut self, container: usize) -> Result<Extent> {
        let own = |solver: &mut Self, child: usize| {
            let heard = matches!(solver.nodes[child].kind, ElementType::Audio | ElementType::Captions);
            let extent = if solver.is_timed(child) {
                Extent::lasting(Some(solver.length(child)?), heard)
            } else {
                solver.extent(child)?
            };
            let start = solver.start(child)?;
            Ok(extent.map(|length| start + length))
        };
        self.guarded(Query::Extent(container), |solver| {
            solver.present(container).try_fold(Extent::default(), |all, child| {
                let own = match own(solver, child) {
                    // A child that is timed by this very length has no say in it.
                    Err(Fault::Cycle(_)) => Extent::OPEN,
                    other => other?,
                };
                Ok(Extent {
                    picture: all.picture.max(own.picture),
                    sound: all.sound.max(own.sound),
                    open: all.open || own.open,
                    elastic: all.elastic || own.elastic,
                    rigid: all.rigid || own.rigid,
                })
            })
        })
    }

    /// The length of one round of a container that loops.
    pub(super) fn cycle(&mut self, index: usize) -> Result<Option<Time>> {
        let node = &self.nodes[index];
        Ok(match (&node.content, self.present(index).next_back().filter(|_| node.playback.r#loop)) {
            (_, None) => None,
            (Content::Sequence, Some(last)) => Some(self.start(last)? + self.length(last)?),
            _ => self.together(index)?.length(),
        })
    }
}
