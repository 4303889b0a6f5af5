//! Draws the sign of one rule after another, and keeps them out of each other's way.

use std::collections::BTreeMap;

use super::area::{RowColumn, centre, outline, parts};
use super::figure::{Anchor, Colour, Contour, Figure, Pen, Point, TextLine, pen, point};
use super::looks::{Look, Sign};

const LINE_WIDTH: f32 = 0.035;
const SIGN_PEN: Pen = pen(Colour::Ink, 0.03);
const RING_RADIUS: f32 = 0.38;
const TAG_SIZE: f32 = 0.23;

/// From the palette of Okabe and Ito, whose colours most colour-blind readers can tell apart.
const DISTINCT_HUES: [u32; 6] = [0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9];
/// A line's dashes, by its pattern.
const DASHES: [&[f32]; 9] = [
    &[],
    &[0.0, 0.12],
    &[0.16, 0.13],
    &[0.3, 0.11, 0.0, 0.11],
    &[0.0, 0.08, 0.0, 0.3],
    &[0.6, 0.2],
    &[0.3, 0.1, 0.0, 0.1, 0.0, 0.1],
    &[0.0, 0.33],
    &[0.08, 0.1, 0.3, 0.1],
];
/// A cage's dashes, by its depth.
const CAGE_DASHES: [&[f32]; 4] = [&[0.07, 0.07], &[], &[0.0, 0.045], &[0.2, 0.06, 0.0, 0.06]];

/// From the back to the front. Wide figures go first, so that they hide no thin one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    Shades,
    Bands,
    Lines,
    /// Over the lines of the grid.
    Signs,
}

/// One rule at its cells.
pub(super) struct Instance<'a> {
    pub look: &'a Look,
    /// It tells the rule from others of its family in this puzzle.
    pub pattern: usize,
    pub cells: &'a [RowColumn],
    pub numbers: &'a [u32],
}

#[derive(Default)]
pub(super) struct Easel {
    figures: Vec<(Layer, Figure)>,
    /// The clues outside the grid, which are written at the end because several may share a place.
    outside: BTreeMap<RowColumn, Vec<String>>,
    /// For each cell, a bit for each depth at which an outline runs through it.
    depths: BTreeMap<RowColumn, u32>,
    /// How wide the tags in a cell's top left corner are, and those in its bottom right one.
    tag_widths: BTreeMap<(RowColumn, bool), f32>,
    /// How many signs stand between two cells.
    pair_signs: BTreeMap<[RowColumn; 2], usize>,
    letters_used: usize,
    /// The areas that are clones, each with its letter and colour.
    clones: BTreeMap<Vec<RowColumn>, (String, Colour)>,
}

impl Easel {
    pub fn has_outside_clues(&self) -> bool {
        !self.outside.is_empty()
    }

    /// The figures from the back to the front.
    pub fn finish(mut self) -> Vec<(Layer, Figure)> {
        for (spot, texts) in std::mem::take(&mut self.outside) {
            let size = (0.7 / texts.len() as f32).min(0.38);
            for (index, text) in texts.iter().enumerate() {
                let down = size * (index as f32 - (texts.len() - 1) as f32 / 2.0);
                self.add(
                    Layer::Signs,
                    [Figure::Text(TextLine::new(text, centre(spot) + point(0.0, down), size))],
                );
            }
        }
        self.figures.sort_by_key(|(layer, _)| *layer);
        self.figures
    }

    pub fn draw(&mut self, rule: &Instance<'_>) {
        let Instance { look: &Look { sign, hue, .. }, cells, numbers, .. } = *rule;
        let points = &Vec::from_iter(cells.iter().copied().map(centre));
        let solid = hue.tint(0.3);
        match sign {
            Sign::None => {}
            Sign::Cage => self.cage(rule),
            Sign::Region => {
                let mark = self.next_mark();
                self.lettered_area(cells, &mark);
            }
            Sign::Clone => self.clones(cells),
            Sign::Window => self.shade(cells, hue),
            Sign::Indexer(letter) => {
                self.add(Layer::Shades, [Contour::square(points[0], 1.0).filled(hue.tint(0.18))]);
                self.tag(cells[0], letter);
            }
            Sign::Diagonal => {
                let [first, last] = ends(points);
                let line = Contour::line([first.towards(last, -0.7), last.towards(first, -0.7)]);
                self.add(Layer::Lines, [line.drawn(pen(hue, 0.025))]);
            }
            Sign::Odd => self.add(
                Layer::Bands,
                points.iter().map(|&at| Contour::around(&[at], RING_RADIUS).filled(solid)),
            ),
            Sign::Even => {
                self.add(Layer::Bands, points.iter().map(|&at| Contour::square(at, 0.74).filled(solid)))
            }
            Sign::Minimum | Sign::Maximum => self.extreme(points, sign == Sign::Maximum),
            Sign::Inequality | Sign::Dot { .. } | Sign::Sum(_) => {
                self.pair_sign(sign, [cells[0], cells[1]], numbers)
            }
            Sign::Quadruple => self.quadruple(Point::middle(points), numbers),
            Sign::Band => self.band(rule, Contour::line(points.as_slice())),
            Sign::SortedBand => self.band(rule, joined_to_nearest(points)),
            Sign::Thermometer => {
                self.add(Layer::Bands, [Contour::around(&points[..1], 0.36).filled(solid)]);
                self.band(rule, Contour::line(points.as_slice()));
            }
            Sign::Between | Sign::DoubleArrow | Sign::Lockout => self.line_with_ends(rule, points),
            Sign::Arrow => self.arrow(points.split_at(numbers[0] as usize), pen(hue, LINE_WIDTH)),
            Sign::LittleKiller => self.little_killer(cells, numbers[0]),
            Sign::Outside(prefix) => {
                let spot = (2 * cells[0].0 - cells[1].0, 2 * cells[0].1 - cells[1].1);
                self.outside.entry(spot).or_default().push(format!("{prefix}{}", numbers[0]));
            }
        }
    }

