//! When each element starts and ends.
//!
//! Each time is worked out when it is first needed, so references may point forwards and across the tree. A
//! time that is needed while it is being worked out is a cycle.

mod lengths;
mod references;

use std::collections::HashMap;

use document::{
    Composition, Diagnostic, Severity, Time,
    edit::Operation,
    limits,
    model::{Content, Node, Transition},
    value::Clock,
};

use crate::{Pins, playback};

/// The longest chain of times that each wait for the next.
const MAX_CHAIN: usize = 400;

/// When an element shows.
#[derive(Debug, Clone, Default)]
pub struct Span {
    /// Its start, in the clock of its container's content.
    pub start: Time,
    /// How long it lasts.
    pub length: Time,
    /// When it can be seen or heard in the whole video, first to last. Nothing if it never can.
    pub showing: Option<[Time; 2]>,
    /// What the times in its keyframes that refer to others come to.
    pub moments: Vec<Time>,
    /// For a container that loops, the length of one round.
    pub(crate) cycle: Option<Time>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Query {
    Start(usize),
    Length(usize),
    Extent(usize),
    Shares(usize),
    Marker(usize),
}

#[derive(Debug)]
enum Fault {
    Cycle(Vec<Query>),
    Other(Box<Diagnostic>),
}

type Result<T> = std::result::Result<T, Fault>;

struct Solver<'a> {
    composition: &'a Composition,
    nodes: &'a [Node],
    pins: &'a Pins,
    /// The nodes with each id, in order.
    ids: HashMap<&'a str, Vec<usize>>,
    /// The sibling before each node, of those that are not left out.
    previous: Vec<Option<usize>>,
    waiting: Vec<Query>,
    starts: Vec<Option<Time>>,
    lengths: Vec<Option<Time>>,
    extents: Vec<Option<lengths::Extent>>,
    markers: Vec<Option<Time>>,
}

/// Each node's span, and each marker's time.
pub(crate) fn solve(
    composition: &Composition,
    pins: &Pins,
    findings: &mut Vec<Diagnostic>,
) -> (Vec<Span>, Vec<Option<Time>>) {
    let nodes = &composition.nodes;
    let mut solver = Solver {
        composition,
        nodes,
        pins,
        ids: HashMap::new(),
        previous: vec![None; nodes.len()],
        waiting: Vec::new(),
        starts: vec![None; nodes.len()],
        lengths: vec![None; nodes.len()],
        extents: vec![None; nodes.len()],
        markers: vec![None; composition.markers.len()],
    };
    for (index, node) in nodes.iter().enumerate() {
        if let Some(id) = &node.identity.id {
            solver.ids.entry(id).or_default().push(index);
        }
        let mut last = None;
        for child in &node.children {
            solver.previous[*child] = last;
            last = Some(*child).filter(|child| is_present(&nodes[*child])).or(last);
        }
    }
    let mut spans: Vec<Span> = Vec::with_capacity(nodes.len());
    for index in 0..nodes.len() {
        let span = solver.span(index, &spans).unwrap_or_else(|fault| {
            findings.push(solver.explain(fault));
            Span::default()
        });
        spans.push(span);
    }
    for marker in 0..composition.markers.len() {
        findings.extend(solver.marker(marker).err().map(|fault| solver.explain(fault)));
    }
    if findings.is_empty() {
        (0..nodes.len()).for_each(|index| solver.check(index, &spans, findings));
    }
    (spans, solver.markers)
}

pub(crate) fn is_present(node: &Node) -> bool {
    !matches!(node.content, Content::LeftOut)
}

/// How a child of a sequence comes in. A sequence's own `transition` is for its children.
pub(crate) fn transition<'n>(sequence: &'n Node, child: &'n Node) -> Option<&'n Transition> {
    let own = child.timing.transition.as_ref().filter(|_| !matches!(child.content, Content::Sequence));
    own.or(sequence.timing.transition.as_ref())
}

/// From the clock of a container's content to its own.
fn outward(container: &Node, time: Time) -> Time {
    playback::reaches(container, time - container.playback.trim_start)
        .unwrap_or(Time::from_seconds(if time > container.playback.trim_start { limits::SECONDS } else { 0.0 }))
}

/// From a container's own clock to that of its content.
fn inward(container: &Node, time: Time) -> Time {
    let played = playback::played(container, time);
    // Content that is frozen still has the moment that it is frozen at.
    let is_frozen = time > Time::ZERO && played == playback::played(container, time - Time::from_seconds(1e-3));
    container.playback.trim_start + played + Time::from_seconds(1e-6) * f64::from(is_frozen)
}

