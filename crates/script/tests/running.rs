//! Scripts against a host that only reads documents.

use std::time::Duration;

use document::{
    Composition, Diagnostic, Document, Inputs, Json, Object, Time,
    edit::{self, Operation, Selection},
    value::Clock,
};
use reelwright_script::{
    Fault, Host, Imported, Outcome, Place, Result, Script, Service, Stage, Timing, reference, run,
};
use serde_json::json;

/// Everything in it lasts 4 s, and is nowhere.
struct Flat(Composition);

impl Stage for Flat {
    fn composition(&self) -> &Composition {
        &self.0
    }

    fn timing(&self, _: usize) -> Timing<'_> {
        let duration = Time::from_seconds(4.0);
        Timing {
            start: Time::ZERO,
            clock: Clock { duration, ..Clock::default() },
            showing: Some([Time::ZERO, duration]),
        }
    }

    fn places(&self, _: Time) -> Vec<Place> {
        Vec::new()
    }
}

#[derive(Default)]
struct Reader {
    /// How many nodes it has been asked to stage in all.
    staged: usize,
    is_gone: bool,
}

impl Host for Reader {
    fn stage(&mut self, document: &Document) -> Result<Box<dyn Stage>> {
        let (composition, findings) = document::read(document, &Inputs::default());
        self.staged += composition.nodes.len();
        match findings.iter().find(|finding| finding.is_structural()).map(Diagnostic::to_string) {
            Some(message) => Err(Fault { findings, ..message.into() }),
            None => Ok(Box::new(Flat(composition))),
        }
    }

    fn measure(&self, _: &Document, _: &Selection, _: &str) -> Result<Option<f64>> {
        Ok(None)
    }

    fn serve(&mut self, _: Service, _: &Document, _: Object, _: Option<u32>) -> Result<Json> {
        Err("there are no pictures here".to_owned().into())
    }

    fn import(&mut self, _: &Document, _: &Operation) -> Result<Imported> {
        Err("there are no files here".to_owned().into())
    }

    fn lookup(&self, name: &str) -> String {
        format!("the manual on {name}")
    }

    fn is_gone(&self) -> bool {
        self.is_gone
    }
}

fn script(code: &str) -> Script {
    Script { code: code.into(), input: Object::new(), seed: 0, time_limit: Duration::from_secs(120) }
}

fn empty() -> Document {
    Document::new(json!({ "elements": [] })).unwrap()
}

fn attempt(script: &Script) -> Result<Outcome> {
    run(script, &empty(), &mut Reader::default())
}

#[track_caller]
fn result(code: &str) -> Json {
    attempt(&script(code)).unwrap().result
}

/// The same with `el`, a rect.
#[track_caller]
fn with_rect(code: &str) -> Json {
    result(&format!("const el = add({{type: 'rect'}}); {code}"))
}

#[test]
fn all_that_is_declared_is_there_and_nothing_else() {
    let code = "const own = []; for (let up = doc, n = 0; n < 2; n++) own.push(...Object.keys(up = Object.getPrototypeOf(up)));
        return [Object.values(methods()).flat().sort(), [...Object.keys(globalThis), ...own.map(name => 'el.' + name)].filter(name => name != 'console').sort()]";
    let found = result(code);
    assert!(found[0].as_array().unwrap().len() > 60);
    assert_eq!(found[0], found[1]);
    for entry in reference::entries().iter().filter(|entry| !entry.name.is_empty()) {
        assert!(reference::lookup(entry.name).unwrap().contains(&entry.line()), "{entry:?}");
    }
    let help = result("return [help('el.animate()'), help('rise')]");
    assert!(help[0].as_str().unwrap().contains("`Tween = "), "{help}");
    assert_eq!(help[1], "the manual on rise");
}

