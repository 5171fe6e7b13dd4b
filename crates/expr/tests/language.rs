//! What expressions come to.

use reelwright_expr::{Binding, Error, Expr, Locale, Names, Template, Value};
use serde_json::json;

struct Scope(&'static str);

impl Names for Scope {
    fn get(&mut self, path: &[String]) -> Option<Binding> {
        let values = json!({ "rows": [{ "name": "a", "cost": 2 }, { "name": "b", "cost": 5 }], "sly": "{{1 + 1}}", "none": null });
        if path == ["t"] {
            Some(Binding::Slot(0))
        } else {
            values.get(&path[0]).map(|value| Binding::Value(Value::from(value)))
        }
    }

    fn locale(&self) -> Locale {
        Locale::parse(self.0).unwrap()
    }
}

fn text(locale: &'static str, source: &str) -> Result<String, Error> {
    Ok(Template::compile(source, &mut Scope(locale))?.eval(&[2.0])?.to_string().replace(['\u{a0}', '\u{202f}'], " "))
}

#[test]
fn operators_and_functions() {
    for (source, expected) in [
        ("1 + 2 * 3 - 4 / 8", "6.5"),
        ("-t * -3 % 4", "2"),
        ("0.1 + 0.2", "0.3"),
        ("t > 1 && !none ? 'yes' : 'no'", "yes"),
        ("rows[1].name", "b"),
        ("sum(pluck(rows, 'cost')) / len(rows)", "3.5"),
        ("join(slice(range(5), -2), '+')", "3+4"),
        ("linear(t, 0, 4, 10, 20)", "15"),
        ("mod(-1, 3)", "2"),
        ("round(2.345, 1)", "2.3"),
        ("pad(7, 3)", "007"),
        ("'{{'", "{{"),
        ("sly", "{{1 + 1}}"),
    ] {
        assert_eq!(text("en", &format!("{{{{{source}}}}}")).as_deref(), Ok(expected), "{source}");
    }
}

#[test]
fn money_numbers_and_dates_follow_the_locale() {
    for (locale, source, expected) in [
        ("en-US", "{{money(1234.5, 'EUR')}} {{money(20, 'USD')}} {{money(20, 'USD', true)}}", "€1,234.50 $20 $20.00"),
        (
            "de-DE",
            "{{money(1234.5, 'EUR')}} {{money(465000, 'EUR')}} {{number(1234.5)}}",
            "1.234,50 € 465.000 € 1.234,5",
        ),
        ("en-IN", "{{number(12345678)}}", "1,23,45,678"),
        ("en-US", "{{money(1200, 'JPY')}} {{number(2.5, 0)}} {{number(3, 2)}}", "¥1,200 3 3.00"),
        ("en-US", "{{date('2027-03-14')}}, {{date('2027-03-14', 'weekday')}}", "March 14, 2027, Sunday"),
        ("de-DE", "{{date('2027-03-14')}}", "14. März 2027"),
    ] {
        assert_eq!(text(locale, source).as_deref(), Ok(expected));
    }
}

#[test]
fn faults_are_errors() {
    assert_eq!(text("en", "{{prize}}"), Err(Error::Unknown("prize".into())));
    let deep = format!("{{{{{}1{}}}}}", "(".repeat(5000), ")".repeat(5000));
    let long = format!("{{{{t{}}}}}", " + t".repeat(50_000));
    for source in [
        "{{1 +}}",
        "{{sin()}}",
        "each {{1 / 0}}",
        "{{nope(1)}}",
        "{{'a}}",
        "{{1",
        "{{range(1e9)}}",
        "{{date('2027-02-30')}}",
        &deep,
        &long,
    ] {
        assert!(text("en", source).is_err(), "{source:.40}");
    }
}

#[test]
fn no_text_makes_it_panic() {
    let pieces = [
        "t", "1", "1e308", "-", "*", "/", "%", "(", ")", "[", "]", "'é'", "'", "?", ":", ",", ".", "rows", "pad(",
        "slice(", "money(", " ",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let values = (0..30_000).filter(|_| {
        let source: String = (0..random.usize(1..9)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        Expr::parse(&source).and_then(|expr| expr.bind(&mut Scope("en"))).and_then(|expr| expr.eval(&[2.0])).is_ok()
    });
    assert!(values.count() > 500, "some of them should be expressions");
}
