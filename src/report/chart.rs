//! The kinds of chart, as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::compare::{Estimate, nanoseconds};
use crate::error::{Error, Result};
use crate::words::grouped;

/// The Okabe–Ito colours, a wine red and a grey, which stay apart under the common kinds of colour blindness.
const PALETTE: [RGBColor; 9] = [
    RGBColor(40, 40, 40),
    RGBColor(0, 114, 178),
    RGBColor(230, 159, 0),
    RGBColor(0, 158, 115),
    RGBColor(213, 94, 0),
    RGBColor(204, 121, 167),
    RGBColor(86, 180, 233),
    RGBColor(136, 34, 85),
    RGBColor(153, 153, 153),
];
const GRID: RGBColor = RGBColor(225, 229, 235);
const WIDTH: u32 = 900;
const FONT: &str = "sans-serif";

pub(crate) struct Svg(pub String);

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn svg(title: &str, height: u32, draw: impl FnOnce(&Canvas<'_>) -> Drawn) -> Result<Svg> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, (WIDTH, height)).into_drawing_area();
    let drawn = area.fill(&WHITE).and_then(|()| draw(&area.margin(12, 8, 8, 24).titled(title, (FONT, 22))?));
    drawn
        .and_then(|()| area.present())
        .map_err(|error| Error::invalid(format_args!("cannot draw a chart: {error}")))?;
    drop(area);
    Ok(Svg(text))
}

fn label(position: HPos) -> TextStyle<'static> {
    TextStyle::from((FONT, 16)).pos(Pos::new(position, VPos::Center))
}

/// A median and its interval, in nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl From<Estimate> for Time {
    fn from(Estimate { low, median, high, .. }: Estimate) -> Self {
        Self { low, median, high }
    }
}

/// Whole powers of ten around some times.
fn decades(times: impl Iterator<Item = Time> + Clone) -> std::ops::Range<f64> {
    let least = times.clone().map(|time| time.low).fold(f64::MAX, f64::min).max(0.01);
    let most = times.map(|time| time.high).fold(least, f64::max);
    10f64.powf(least.log10().floor())..10f64.powf(most.log10().floor() + 1.0)
}

fn tick(ns: &f64) -> String {
    nanoseconds(ns * 1.000_001).replace(".00 ", " ").replace(".0 ", " ")
}

/// A row for each name, with a dot and its interval on a logarithmic axis, where a bar's length would
/// mean nothing. The third item picks the colour, and the fourth is written beside the dot.
pub(crate) fn dots(title: &str, axis: &str, rows: &[(String, Time, usize, String)]) -> Result<Svg> {
    svg(title, 120 + 30 * rows.len() as u32, |area| {
        let range = decades(rows.iter().map(|row| row.1));
        let (left, count) = (range.start, rows.len() as f64);
        let mut builder = ChartBuilder::on(area);
        builder.margin_top(10).x_label_area_size(50).y_label_area_size(180);
        let mut chart =
            builder.build_cartesian_2d((left..range.end * 10.0).log_scale(), count - 0.5..-0.5)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh().y_labels(0).bold_line_style(GRID).light_line_style(TRANSPARENT);
        mesh.x_desc(axis).x_label_formatter(&tick).label_style((FONT, 16)).draw()?;
        for (row, (name, time, colour, remark)) in rows.iter().enumerate() {
            let (y, colour, plot) = (row as f64, PALETTE[*colour], chart.plotting_area());
            plot.draw(&PathElement::new([(left, y), (time.low, y)], GRID))?;
            plot.draw(&ErrorBar::new_horizontal(
                y,
                time.low,
                time.median,
                time.high,
                colour.filled().stroke_width(2),
                12,
            ))?;
            plot.draw(
                &(EmptyElement::at((left, y)) + Text::new(name.clone(), (-10, 0), label(HPos::Right))),
            )?;
            plot.draw(
                &(EmptyElement::at((time.high, y)) + Text::new(remark.clone(), (14, 0), label(HPos::Left))),
            )?;
        }
        Ok(())
    })
}

pub(crate) struct Series {
    pub name: String,
    pub colour: usize,
    pub dashed: bool,
    pub times: Vec<Time>,
}