#[test]
fn faults_are_told_with_their_line() {
    for (code, line, words) in [
        ("\nlet x = (;", 2, "SyntaxError"),
        ("function f() {\n  null.x;\n}\nf()", 2, "TypeError"),
        ("\n\nthrow new Error('mine')", 3, "mine"),
        ("const r = add({type: 'rect'});\nr.set({opacty: 1});\nr.set({x: 4});", 2, "did you mean `opacity`"),
        (
            "add({type: 'group', elements: [\n{type: 'rect', fill: 'bleu'}]});\nadd({type: 'rect'}).box()",
            1,
            "a CSS colour",
        ),
        ("const r = add({type: 'rect'});\nr.animate({x: 1}, {easing: 'quick'});\nr.set({y: 1})", 2, "an easing"),
        ("const r = add({type: 'rect'});\nr.x = 5", 2, "set({x: "),
        ("const r = add({type: 'rect'});\nr.animat({})", 2, "did you mean `animate`"),
        ("const r = add({type: 'rect'});\nr.set({x: r.get('x') + 1})", 2, "`x` is NaN"),
        ("add({type: 'rect'})\n.animate({x: 1}, {ease: 'x'})", 2, "no option `ease`"),
        ("add({type: 'rect', id: 'a'});\nadd({type: 'rect', id: 'a'})", 2, "`a` already"),
        ("const r = add({type: 'rect', id: 'a'});\nr.remove();\nr.set({x: 1})", 3, "`a` was removed"),
        ("const g = add({type: 'group'}), r = g.add({type: 'rect'});\ng.remove();\nr.box()", 3, "`rect1` was removed"),
        ("const g = add({type: 'group'});\ng.remove();\ng.find('a')", 3, "`group1` was removed"),
        ("\nget('a')", 2, "there is only root"),
        ("\nif (doc) throw 'plain'", 2, "plain"),
        ("\nadd({type: 'text', text: '😀'[0]})", 2, "half of an emoji"),
        ("\nfindall()", 2, "did you mean `findAll`"),
        ("\nfetch('a')", 2, "no network"),
        ("\nsetTimeout(() => 0)", 2, "timers"),
        ("\nawait preview()", 2, "straight through"),
        ("\nimport('./host.js')", 2, "straight through"),
        ("\n(async () => { throw new Error('lost') })()", 2, "straight through"),
        ("function f() { return f() + 1 }\nf()", 1, "stack"),
        ("const a = [];\nfor (;;) a.push(new Float64Array(1e7))", 2, "256 MiB"),
        ("let g = add({type: 'rect'});\nfor (;;) try { g = group([g]) } catch {}", 2, "nested more than 48"),
    ] {
        let fault = attempt(&script(code)).unwrap_err();
        assert!(fault.line == Some(line) && fault.message.contains(words), "{code}\n{fault:?}");
    }
}

#[test]
fn a_script_is_stopped_whatever_it_catches() {
    for (code, line) in [
        ("let a = 1;\n// Round and round.\nwhile (true) {\n}", 3),
        ("log('so far');\nfor (;;) try { for (;;); } catch {}", 2),
        ("function spin() {\n  while (true);\n}\nspin()", 2),
        ("log('so far');\n/(a+)+$/.test('a'.repeat(60) + 'b');\nfor (;;);", 2),
        // Only an engine that has stopped can tell the line.
        ("const a = new Float64Array(2e6);\nfor (;;) a.fill(1)", 2),
        ("\nfor (;;) try { doc.get('x') } catch {}", 2),
    ] {
        let fault = attempt(&Script { time_limit: Duration::from_millis(400), ..script(code) }).unwrap_err();
        assert_eq!(
            (fault.line, &*fault.message),
            (Some(line), "the script took more than its 0.4 s, which `timeout_seconds` sets"),
            "{code}"
        );
        assert_eq!(fault.logs.len(), usize::from(code.contains("so far")));
    }
    let fault = run(&script("for (;;);"), &empty(), &mut Reader { is_gone: true, ..Reader::default() }).unwrap_err();
    assert_eq!(fault.message, "the script was cancelled");
}

#[test]
fn a_caught_error_undoes_nothing_and_a_fault_can_be_mended() {
    let code = "el.set({x: 1}); try { get('none') } catch {} el.set({left: 2}).set({x: null}); return el.get()";
    assert_eq!(with_rect(code), json!({ "type": "rect", "id": "rect1", "left": 2 }));
}

#[test]
fn output_is_cut_at_its_limit() {
    let outcome =
        attempt(&script("for (let i = 0; i < 5000; i++) log('line', i, [doc]); return 'é'.repeat(1e5)")).unwrap();
    assert_eq!(outcome.logs[7], "line 7 [\"root\"]");
    assert!(outcome.logs.concat().len() < 20_100 && outcome.logs.last().unwrap().contains("more, past the limit"));
    assert_eq!(outcome.result.as_str().unwrap().chars().count(), 20_001);
    assert!(outcome.warnings[0].contains("too long"));
    assert!(attempt(&script("function main() { add({type: 'rect'}) }")).unwrap().warnings[0].contains("did nothing"));
}

