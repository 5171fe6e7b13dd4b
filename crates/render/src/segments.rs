//! Where a video is cut into segments, which are encoded, and kept, each by itself.

use std::ops::Range;

use document::{Time, model::Content};
use scene::Scene;

/// Each segment starts with a keyframe, so shorter ones would cost size. In seconds.
const SHORTEST: f64 = 2.0;
/// About the most that one small change has encoded again.
const LONGEST: f64 = 10.0;

/// The frames of each segment. Cuts are where scenes start, so that a scene that only moves in time keeps its segments.
pub(crate) fn plan(scene: &Scene) -> Vec<Range<u32>> {
    let (composition, count) = (scene.composition(), scene.frame_count());
    let [shortest, longest] =
        [SHORTEST, LONGEST].map(|seconds| composition.fps.frames_in(Time::from_seconds(seconds)).max(4));
    let is_scene =
        |container: usize| container == 0 || matches!(composition.nodes[container].content, Content::Sequence);
    let scenes = composition.nodes.iter().zip(scene.spans()).filter(|(node, _)| node.container.is_some_and(is_scene));
    let mut starts: Vec<_> = scenes.filter_map(|(_, span)| Some(composition.fps.frames_in(span.showing?[0]))).collect();
    starts.retain(|start| start + shortest <= count);
    starts.sort_unstable();

    let (mut segments, mut from) = (Vec::new(), 0);
    for to in starts.into_iter().chain([count]) {
        if to == count || to >= from + shortest {
            // What is left over joins the segment before: one of a frame or two would have other timestamps.
            let is_cut = |start: &u32| *start == from || start + shortest <= to;
            let cuts: Vec<_> = (from..to).step_by(longest as usize).filter(is_cut).chain([to]).collect();
            segments.extend(cuts.windows(2).map(|ends| ends[0]..ends[1]));
            from = to;
        }
    }
    segments
}