/// Times along a sweep, with the points evenly spaced.
pub(crate) fn lines(title: &str, axis: &str, points: &[String], series: &[Series]) -> Result<Svg> {
    svg(title, 420, |area| {
        let (area, legend) = area.split_horizontally(WIDTH - 240);
        let range = decades(series.iter().flat_map(|each| each.times.iter().copied()));
        let mut builder = ChartBuilder::on(&area);
        builder.margin_top(10).x_label_area_size(50).y_label_area_size(85);
        let mut chart =
            builder.build_cartesian_2d((0..(points.len() - 1).max(1)).into_segmented(), range.log_scale())?;
        let point = |value: &SegmentValue<usize>| match value {
            SegmentValue::CenterOf(at) => points.get(*at).cloned().unwrap_or_default(),
            _ => String::new(),
        };
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh().bold_line_style(GRID).light_line_style(TRANSPARENT).x_labels(points.len() + 1);
        mesh.x_desc(axis)
            .y_desc("time per grid (log scale)")
            .x_label_formatter(&point)
            .y_label_formatter(&tick);
        mesh.label_style((FONT, 16)).draw()?;
        for (number, Series { name, colour, dashed, times }) in series.iter().enumerate() {
            let style = PALETTE[colour % PALETTE.len()].filled().stroke_width(2);
            let gap = if *dashed { 5 } else { 0 };
            let placed = || times.iter().enumerate().map(|(at, time)| (SegmentValue::CenterOf(at), time));
            let path = placed().map(|(x, time)| (x, time.median));
            if gap == 0 {
                chart.draw_series(LineSeries::new(path, style))?;
            } else {
                chart.draw_series(DashedLineSeries::new(path, 6, gap, style))?;
            }
            chart
                .draw_series(placed().map(|(x, time)| {
                    ErrorBar::new_vertical(x, time.low, time.median, time.high, style, 7)
                }))?;
            legend_entry(&legend, number as i32, name, style, gap)?;
        }
        Ok(())
    })
}

/// Speed-ups with their intervals against the number of threads, beside the ideal line and a named curve.
pub(crate) fn speedups(
    points: &[(usize, [f64; 3])],
    (name, curve): (&str, &dyn Fn(f64) -> f64),
    cores: usize,
) -> Result<Svg> {
    svg("Speed-up of rayon", 420, |area| {
        let (area, legend) = area.split_horizontally(WIDTH - 240);
        let most = points.iter().map(|(threads, _)| *threads).max().unwrap_or(1) as f64;
        let top = points.iter().map(|(_, [.., high])| *high).fold(curve(most), f64::max) * 1.15;
        let mut builder = ChartBuilder::on(&area);
        builder.margin_top(10).x_label_area_size(50).y_label_area_size(85);
        let mut chart = builder.build_cartesian_2d(0.0..most + 0.5, 0.0..top)?;
        let whole = |threads: &f64| if threads.fract() == 0.0 { format!("{threads}") } else { String::new() };
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh()
            .bold_line_style(GRID)
            .light_line_style(TRANSPARENT)
            .y_labels(8)
            .x_label_formatter(&whole);
        mesh.x_desc("threads").y_desc("times as fast as sequential").label_style((FONT, 16)).draw()?;
        let [measured, amdahl, ideal] = [1, 4, 8].map(|colour| PALETTE[colour].filled().stroke_width(2));
        chart.draw_series(LineSeries::new([(1.0, 1.0), (top.min(most), top.min(most))], ideal))?;
        let along = (0..=100).map(|step| 1.0 + (most - 1.0) * f64::from(step) / 100.0);
        chart.draw_series(DashedLineSeries::new(
            along.map(|threads| (threads, curve(threads))),
            6,
            5,
            amdahl,
        ))?;
        chart.draw_series(LineSeries::new(
            points.iter().map(|&(threads, [_, median, _])| (threads as f64, median)),
            measured,
        ))?;
        chart.draw_series(points.iter().map(|&(threads, [low, median, high])| {
            ErrorBar::new_vertical(threads as f64, low, median, high, measured, 9)
        }))?;
        if (cores as f64) < most {
            chart.draw_series(DashedLineSeries::new(
                [(cores as f64, 0.0), (cores as f64, top)],
                2,
                4,
                PALETTE[0].into(),
            ))?;
            let words = Text::new("more threads than cores →", (8, -14), label(HPos::Left));
            chart.plotting_area().draw(&(EmptyElement::at((cores as f64, 0.0)) + words))?;
        }
        for (number, (text, style, gap)) in
            (0..).zip([("measured", measured, 0), (name, amdahl, 5), ("ideal", ideal, 0)])
        {
            legend_entry(&legend, number, text, style, gap)?;
        }
        Ok(())
    })
}

/// A piece of line, with a `gap` in it if it is dashed, and its name.
fn legend_entry(legend: &Canvas<'_>, number: i32, name: &str, style: ShapeStyle, gap: i32) -> Drawn {
    let y = 30 + 24 * number;
    legend.draw(&PathElement::new([(12, y), (26 - gap, y)], style))?;
    legend.draw(&PathElement::new([(26, y), (38, y)], style))?;
    legend.draw(&Text::new(name.to_owned(), (46, y), label(HPos::Left)))
}