#[test]
fn chance_and_the_clock_are_fixed() {
    let draw = |seed| {
        attempt(&Script { seed, ..script("return Array.from({length: 500}, () => random(2, 4))") }).unwrap().result
    };
    assert!(draw(1) == draw(1) && draw(1) != draw(2));
    let numbers: Vec<f64> = serde_json::from_value(draw(1)).unwrap();
    assert!(numbers.iter().all(|number| (2.0..4.0).contains(number)));
    assert!((numbers.iter().sum::<f64>() / 500.0 - 3.0).abs() < 0.1);
    assert_eq!(
        result(
            "return [Date.now(), new Date(), new Date(2027, 0, 2, 3), new Date('2027-01-02T03:04+02:00').getHours(), typeof performance]"
        ),
        json!([0, "1970-01-01T00:00:00.000Z", "2027-01-02T03:00:00.000Z", 1, "undefined"])
    );
}

#[test]
fn animations_chain_and_keep_what_came_before() {
    let frames = |code: &str| {
        with_rect(&format!(
            "{code}; return el.keyframes('x').map(k => [k.time, k.value, k.easing ?? ''].join(' ').trim()).join(', ')"
        ))
    };
    assert_eq!(
        frames("el.animate({x: 10}).animate({x: 30}, {delay: 1, duration: 2, easing: 'spring'})"),
        "0 0 ease-in-out, 0.5 10, 1.5 10 spring, 3.5 30"
    );
    assert_eq!(
        frames("el.keyframe('x', 0, 5).animate({x: 9}, {from: {x: 7}, time: 1, easing: 'linear'})"),
        "0 5, 1 5, 1 7 linear, 1.5 9"
    );
    assert_eq!(
        frames("el.keyframe('x', 4, 40).keyframe('x', 0, 0).animate({x: 0}, {time: 1, duration: 1, easing: 'ease'})"),
        "0 0, 1 10 ease, 2 0, 4 40"
    );
    assert_eq!(frames("el.set({x: 8}).animate({}, {from: {x: 2}, easing: 'ease'})"), "0 2 ease, 0.5 8");
    assert_eq!(frames("[2, 0, 1, 1].forEach((t, i) => el.keyframe('x', t, i))"), "0 1, 1 3, 2 0");
    assert_eq!(
        frames("[0, 1, 2, 3].forEach(t => el.keyframe('x', t, t)); el.removeKeyframes('x', 1, 2).ease('ease')"),
        "0 0 ease, 3 3"
    );
    assert_eq!(
        frames("el.keyframe('x', 1, 0).keyframe('x', 2, 5).loop().retime({scale: 2, delay: 0.5})"),
        "1.5 0, 3.5 5"
    );
    assert_eq!(
        with_rect(
            "el.animate({x: 8}).loop('alternate').keyframe('x', 1, 2); return [el.get('x.loop'), el.valueAt('x', 1.5)]"
        ),
        json!(["alternate", 8])
    );
}

#[test]
fn reversed_keyframes_pass_through_the_same_values() {
    let code = "const easings = ['linear', 'hold', 'ease', 'ease-in', 'ease-out-back', 'ease-in-out-cubic', 'ease-out-bounce', [0.1, 0.7, 0.6, 1.4], 'cubic-bezier(0.3, 0, 0.2, 1)'];
        easings.forEach((easing, at) => el.keyframe('translate', 1 + at, [random(100), random(100)], at == 3 ? {easing, handle_out: [40, 0], handle_in: [0, -9]} : easing));
        el.keyframe('translate', 10, [0, 0]);
        const times = Array.from({length: 90}, (_, at) => 1.05 + at / 10);
        const before = times.map(time => el.valueAt('translate', time));
        el.retime({reverse: true});
        return Math.max(...times.flatMap((time, at) => el.valueAt('translate', 11 - time).map((part, axis) => Math.abs(part - before[at][axis]))))";
    assert!(with_rect(code).as_f64().unwrap() < 0.01);
}

#[test]
fn baking_follows_its_function_with_few_keyframes() {
    let code = "const f = t => 100 * Math.sin(t * 2);
        el.bake('x', f, {duration: 4, tolerance: 1}).bake('translate', t => [Math.abs(t - 1), 2 * t], {duration: 2});
        const errors = Array.from({length: 121}, (_, at) => Math.abs(el.valueAt('x', at / 30) - f(at / 30)));
        return [Math.max(...errors) <= 1, el.keyframes('x').length < 40, el.get('translate')]";
    let corner = |time, value: [i32; 2]| json!({ "time": time, "value": value });
    assert_eq!(with_rect(code), json!([true, true, [corner(0, [1, 0]), corner(1, [0, 2]), corner(2, [1, 4])]]));
}

