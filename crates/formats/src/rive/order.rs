//! The order that things are drawn in. Draw rules take them out of the hierarchy's, and can change with time.

use std::collections::HashMap;

use super::{
    keys::{kind, order},
    rig::NESTED,
    stage::Stage,
};
use crate::Result;

/// A place in the order. What changes places has one for each.
#[derive(Clone)]
pub(super) struct Slot {
    pub(super) object: usize,
    /// Whether it is here, at each step.
    pub(super) is_here: Vec<bool>,
}

/// The places of all of `order` among some slots, which get new ones where they lack them.
fn merge(slots: Vec<(usize, Vec<usize>)>, order: &[usize], which: usize) -> Vec<(usize, Vec<usize>)> {
    // The longest run that the two have in common, from each pair of places on.
    let width = order.len() + 1;
    let mut shared = vec![0u32; (slots.len() + 1) * width];
    for (row, column) in (0..slots.len()).rev().flat_map(|row| (0..order.len()).rev().map(move |column| (row, column)))
    {
        let at = row * width + column;
        shared[at] = if slots[row].0 == order[column] {
            shared[at + width + 1] + 1
        } else {
            shared[at + width].max(shared[at + 1])
        };
    }
    let (mut merged, mut column) = (Vec::new(), 0);
    for (row, (object, mut orders)) in slots.into_iter().enumerate() {
        while column < order.len()
            && order[column] != object
            && shared[row * width + column + 1] > shared[(row + 1) * width + column]
        {
            merged.push((order[column], vec![which]));
            column += 1;
        }
        if order.get(column) == Some(&object) {
            orders.push(which);
            column += 1;
        }
        merged.push((object, orders));
    }
    merged.extend(order[column..].iter().map(|object| (*object, vec![which])));
    merged
}

impl Stage<'_> {
    /// From back to front.
    pub(super) fn slots(&self) -> Result<Vec<Slot>> {
        let drawn = self.within(0, &[&[kind::SHAPE, kind::IMAGE, kind::TEXT, kind::LAYOUT][..], &NESTED].concat());
        let all_rules = self.within(0, &[kind::DRAW_RULES]);
        let rules: HashMap<_, _> = all_rules.iter().filter_map(|rules| Some((self.parents[*rules]?, *rules))).collect();
        let ruled: Vec<_> = drawn
            .iter()
            .map(|object| (*object, self.lineage(*object).find_map(|own| rules.get(&own).copied())))
            .collect();
        let changing: Vec<_> = all_rules.into_iter().filter(|rules| self.varies(*rules, order::TARGET)).collect();
        self.steps.spend(changing.len() * self.steps.count)?;
        let (mut known, mut slots, mut orders) = (HashMap::new(), Vec::new(), Vec::new());
        for step in 0..if changing.is_empty() { 1 } else { self.steps.count } {
            let (targets, next): (Vec<_>, _) =
                (changing.iter().map(|rules| self.link(*rules, order::TARGET, step)).collect(), known.len());
            orders.push(*known.entry(targets).or_insert(next));
            if known.len() > next {
                self.steps.spend((slots.len() + 10) * ruled.len())?;
                slots = merge(slots, &self.sorted(&ruled, step), next);
            }
        }
        self.steps.spend(slots.len() * orders.len())?;
        let slot = |(object, own): (usize, Vec<usize>)| match own.len() == known.len() {
            true => Slot { object, is_here: vec![true] },
            false => Slot { object, is_here: orders.iter().map(|order| own.binary_search(order).is_ok()).collect() },
        };
        Ok(slots.into_iter().map(slot).collect())
    }

    /// `ruled` is all that is drawn, from front to back, each with the rules that it is under.
    fn sorted(&self, ruled: &[(usize, Option<usize>)], step: usize) -> Vec<usize> {
        // By what they lie beside and on which side, each with its target.
        let mut beside = HashMap::<_, Vec<_>>::new();
        let mut waiting = Vec::new();
        for (object, rules) in ruled.iter().copied() {
            let target = rules
                .and_then(|rules| self.link(rules, order::TARGET, step))
                .filter(|target| self.kind(*target) == kind::DRAW_TARGET);
            match target.and_then(|target| Some((target, self.link(target, order::BESIDE, step)?))) {
                Some((target, other)) => {
                    beside.entry((other, self.is(target, order::BEHIND, step))).or_default().push((target, object))
                }
                None => waiting.push((object, false)),
            }
        }
        let mut sorted = Vec::new();
        while let Some((object, is_ready)) = waiting.pop() {
            if is_ready {
                sorted.push(object);
                continue;
            }
            let [mut before, mut behind] = [false, true].map(|side| beside.remove(&(object, side)).unwrap_or_default());
            // The earliest target lies nearest.
            before.sort_by_key(|(target, _)| std::cmp::Reverse(*target));
            behind.sort_by_key(|(target, _)| *target);
            let unplaced = |(_, object)| (object, false);
            waiting.extend(
                before.into_iter().map(unplaced).chain([(object, true)]).chain(behind.into_iter().map(unplaced)),
            );
        }
        sorted
    }
}
