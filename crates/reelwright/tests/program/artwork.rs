//! An SVG as an image's `src`, and the files and addresses that an SVG names.

use serde_json::json;

use crate::{
    Desk, assert_color,
    downloads::{Server, green, response},
    text,
};

const GREEN: [u8; 3] = [0, 255, 0];

fn svg(body: &str) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 2">{body}</svg>"#)
}

fn showing(href: &str) -> String {
    svg(&format!(r#"<image href="{href}" width="4" height="2" preserveAspectRatio="none"/>"#))
}

/// The colour in the middle of a file, and what rendering it said.
fn render(desk: &Desk, file: &str, settings: &[&str]) -> (Option<[u8; 3]>, String) {
    let output = desk.program(&["render", file, "-o", "out.png", "--width", "8"]).args(settings).output().unwrap();
    (output.status.success().then(|| desk.frames("out.png")[0].at(4, 2)), text(&output.stderr))
}

fn as_image(desk: &Desk, src: &str, settings: &[&str]) -> (Option<[u8; 3]>, String) {
    desk.write(
        "doc.json",
        json!({ "width": 8, "height": 4, "background": "black", "elements": [{ "type": "image", "src": src }] }),
    );
    render(desk, "doc.json", settings)
}

#[test]
fn it_is_sharp_at_any_size_and_is_fitted_as_a_picture_is() {
    let desk = Desk::new();
    desk.write(
        "logo.svg",
        svg(r#"<rect x="-9" y="-9" width="10" height="20" fill="lime"/><rect x="3" width="1" height="1" fill="red"/>"#),
    );
    let image = |more: document::Json| {
        let mut element = json!({ "type": "image", "src": "logo.svg" });
        element.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        desk.still((400, 400), json!([element]), 0.0)
    };
    let contained = image(json!({ "fit": "contain" }));
    assert_eq!(
        [contained.count(GREEN), contained.count([255, 0, 0]), contained.count([0; 3])],
        [20_000, 10_000, 130_000]
    );
    assert_eq!(contained.bounds(|pixel| pixel[1] > 0), [0, 100, 100, 300]);
    assert_eq!(image(json!({ "x": 40, "y": 0, "width": 200 })).bounds(|pixel| pixel[1] > 0), [40, 0, 90, 100]);
    assert_eq!(image(json!({ "object_position": "right" })).bounds(|pixel| pixel[0] > 0), [200, 0, 400, 200]);
    assert_eq!(image(json!({ "fit": "contain", "overlay": "blue" })).count([0, 0, 255]), 30_000);
}

#[test]
fn what_it_names_is_found_beside_it_and_is_kept_with_the_document() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("art")).unwrap();
    std::fs::write(desk.path("art/a photo.png"), green(&desk)).unwrap();
    desk.write("art/inner.svg", showing("a%20photo.png"));
    desk.write("art/outer.svg", showing(&format!("file://{}", desk.path("art/inner.svg").display())));
    assert_eq!(render(&desk, "art/outer.svg", &[]).0, Some(GREEN));
    let source = json!({ "width": 8, "height": 4, "elements": [{ "type": "image", "src": "art/outer.svg" }] });
    desk.call("create_document", json!({ "name": "d", "source": source }));
    std::fs::remove_dir_all(desk.path("art")).unwrap();
    desk.call("render", json!({ "document_id": "d", "format": "png", "output": desk.path("kept.png") }));
    assert_color(desk.frames("kept.png")[0].at(4, 2), GREEN);
}

#[test]
fn addresses_in_it_pass_the_gate_and_one_from_the_web_reaches_no_file() {
    let desk = Desk::new();
    let (picture, local) = (green(&desk), desk.path("secret.png"));
    std::fs::write(&local, &picture).unwrap();
    let server = Server::new(move |head| match head.split(' ').nth(1).unwrap() {
        "/art/a.png" => response("200 OK", &picture),
        "/art/near.svg" => response("200 OK", showing("a.png").as_bytes()),
        "/art/path.svg" => response("200 OK", showing(&local.to_string_lossy()).as_bytes()),
        "/art/file.svg" => response("200 OK", showing(&format!("file://{}", local.display())).as_bytes()),
        _ => response("404 Not Found", b""),
    });
    let (allowed, address) =
        (["--allowed-media-hosts", &server.host], |name: &str| format!("http://{}/art/{name}", server.host));
    let is_left_out =
        |(color, said): (Option<[u8; 3]>, String)| color == Some([0; 3]) && said.contains("left out: the picture");
    desk.write("far.svg", showing(&address("a.png")));
    assert!(is_left_out(render(&desk, "far.svg", &[])) && is_left_out(as_image(&desk, "far.svg", &[])));
    assert_eq!(server.count(), 0);
    assert_eq!(render(&desk, "far.svg", &allowed).0, Some(GREEN));
    assert_eq!(as_image(&desk, &address("near.svg"), &allowed).0, Some(GREEN));
    let inline = format!("data:image/svg+xml,{}", showing(&desk.path("secret.png").to_string_lossy()));
    for src in [address("path.svg"), address("file.svg"), inline.replace("data:", " DATA:"), inline] {
        assert!(is_left_out(as_image(&desk, &src, &allowed)), "{src}");
    }
}

#[test]
fn one_that_is_cut_short_or_holds_itself_or_multiplies_is_refused() {
    let desk = Desk::new();
    desk.write("cut.svg", &svg("<g/>")[..60]);
    desk.write("a.svg", showing("b.svg"));
    desk.write("b.svg", showing("./a.svg"));
    for level in 0..4 {
        desk.write(&format!("{level}.svg"), svg(&format!(r#"<image href="{}.svg"/>"#, level + 1).repeat(300)));
    }
    desk.write("4.svg", svg(r#"<circle r="1"/>"#));
    for (src, cause) in [("cut.svg", "cut short"), ("a.svg", "shows itself"), ("0.svg", "too many")] {
        let (color, said) = as_image(&desk, src, &[]);
        assert!(color.is_none() && said.contains("bad-media") && said.contains(cause), "{said}");
    }
}

#[test]
fn it_goes_into_the_library_and_a_brand_kit() {
    let desk = Desk::new();
    desk.write("logo.svg", svg(r#"<rect width="4" height="2" fill="lime"><set attributeName="x" to="1"/></rect>"#));
    let file = desk.call("import_media", json!({ "paths": ["logo.svg"] }))["files"][0].take();
    assert_eq!(
        json!(["src", "kind", "width", "height"].map(|key| &file[key])),
        json!(["media:logo.svg", "image", 4, 2])
    );
    desk.call("save_brand_kit", json!({ "name": "acme", "logo": desk.path("logo.svg") }));
    desk.write(
        "doc.json",
        json!({ "width": 8, "height": 4, "brand": "acme", "elements": [{ "type": "image", "src": "{{brand.logo}}" }] }),
    );
    let (color, said) = render(&desk, "doc.json", &[]);
    assert!(color == Some(GREEN) && said.contains("`media:logo.svg`: left out: SMIL animation"), "{said}");
}
