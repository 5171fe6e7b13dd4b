//! Run in the folder that holds media/, with WORKLOAD set. Oxframe's origin is the frame's centre.
use oxframe::nodes::TxtBuilder;
use oxframe::prelude::*;

const TOP_LEFT: (f64, f64) = (-1.0, -1.0);

fn text(s: &str, size: f64, weight: f64, fill: Color) -> TxtBuilder {
    Txt::new().text(s).font_size(size).weight(weight).line_height(1.2).fill(fill).anchor(TOP_LEFT)
}
fn lin(t: f64, from: f64, len: f64) -> f64 {
    ((t - from) / len).clamp(0.0, 1.0)
}
fn rest(t: f64, from: f64, len: f64) -> f64 {
    (1.0 - lin(t, from, len)).powi(3)
}
/// Binds a property to a function of the clock.
fn drive(clock: &Signal<f64>, property: Signal<f64>, f: impl Fn(f64) -> f64 + 'static) {
    let clock = clock.clone();
    property.bind(move || f(clock.get()));
}
async fn play(clock: &Signal<f64>, frames: u32) {
    for f in 0..frames {
        clock.set(f as f64 / 30.0);
        if f + 1 < frames {
            next_frame().await;
        }
    }
}
fn shown(t: f64, from: f64, len: f64) -> f64 {
    if t >= from && t < from + len { 1.0 } else { 0.0 }
}

#[oxframe::scene]
async fn titles(view: View) {
    let c = &Signal::new(0.0f64);
    for (s, len, left, right, head, sub) in [
        (
            0.0,
            3.5,
            color!("#1e1b4b"),
            color!("#7c3aed"),
            "Ship videos in seconds",
            "One small binary does all the work",
        ),
        (
            3.0,
            4.0,
            color!("#082f49"),
            color!("#0891b2"),
            "No browser, no cloud",
            "Every frame is drawn on your machine",
        ),
        (
            6.5,
            3.5,
            color!("#4c0519"),
            color!("#ea580c"),
            "Just write the scene",
            "Describe it once, render it anywhere",
        ),
    ] {
        let g = view.add(Group::new().x(-960.0).y(-540.0));
        drive(c, g.opacity(), move |t| shown(t, s, len) * if s == 0.0 { 1.0 } else { lin(t, s, 0.5) });
        let gradient = Gradient::linear((-960.0, 0.0), (960.0, 0.0)).stops([left, right]);
        g.add(Rect::new().width(1920.0).height(1080.0).x(960.0).y(540.0).fill_gradient(gradient));
        let disc = g.add(Circle::new().size(360.0).y(260.0).fill(Color::WHITE.with_alpha(0.15)));
        drive(c, disc.x(), move |t| 1580.0 + 500.0 * rest(t, s, 1.8));
        let tile = g.add(Rect::new().size(220.0).radius(32.0).x(1610.0).fill(Color::WHITE.with_alpha(0.25)));
        drive(c, tile.y(), move |t| 830.0 + 380.0 * rest(t, s, 1.8));
        drive(c, tile.rotation(), move |t| 45.0 * (1.0 - rest(t, s, 1.8)));
        let bar = g.add(Rect::new().height(12.0).anchor(TOP_LEFT).x(160.0).y(680.0).fill(color!("#ffd60a")));
        drive(c, bar.width(), move |t| 320.0 * (1.0 - rest(t, s + 0.8, 0.8)));
        let mut x = 160.0;
        for (i, word) in head.split(' ').enumerate() {
            let (w, from) = (g.add(text(word, 120.0, 800.0, Color::WHITE).x(x)), s + 0.3 + 0.12 * i as f64);
            x += w.size().0 + 26.0;
            drive(c, w.y(), move |t| 400.0 + 60.0 * rest(t, from, 0.5));
            drive(c, w.opacity(), move |t| 1.0 - rest(t, from, 0.5));
        }
        let sub = g.add(text(sub, 52.0, 400.0, color!("#e2e8f0")).x(160.0).y(570.0));
        drive(c, sub.opacity(), move |t| lin(t, s + 1.0, 0.5));
    }
    play(c, 300).await;
}

