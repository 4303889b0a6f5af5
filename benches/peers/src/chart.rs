use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Figures;

/// Grey for the baseline, then colours that stay apart under colour blindness.
const COLOURS: [RGBColor; 5] = [
    RGBColor(153, 153, 153),
    RGBColor(0, 114, 178),
    RGBColor(86, 180, 233),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
];

/// For each file, a bar for each contestant with its speed as a multiple of the first one's.
pub fn draw(path: &Path, names: &[&str], all: &[Figures]) -> Result<()> {
    let rows = all.len() * (names.len() + 1);
    let area = SVGBackend::new(path, (900, 110 + 22 * rows as u32)).into_drawing_area();
    area.fill(&WHITE)?;
    let fastest = all
        .iter()
        .flat_map(|figures| figures.times.iter().map(|time| figures.times[0] / time))
        .fold(1.0, f64::max);
    let mut builder = ChartBuilder::on(&area);
    builder
        .caption("Counting solutions up to two, on one thread", ("sans-serif", 22))
        .margin(12)
        .x_label_area_size(45)
        .y_label_area_size(150);
    let mut chart = builder.build_cartesian_2d(0.0..fastest * 1.25, rows as f64 - 1.2..-0.8)?;
    let mut mesh = chart.configure_mesh();
    mesh.disable_y_mesh().y_labels(0).bold_line_style(RGBColor(225, 229, 235)).light_line_style(TRANSPARENT);
    mesh.x_desc("speed, as a multiple of the sudoku crate's").label_style(("sans-serif", 16)).draw()?;
    let text = |side| TextStyle::from(("sans-serif", 16)).pos(Pos::new(side, VPos::Center));
    for (group, figures) in all.iter().enumerate() {
        let (top, plot) = ((group * (names.len() + 1)) as f64, chart.plotting_area());
        plot.draw(
            &(EmptyElement::at((0.0, top + 1.0))
                + Text::new(figures.file.clone(), (-10, 0), text(HPos::Right))),
        )?;
        for (number, (name, time)) in names.iter().zip(&figures.times).enumerate() {
            let (speed, y) = (figures.times[0] / time, top + number as f64);
            plot.draw(&Rectangle::new(
                [(0.0, y - 0.42), (speed, y + 0.42)],
                COLOURS[number % COLOURS.len()].filled(),
            ))?;
            plot.draw(
                &(EmptyElement::at((speed, y))
                    + Text::new(format!("{speed:.1}× {name}"), (8, 0), text(HPos::Left))),
            )?;
        }
    }
    Ok(area.present()?)
}
