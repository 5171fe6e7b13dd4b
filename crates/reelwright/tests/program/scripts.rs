//! `run_script`: what it measures, its rigs, and what it stores and renders.

use document::Json;
use serde_json::json;

use crate::{Desk, assert_color, repository};

impl Desk {
    /// Runs a script on the document `d`, which is made, black and 400 by 300, if it is not there.
    fn script(&self, code: &str) -> Result<Json, Json> {
        let source = json!({ "width": 400, "height": 300, "duration": 4, "background": "black" });
        _ = self.attempt("create_document", json!({ "name": "d", "source": source }));
        self.attempt("run_script", json!({ "document_id": "d", "code": code, "timeout_seconds": 45 }))
    }
}

#[track_caller]
fn result(code: &str) -> Json {
    Desk::new().script(code).unwrap()["result"].take()
}

#[test]
fn the_reference_for_scripts_is_up_to_date() {
    let (path, declarations) = (repository().join("docs/reelwright.d.ts"), studio::manual::declarations());
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &declarations).unwrap();
    }
    let written = std::fs::read_to_string(path);
    assert!(written.is_ok_and(|written| written == declarations), "run UPDATE_DOCS=1 cargo test the_reference");
}

#[test]
fn the_api_is_in_the_manual() {
    let desk = Desk::new();
    for (arguments, expected) in [
        (json!({ "topic": "api" }), "### Measuring and rigs"),
        (json!({ "lookup": "setPivot, stagger" }), "`Spacing = "),
        (json!({ "query": "parent to a sibling without moving" }), "el.follow("),
    ] {
        let text = desk.call("docs", arguments)["text"].to_string();
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn measures_agree_with_arithmetic() {
    let code = "const outer = add({type: 'group', x: 100, y: 50, width: 200, height: 100, time: 1, duration: 2, scale: 2, pivot: 'top-left'});
        const el = outer.add({type: 'rect', x: 10, width: '10%', height: 10, rotation: 90, time: 0.5, enter: 'grow'});
        el.animate({x: 30}, {time: 'end - 1', duration: 1, easing: 'linear'});
        const {x, y, width, height} = el.box();
        return [[x, y, width, height], el.box(2.5).center, el.box(1), el.span(), el.toCanvas('top-left'), el.fromCanvas([140, 60]), el.valueAt('x', 1), canvas()]";
    let (span, canvas) = (
        json!({ "start": 1.5, "end": 3, "time": 0.5, "duration": 1.5 }),
        json!({ "width": 400, "height": 300, "fps": 30, "duration": 4 }),
    );
    let mut found = result(code);
    // The entrance is not quite over then, but it grows about the centre.
    assert_eq!(found[1].take(), json!([160, 60]));
    assert_eq!(found, json!([[130, 40, 20, 40], null, null, span, [150, 40], [10, 5], 20, canvas]));
}

#[test]
fn an_element_measures_the_same_between_edits_as_in_the_whole() {
    let code = "const pick = list => list[Math.floor(random(list.length))], holders = [doc], all = [];
        if (input.open) doc.set({duration: null});
        for (let i = 0; i < 120; i++) {
          const parent = pick(holders), type = pick(['rect', 'text', 'group', 'group', 'stack']), sibling = pick(parent.children);
          const keys = pick([{}, {}, {time: 0.5}, {exit: 'slide'}, {enter: {preset: 'slide', by: type == 'group' ? 'child' : 'whole'}}, {follow: sibling?.id},
            {rotation: [{time: 0, value: 0}, {time: 'end', value: 90}]}, ...input.timed ? [{duration: random(1, 6)}, {time: `${sibling ?? 'parent'}.start + 0.1`}, {time: 'prev.start'}] : []]);
          const el = parent.add({type, x: random(20), width: '70%', text: type == 'text' ? 'Some words' : undefined, ...keys});
          all.push(el);
          if (type == 'stack' || type == 'group') holders.push(el);
        }
        const measure = el => JSON.stringify([el.span(), el.box(), el.box(0.7)]);
        const apart = all.map((el, at) => (doc.set({name: 'edit ' + at}), measure(el)));
        doc.box(), doc.box(0);
        return all.filter((el, at) => measure(el) != apart[at])";
    let desk = Desk::new();
    for seed in 0..4 {
        desk.call("create_document", json!({ "name": "d", "replace": true, "source": { "duration": 4 } }));
        let input = json!({ "open": seed & 1, "timed": seed & 2 });
        let arguments =
            json!({ "document_id": "d", "code": code, "seed": seed, "input": input, "timeout_seconds": 45 });
        assert_eq!(desk.call("run_script", arguments)["result"], json!([]), "seed {seed}");
    }
}

#[test]
fn rigging_moves_nothing() {
    let code = "const pick = list => list[Math.floor(random(list.length))];
        const keys = () => ({x: pick([random(200), '20%']), y: random(150), width: pick([90, '40%']), height: pick([60, '30%']),
          rotation: pick([0, random(360), [{time: 0, value: 10}, {time: 3, value: 200}]]), scale: pick([1, 0.7, [1.3, -0.8]]), skew: pick([0, 20]), anchor: pick(['center', 'top-left'])});
        const groups = [doc];
        for (let i = 0; i < 3; i++) groups.push(pick(groups).add({type: 'group', padding: pick([0, 7]), time: pick([0, 0.25]), ...keys()}));
        const all = Array.from({length: 8}, () => pick(groups).add({type: 'rect', ...keys()}));
        const corners = () => all.flatMap(el => ['top-left', 'top-right', 'bottom-left'].flatMap(point => el.toCanvas(point, 1.5)));
        const before = corners();
        let [worst, made] = [0, 0];
        for (let step = 0; step < 60; step++) {
          const [el, other] = [pick(all), pick(all)];
          try {
            pick([() => el.follow(other, 1.5), () => el.follow(null, 1.5), () => el.setPivot([random(50), '30%'], 1.5),
              () => all.some(own => own.leader == el) || el.moveInPlace(pick(groups), 1.5)])();
            made += 1;
          } catch (error) {
            if (!/circle|not a sibling/.test(error.message)) throw error;
          }
          worst = Math.max(worst, ...corners().map((part, at) => Math.abs(part - before[at])));
        }
        return {worst, made, stray: findAll({type: 'group'}).filter(el => !groups.includes(el) && !all.some(own => own.get('follow') == el.id))}";
    for seed in 0..6 {
        let desk = Desk::new();
        desk.call("create_document", json!({ "name": "d", "source": { "duration": 4 } }));
        let found = &desk
            .call("run_script", json!({ "document_id": "d", "code": code, "seed": seed, "timeout_seconds": 45 }))["result"];
        assert!(
            found["worst"].as_f64().unwrap() < 0.01 && found["made"].as_u64().unwrap() > 30,
            "seed {seed}: {found}"
        );
        assert_eq!(found["stray"], json!([]));
    }
}

#[test]
fn grouping_moves_nothing_or_is_refused() {
    let (stack, sized) = ("type: 'stack', gap: 20, padding: 9", "width: 50, height: 40");
    for (parent, child, call, outcome) in [
        (stack, sized, "group(s.children).type", "stack"),
        (stack, sized, "group(['b', 'c']).type", "stack"),
        (stack, "", "group(s.children).type", "stack"),
        (stack, sized, "group(['a', 'c'])", "s is a stack"),
        (stack, sized, "add({type: 'rect', width: 9}).moveInPlace(s).parent.id", "s"),
        (stack, sized, "get('b').toComponent('k').type", "use"),
        ("type: 'stack', columns: 2", sized, "group(s.children)", "s is a stack"),
        ("type: 'sequence'", "duration: 1", "group(s.children).type", "sequence"),
        ("type: 'sequence', transition: 'fade'", "", "group(['b', 'c']).type", "sequence"),
        ("type: 'sequence'", "duration: 1", "group(['a', 'c'])", "s is a sequence"),
        ("type: 'group'", "duration: 1, time: id == 'a' ? 0 : 'prev.end'", "group(['b', 'c'])", "the times of b"),
    ] {
        let found = result(&format!(
            "const ids = ['a', 'b', 'c'], s = add({{id: 's', {parent}, elements: ids.map(id => ({{type: 'rect', id, {child}}}))}});
            const state = () => ids.map(get).flatMap(el => [...el.box().center, el.span().start, el.span().end].map(n => n.toFixed(2)));
            const before = state();
            let told;
            try {{ told = {call} }} catch (error) {{ told = error.message }}
            return [before, state(), told]"
        ));
        assert_eq!(found[0], found[1], "{parent}: {call}");
        assert!(found[2].as_str().unwrap().starts_with(outcome), "{parent}: {call}: {found}");
    }
}

#[test]
fn what_has_no_size_goes_by_what_it_paints() {
    let code = "const el = add({type: 'shape', x: 0, y: 0, pivot: 'anchor', translate: [100, 100], shadow: true,
          items: [{type: 'fill', fill: 'red'}, {type: 'rect', center: [10, 0], size: [80, 40]}]});
        const area = own => ['x', 'y', 'width', 'height'].map(key => own.box()[key]), before = area(el);
        const points = [el.toCanvas('top-left'), el.toCanvas(['100%', 0])];
        el.setPivot('center').set({rotation: 90});
        const text = add({type: 'text', text: 'Hi', text_align: 'left'}), [x, y] = text.box().center;
        const [a, b] = text.setPivot('center').set({rotation: 180}).box().center;
        return [before, points, area(el), area(group([el]).setPivot('top-left').set({scale: 2})), Math.hypot(a - x, b - y) < 0.01]";
    assert_eq!(
        result(code),
        json!([[70, 80, 80, 40], [[70, 80], [150, 100]], [90, 60, 40, 80], [90, 60, 80, 160], true])
    );
}

