//! Each rule's sign, colour and sentence.

use super::figure::Colour;
use crate::model::{Constraint, Rule};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sign {
    /// The rule holds all over the grid, so it is only written.
    None,
    Cage,
    Region,
    Window,
    Clone,
    /// With its letter.
    Indexer(&'static str),
    Diagonal,
    Odd,
    Even,
    Minimum,
    Maximum,
    Inequality,
    /// With the number that it shows, unless that is the usual one.
    Dot {
        is_black: bool,
        number: Option<u32>,
    },
    /// What stands for the sum of two cells, if that is not its number.
    Sum(Option<char>),
    Quadruple,
    Band,
    /// A band whose cells are not in the order of its path.
    SortedBand,
    Thermometer,
    Between,
    DoubleArrow,
    Lockout,
    Arrow,
    LittleKiller,
    /// With what stands before its number.
    Outside(&'static str),
}

pub(super) struct Look {
    pub sign: Sign,
    pub hue: Colour,
    pub sentence: String,
}

const PLAIN: u32 = 0x555a62;

fn look((sign, hue, sentence): (Sign, u32, &str)) -> Look {
    Look { sign, hue: Colour::Fixed(hue), sentence: sentence.to_owned() }
}

impl Look {
    pub fn in_words(sentence: &str) -> Self {
        look((Sign::None, PLAIN, sentence))
    }

    pub fn of_sum_of_two() -> Self {
        look((Sign::Sum(None), PLAIN, "A number between two cells is their sum."))
    }

    pub fn of_named(rule: Rule) -> Self {
        match rule {
            Rule::Diagonal => Self::of(Constraint::Diagonal),
            Rule::AntiKnight => Self::of(Constraint::AntiKnight),
            Rule::AntiKing => Self::of(Constraint::AntiKing),
            Rule::NonConsecutive => Self::in_words("Non-consecutive: neighbours do not differ by 1."),
            Rule::Disjoint => Self::in_words("Disjoint groups: no digit has the same place in two boxes."),
            Rule::Windoku => look((Sign::Window, 0x3b82f6, "Windows: no digit repeats in a shaded square.")),
        }
    }

    #[rustfmt::skip]
    pub fn of(constraint: Constraint) -> Self {
        use Constraint::*;
        let dot = |is_black, number, usual| Sign::Dot { is_black, number: (number != usual).then_some(number) };
        look(match constraint {
            Killer(_) => (Sign::Cage, PLAIN, "Cage: no digit repeats, and the digits add up to the total, if it has one."),
            Sum(_) => (Sign::Cage, PLAIN, "Sum cage: the digits add up to the total, and may repeat."),
            LittleKiller(_) => (Sign::LittleKiller, PLAIN, "Little killer: the diagonal that a clue points along adds up to it."),
            Region => (Sign::Region, 0x009e73, "Extra region: no digit repeats in it. Parts with one letter are one region."),
            Diagonal => (Sign::Diagonal, 0x1d8fcf, "Diagonal: no digit repeats on a marked diagonal."),
            Odd => (Sign::Odd, PLAIN, "Filled circle: an odd digit."),
            Even => (Sign::Even, PLAIN, "Filled square: an even digit."),
            Minimum => (Sign::Minimum, PLAIN, "Minimum: smaller than the neighbours that point at it."),
            Maximum => (Sign::Maximum, PLAIN, "Maximum: larger than the neighbours that it points at."),
            GreaterThan => (Sign::Inequality, PLAIN, "Inequality: the sign points at the smaller digit."),
            Difference(1) => (dot(false, 1, 1), PLAIN, "White dot: the two digits differ by 1."),
            Difference(by) => (dot(false, by, 1), PLAIN, "White dot with a number: the two digits differ by that much."),
            Ratio(2) => (dot(true, 2, 2), PLAIN, "Black dot: one digit is twice the other."),
            Ratio(times) => (dot(true, times, 2), PLAIN, "Black dot with a number: one digit is that many times the other."),
            Xv(5) => (Sign::Sum(Some('V')), PLAIN, "V: the two digits add up to 5."),
            Xv(10) => (Sign::Sum(Some('X')), PLAIN, "X: the two digits add up to 10."),
            Xv(_) => return Self::of_sum_of_two(),
            AntiKnight => (Sign::None, PLAIN, "Anti-knight: cells a knight’s move apart differ."),
            AntiKing => (Sign::None, PLAIN, "Anti-king: cells a king’s move apart differ."),
            NonConsecutive => (Sign::None, PLAIN, "Non-consecutive: unmarked neighbours do not differ by 1."),
            NegativeRatio => (Sign::None, PLAIN, "Of two unmarked neighbours, neither is twice the other."),
            NegativeXv => (Sign::None, PLAIN, "Unmarked neighbours add up to neither 5 nor 10."),
            Quadruple(_) => (Sign::Quadruple, PLAIN, "Quadruple: the four cells around a circle hold its digits."),
            Clone => (Sign::Clone, 0xc026d3, "Clone: areas with one letter hold the same digits in the same places."),
            Thermometer => (Sign::Thermometer, PLAIN, "Thermometer: the digits rise from the bulb."),
            SlowThermometer => (Sign::Thermometer, 0xf43f5e, "Slow thermometer: from the bulb on, the digits never fall."),
            Palindrome => (Sign::Band, 0xa16207, "Palindrome: the line reads the same backwards."),
            Between => (Sign::Between, 0x6366f1, "Between line: its digits lie strictly between those in its circles."),
            Lockout(gap) => return look((Sign::Lockout, 0x2563eb, &format!("Lockout line: the diamonds differ by at least {gap}, and the line’s digits lie outside their range."))),
            Arrow(_) => (Sign::Arrow, PLAIN, "Arrow: its digits add up to the number in its circle or oval."),
            DoubleArrow => (Sign::DoubleArrow, 0x4d7c0f, "Double arrow: its digits add up to the same as its two circles."),
            Renban => (Sign::SortedBand, 0xc026d3, "Renban: the line holds an unbroken run of digits, in any order."),
            Nabner => (Sign::SortedBand, 0xca8a04, "Nabner: any two digits on the line differ by at least 2."),
            Whisper(gap) => return look((Sign::Band, 0x16a34a, &format!("Whisper: successive digits differ by at least {gap}."))),
            RegionSum => (Sign::Band, 0x0284c7, "Region sum line: each piece between box borders has the same sum."),
            Entropic => (Sign::Band, 0xea580c, "Entropic line: any three successive digits are a low, a middle and a high one."),
            Modular(2) => (Sign::Band, 0x0d9488, "Parity line: odd and even digits alternate."),
            Modular(number) => return look((Sign::Band, 0x0d9488, &format!("Modular line: any {number} successive digits differ modulo {number}."))),
            Zipper => (Sign::Band, 0x7c3aed, "Zipper: pairs equally far from the middle have one sum, which is the middle digit if there is one."),
            Sandwich(_) => (Sign::Outside(""), PLAIN, "Sandwich: a plain clue is the sum of the digits between the lowest and the highest."),
            XSum(_) => (Sign::Outside("Σ"), PLAIN, "X-sum (Σ): the sum of the first X digits, where X is the first."),
            Skyscraper(_) => (Sign::Outside("▲"), PLAIN, "Skyscraper (▲): seen from the clue, so many digits are larger than all before them."),
            NumberedRoom(_) => (Sign::Outside("#"), PLAIN, "Numbered room (#): the first digit says in which cell the clue stands."),
            RowIndexer => (Sign::Indexer("R"), 0x0891b2, "Row indexer (R): its digit says in which row of its column its own row’s number stands."),
            ColumnIndexer => (Sign::Indexer("C"), 0xef4444, "Column indexer (C): its digit says in which column of its row its own column’s number stands."),
            BoxIndexer => (Sign::Indexer("B"), 0x65a30d, "Box indexer (B): its digit says at which place of its box its own place’s number stands."),
        })
    }
}

impl Sign {
    /// Rules whose signs have the same family would look alike without colour, so each gets a pattern of its own.
    pub fn family(self) -> Self {
        if matches!(self, Self::SortedBand | Self::Thermometer) { Self::Band } else { self }
    }

    /// The cells of its sample in the legend. A sign that its sentence describes needs none.
    pub fn sample_length(self) -> i32 {
        use Sign::*;
        match self {
            Band | SortedBand | Thermometer | Between | DoubleArrow | Lockout | Arrow | Cage => 3,
            _ => 0,
        }
    }
}
