//! The checker. It measures a scene over time, as a viewer would meet it, and says what would spoil it and how to mend that.
//!
//! [`glance`] needs only where things lie, and is quick enough for every edit. [`check`] also paints and listens.

mod delivery;
mod film;
mod fix;
mod legibility;
mod presence;
mod report;
mod sound;
mod survey;
mod text;

use document::Diagnostic;
use render::{Production, Renderer};
use report::Report;
use scene::Scene;
use survey::Survey;

fn measure<'s>(survey: &Survey<'s>) -> Report<'s> {
    let mut report = Report::new(survey.scene);
    text::check(survey, &mut report);
    presence::check(survey, &mut report);
    delivery::check(survey, &mut report);
    report
}

/// The faults that show in where things lie and when.
pub fn glance(scene: &Scene) -> Vec<Diagnostic> {
    measure(&Survey::new(scene)).finish()
}

/// All faults.
pub fn check(production: &Production, renderer: &Renderer) -> render::Result<Vec<Diagnostic>> {
    let survey = Survey::new(&production.scene);
    let mut report = measure(&survey);
    legibility::check(&survey, production, renderer, &mut report)?;
    film::check(production, renderer, &mut report)?;
    sound::check(production, renderer, &mut report)?;
    Ok(report.finish())
}