#[test]
fn ink_is_where_the_pixels_are() {
    for element in [
        "type: 'text', text: 'b', font_size: 100",
        "type: 'text', text: 'Oy', font_size: 90, font_weight: 900, font_style: 'italic', rotation: 40",
        "type: 'path', d: 'M0 0C0 90 80 90 80 0', stroke: 'white', stroke_width: 12",
    ] {
        let desk = Desk::new();
        let code = format!(
            "doc.set({{fill: 'white'}}); const {{x, y, width, height}} = add({{{element}, x: 100, y: 80}}).box().ink;
            render({{output: 'out.png'}}); return [x, y, x + width, y + height]"
        );
        let ink = desk.script(&code).unwrap()["result"].take();
        let seen = json!(desk.frames("out.png")[0].bounds(|[red, ..]| red > 32));
        let is_near = |edge: usize| (ink[edge].as_f64().unwrap() - seen[edge].as_f64().unwrap()).abs() < 1.5;
        assert!((0..4).all(is_near), "{element}: {ink} and {seen}");
    }
}

#[test]
fn a_follower_turns_with_its_leader() {
    let desk = Desk::new();
    let code = "const arm = add({type: 'rect', x: 100, y: 90, width: 100, height: 20, fill: 'blue', enter: 'grow'}).setPivot('left');
        const hand = add({type: 'rect', x: '50%', y: 80, width: 40, height: 40, fill: 'red'}).follow(arm);
        arm.animate({rotation: 90}, {time: 1, duration: 1});
        render({output: 'before.png', time: 1});
        render({output: 'after.png', time: 3});
        return [hand.leader, hand.get('x')]";
    assert_eq!(desk.script(code).unwrap()["result"], json!(["rect1", "50%"]));
    let hand = |name| desk.frames(name)[0].bounds(|[red, ..]| red > 128);
    // A quarter turn about (100, 100).
    assert_eq!([hand("before.png"), hand("after.png")], [[200, 80, 240, 120], [80, 200, 120, 240]]);
}