#[test]
fn helpers_agree_with_arithmetic() {
    let delays = |spacing: &str| {
        result(&format!(
            "const all = []; stagger([1, 2, 3, 4, 5], {spacing}, (_, delay) => all.push(delay)); return all"
        ))
    };
    assert_eq!(delays("0.1"), json!([0, 0.1, 0.2, 0.3, 0.4]));
    assert_eq!(delays("{total: 2, order: 'center'}"), json!([2, 1, 0, 1, 2]));
    assert_eq!(delays("{total: 16, order: 'reverse', easing: 'ease-in-quad'}"), json!([16, 9, 4, 1, 0]));
    assert_eq!(
        result(
            "return [mix('red', 'blue', 0.5), mix([0, '10%'], [10, '20%'], 0.5), mix('10%', 20, 0.5), easing('ease-in-quad')(0.5)]"
        ),
        json!(["#800080", [5, "15%"], "10 + 5%", 0.25])
    );
    assert_eq!(
        result("return pointOnPath('M0 0H10V10', 0.75)"),
        json!({ "x": 10, "y": 5, "angle": 90, "distance": 15 })
    );
    assert_eq!(result("return path([[0, 0], [6, 0], [6, 6]], {closed: true})"), "M0 0L6 0L6 6Z");
    assert_eq!(result("return path([[0, 0], [6, 0], [6, 6]], {smooth: true})"), "M0 0C1 0 5 -1 6 0C7 1 6 5 6 6");
    assert_eq!(
        with_rect(
            "doc.set({'variables.k': 3}); return el.set({opacity: [{time: 0, value: '50%'}, {time: 1, value: 1}], x: {expr: 't * k + dur'}}), [el.valueAt('opacity', 0.5), el.valueAt('x', 2)]"
        ),
        json!([0.75, 10])
    );
}

#[test]
fn elements_are_found_copied_and_recoloured() {
    let code = "doc.set({variables: {accent: 'red', words: 'Red', tone: {type: 'color', default: 'blue'}}, fill: '{{accent}}'});
        const card = add({type: 'group', id: 'card', elements: [
          {type: 'rect', id: 'plate', name: 'Back plate', fill: 'linear-gradient(#f008, blue)', duration: 1},
          {type: 'text', id: 'title', text: ['Big ', {text: 'red sale', fill: 'rgb(0, 0, 255)'}], follow: 'plate', time: 'plate.end'}]});
        const copy = card.duplicate({y: 9}), title = copy.children[1];
        const found = [findAll({text: 'Big red'}), findAll('Back*'), copy.findAll(/^p/), find(el => el.get('y') == 9), card.find('title_2'), title.parent === copy];
        const links = [title.get('follow'), title.get('time')];
        copy.toComponent('shared');
        const colors = doc.colors(), changed = doc.recolor({red: 'blue', '#00f': 'lime'});
        return {found, links, colors, changed, now: [get('plate_2').get('fill'), title.get('text.1'), doc.get('variables'), title.parent]}";
    let expected = json!({
        "found": [["title", "title_2"], ["plate", "plate_2"], ["plate_2"], "card_2", null, true],
        "links": ["plate_2", "plate_2.end"],
        "colors": [{ "color": "#0000ff", "count": 5 }, { "color": "#ff0000", "count": 3 }],
        "changed": 8,
        "now": ["linear-gradient(#0000ff88, lime)", { "text": "red sale", "fill": "lime" }, { "accent": "blue", "words": "Red", "tone": { "type": "color", "default": "lime" } }, "components.shared"],
    });
    assert_eq!(result(code), expected);
}

#[test]
fn a_component_is_shared_until_it_is_detached() {
    let code = "const one = add({type: 'group', id: 'one', elements: [{type: 'rect', id: 'dot', fill: 'red'}]}).toComponent('inner');
        group([one], {id: 'a'}).toComponent('outer');
        const [b, c] = [1, 2].map(() => get('a').duplicate());
        c.detach().replace('red', 'lime');
        b.recolor({red: 'blue'});
        return [get('a'), b, c].map(el => [el.find({type: 'rect'}), el.colors()[0].color].join())";
    let outcome = attempt(&script(code)).unwrap();
    assert_eq!(outcome.result, json!(["dot,#0000ff", "dot,#0000ff", "dot_2,#00ff00"]));
    assert!(
        matches!(&outcome.warnings[..], [only] if only.starts_with("line 5: a shows components.outer too")),
        "{outcome:?}"
    );
}