impl Solver<'_> {
    /// Does some work, unless it is already under way.
    fn guarded<T>(&mut self, query: Query, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(at) = self.waiting.iter().position(|waiting| *waiting == query) {
            return Err(Fault::Cycle(self.waiting[at..].to_vec()));
        }
        if self.waiting.len() > MAX_CHAIN {
            let message = format!("more than {MAX_CHAIN} times each refer to the next; use a sequence");
            return Err(Fault::Other(Box::new(Diagnostic::error("limit", "elements", message))));
        }
        self.waiting.push(query);
        let result = work(self);
        self.waiting.pop();
        result
    }

    fn fault<T>(&self, index: usize, key: &str, message: String) -> Result<T> {
        Err(Fault::Other(Box::new(self.nodes[index].finding(Severity::Error, "bad-time", key, message))))
    }

    fn explain(&self, fault: Fault) -> Diagnostic {
        let mut chain = match fault {
            Fault::Other(finding) => return *finding,
            Fault::Cycle(chain) => chain,
        };
        let key = |query: &Query| match *query {
            Query::Start(index) => (Some(index), "time"),
            Query::Length(index) if self.nodes[index].timing.end.is_some() => (Some(index), "end"),
            Query::Length(index) | Query::Extent(index) | Query::Shares(index) => (Some(index), "duration"),
            Query::Marker(_) => (None, ""),
        };
        // Told from the same link whichever met it, so that it is reported once.
        let first = (0..chain.len()).min_by_key(|at| key(&chain[*at]).0.unwrap_or(usize::MAX)).unwrap_or_default();
        chain.rotate_left(first);
        let name = |query: &Query| match (*query, key(query)) {
            (Query::Marker(marker), _) => self.composition.markers[marker].0.clone(),
            (_, (index, key)) => {
                format!("{}.{}", self.nodes[index.unwrap_or_default()].label(), key.replace("time", "start"))
            }
        };
        let mut names: Vec<_> = chain.iter().map(name).collect();
        names.dedup();
        let message = format!(
            "these times each wait for the next: {} → {}; give one of them a number",
            names.join(" → "),
            names[0]
        );
        match key(&chain[0]) {
            (Some(index), key) => self.nodes[index].finding(Severity::Error, "cycle", key, message),
            (None, _) => Diagnostic::error("cycle", "markers", message),
        }
    }

    /// `spans` has those of the nodes before this one.
    fn span(&mut self, index: usize, spans: &[Span]) -> Result<Span> {
        let (nodes, node) = (self.nodes, &self.nodes[index]);
        let (start, mut length) = (self.start(index)?, self.length(index)?);
        let mut showing = [start, start + length];
        if let Some(container) = node.container {
            let (outer, holder) = (&spans[container], &nodes[container]);
            // Exits and fades come where it is really cut off.
            if node.timing.duration.is_none()
                && node.timing.end.is_none()
                && holder.playback.remap.is_none()
                && outer.cycle.is_none()
                && !holder.ending.ring_out
            {
                length = length.min(inward(holder, outer.length) - start).max(Time::ZERO);
            }
            let ancestors = std::iter::successors(Some(container), |index| nodes[*index].container);
            let global =
                |time| ancestors.clone().fold(time, |time, index| spans[index].start + outward(&nodes[index], time));
            let [from, to] = outer.showing.unwrap_or_default();
            let remapped = ancestors.clone().any(|index| {
                playback::is_remapped(&nodes[index]) || nodes[index].playback.speed.constant() == Some(&0.0)
            });
            showing = if remapped { [from, to] } else { [global(start).max(from), global(start + length).min(to)] };
        }
        let cycle = self.cycle(index)?;
        if node.playback.r#loop && node.kind.is_container() && cycle.is_none() && !node.children.is_empty() {
            return self.fault(index, "loop", "nothing in it has a length to repeat; give a child a `duration`".into());
        }
        let moments = node.moments.references.iter().map(|reference| self.own_time(index, reference, length));
        let showing = Some(showing).filter(|[from, to]| from < to);
        Ok(Span { start, length, showing, moments: moments.collect::<Result<_>>()?, cycle })
    }

    /// The faults that show once all times are known.
    fn check(&self, index: usize, spans: &[Span], findings: &mut Vec<Diagnostic>) {
        let (node, span) = (&self.nodes[index], &spans[index]);
        let error = |key, message: String| node.finding(Severity::Error, "bad-time", key, message);
        let unset = |key: &str| vec![Operation::update(node.label(), [(key.into(), document::Json::Null)])];
        let in_sequence = self.sequence_of(index).is_some();
        if in_sequence && node.timing.time.is_some() {
            let message = "a child of a sequence follows the one before, and takes no `time`".into();
            findings.push(Diagnostic { fix: unset("time"), ..error("time", message) });
        }
        if !in_sequence && node.timing.transition.is_some() && !matches!(node.content, Content::Sequence) {
            findings.push(error(
                "transition",
                "`transition` is for a sequence and its children; use `enter` and `exit` here".into(),
            ));
        }
        if matches!(node.content, Content::Sequence) {
            let children: Vec<_> = self.present(index).collect();
            for (place, child) in children.iter().enumerate() {
                let overlaps = self.overlap(*child) + self.overlap(children[(place + 1) % children.len()]);
                let length = self.lengths[*child].unwrap_or_default();
                if length < overlaps {
                    let message =
                        format!("it lasts {length}, and its transitions take {overlaps}; lengthen it or shorten them");
                    findings.push(self.nodes[*child].finding(Severity::Error, "bad-time", "duration", message));
                }
            }
        }
        let clock = Clock { moments: &span.moments, ..Clock::default() };
        for (path, moments) in &node.moments.orders {
            if let Some(pair) = moments.windows(2).find(|pair| pair[0].time(&clock) > pair[1].time(&clock)) {
                let message = format!(
                    "keyframes must be in order of time, and {} comes before {}",
                    pair[0].time(&clock),
                    pair[1].time(&clock)
                );
                findings.push(Diagnostic { path: path.clone(), ..error("", message) });
            }
        }
    }
}