/// A row for each thread: a bar while it works, and a ring when its report is taken. Times are microseconds.
pub(crate) fn timeline(title: &str, rows: &[(String, [f64; 3])]) -> Result<Svg> {
    svg(title, 120 + 18 * rows.len() as u32, |area| {
        let end = rows.iter().map(|(_, times)| times[2]).fold(1.0, f64::max) * 1.03;
        let mut builder = ChartBuilder::on(area);
        builder.margin_top(10).x_label_area_size(50).y_label_area_size(110);
        let mut chart = builder.build_cartesian_2d(0.0..end, rows.len() as f64 - 0.3..-0.7)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_y_mesh()
            .y_labels(0)
            .bold_line_style(GRID)
            .light_line_style(TRANSPARENT)
            .label_style((FONT, 16));
        mesh.x_desc("time since the grid was handed over (µs)")
            .x_label_formatter(&|time| format!("{time:.0}"))
            .draw()?;
        for (row, (name, [started, finished, reported])) in rows.iter().enumerate() {
            let (y, plot) = (row as f64, chart.plotting_area());
            plot.draw(&PathElement::new([(*finished, y), (*reported, y)], PALETTE[1]))?;
            plot.draw(&Rectangle::new(
                [(*started, y - 0.35), (finished.max(started + end / 250.0), y + 0.35)],
                PALETTE[0].filled(),
            ))?;
            plot.draw(&Circle::new((*reported, y), 3, PALETTE[3].stroke_width(2)))?;
            plot.draw(&(EmptyElement::at((0.0, y)) + Text::new(name.clone(), (-10, 0), label(HPos::Right))))?;
        }
        Ok(())
    })
}

/// When one thread had work. Times are nanoseconds from the start of its run.
pub(crate) struct BusyRow {
    pub name: String,
    pub colour: usize,
    pub stretches: Vec<std::ops::Range<f64>>,
    pub end: f64,
}

/// A row for each thread: a grey bar as long as its run, and on that the stretches in which it had work.
pub(crate) fn stretches(title: &str, rows: &[BusyRow]) -> Result<Svg> {
    svg(title, 120 + 24 * rows.len() as u32, |area| {
        let longest = rows.iter().map(|row| row.end).fold(1.0, f64::max);
        let mut builder = ChartBuilder::on(area);
        builder.margin_top(10).margin_right(16).x_label_area_size(50).y_label_area_size(180);
        let mut chart = builder.build_cartesian_2d(0.0..longest * 1.03, rows.len() as f64 - 0.3..-0.7)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_mesh().y_labels(0).x_labels(8).label_style((FONT, 16));
        let label_of = |ns: &f64| if *ns > 0.0 { tick(ns) } else { "0".to_owned() };
        mesh.x_desc("time since the count began").x_label_formatter(&label_of).draw()?;
        for (number, BusyRow { name, colour, stretches, end }) in rows.iter().enumerate() {
            let (y, plot) = (number as f64, chart.plotting_area());
            let bar = |from, to, colour: RGBColor| {
                Rectangle::new([(from, y - 0.35), (to, y + 0.35)], colour.filled())
            };
            plot.draw(&bar(0.0, *end, GRID))?;
            for stretch in stretches {
                plot.draw(&bar(stretch.start, stretch.end, PALETTE[*colour]))?;
                plot.draw(&PathElement::new(
                    [(stretch.start, y - 0.35), (stretch.start, y + 0.35)],
                    PALETTE[0],
                ))?;
            }
            plot.draw(&(EmptyElement::at((0.0, y)) + Text::new(name.clone(), (-10, 0), label(HPos::Right))))?;
        }
        Ok(())
    })
}

/// A bar for each name, with its count above it where there is room.
pub(crate) fn bars(title: &str, axis: &str, counts: &[(String, u64)]) -> Result<Svg> {
    svg(title, 340, |area| {
        let top = counts.iter().map(|(_, count)| *count).max().unwrap_or(0);
        let mut builder = ChartBuilder::on(area);
        builder.margin_top(10).x_label_area_size(50).y_label_area_size(90);
        let mut chart = builder.build_cartesian_2d(-0.6..counts.len() as f64 - 0.4, 0..top + top / 8 + 1)?;
        let mut mesh = chart.configure_mesh();
        mesh.disable_x_mesh()
            .x_labels(0)
            .y_labels(6)
            .bold_line_style(GRID)
            .light_line_style(TRANSPARENT)
            .label_style((FONT, 16));
        mesh.x_desc(axis).y_desc("records").y_label_formatter(&|&count| grouped(count)).draw()?;
        for (at, (name, count)) in counts.iter().enumerate() {
            let (x, plot) = (at as f64, chart.plotting_area());
            let small = TextStyle::from((FONT, 14)).pos(Pos::new(HPos::Center, VPos::Center));
            plot.draw(&Rectangle::new([(x - 0.4, 0), (x + 0.4, *count)], PALETTE[1].filled()))?;
            if at.is_multiple_of(counts.len().div_ceil(24)) {
                plot.draw(&(EmptyElement::at((x, 0)) + Text::new(name.clone(), (0, 14), small.clone())))?;
            }
            if counts.len() <= 12 {
                plot.draw(&(EmptyElement::at((x, *count)) + Text::new(grouped(*count), (0, -10), small)))?;
            }
        }
        Ok(())
    })
}