#[test]
fn one_copy_of_a_list_is_animated_alone() {
    let code = "add({type: 'rect', id: 'bar', for_each: 3, x: 5});
        const second = get('bar:2').animate({x: 10}).animate({x: 20});
        return [second.keyframes('x').map(key => key.value), get('bar:3').get('x')]";
    assert_eq!(result(code), json!([[5, 10, 20], 5]));
}

/// A random operation on a document, which may well be refused.
fn operation(random: &mut fastrand::Rng, document: &Document, number: usize) -> Json {
    let elements = document.elements();
    let ids: Vec<_> = elements.iter().filter_map(|(_, element)| element.get("id")?.as_str()).chain(["root"]).collect();
    let (kind, way, index) = (random.u8(..12), random.u8(..5), random.usize(..4));
    let [id, other] = [(); 2].map(|()| ids[random.usize(..ids.len())]);
    let group = |suffix: &str| json!({ "type": "group", "id": format!("g{number}{suffix}"), "elements": [{ "type": "rect", "id": format!("r{number}{suffix}") }] });
    let mut operation = match kind {
        0..=3 => json!({ "op": "add", "element": group("") }),
        4..=6 => json!({ "op": "move", "id": id }),
        7 => return json!({ "op": "delete", "id": id }),
        8 if id != "root" => return json!({ "op": "update", "id": id, "set": { "id": format!("n{number}") } }),
        9 if id != "root" => return json!({ "op": "replace", "id": id, "element": group("") }),
        10 => {
            return json!({ "op": "update", "id": "root", "set": { format!("components.c{index}"): { "type": "group", "elements": [group("c")] } } });
        }
        _ => return json!({ "op": "update", "id": id, "set": { "name": format!("name{index}") } }),
    };
    match way {
        0 => operation["before"] = other.into(),
        1 => operation["after"] = other.into(),
        2 => operation["index"] = index.into(),
        _ => (operation["parent"], operation["index"]) = (other.into(), index.into()),
    }
    operation
}

#[test]
fn a_script_edits_as_edit_document_does() {
    for seed in 0..30 {
        let (mut random, mut expected, mut steps) = (fastrand::Rng::with_seed(seed), empty(), Vec::new());
        for number in 0..80 {
            let json = operation(&mut random, &expected, number);
            let parsed: Operation = serde_json::from_value(json.clone()).unwrap();
            let made = edit::apply(&expected, &[parsed], &|_, _, _| None);
            steps.push(json!([json, made.is_ok()]));
            expected = made.map_or(expected, |(document, _)| document);
        }
        let code = "for (const [operation, works] of input.steps) {
              let worked = true;
              try { edit(operation) } catch { worked = false }
              if (worked != works) throw new Error(JSON.stringify(operation));
              for (const el of findAll()) if (!el.parent.children.includes(el) || find(el.id) != el) throw new Error(el + ' is lost');
            }
            return [0, 1, 2, 3].every(n => String(findAll('name' + n)) == String(findAll(el => el.name == 'name' + n)))";
        let outcome = attempt(&Script { input: Object::from_iter([("steps".into(), steps.into())]), ..script(code) });
        let outcome = outcome.unwrap_or_else(|fault| panic!("seed {seed}: {fault:?}"));
        assert_eq!((outcome.document, outcome.result), (expected, json!(true)), "seed {seed}");
    }
}

#[test]
fn measuring_between_edits_stages_little() {
    let code = "for (let i = 0; i < 2000; i++) add({type: 'rect', x: i}).set({y: i}).span();
        return doc.children.filter(el => el.span()).length";
    let mut host = Reader::default();
    assert_eq!(run(&script(code), &empty(), &mut host).unwrap().result, 2000);
    // The whole for each would be two million.
    assert!(host.staged < 10_000, "{}", host.staged);
}

/// If each edit searched the document, this would take many times its limit.
#[test]
fn a_large_document_is_built_and_taken_apart() {
    let code = "const all = Array.from({length: 20000}, (_, i) => add({type: 'rect', name: 'n' + i}));
        all.forEach((el, i) => i % 2 ? el.remove() : get('n' + i).set({x: i}));
        return [group(doc.children).children.length, all[19998].get('x'), all[0].parent]";
    assert_eq!(result(code), json!([10_000, 19_998, "group1"]));
}