#[test]
fn what_cannot_be_rigged_says_why() {
    for (code, words) in [
        ("a.follow(b); b.follow(a)", "circle: b → a → b"),
        ("a.follow(b.set({scale: 0}))", "b is scaled to nothing"),
        ("a.moveInPlace(add({type: 'group', speed: 2}))", "has `speed`"),
        ("group([a, b], {type: 'stack'}); a.follow(b)", "is a stack"),
        ("group([b], {id: 'g'}); a.follow(b)", "moveInPlace(\"g\")"),
        ("a.follow(b);\nb.remove()", "line 2: error[unknown-name]"),
    ] {
        let error = Desk::new()
            .script(&format!("const [a, b] = ['a', 'b'].map(id => add({{type: 'rect', id, x: 5}})); {code}"))
            .unwrap_err();
        assert!(error["hint"].as_str().unwrap().contains(words), "{code}: {error}");
    }
}

#[test]
fn a_script_is_one_revision_and_its_renders_are_of_their_own_moments() {
    let desk = Desk::new();
    let code = "const el = add({type: 'rect'});
        for (const fill of ['red', 'lime']) { el.set({fill}); render({output: fill + '.png'}); preview({times: [0]}) }";
    let reply = desk.script(code).unwrap();
    assert_eq!(
        [&reply["revision"], &reply["assets"][0]["revision"], &reply["assets"][1]["revision"]],
        [&json!(2), &Json::Null, &json!(2)]
    );
    assert_eq!((reply["images"].as_array().unwrap().len(), &reply["previews"][1]["images"]), (2, &json!([2])));
    assert_color(desk.frames("red.png")[0].at(9, 9), [255, 0, 0]);
    assert_color(desk.frames("lime.png")[0].at(9, 9), [0, 255, 0]);
    let reply = desk.script("return get('rect1').get('fill')").unwrap();
    assert_eq!([&reply["result"], &reply["revision"], &reply["changed"]], [&json!("lime"), &json!(2), &json!(false)]);
}

