//! SVG. usvg settles its styles, units and references, and the tree that is left becomes elements.

mod css;
mod filter;
mod fonts;
mod gradient;
mod layer;
mod omissions;
mod path;
mod pictures;
mod source;
mod style;
mod text;
mod tree;
mod weight;

use std::{
    collections::HashMap,
    panic::{AssertUnwindSafe, catch_unwind},
};

use document::{Diagnostic, Document, Json, limits};
use kurbo::{Affine, Rect, Size};
pub use source::is_one;
use usvg::roxmltree;

use crate::{
    Prober, Result,
    import::{Import, literal, object},
    refuse,
};

/// How deep a file's elements may nest, counting those that they refer to.
const DEEPEST: usize = 200;

struct Importer<'a> {
    import: Import,
    probe: Prober<'a>,
    pictures: &'a pictures::Pictures,
    /// The fonts that the file brings along.
    faces: Vec<style::Face>,
    /// The family that each font comes to.
    families: HashMap<usvg::Font, fonts::Choice>,
    /// How many groups are open.
    depth: usize,
    /// What may still be written, in bytes. Masks, patterns and filters are written once for each use.
    room: isize,
    /// Whether there are too many paths for each to be an element.
    packs: bool,
    /// Whether whatever shows at all is to be opaque, as a filter can ask.
    is_hard: bool,
}

/// The size in pixels of the document that a file is read as.
pub fn size(bytes: &[u8]) -> Result<(u32, u32)> {
    let tree = parse(bytes, |xml| settle(xml, &pictures::Pictures::default()))?;
    Ok(canvas(tree.size()))
}

pub(crate) fn read(bytes: &[u8], probe: Prober<'_>) -> Result<(Document, Vec<Diagnostic>)> {
    parse(bytes, |xml| {
        let (mut import, pictures) = (Import::default(), pictures::Pictures::new(xml, probe));
        let tree = omissions::overhear(&mut import, || settle(xml, &pictures))?;
        omissions::list(xml, &mut import);
        pictures.report(&mut import);
        let mut importer = Importer {
            import,
            probe,
            pictures: &pictures,
            faces: style::faces(xml),
            families: HashMap::new(),
            depth: 0,
            room: limits::BYTES as isize,
            packs: tree::is_crowded(tree.root()),
            is_hard: false,
        };
        let (width, height) = canvas(tree.size());
        let own = Size::new(tree.size().width().into(), tree.size().height().into());
        let fitted = Affine::scale_non_uniform(f64::from(width) / own.width, f64::from(height) / own.height);
        let elements = importer.children(tree.root(), fitted);
        if importer.is_full() {
            return weight::too_heavy();
        }
        let title = xml.root_element().children().find(|node| node.has_tag_name("title")).and_then(|node| node.text());
        let document = object([
            ("name", title.map(|title| literal(title.trim())).into()),
            ("width", width.into()),
            ("height", height.into()),
            ("view_box", vec![0, 0, width, height].into()),
            ("fonts", importer.font_files()),
            ("elements", elements.into_iter().map(Json::from).collect()),
        ]);
        Ok(importer.import.finish(document))
    })
}

/// Reads a file as XML that is safe to expand, and whose values usvg understands.
fn parse<T>(bytes: &[u8], then: impl FnOnce(&roxmltree::Document<'_>) -> Result<T>) -> Result<T> {
    let text = source::text(bytes)?;
    let xml = source::xml(&text)?;
    let plain = style::plain(&xml);
    let xml = plain.as_deref().map_or(Ok(xml), source::xml)?;
    weight::check(&xml)?;
    omissions::check_sprites(&xml)?;
    // usvg gives up in this way where a box is too large for its floats.
    catch_unwind(AssertUnwindSafe(|| then(&xml)))
        .unwrap_or_else(|_| refuse("unreadable", "the SVG has numbers that are too large to draw; export it again"))
}

fn settle(xml: &roxmltree::Document<'_>, pictures: &pictures::Pictures) -> Result<usvg::Tree> {
    let options = usvg::Options {
        font_family: "Tinos".into(),
        font_size: 16.0,
        max_depth: DEEPEST as u32 * 2,
        ..usvg::Options::default()
    };
    let resolvers = usvg::Resolvers { image_href: pictures.resolver(), font: &fonts::BuiltIn::default() };
    usvg::Tree::from_xmltree(xml, &options, &resolvers).or_else(|error| match error {
        usvg::Error::InvalidSize => {
            refuse("bad-value", "the SVG has no size; give it a `viewBox`, or a `width` and a `height` above 0")
        }
        usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => weight::too_heavy(),
        other => refuse("unreadable", format!("the SVG cannot be read ({other}); export it again")),
    })
}

/// Whole pixels of the same shape. A small drawing whose sides are not whole is enlarged until they nearly are.
fn canvas(size: usvg::Size) -> (u32, u32) {
    let mut size = Size::new(size.width().into(), size.height().into());
    size *= (f64::from(limits::SIDE) / size.max_side()).min(1.0);
    let keeps_shape = |size: &Size| (size.round().aspect_ratio_width() / size.aspect_ratio_width() - 1.0).abs() < 5e-4;
    let multiples = (1..=2048).map(|times| size * f64::from(times));
    let within = multiples.take_while(|size| size.max_side() <= f64::from(limits::SIDE));
    let size = { within }.find(keeps_shape).unwrap_or(size).round();
    (size.width.max(1.0) as u32, size.height.max(1.0) as u32)
}

impl Importer<'_> {
    fn is_full(&self) -> bool {
        self.room < 0 || self.import.is_full()
    }
}

fn affine(usvg::Transform { sx, kx, ky, sy, tx, ty }: usvg::Transform) -> Affine {
    Affine::new([sx, ky, kx, sy, tx, ty].map(f64::from))
}

fn rect(rect: usvg::Rect) -> Rect {
    Rect::new(rect.left().into(), rect.top().into(), rect.right().into(), rect.bottom().into())
}
