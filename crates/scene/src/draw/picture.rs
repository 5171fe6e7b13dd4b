//! Images and footage, fitted to their boxes.

use document::model::{Fit, Media};
use frame::{Op, Source};
use kurbo::{Affine, Size, Vec2};

use super::{Drawer, Located};
use crate::{clip::Clip, pose::Pose};

impl Drawer<'_> {
    pub(super) fn picture(&self, located: &Located<'_>, media: &Media) -> Vec<Op> {
        let (subject, area) = (&located.subject, located.content_box());
        let Some((pin, visual)) = self.scene.pin(subject.node).and_then(|pin| Some((pin, pin.probe.visual()?))) else {
            return Vec::new();
        };
        let frame =
            Clip::of(subject.node, Some(pin)).map(|clip| visual.frame_at(clip.time(subject.node, &subject.clock)));
        let source =
            Source { content: pin.content, frame, width: visual.width, height: visual.height, opaque: visual.opaque };
        let natural = Size::new(visual.width.into(), visual.height.into());
        let (across, down) = (area.width() / natural.width, area.height() / natural.height);
        let scale = match media.framing.fit {
            Fit::Cover => Vec2::splat(across.max(down)),
            Fit::Contain => Vec2::splat(across.min(down)),
            Fit::Fill => Vec2::new(across, down),
            Fit::None => Vec2::splat(1.0),
        };
        let focus = subject.point(media.framing.focus.as_ref(), natural).unwrap_or(natural.to_vec2() / 2.0);
        // The focus goes to the middle, as far as that leaves no gap. A picture smaller than its box is centred.
        let offset = |side: f64, picture: f64, focus: f64| {
            if picture > side { (side / 2.0 - focus).max(side - picture).min(0.0) } else { (side - picture) / 2.0 }
        };
        let offset = Vec2::new(
            offset(area.width(), natural.width * scale.x, focus.x * scale.x),
            offset(area.height(), natural.height * scale.y, focus.y * scale.y),
        );
        let spare = area.size() - Size::new(natural.width * scale.x, natural.height * scale.y);
        let offset = subject.point(media.framing.object_position.as_ref(), spare).unwrap_or(offset);
        let mut fitted = Affine::scale_non_uniform(scale.x, scale.y).then_translate(area.origin().to_vec2() + offset);
        let pose = self.inner_pose(located);
        if pose != Pose::REST {
            // A zoom closes in on the focus. A pan has only as much to spare as a zoom about the middle gives it.
            let pans = pose.transform(kurbo::Rect::ZERO, kurbo::Point::ZERO).translation() != Vec2::ZERO;
            fitted = pose.transform(area, if pans { area.center() } else { fitted * focus.to_point() }) * fitted;
        }
        let (crop, matrix) = (fitted.inverse().transform_rect_bbox(area), located.matrix * fitted);
        match self.scene.artwork(&media.file.src) {
            Some(artwork) => artwork.as_picture(crop, matrix),
            None => Vec::from_iter(Op::image(source, crop, matrix)),
        }
    }
}