    fn add(&mut self, layer: Layer, figures: impl IntoIterator<Item = Figure>) {
        self.figures.extend(figures.into_iter().map(|figure| (layer, figure)));
    }

    /// A to Z, then A2 and so on.
    fn next_letter(&mut self) -> String {
        let (round, letter) = (self.letters_used / 26, char::from(b'A' + (self.letters_used % 26) as u8));
        self.letters_used += 1;
        if round == 0 { letter.to_string() } else { format!("{letter}{}", round + 1) }
    }

    /// The outermost depth at which no outline runs through these cells yet, and how far inside them that is.
    fn free_depth(&mut self, cells: &[RowColumn]) -> (usize, f32) {
        const DEEPEST: u32 = 3;
        let taken = cells.iter().filter_map(|cell| self.depths.get(cell)).fold(0, |all, depths| all | depths);
        let depth = taken.trailing_ones().min(DEEPEST);
        cells.iter().for_each(|&cell| *self.depths.entry(cell).or_default() |= 1 << depth);
        (depth as usize, 0.095 + 0.055 * depth as f32)
    }

    /// Small text in the bottom right corner of a cell.
    fn tag(&mut self, cell: RowColumn, text: &str) {
        let taken = self.tag_widths.entry((cell, false)).or_default();
        let label = TextLine {
            anchor: Anchor::End,
            ..TextLine::new(text, centre(cell) + point(0.34 - *taken, 0.27), 0.19)
        };
        *taken += label.width() + 0.05;
        self.add(Layer::Signs, label.on_paper());
    }

    /// A cage that overlaps an earlier one lies deeper inside its cells, and has another colour and other dashes. Its total interrupts
    /// its own outline.
    fn cage(&mut self, rule: &Instance<'_>) {
        let (depth, inset) = self.free_depth(rule.cells);
        let colour = if depth == 0 { Colour::Ink } else { Colour::Fixed(DISTINCT_HUES[depth - 1]) };
        let cage_pen = Pen { dashes: CAGE_DASHES[depth], ..pen(colour, 0.02) };
        if rule.pattern > 0 {
            self.add(Layer::Bands, [outline(rule.cells, inset).drawn(pen(colour.tint(0.22), 0.09))]);
        }
        self.add(Layer::Lines, [outline(rule.cells, inset).drawn(cage_pen)]);
        let parts = parts(rule.cells);
        let letter = (parts.len() > 1).then(|| self.next_letter());
        for (index, part) in parts.iter().enumerate() {
            let total = rule.numbers.first().filter(|_| index == 0).map(u32::to_string);
            let text = Vec::from_iter(letter.iter().cloned().chain(total)).join("=");
            if text.is_empty() {
                continue;
            }
            let is_free_top = |&&(row, column): &&RowColumn| {
                !part.contains(&(row - 1, column)) && !self.tag_widths.contains_key(&((row, column), true))
            };
            let cell = *part.iter().find(is_free_top).unwrap_or(&part[0]);
            let taken = self.tag_widths.entry((cell, true)).or_default();
            let at = centre(cell) + point(taken.max(inset - 0.01) - 0.5, inset - 0.41);
            let label = TextLine { anchor: Anchor::Start, colour, ..TextLine::new(text, at, TAG_SIZE) };
            *taken = taken.max(inset) + label.width() + 0.08;
            self.add(Layer::Signs, label.on_paper());
        }
        for same in rule.cells.chunk_by(|a, b| a == b).filter(|same| same.len() > 1) {
            self.tag(same[0], &format!("×{}", same.len()));
        }
    }

