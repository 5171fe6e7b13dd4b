//! What an artboard has that a document does not get.

use super::{
    Importer,
    file::Item,
    keys::{kind, node, rule},
    stage::Stage,
};
use crate::choice::list;

/// By the types of object that show it.
const LEFT_OUT: [(&[u32], &str); 15] = [
    (&[1039], "origins that are set on an instance"),
    (&[446, 447], "data binding, so bound values keep what they are in the editor"),
    (
        &[kind::LAYOUT, kind::NESTED_LEAF, kind::NESTED_LAYOUT, 513, 1066],
        "layouts, so what they arrange lies at their top left",
    ),
    (&[559, 619, 625], "lists that are filled from data"),
    (&[521, 522], "scrolling"),
    (&[603, 637, 640, 972], "scripts"),
    (&[644, 645], "shared path effects"),
    (&[109], "meshes, so their images do not bend"),
    (&[493, kind::SLICED], "nine-slicing"),
    (&[kind::FEATHER], "feathering, so edges are sharp and inner shadows are gone"),
    (&[159], "text modifiers"),
    (&[569], "text inputs"),
    (&[1069], "text backgrounds"),
    (&[407], "sounds"),
    (&[95], "the state machines of nested artboards, which are not run"),
];
/// The highest type of object that is known.
const NEWEST: u32 = 1071;

impl Importer<'_> {
    pub(super) fn report_omissions(&mut self, stage: &Stage<'_>) {
        let (board, file) = (stage.board, self.file);
        let place = file.name(&board.items[0]);
        if self.open.len() == 1 && !board.machines.is_empty() {
            let names: Vec<_> = board.machines.iter().map(|machine| file.name(machine)).collect();
            let what = format!(
                "state machines, which are not run ({}); `animation` chooses the timeline that plays",
                list(&names)
            );
            self.import.leave_out(place, &what);
        }
        for (_, what) in LEFT_OUT.iter().filter(|(kinds, _)| kinds.iter().any(|kind| board.kinds.contains(kind))) {
            self.import.leave_out(place, what);
        }
        let follows_box =
            |item: &Item| item.kind == kind::COPY_TRANSFORM && (item.is(rule::ORIGIN_X) || item.is(rule::ORIGIN_Y));
        if board.items.iter().any(follows_box) {
            self.import.leave_out(place, "constraints to a point of a box, which follow its origin");
        }
        if let Some(kind) = board.kinds.range(NEWEST + 1..).next() {
            self.import.leave_out(place, &format!("objects of a newer version of Rive, such as type {kind}"));
        }
        if board.items.iter().any(|item| item.get(node::PARENT) >= board.items.len() as f64) {
            self.import.leave_out(place, "objects whose parents are missing, so the file may be cut short");
        }
    }
}
