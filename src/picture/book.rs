//! Many puzzles: on the pages of a book, or side by side in one picture.

use strum::{IntoStaticStr, VariantArray};

use super::figure::{Anchor, Colour, Contour, Figure, Point, TextLine, point};
use super::pdf::Pdf;
use super::{GridSketch, Picture};
use crate::error::Result;

/// In points, as are all lengths on a page.
const MARGIN: f32 = 42.0;
const GAP: f32 = 22.0;
const HEADING_HEIGHT: f32 = 34.0;

#[derive(Clone, Copy, Default, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Paper {
    #[default]
    A4,
    Letter,
}

#[derive(Clone, Copy, Default, IntoStaticStr, VariantArray)]
pub(crate) enum PerPage {
    #[strum(serialize = "1")]
    One,
    #[strum(serialize = "2")]
    Two,
    #[default]
    #[strum(serialize = "4")]
    Four,
    #[strum(serialize = "6")]
    Six,
}

impl PerPage {
    /// The columns and rows of a page of puzzles, and those of a page of solutions.
    fn layouts(self) -> [[usize; 2]; 2] {
        match self {
            Self::One => [[1, 1], [2, 2]],
            Self::Two => [[1, 2], [2, 3]],
            Self::Four => [[2, 2], [3, 4]],
            Self::Six => [[2, 3], [3, 4]],
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct BookStyle {
    pub paper: Paper,
    pub per_page: PerPage,
    pub title: &'static str,
}

/// One puzzle of a book.
#[derive(Clone)]
pub(crate) struct Exhibit {
    pub sketch: GridSketch,
    /// For the back of the book.
    pub solution: Option<Vec<u8>>,
    /// A word or two above the grid, such as its difficulty.
    pub remark: String,
    /// Sentences under the grid, such as what is wrong with it.
    pub footnotes: Vec<String>,
}

impl Exhibit {
    fn picture(&self, number: Option<usize>) -> Picture {
        let mut picture = self.sketch.picture();
        self.footnotes.iter().for_each(|sentence| picture.add_sentence(sentence, None));
        picture.captioned(number, &self.remark)
    }

    fn picture_of_solution(&self, number: usize) -> Option<Picture> {
        let sketch = GridSketch { cells: self.solution.clone()?, ..self.sketch.clone() };
        Some(sketch.grid_and_legend().0.captioned(Some(number), ""))
    }
}

impl Picture {
    fn captioned(self, number: Option<usize>, remark: &str) -> Self {
        if number.is_none() && remark.is_empty() {
            return self;
        }
        let (width, size) = (self.size.x, self.size.x / 22.0);
        let number = number.map(|number| TextLine {
            anchor: Anchor::Start,
            is_bold: true,
            ..TextLine::new(number, point(0.0, size / 2.0), size)
        });
        let remark =
            TextLine { anchor: Anchor::End, ..TextLine::new(remark, point(width, size * 0.55), size * 0.85) };
        let by = point(0.0, size * 1.35);
        let labels = number.into_iter().chain((!remark.text.is_empty()).then_some(remark)).map(Figure::Text);
        Self {
            size: self.size + by,
            figures: labels.chain([Figure::Moved { by, scale: 1.0, figures: self.figures }]).collect(),
        }
    }

    /// As large as fits into a rectangle, at the middle of its top.
    fn fitted(self, corner: Point, room: Point) -> Figure {
        let scale = (room.x / self.size.x).min(room.y / self.size.y);
        Figure::Moved {
            by: corner + point((room.x - self.size.x * scale) / 2.0, 0.0),
            scale,
            figures: self.figures,
        }
    }
}

/// A heading that is at most `size` high and `room` wide.
fn heading(text: &str, at: Point, size: f32, room: f32) -> Figure {
    let label = TextLine { is_bold: true, ..TextLine::new(text, at, size) };
    Figure::Text(TextLine { size: size * (room / label.width()).min(1.0), ..label })
}

fn largest_side(exhibits: &[Exhibit]) -> usize {
    exhibits.iter().map(|exhibit| exhibit.sketch.puzzle.shape().side()).max().unwrap_or(9)
}

/// The puzzles on white paper, in rows of three. Several are numbered.
pub(crate) fn sheet(exhibits: &[Exhibit], title: &str) -> Picture {
    const GAP: f32 = 0.6;
    let columns = if exhibits.len() == 4 { 2 } else { exhibits.len().clamp(1, 3) };
    let width = largest_side(exhibits) as f32;
    let mut size = point(columns as f32 * (width + GAP) + GAP, GAP);
    let mut figures = Vec::new();
    if !title.is_empty() {
        figures.push(heading(title, point(size.x / 2.0, GAP + 0.25), 0.6, size.x - 2.0 * GAP));
        size.y += 1.0;
    }
    for (row, in_row) in exhibits.chunks(columns).enumerate() {
        let top = size.y;
        for (column, exhibit) in in_row.iter().enumerate() {
            let picture = exhibit.picture((exhibits.len() > 1).then_some(row * columns + column + 1));
            let height = picture.size.y * width / picture.size.x;
            figures
                .push(picture.fitted(point(GAP + column as f32 * (width + GAP), top), point(width, height)));
            size.y = size.y.max(top + height + GAP);
        }
    }
    figures.insert(0, Contour::rectangle(Point::default(), size).filled(Colour::Paper));
    Picture { size, figures }
}

/// A PDF with the puzzles, and then their solutions.
pub(crate) fn book(exhibits: &[Exhibit], style: BookStyle) -> Result<Vec<u8>> {
    let size = match style.paper {
        Paper::A4 => point(595.28, 841.89),
        Paper::Letter => point(612.0, 792.0),
    };
    let mut pdf = Pdf::new(style.title);
    let [for_puzzles, usual] = style.per_page.layouts();
    // The digits of a large solution need room too.
    let for_solutions = match largest_side(exhibits) {
        ..=9 => usual,
        10..=16 => usual.min([2, 3]),
        _ => [1, 2],
    };
    let numbered = || (1..).zip(exhibits);
    add_pages(
        &mut pdf,
        size,
        style.title,
        for_puzzles,
        numbered().map(|(number, it)| it.picture(Some(number))),
    )?;
    add_pages(
        &mut pdf,
        size,
        "Solutions",
        for_solutions,
        numbered().filter_map(|(number, it)| it.picture_of_solution(number)),
    )?;
    pdf.finish()
}

/// A book without puzzles gets one page too, as a PDF must have one.
fn add_pages(
    pdf: &mut Pdf,
    size: Point,
    title: &str,
    [columns, rows]: [usize; 2],
    pictures: impl Iterator<Item = Picture>,
) -> Result<()> {
    let corner = point(MARGIN, if title.is_empty() { MARGIN } else { MARGIN + HEADING_HEIGHT });
    let whole = size - corner + point(GAP - MARGIN, GAP - MARGIN);
    let step = point(whole.x / columns as f32, whole.y / rows as f32);
    let mut pictures = pictures.peekable();
    while pictures.peek().is_some() || pdf.page_count() == 0 {
        let mut figures = Vec::from_iter(
            (!title.is_empty())
                .then(|| heading(title, point(size.x / 2.0, MARGIN + 6.0), 17.0, size.x - 2.0 * MARGIN)),
        );
        for (slot, picture) in (0..columns * rows).zip(&mut pictures) {
            let offset = point(step.x * (slot % columns) as f32, step.y * (slot / columns) as f32);
            figures.push(picture.fitted(corner + offset, step - point(GAP, GAP)));
        }
        let number = TextLine::new(pdf.page_count() + 1, point(size.x / 2.0, size.y - MARGIN * 0.65), 8.0);
        figures.push(Figure::Text(TextLine { colour: Colour::GREY, ..number }));
        pdf.add_page(&Picture { size, figures })?;
    }
    Ok(())
}
