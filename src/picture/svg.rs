//! A picture as SVG. It has no style sheet, which the policy of a page could forbid.

use std::fmt::{self, Display, Write};

use quick_xml::escape::escape;

use super::Picture;
use super::figure::{Anchor, Colour, Contour, Figure, Point};

/// A length in cells, written in pixels. Browsers round small font sizes, so the units of SVG cannot be cells.
struct Pixels(f32);

impl Display for Pixels {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CELL: f64 = 44.0;
        // Integers are much quicker to write than floats.
        let hundredths = (f64::from(self.0) * CELL * 100.0).round() as i64;
        let (sign, whole) = (if hundredths < 0 { "-" } else { "" }, hundredths.abs() / 100);
        match hundredths.abs() % 100 {
            0 => write!(f, "{sign}{whole}"),
            fraction => write!(f, "{sign}{whole}.{fraction:02}"),
        }
    }
}

impl Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Pixels(self.x), Pixels(self.y))
    }
}

fn code(colour: Colour) -> String {
    let [red, green, blue] = colour.rgb();
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// A page can change the ink by setting `color`, and the paper by setting the `fill` of its class.
fn paint(attribute: &str, colour: Colour) -> String {
    match colour {
        Colour::Ink => format!(r#" {attribute}="currentColor""#),
        Colour::Paper => format!(r#" {attribute}="{}" class="paper""#, code(colour)),
        Colour::Fixed(_) => format!(r#" {attribute}="{}""#, code(colour)),
    }
}

impl Picture {
    /// `label` says what it shows, to those who cannot see it.
    pub fn to_svg(&self, label: &str) -> String {
        let (label, size, ink) = (escape(label), self.size, code(Colour::Ink));
        let (width, height) = (Pixels(size.x), Pixels(size.y));
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" aria-label=\"{label}\" width=\"{width}\" \
             height=\"{height}\" viewBox=\"0 0 {size}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
             text-anchor=\"middle\" color=\"{ink}\" fill=\"none\" fill-rule=\"evenodd\" stroke-linecap=\"round\" \
             stroke-linejoin=\"round\">"
        );
        // Writing to a string cannot fail.
        self.figures.iter().try_for_each(|figure| write_figure(figure, &mut svg)).ok();
        svg + "</svg>"
    }
}

fn write_figure(figure: &Figure, svg: &mut String) -> fmt::Result {
    match figure {
        Figure::Moved { by, scale, figures } => {
            write!(svg, r#"<g transform="translate({by}) scale({scale})">"#)?;
            figures.iter().try_for_each(|figure| write_figure(figure, svg))?;
            svg.write_str("</g>")
        }
        Figure::Text(label) => {
            let [x, y, size] = [label.at.x, label.baseline(), label.size].map(Pixels);
            let anchor = match label.anchor {
                Anchor::Start => r#" text-anchor="start""#,
                Anchor::Middle => "",
                Anchor::End => r#" text-anchor="end""#,
            };
            let weight = if label.is_bold { r#" font-weight="bold""# } else { "" };
            let (fill, text) = (paint("fill", label.colour), escape(&label.text));
            write!(svg, r#"<text x="{x}" y="{y}" font-size="{size}"{fill}{anchor}{weight}>{text}</text>"#)
        }
        Figure::Path { contour, fill, pen } => {
            open_element(contour, svg)?;
            svg.extend(fill.map(|fill| paint("fill", fill)));
            if let Some(pen) = pen {
                write!(svg, r#"{} stroke-width="{}""#, paint("stroke", pen.colour), Pixels(pen.width))?;
                if !pen.dashes.is_empty() {
                    let lengths = Vec::from_iter(pen.dashes.iter().map(|&length| Pixels(length).to_string()));
                    write!(svg, r#" stroke-dasharray="{}""#, lengths.join(" "))?;
                }
            }
            svg.write_str("/>")
        }
    }
}

fn open_element(contour: &Contour, svg: &mut String) -> fmt::Result {
    match contour {
        Contour::Lines(paths) | Contour::Rings(paths) => {
            let end = if matches!(contour, Contour::Rings(_)) { "Z" } else { "" };
            svg.write_str("<path d=\"")?;
            for path in paths {
                write!(svg, "M{}{end}", Vec::from_iter(path.iter().map(Point::to_string)).join("L"))?;
            }
            svg.write_char('"')
        }
        Contour::Rounded { corner, size, radius } => {
            let [x, y, width, height, radius] = [corner.x, corner.y, size.x, size.y, *radius].map(Pixels);
            write!(svg, r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}""#)
        }
    }
}