    fn shade(&mut self, cells: &[RowColumn], hue: Colour) {
        let (_, inset) = self.free_depth(cells);
        self.add(Layer::Shades, [outline(cells, inset).filled(hue.tint(0.18))]);
        self.add(Layer::Lines, [outline(cells, inset).drawn(pen(hue, 0.025))]);
    }

    /// A letter and a colour for areas that belong together.
    fn next_mark(&mut self) -> (String, Colour) {
        let hue = Colour::Fixed(DISTINCT_HUES[self.letters_used % DISTINCT_HUES.len()]);
        (self.next_letter(), hue)
    }

    fn lettered_area(&mut self, cells: &[RowColumn], (letter, hue): &(String, Colour)) {
        self.shade(cells, *hue);
        for part in parts(cells) {
            self.tag(part[part.len() - 1], letter);
        }
    }

    /// A notation may list three clones as pairs, and each pair twice. So an area that is drawn already lends its letter.
    fn clones(&mut self, cells: &[RowColumn]) {
        let areas =
            <[&[RowColumn]; 2]>::from(cells.split_at(cells.len() / 2)).map(|area| parts(area).concat());
        let known = areas.each_ref().map(|area| self.clones.get(area).cloned());
        let mark = match &known {
            [Some(first), Some(second)] if first != second => self.next_mark(),
            [Some(mark), _] | [_, Some(mark)] => mark.clone(),
            [None, None] => self.next_mark(),
        };
        for (area, _) in areas.into_iter().zip(known).filter(|(_, known)| known.as_ref() != Some(&mark)) {
            self.lettered_area(&area, &mark);
            self.clones.entry(area).or_insert_with(|| mark.clone());
        }
    }

    fn extreme(&mut self, points: &[Point], is_largest: bool) {
        let cell = points[0];
        self.add(Layer::Bands, [Contour::square(cell, 0.96).filled(Colour::GREY.tint(0.22))]);
        let head = |&other: &Point| match is_largest {
            true => Contour::arrowhead(cell, cell.towards(other, 0.44), 0.09),
            false => Contour::arrowhead(other, cell.towards(other, 0.35), 0.09),
        };
        self.add(Layer::Signs, points[1..].iter().map(|other| head(other).drawn(SIGN_PEN)));
    }

    /// Where the two cells share no edge, a line joins them.
    fn pair_sign(&mut self, sign: Sign, cells: [RowColumn; 2], numbers: &[u32]) {
        let [from, to] = cells.map(centre);
        let earlier = self.pair_signs.entry([cells[0].min(cells[1]), cells[0].max(cells[1])]).or_default();
        let aside = (from.towards(to, 1.0) - from).turned() * [0.0, 0.3, -0.3][*earlier % 3];
        *earlier += 1;
        let at = Point::middle(&[from, to]) + aside;
        if from.distance(to) > 1.0 {
            self.add(
                Layer::Lines,
                [Contour::line([from.towards(to, 0.3), to.towards(from, 0.3)])
                    .drawn(pen(Colour::GREY, LINE_WIDTH))],
            );
        }
        match sign {
            Sign::Dot { is_black, number } => {
                // A black dot must stay black on a dark page.
                let [fill, colour] = if is_black { [0, 0xffffff] } else { [0xffffff, 0] }.map(Colour::Fixed);
                let dot = Contour::around(&[at], if number.is_some() { 0.15 } else { 0.11 });
                self.add(Layer::Signs, [dot.filled_and_drawn(fill, pen(Colour::Ink, 0.02))]);
                self.add(
                    Layer::Signs,
                    number.map(|number| Figure::Text(TextLine { colour, ..TextLine::new(number, at, 0.21) })),
                );
            }
            Sign::Sum(letter) => {
                let text = letter.map_or_else(|| numbers[0].to_string(), String::from);
                self.add(Layer::Signs, TextLine { is_bold: true, ..TextLine::new(text, at, 0.3) }.on_paper());
            }
            _ => {
                let head = Contour::arrowhead(from + aside, at.towards(to + aside, 0.08), 0.16);
                self.add(
                    Layer::Signs,
                    [Contour::square(at, 0.3).filled(Colour::Paper), head.drawn(SIGN_PEN)],
                );
            }
        }
    }

    fn quadruple(&mut self, at: Point, digits: &[u32]) {
        self.add(
            Layer::Signs,
            [Contour::around(&[at], 0.27).filled_and_drawn(Colour::Paper, pen(Colour::Ink, 0.02))],
        );
        let top = if digits.len() > 2 { -0.1 } else { 0.0 };
        for (row, down) in digits.chunks(2).zip([top, 0.1]) {
            let text = Vec::from_iter(row.iter().map(u32::to_string)).join(" ");
            self.add(Layer::Signs, [Figure::Text(TextLine::new(text, at + point(0.0, down), 0.2))]);
        }
    }

