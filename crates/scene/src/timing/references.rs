//! Times that refer to other times, carried from one clock to another.

use document::{
    Diagnostic, Time,
    value::{Edge, Reference, Target, TimeSpec, Who},
};
use expr::did_you_mean;

use super::{Fault, Query, Result, Solver, inward, outward};

impl Solver<'_> {
    /// A time written in `time`, `end` or `duration`. In a length, other times count from the element's start.
    pub(super) fn time_in_parent(&mut self, index: usize, time: &TimeSpec, is_length: bool) -> Result<Time> {
        let parent = self.nodes[index].container.unwrap_or_default();
        match time {
            TimeSpec::At(time) => Ok(*time),
            TimeSpec::Reference(reference) => self.evaluate(index, reference, |solver, target| {
                let time = solver.target(index, reference, target, parent)?;
                if is_length && !is_duration(target) { Ok(time - solver.start(index)?) } else { Ok(time) }
            }),
        }
    }

    /// A time in an element's own clock, as in its keyframes.
    pub(super) fn own_time(&mut self, index: usize, reference: &Reference, length: Time) -> Result<Time> {
        self.evaluate(index, reference, |solver, target| match target {
            Target::Element(Who::Implied, Edge::Start) => Ok(Time::ZERO),
            Target::Element(Who::Implied, _) => Ok(length),
            _ => {
                let time =
                    solver.target(index, reference, target, solver.nodes[index].container.unwrap_or_default())?;
                if is_duration(target) { Ok(time) } else { Ok(time - solver.start(index)?) }
            }
        })
    }

    pub(super) fn marker(&mut self, marker: usize) -> Result<Time> {
        if let Some(known) = self.markers[marker] {
            return Ok(known);
        }
        let time = &self.composition.markers[marker].1;
        let time = self.guarded(Query::Marker(marker), |solver| solver.time_in_parent(0, time, false))?;
        Ok(*self.markers[marker].insert(time))
    }

    fn evaluate(
        &mut self,
        index: usize,
        reference: &Reference,
        time: impl Fn(&mut Self, &Target) -> Result<Time>,
    ) -> Result<Time> {
        let slots =
            reference.targets.iter().map(|target| time(self, target).map(Time::seconds)).collect::<Result<Vec<_>>>()?;
        let seconds = reference.expr.eval(&slots).and_then(|value| value.number()).map_err(|error| error.to_string());
        seconds.and_then(Time::checked).map_err(|message| self.broken(index, reference, "bad-time", message))
    }

    fn broken(&self, index: usize, reference: &Reference, rule: &'static str, message: String) -> Fault {
        let id = self.nodes[index].identity.id.clone();
        Fault::Other(Box::new(Diagnostic { id, ..Diagnostic::error(rule, &reference.path, message) }))
    }

    /// The time that `index` means by `target`, in the clock of the content of `clock`.
    fn target(&mut self, index: usize, reference: &Reference, target: &Target, clock: usize) -> Result<Time> {
        let unknown = |solver: &Self, message| solver.broken(index, reference, "unknown-name", message);
        let (who, edge) = match target {
            Target::Element(who, edge) => (who, *edge),
            Target::Marker(name) => {
                let names = self.composition.markers.iter().map(|(name, _)| name.as_str());
                let Some(marker) = names.clone().position(|known| known == name) else {
                    let advice = if self.ids.contains_key(name.as_str()) {
                        format!("; write `{name}.start` or `{name}.end`")
                    } else {
                        did_you_mean(name, names)
                    };
                    return Err(unknown(self, format!("no marker or variable is called `{name}`{advice}")));
                };
                let time = self.marker(marker)?;
                return self.carry(time, 0, clock);
            }
        };
        let [first, last] = match (who, self.previous[index]) {
            (Who::Implied | Who::Parent, _) => [clock; 2],
            (Who::Previous, Some(previous)) => [previous; 2],
            // The first of a list of copies starts the chain.
            (Who::Previous, None) => return Ok(Time::ZERO),
            (Who::Id(id), _) => self.nearest(index, id).ok_or_else(|| {
                unknown(self, format!("no element has the id `{id}`{}", did_you_mean(id, self.ids.keys().copied())))
            })?,
        };
        match edge {
            Edge::Start => self.edge(first, false, clock),
            Edge::End => self.edge(last, true, clock),
            Edge::Duration if first == last && first != clock => self.length(first),
            Edge::Duration => Ok(self.edge(last, true, clock)? - self.edge(first, false, clock)?),
        }
    }

    /// The first and last of the nodes with an id, in the smallest part of the tree around `index` that has any.
    fn nearest(&self, index: usize, id: &str) -> Option<[usize; 2]> {
        let named = self.ids.get(id)?;
        std::iter::successors(Some(index), |index| self.nodes[*index].container).find_map(|around| {
            let range = &self.nodes[around].subtree;
            let within =
                &named[named.partition_point(|at| *at < range.start)..named.partition_point(|at| *at < range.end)];
            Some([*within.first()?, *within.last()?])
        })
    }

    fn edge(&mut self, index: usize, is_end: bool, clock: usize) -> Result<Time> {
        let node = &self.nodes[index];
        let own = if is_end { self.length(index)? } else { Time::ZERO };
        // Inside an element its edges do not depend on where it starts, which may be waiting for this very time.
        if node.subtree.contains(&clock) {
            return self.carry(inward(node, own), index, clock);
        }
        let time = self.start(index)? + own;
        self.carry(time, node.container.unwrap_or_default(), clock)
    }

    /// From the clock of one container's content to another's.
    fn carry(&mut self, time: Time, from: usize, to: usize) -> Result<Time> {
        let (source, target) = (&self.nodes[from], &self.nodes[to]);
        if from == to {
            Ok(time)
        } else if source.subtree.contains(&to) {
            let outer = self.carry(time, from, target.container.unwrap_or_default())?;
            Ok(inward(target, outer - self.start(to)?))
        } else {
            let outer = self.start(from)? + outward(source, time);
            self.carry(outer, source.container.unwrap_or_default(), to)
        }
    }
}

fn is_duration(target: &Target) -> bool {
    matches!(target, Target::Element(_, Edge::Duration))
}
