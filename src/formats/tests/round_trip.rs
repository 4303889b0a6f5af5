//! What is written reads back the same.

use super::*;
use crate::formats::write::{Encoded, Encoder, Outgoing, WriteOptions, writer};
use crate::formats::{Format, Records};
use crate::model::{Grid, Shape};
use crate::testing::{complete, keep};

fn written(records: &Records, format: Format) -> Vec<u8> {
    let options = WriteOptions {
        format,
        compression: None,
        keep_columns: false,
        keep_formulas: false,
        threads: 1,
        group_bytes: 1 << 20,
        blocks: Default::default(),
        #[cfg(feature = "cli")]
        book: Default::default(),
    };
    let (mut bytes, mut encoded) = (Vec::new(), Encoded::default());
    Encoder(options).encode(&Outgoing::well_formed(records), &mut encoded).unwrap();
    let mut out = writer(options, &mut bytes).unwrap();
    out.write(&encoded).unwrap();
    out.finish().unwrap();
    bytes
}

#[test]
fn every_writer_round_trips() {
    let mut rng = crate::random::Rng::with_seed(1);
    let has_binary_formats = cfg!(all(feature = "npy", feature = "parquet", feature = "zip"));
    for side in [4, 6, 8, 9, 10, 12, 16, 25, 36, 81] {
        for &format in Format::WRITTEN.iter().filter(|format| has_binary_formats || !format.is_binary()) {
            for (count, paired) in [(1, false), (2, true), (if side > 25 { 2 } else { side.min(16) }, false)]
            {
                let shape = Shape::new(side).unwrap();
                let (mut records, mut expected) = (Records::new(shape), Vec::new());
                for _ in 0..count {
                    let (solution, clues) = (
                        complete(&mut rng, shape),
                        side * side - crate::testing::below(&mut rng, 2 * side * side / 3),
                    );
                    let puzzle = keep(&mut rng, &solution, clues);
                    records.push(0, &puzzle, paired.then_some(&solution));
                    let [puzzle, solution] = [&puzzle, &solution].map(|cells| Grid::trusted(shape, cells));
                    let is_kept = paired && format.has_solutions();
                    expected.push(if is_kept { format!("{puzzle},{solution}") } else { puzzle.to_string() });
                }
                assert_eq!(read(written(&records, format)), expected, "{count} of side {side} as {format}");
            }
        }
    }
}