    /// Each kind of band after the first has a thin line along its middle.
    fn band(&mut self, rule: &Instance<'_>, path: Contour) {
        let hue = rule.look.hue;
        self.add(Layer::Bands, [path.clone().drawn(pen(hue.tint(0.3), 0.24))]);
        if let Some(pattern) = rule.pattern.checked_sub(1) {
            let core = Pen { dashes: DASHES[pattern % DASHES.len()], ..pen(hue, 0.045) };
            self.add(Layer::Lines, [path.drawn(core)]);
        }
    }

    fn line_with_ends(&mut self, rule: &Instance<'_>, points: &[Point]) {
        let line_pen = pen(rule.look.hue, LINE_WIDTH);
        let dashes = DASHES[rule.pattern % DASHES.len()];
        let mut path = points.to_vec();
        for (end, next) in [(0, 1), (points.len() - 1, points.len() - 2)] {
            path[end] = points[end].towards(points[next], RING_RADIUS);
        }
        self.add(Layer::Lines, [Contour::line(path).drawn(Pen { dashes, ..line_pen })]);
        for (end, next) in ends(points).into_iter().zip([points[1], points[points.len() - 2]]) {
            let corners = [point(0.0, -1.0), point(1.0, 0.0), point(0.0, 1.0), point(-1.0, 0.0)];
            let ring = match rule.look.sign {
                Sign::Lockout => Contour::Rings(vec![corners.map(|corner| end + corner * 0.45).to_vec()]),
                _ => Contour::around(&[end], RING_RADIUS),
            };
            self.add(Layer::Lines, [ring.drawn(line_pen)]);
            if rule.look.sign == Sign::DoubleArrow {
                self.add(
                    Layer::Lines,
                    [Contour::arrowhead(end, end.towards(next, 0.72), 0.15).drawn(line_pen)],
                );
            }
        }
    }

    fn arrow(&mut self, (circle, shaft): (&[Point], &[Point]), pen: Pen) {
        let start = circle
            .iter()
            .copied()
            .min_by(|a, b| a.distance(shaft[0]).total_cmp(&b.distance(shaft[0])))
            .unwrap_or_default();
        let mut path = [&[start], shaft].concat();
        let before = path[path.len() - 2];
        let tip = shaft[shaft.len() - 1].towards(before, -0.2);
        path.push(tip);
        path[0] = start.towards(shaft[0], RING_RADIUS);
        let contours = [
            Contour::line(path),
            Contour::arrowhead(before, tip, 0.18),
            Contour::around(circle, RING_RADIUS),
        ];
        self.add(Layer::Lines, contours.map(|contour| contour.drawn(pen)));
    }

    fn little_killer(&mut self, cells: &[RowColumn], total: u32) {
        let (row, column) = cells[0];
        // A diagonal of one cell is a corner, and its clue stands above or below the grid.
        let at_corner = (if row == 0 { 1 } else { -1 }, if column == 0 { -1 } else { 1 });
        let (down, right) = cells.get(1).map_or(at_corner, |next| (next.0 - row, next.1 - column));
        let spot = (row - down, column - right);
        let [from, tip] = [0.36, 0.62].map(|length| centre(spot).towards(centre(cells[0]), length));
        self.add(
            Layer::Signs,
            [Contour::line([from, tip]), Contour::arrowhead(from, tip, 0.11)]
                .map(|line| line.drawn(SIGN_PEN)),
        );
        self.outside.entry(spot).or_default().push(total.to_string());
    }
}

fn ends(points: &[Point]) -> [Point; 2] {
    [points[0], points[points.len() - 1]]
}

/// The shortest lines that join all the points. Of two that are equally short, it takes the one that goes on.
fn joined_to_nearest(points: &[Point]) -> Contour {
    let mut gaps = Vec::from_iter(points[1..].iter().map(|&to| [points[0], to]));
    let mut lines = vec![vec![points[0]; 2]];
    let length = |[from, to]: [Point; 2]| from.distance(to);
    while let Some(shortest) = (0..gaps.len()).min_by(|&a, &b| length(gaps[a]).total_cmp(&length(gaps[b]))) {
        let [from, to] = gaps.remove(shortest);
        match lines.last_mut().filter(|line| line.last() == Some(&from)) {
            Some(line) => line.push(to),
            None => lines.push(vec![from, to]),
        }
        gaps.iter_mut().filter(|gap| to.distance(gap[1]) <= length(**gap)).for_each(|gap| gap[0] = to);
    }
    Contour::Lines(lines)
}
