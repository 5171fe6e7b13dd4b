//! Four colours, and which of them can be read on which.

use document::{Json, art::Coloring};
use peniko::color::{AlphaColor, Oklch, OpaqueColor, Srgb, parse_color};
use serde::Deserialize;

use crate::tones::SHADED;

type Color = OpaqueColor<Srgb>;

/// The contrast that large and small text are given: a little over WCAG's, since edges are soft.
const CONTRAST: [f32; 2] = [3.15, 4.75];

/// The chroma below which a colour is a grey.
const VIVID: f32 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Ink,
    Paper,
    Accent,
    Second,
    /// The accent, made light enough for the dark.
    Glow,
    /// A shade of the accent and a tint, which give illustrations enough inks on any ground.
    Deep,
    Tint,
    White,
    Black,
}

use Role::{Accent, Black, Deep, Glow, Ink, Paper, Second, Tint, White};

impl Role {
    /// How an expression names it.
    pub(crate) fn name(self) -> &'static str {
        ["ink", "paper", "accent", "second", "glow", "deep", "tint", "'white'", "'black'"][self as usize]
    }

    pub(crate) fn paint(self) -> String {
        format!("{{{{{}}}}}", self.name())
    }
}

/// The colours of one scene.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Scheme {
    pub(crate) ground: Role,
    pub(crate) text: Role,
    /// For large words that are stressed.
    pub(crate) stress: Role,
    /// For small ones.
    pub(crate) mark: Role,
    /// The first and second colours of shapes, each with what can be read on it.
    pub(crate) shapes: [(Role, Role); 2],
}

impl Scheme {
    /// What a style's templates call its colours.
    pub(crate) fn names(&self) -> Vec<(&'static str, String)> {
        let [(pop, on), (alt, over)] = self.shapes;
        let roles = [self.ground, self.text, self.stress, self.mark, pop, on, alt, over];
        let names = ["bg", "fg", "em", "mark", "pop", "on", "alt", "over"];
        names.into_iter().zip(roles.map(|role| role.name().into())).collect()
    }
}

pub(crate) struct Palette([Color; 9]);

fn parse(css: &str) -> Option<Color> {
    Some(parse_color(css).ok()?.to_alpha_color::<Srgb>().discard_alpha())
}

fn contrast(a: Color, b: Color) -> f32 {
    let (a, b) = (a.relative_luminance() + 0.05, b.relative_luminance() + 0.05);
    a.max(b) / a.min(b)
}

/// Lightness, chroma and hue.
fn polar(color: Color) -> [f32; 3] {
    color.convert::<Oklch>().components
}

/// How unlike two vivid colours are, in degrees of hue.
fn gap(a: [f32; 3], b: [f32; 3]) -> f32 {
    180.0 - ((a[2] - b[2]).abs() - 180.0).abs() + (a[0] - b[0]).abs() * 100.0
}

/// Those of a style's palettes whose colours are nearest to those that some things really have.
pub(crate) fn fitting<'p>(palettes: &'p [[String; 4]], natural: &[AlphaColor<Srgb>]) -> Vec<&'p [String; 4]> {
    let vivid: Vec<_> =
        natural.iter().map(|color| polar(color.discard_alpha())).filter(|color| color[1] > VIVID).collect();
    let misfit = |palette: &[String; 4]| {
        let own = || palette[2..].iter().filter_map(|css| parse(css)).map(polar).filter(|color| color[1] > VIVID);

        // The first subject sets the tone.
        let gaps = vivid
            .iter()
            .zip(1u8..)
            .map(|(color, turn)| own().map(|own| gap(own, *color)).fold(200.0, f32::min) / f32::from(turn));
        gaps.sum::<f32>()
    };
    let least = palettes.iter().map(misfit).fold(f32::MAX, f32::min);
    palettes.iter().filter(|palette| misfit(palette) <= least + 34.0).collect()
}

impl Palette {
    /// A style's colours, or else a kit's. Also gives the role of the kit's background.
    pub(crate) fn new(own: &[String; 4], kit: &Json, has_photos: bool) -> (Self, Option<Role>) {
        let given = |json: &Json| json.as_str().and_then(parse);
        let [background, text, accent] = ["background", "text", "accent"].map(|key| given(&kit[key]));
        let mut others = kit["colors"].as_array().into_iter().flatten().filter_map(given);
        let is_dark = |color: &Color| contrast(*color, Color::WHITE) > contrast(*color, Color::BLACK);
        let colors = match accent.or_else(|| others.next()).or(background).or(text) {
            None => own.each_ref().map(|css| parse(css).unwrap_or(Color::BLACK)),
            Some(accent) => {
                let (tint, neutrals) =
                    (|to, share| accent.lerp_rect(to, share), [background, text].into_iter().flatten());
                let ink = neutrals.clone().find(is_dark).unwrap_or(tint(Color::BLACK, 0.88));
                let paper = neutrals.clone().find(|color| !is_dark(color)).unwrap_or(tint(Color::WHITE, 0.94));
                // Some styles lay their second colour under light text, as a night sky.
                let second = if parse(&own[3]).is_some_and(|own| is_dark(&own)) {
                    tint(ink, 0.68)
                } else {
                    others.next().unwrap_or(tint(paper, 0.55))
                };
                [ink, paper, accent, second]
            }
        };
        let [ink, paper, accent, second] = colors;
        let ground = background.map(|color| if is_dark(&color) { Ink } else { Paper });
        let mut tints = (0..=20u8).map(|step| accent.lerp_rect(Color::WHITE, f32::from(step) / 20.0));
        let glow = tints
            .find(|tint| {
                contrast(*tint, ink) > 7.0 && (!has_photos || contrast(*tint, Color::new([SHADED; 3])) > CONTRAST[0])
            })
            .unwrap_or(paper);
        // A light colour turns muddy when it is darkened.
        let (darker, lighter) =
            if accent.relative_luminance() < second.relative_luminance() { (accent, second) } else { (second, accent) };
        let deep =
            if darker.relative_luminance() < 0.1 { lighter.lerp_rect(darker, 0.6) } else { darker.lerp_rect(ink, 0.5) };
        let tint = lighter.lerp_rect(paper, 0.5);
        (Self([ink, paper, accent, second, glow, deep, tint, Color::WHITE, Color::BLACK]), ground)
    }