#[test]
fn a_failure_leaves_nothing_behind() {
    let desk = Desk::new();
    desk.write("kept.png", "mine");
    for (last, words) in [
        ("throw new Error('no')", "line 2: no"),
        ("doc.set({widht: 3})", "did you mean `width`"),
        ("render({output: 'kept.png'})", "a file here already"),
        ("render({output: 'new/a.png'})", "another render"),
        ("render({document_id: 'other'})", "not an argument"),
        ("for (;;) preview({times: [0], width: 16})", "8 images"),
    ] {
        let error = desk
            .script(&format!("add({{type: 'rect'}}); log('begun'); render({{output: 'new/a.png'}});\n{last}"))
            .unwrap_err();
        assert!(error["hint"].as_str().unwrap().contains(words), "{error}");
        let told = ["kind", "line", "code", "logs", "revision"].map(|key| &error[key]);
        assert_eq!(json!(told), json!(["script", 2, last, ["begun"], 1]));
    }
    let listed = desk.call("list_documents", json!({ "document_id": "d" }));
    assert_eq!([&listed["revision"], &listed["assets"]], [&json!(1), &json!([])]);
    assert!(!desk.path("new").exists());
    assert_eq!(std::fs::read_to_string(desk.path("kept.png")).unwrap(), "mine");
    let stale = desk.attempt("run_script", json!({ "document_id": "d", "code": "return 1", "expected_revision": 7 }));
    assert_eq!(stale.unwrap_err()["kind"], "conflict");
}

#[test]
fn a_script_sees_the_copy_of_a_file_that_is_gone() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i color=red:40x20 -frames:v 1 photo.png");
    desk.script("add({type: 'image', id: 'photo', src: 'photo.png', width: 100})").unwrap();
    std::fs::remove_file(desk.path("photo.png")).unwrap();
    let reply = desk.script("render({output: 'out.png'}); preview(); return get('photo').box().height").unwrap();
    assert_eq!(reply["result"], 50);
    assert_color(desk.frames("out.png")[0].at(9, 9), [255, 0, 0]);
}

#[test]
fn files_are_imported_as_elements_to_edit() {
    let desk = Desk::new();
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 10 10"><rect id="tile" x="5" width="5" height="5" fill="red"/></svg>"#;
    desk.write("logo.svg", svg);
    let code = "const logo = importFile('logo.svg', {x: 100, y: 100, width: 100});
        logo.find('tile').set({fill: 'lime'});
        try { importFile('logo.svg', {}, {parent: 'nowhere'}) } catch {}
        render({output: 'out.png'});
        return [Object.keys(doc.get('components')), logo.find('tile').box().center]";
    assert_eq!(desk.script(code).unwrap()["result"], json!([["logo"], [175, 125]]));
    assert_eq!(desk.frames("out.png")[0].bounds(|[_, green, _]| green > 128), [150, 100, 200, 150]);
    let error = desk.script("\nimportFile('none.svg')").unwrap_err();
    assert!(error["line"] == 2 && error["hint"].as_str().unwrap().contains("cannot be read"), "{error}");
}