#[oxframe::scene]
async fn reel(view: View) {
    let c = &Signal::new(0.0f64);
    for (n, s, len, k0, k1, x0, x1) in [
        (1, 0.0, 5.5, 1.0, 1.15, 0.0, -60.0),
        (2, 5.0, 5.5, 1.15, 1.0, 60.0, 0.0),
        (3, 10.0, 5.0, 1.0, 1.15, 0.0, 60.0),
    ] {
        let p = view.add(Img::new().file(format!("media/photo{n}.jpg")).width(3072.0).height(1920.0));
        drive(c, p.opacity(), move |t| shown(t, s, len) * if n == 1 { 1.0 } else { lin(t, s, 0.5) });
        drive(c, p.x(), move |t| x0 + (x1 - x0) * lin(t, s, len));
        drive(c, p.width(), move |t| 3072.0 * (k0 + (k1 - k0) * lin(t, s, len)));
        drive(c, p.height(), move |t| 1920.0 * (k0 + (k1 - k0) * lin(t, s, len)));
    }
    let g = view.add(Group::new().x(-540.0));
    drive(c, g.y(), |t| 440.0 + 80.0 * rest(t, 1.0, 0.6));
    drive(c, g.opacity(), |t| lin(t, 1.0, 0.6) - lin(t, 13.5, 0.5));
    g.add(Rect::new().width(900.0).height(220.0).radius(28.0).x(540.0).y(190.0).fill(Color::WHITE).shadow(
        Color::BLACK.with_alpha(0.5),
        24.0,
        (0.0, 16.0),
    ));
    g.add(text("A walk in the garden", 64.0, 800.0, color!("#0f172a")).x(140.0).y(120.0));
    g.add(text("Three small things worth a look", 40.0, 400.0, color!("#475569")).x(140.0).y(210.0));
    play(c, 450).await;
}

#[oxframe::scene]
async fn captions(view: View) {
    let c = &Signal::new(0.0f64);
    view.add(Video::new().file("media/clip.mp4").height(1920.0)).play();
    let pages = [
        "This is Snow",
        "and she waits",
        "all day long",
        "for one walk",
        "down the hill",
        "past the park",
        "then back home",
        "for a nap",
    ];
    for (n, page) in pages.into_iter().enumerate() {
        let (row, mut x) = (view.add(Group::new().y(440.0)), 0.0);
        for (i, word) in page.split(' ').enumerate() {
            let (from, end) = (0.25 + 0.4 * (3 * n + i) as f64, if n == 7 { 10.0 } else { 1.45 + 1.2 * n as f64 });
            let g = row.add(Group::new().x(x));
            drive(c, g.opacity(), move |t| shown(t, from, end - from));
            g.add(
                text(word, 96.0, 800.0, Color::BLACK).stroke(Color::BLACK).line_width(16.0).line_join(LineJoin::Round),
            );
            let (w, clock) = (g.add(text(word, 96.0, 800.0, Color::WHITE)), c.clone());
            w.fill().bind(move || if clock.get() < from + 0.4 { color!("#ffd60a") } else { Color::WHITE });
            x += w.size().0 + 21.0;
        }
        row.x().set((21.0 - x) / 2.0);
    }
    let bar = view.add(Rect::new().height(24.0).anchor(TOP_LEFT).x(-540.0).y(936.0).fill(color!("#ffd60a")));
    drive(c, bar.width(), |t| 108.0 * t);
    play(c, 300).await;
}

#[oxframe::scene]
async fn dense(view: View) {
    let c = &Signal::new(0.0f64);
    let glow = view.add(Group::new().blur(60.0));
    for (k, fill) in [color!("#7c3aed"), color!("#0891b2"), color!("#be185d")].into_iter().enumerate() {
        let disc = glow.add(Circle::new().size(500.0).fill(fill));
        drive(c, disc.x(), move |t| 500.0 * (t + 2.1 * k as f64).cos());
        drive(c, disc.y(), move |t| 200.0 * (t + 2.1 * k as f64).sin());
    }
    let colours = [color!("#f43f5e"), color!("#f59e0b"), color!("#22c55e"), color!("#38bdf8"), color!("#a78bfa")];
    for i in 0..500 {
        let (size, fill) = ((20 + i * 37 % 61) as f64, colours[i / 100].with_alpha(0.5));
        let angle = move |t: f64| i as f64 * 2.4 + t * (0.3 + (i % 7) as f64 * 0.1);
        let node: Node = if i / 100 % 2 == 0 {
            view.add(Circle::new().size(size).fill(fill)).into()
        } else {
            let square = view.add(Rect::new().size(size).fill(fill));
            drive(c, square.rotation(), move |t| i as f64 * 10.0 + t * 90.0);
            square.into()
        };
        drive(c, node.x(), move |t| (100 + i * 53 % 800) as f64 * angle(t).cos());
        drive(c, node.y(), move |t| (60 + i * 29 % 440) as f64 * angle(t).sin());
    }
    let (counter, clock) = (view.add(text("1", 160.0, 800.0, Color::WHITE).x(-880.0).y(-480.0)), c.clone());
    counter.text().bind(move || format!("{:.0}", clock.get() * 30.0 + 1.0));
    play(c, 150).await;
}

fn main() {
    for font in ["Regular", "ExtraBold"] {
        oxframe::register_font(std::fs::read(format!("media/Inter-{font}.otf")).expect("font").leak());
    }
    let p = Project::new("bench").fps(30).write_meta(false).background(Color::BLACK);
    match std::env::var("WORKLOAD").expect("WORKLOAD").as_str() {
        "reel" => {
            p.size(1080, 1920).audio(Audio::track("media/music.mp3").volume(0.6).master_fade(0.0, 1.0)).scene(reel())
        }
        "captions" => p.size(1080, 1920).scene(captions()),
        "dense" => p.background(color!("#0b1020")).scene(dense()),
        _ => p.scene(titles()),
    }
    .main();
}