    pub(crate) fn variables(&self) -> Json {
        let pair = |role: Role| (role.name().into(), format!("{:x}", self.0[role as usize].to_rgba8()).into());
        Json::Object([Ink, Paper, Accent, Second, Glow, Deep, Tint].map(pair).into_iter().collect())
    }

    fn first(&self, roles: &[Role], behind: Color, least: f32) -> Option<Role> {
        roles.iter().copied().find(|role| contrast(self.0[*role as usize], behind) >= least)
    }

    /// Colours that differ from each other and from some grounds, the strongest first.
    pub(crate) fn apart(&self, grounds: &[Role]) -> Vec<Role> {
        let mut taken = grounds.to_vec();
        for role in [Accent, Second, Ink, Paper, Tint, Deep, Glow] {
            let least = |other: &Role| if grounds.contains(other) { 0.32 } else { 0.17 };
            let differs = |other: &Role| self.0[role as usize].difference(self.0[*other as usize]) > least(other);
            taken.extend(taken.iter().all(differs).then_some(role));
        }
        taken.split_off(grounds.len())
    }

    /// An expression for the inks of an illustration on a ground, from dark to light.
    ///
    /// With `natural` above 0, a warm part keeps that share of its own colour's strength unless the palette has one like it, so that
    /// bread stays brown. Otherwise the inks are the same on every ground, except that the one that leads gives way to it.
    pub(crate) fn inks(&self, ground: Role, own: &Coloring, natural: f32) -> String {
        let mut roles = self.apart(&[]);
        roles.truncate(4);
        roles.sort_by(|a, b| self.light(*a).total_cmp(&self.light(*b)));
        if roles.len() == 4 && (1..3).contains(&own.lead) && roles[own.lead] == ground && natural == 0.0 {
            roles.swap(1, 2);
        }
        let mut inks: Vec<String> = roles.iter().map(|role| role.name().into()).collect();
        let mut taken = vec![ground];
        for ink in (1..3).filter(|_| roles.len() == 4 && natural > 0.0) {
            let Some(color) = own.colors[ink].map(|color| polar(color.discard_alpha())) else { continue };
            let mut like = [Accent, Second].into_iter().filter(|role| !taken.contains(role));
            let like = like.find(|role| gap(polar(self.0[*role as usize]), color) < 36.0);
            let is_warm = color[1] > VIVID && (15.0..112.0).contains(&color[2]);
            let other = [roles[ink], roles[3 - ink], Tint, Deep].into_iter().find(|role| !taken.contains(role));
            let role = like.or(other.filter(|_| !is_warm));
            let kept = OpaqueColor::<Oklch>::new([color[0], color[1] * natural, color[2]]).convert::<Srgb>();
            inks[ink] = role.map_or(format!("'{:x}'", kept.to_rgba8()), |role| role.name().into());
            taken.extend(role);
        }
        format!("[{}]", inks.join(", "))
    }

    /// The lighter of its two colours.
    pub(crate) fn brightest(&self) -> Role {
        if self.light(Second) > self.light(Glow) { Second } else { Glow }
    }

    pub(crate) fn light(&self, role: Role) -> f32 {
        self.0[role as usize].relative_luminance()
    }

    fn text(&self, behind: Color) -> Role {
        self.first(&[Paper, Ink], behind, CONTRAST[1]).or(self.first(&[White], behind, 4.6)).unwrap_or(Black)
    }

    pub(crate) fn scheme(&self, ground: Role) -> Scheme {
        self.against(ground, self.0[ground as usize])
    }

    /// For words on a part of a photo that is this grey at its worst, from 0 to 1.
    pub(crate) fn over_photo(&self, grey: f32) -> Scheme {
        self.against(if grey > 0.5 { Paper } else { Ink }, Color::new([grey; 3]))
    }

    fn against(&self, ground: Role, behind: Color) -> Scheme {
        let text = self.text(behind);
        let apart = |role: Role, other: Color| self.0[role as usize].difference(other);
        // A colour that is nearly the text's looks like a mistake.
        let is_vivid =
            |role: Role| role == Paper || polar(self.0[role as usize])[1] > if role == Deep { 0.135 } else { VIVID };
        let stands_out = |role: &Role| {
            apart(*role, self.0[text as usize]) > 0.22 && is_vivid(*role) && (*role != Glow || ground == Ink)
        };
        let bright: Vec<_> = [Accent, Second, Glow, Paper, Deep].into_iter().filter(stands_out).collect();
        let [stress, mark] = CONTRAST.map(|least| {
            // A colour that only just passes looks dim on the dark.
            let strong = self.first(&bright, behind, 4.2f32.max(least)).filter(|_| behind.relative_luminance() < 0.05);
            strong.or(self.first(&bright, behind, least)).unwrap_or(text)
        });
        let mut shapes = [Accent, Second, Ink, Paper].map(|role| (role, self.text(self.0[role as usize])));
        shapes.sort_by_key(|(role, _)| (apart(*role, behind) < 0.27, *role == text));
        Scheme { ground, text, stress, mark, shapes: [shapes[0], shapes[1]] }
    }
}
