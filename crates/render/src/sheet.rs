//! Labelled pictures in a grid: filmstrips and contact sheets. The sheet is itself a document.

use std::sync::Arc;

use document::{Document, Inputs, Probe, Time, Visual};
use frame::{ContentId, Picture, Source};
use paint::{Painter, Texture, Textures};
use scene::{Pin, Pins, Scene};
use serde_json::json;

const GAP: u32 = 10;
const LINE: u32 = 22;
/// Labels need about this much width, however narrow the pictures are.
const NARROWEST: u32 = 130;

/// One picture on a sheet.
#[derive(Debug, Default)]
pub struct Cell {
    /// The picture, no larger than the grid's cells.
    pub picture: Picture,
    /// An icon to show in place of a picture.
    pub icon: Option<&'static str>,
    /// The lines under it.
    pub label: Vec<String>,
    /// A point to ring, as shares of the picture's width and height.
    pub mark: Option<[f64; 2]>,
}

/// How a sheet is divided.
#[derive(Debug, Clone, Copy)]
pub struct Grid {
    /// The size of each picture's place.
    pub cell: (u32, u32),
    columns: u32,
    lines: u32,
}

impl Grid {
    /// The grid that shows `count` pictures of a size largest, each over `lines` of text, on a sheet whose sides
    /// are at most `side`. Pictures are not enlarged.
    pub fn new(count: usize, (width, height): (u32, u32), lines: u32, side: u32) -> Self {
        let count = count.max(1) as u32;
        let scale = |columns: u32| {
            let room = |parts: u32, label: u32| f64::from(((side - GAP) / parts).saturating_sub(GAP + label));
            (room(columns, 0) / f64::from(width))
                .min(room(count.div_ceil(columns), lines * LINE) / f64::from(height))
                .min(1.0)
        };
        // A row that is left half empty is worth a little size to avoid.
        let worth = |columns: u32| scale(columns) * (f64::from(count) / f64::from(count.next_multiple_of(columns)));
        let most = count.min((side - GAP) / (NARROWEST + GAP)).max(1);
        let columns = (1..=most).max_by(|a, b| worth(*a).total_cmp(&worth(*b))).unwrap_or(1);
        let side = |side: u32| (f64::from(side) * scale(columns)).max(1.0) as u32;
        Self { cell: (side(width), side(height)), columns, lines }
    }

    /// The sheet. Where a picture is transparent, `backdrop` shows.
    pub fn sheet(self, cells: Vec<Cell>, backdrop: &str) -> Picture {
        let (across, down) = (self.cell.0.max(NARROWEST) + GAP, self.cell.1 + self.lines * LINE + GAP);
        let size = (self.columns * across + GAP, (cells.len() as u32).div_ceil(self.columns) * down + GAP);
        let (mut pins, mut textures, mut data) = (Pins::new(), Textures::new(), Vec::new());
        for (index, Cell { picture, icon, label, mark }) in (0u32..).zip(cells) {
            let (width, height) = (picture.width, picture.height);
            let (x, y) = (GAP + index % self.columns * across, GAP + index / self.columns * down);
            data.push(json!({
                "src": index.to_string(), "x": x, "y": y, "width": width, "height": height, "label": label, "mark": mark,
                "icon": icon,
                "left": x + (across - GAP - width) / 2, "top": y + (self.cell.1 - height) / 2,
            }));
            if width > 0 {
                let content = ContentId(*blake3::hash(&index.to_le_bytes()).as_bytes());
                pins.insert(
                    index.to_string(),
                    Pin { content, probe: Probe::Image(Visual { width, height, ..Visual::default() }), font: None },
                );
                textures.insert(
                    Source { content, frame: None, width, height, opaque: false },
                    Arc::new(Texture::new(picture, false)),
                );
            }
        }
        let ring = |color: &str, width: u32| {
            json!({ "type": "ellipse", "if": "cell.mark", "x": "{{cell.left + cell.width * cell.mark[0]}}",
                    "y": "{{cell.top + cell.height * cell.mark[1]}}", "width": 26, "anchor": "center", "stroke": color, "stroke_width": width })
        };
        let document = json!({
            "width": size.0, "height": size.1, "background": "#26282e", "variables": { "cells": data },
            "elements": [{ "type": "group", "for_each": "cells", "as": "cell", "elements": [
                { "type": "image", "if": "cell.width", "src": "{{cell.src}}", "background": backdrop,
                  "x": "{{cell.left}}", "y": "{{cell.top}}", "width": "{{cell.width}}", "height": "{{cell.height}}" },
                { "type": "image", "if": "cell.icon", "src": "icon:{{cell.icon}}", "fill": "#b4b8c2", "stroke_width": 1,
                  "x": "{{cell.left}}", "y": "{{cell.top}}", "height": self.cell.1 / 3, "anchor": "center" },
                ring("black", 6), ring("white", 3),
                { "type": "text", "for_each": "cell.label", "text": "{{item}}", "font_size": 15, "max_lines": 1, "clip": true,
                  "font_weight": "{{i ? 400 : 600}}", "fill": "{{i ? '#b4b8c2' : 'white'}}", "text_align": "center", "vertical_align": "middle",
                  "x": "{{cell.x}}", "y": format!("{{{{cell.y + {} + i * {LINE}}}}}", self.cell.1 + 3), "width": across - GAP, "height": LINE },
            ]}],
        });
        let document = Document::new(document).expect("it is an object");
        let (composition, findings) = document::read(&document, &Inputs::default());
        debug_assert_eq!(findings, []);
        let mut painter = Painter::default();
        painter.paint(&Scene::compile(composition, pins).0.frame(Time::ZERO, size), &textures);
        painter.into_picture()
    }
}
