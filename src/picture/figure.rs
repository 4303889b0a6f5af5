//! The plain figures that every picture is made of. In a grid, a cell is one unit wide.

use std::ops::{Add, Mul, Sub};

/// `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Point {
    pub x: f32,
    pub y: f32,
}

pub(super) const fn point(x: f32, y: f32) -> Point {
    Point { x, y }
}

impl Point {
    pub fn distance(self, other: Self) -> f32 {
        (other.x - self.x).hypot(other.y - self.y)
    }

    pub fn towards(self, other: Self, length: f32) -> Self {
        self + (other - self) * (length / self.distance(other).max(f32::EPSILON))
    }

    /// The same step after a quarter turn clockwise.
    pub fn turned(self) -> Self {
        point(-self.y, self.x)
    }

    pub fn middle(points: &[Self]) -> Self {
        points.iter().fold(Self::default(), |sum, &each| sum + each) * (1.0 / points.len() as f32)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// A page with a dark theme gives ink and paper other colours.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Colour {
    Ink,
    Paper,
    /// As in 0xRRGGBB.
    Fixed(u32),
}

impl Colour {
    pub const GREY: Self = Self::Fixed(0x666a70);

    pub fn rgb(self) -> [u8; 3] {
        let [_, rgb @ ..] = match self {
            Self::Ink => 0x111111_u32,
            Self::Paper => 0xffffff,
            Self::Fixed(number) => number,
        }
        .to_be_bytes();
        rgb
    }

    /// This share of the colour, and the rest white.
    pub fn tint(self, share: f32) -> Self {
        let [red, green, blue] = self.rgb().map(|level| 255 - (f32::from(255 - level) * share) as u8);
        Self::Fixed(u32::from_be_bytes([0, red, green, blue]))
    }
}

/// Its ends and corners are round, so a dash of length 0 is a dot.
#[derive(Clone, Copy)]
pub(super) struct Pen {
    pub colour: Colour,
    pub width: f32,
    /// The lengths of a dash and of a gap, in turn. Empty for a solid line.
    pub dashes: &'static [f32],
}

pub(super) const fn pen(colour: Colour, width: f32) -> Pen {
    Pen { colour, width, dashes: &[] }
}

#[derive(Clone)]
pub(super) enum Contour {
    Lines(Vec<Vec<Point>>),
    /// A ring inside another is a hole.
    Rings(Vec<Vec<Point>>),
    /// A rectangle with round corners, which may make it a circle.
    Rounded {
        corner: Point,
        size: Point,
        radius: f32,
    },
}

impl Contour {
    pub fn line(points: impl Into<Vec<Point>>) -> Self {
        let mut points = points.into();
        // A line of one point would not show.
        if let [only] = points[..] {
            points.push(only);
        }
        Self::Lines(vec![points])
    }

    pub fn rectangle(corner: Point, size: Point) -> Self {
        Self::Rounded { corner, size, radius: 0.0 }
    }

    pub fn square(centre: Point, width: f32) -> Self {
        Self::rectangle(centre - point(width, width) * 0.5, point(width, width))
    }

    /// A circle around one point, or the like around several.
    pub fn around(points: &[Point], radius: f32) -> Self {
        let extreme = |pick: fn(f32, f32) -> f32| {
            points.iter().fold(points[0], |a, b| point(pick(a.x, b.x), pick(a.y, b.y)))
        };
        let (corner, margin) = (extreme(f32::min), point(radius, radius));
        Self::Rounded { corner: corner - margin, size: extreme(f32::max) - corner + margin * 2.0, radius }
    }

    pub fn arrowhead(from: Point, tip: Point, length: f32) -> Self {
        let base = tip.towards(from, length);
        let across = (tip - base).turned() * 0.8;
        Self::line([base + across, tip, base - across])
    }

    pub fn filled(self, fill: Colour) -> Figure {
        Figure::Path { contour: self, fill: Some(fill), pen: None }
    }

    pub fn drawn(self, pen: Pen) -> Figure {
        Figure::Path { contour: self, fill: None, pen: Some(pen) }
    }

    pub fn filled_and_drawn(self, fill: Colour, pen: Pen) -> Figure {
        Figure::Path { contour: self, fill: Some(fill), pen: Some(pen) }
    }
}

/// Where a text is, relative to its point.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// One line of text.
#[derive(Clone)]
pub(super) struct TextLine {
    pub text: String,
    /// Its `y` is at the middle of a digit's height.
    pub at: Point,
    pub size: f32,
    pub anchor: Anchor,
    pub is_bold: bool,
    pub colour: Colour,
}

impl TextLine {
    pub fn new(text: impl ToString, at: Point, size: f32) -> Self {
        Self { text: text.to_string(), at, size, anchor: Anchor::Middle, is_bold: false, colour: Colour::Ink }
    }

    pub fn baseline(&self) -> f32 {
        const DIGIT_HEIGHT: f32 = 0.73;
        self.at.y + self.size * DIGIT_HEIGHT / 2.0
    }

    pub fn width(&self) -> f32 {
        super::font::width(&self.text, self.is_bold) * self.size
    }

    pub fn left(&self) -> f32 {
        match self.anchor {
            Anchor::Start => self.at.x,
            Anchor::Middle => self.at.x - self.width() / 2.0,
            Anchor::End => self.at.x - self.width(),
        }
    }

    /// With paper behind it, so that it can be read over lines.
    pub fn on_paper(self) -> [Figure; 2] {
        let margin = self.size * 0.08;
        let corner = point(self.left() - margin, self.at.y - self.size * 0.47);
        let size = point(self.width() + 2.0 * margin, self.size * 0.94);
        [Contour::rectangle(corner, size).filled(Colour::Paper), Figure::Text(self)]
    }
}

#[derive(Clone)]
pub(super) enum Figure {
    Path {
        contour: Contour,
        fill: Option<Colour>,
        pen: Option<Pen>,
    },
    Text(TextLine),
    /// Figures that are scaled, and then moved.
    Moved {
        by: Point,
        scale: f32,
        figures: Vec<Figure>,
    },
}
