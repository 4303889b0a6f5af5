//! Writing the records that a job passes on or makes.

use super::Observer;
use crate::error::Result;
use crate::formats::write::{Encoded, Encoder, Outgoing, Writer};
use crate::formats::{Format, Piece};
use crate::message::{Message, Setting, message};
use crate::model::Shape;
use crate::words::counted;

/// Writes records, and says once what the format has no room for.
pub(crate) struct RecordWriter<'a> {
    pub encoder: Encoder,
    writer: Box<dyn Writer + 'a>,
    /// The first record's shape, and whether it has a solution.
    first: Option<(Shape, bool)>,
    noted: Vec<Message>,
}

impl<'a> RecordWriter<'a> {
    pub fn new(writer: Box<dyn Writer + 'a>, encoder: Encoder) -> Self {
        Self { encoder, writer, first: None, noted: Vec::new() }
    }

    /// Writes what `solve` found.
    pub fn write_results(&mut self, encoded: &Encoded, observer: &dyn Observer) -> Result<()> {
        if encoded.may_lack_rules {
            self.note_once(
                "a puzzle has drawings or words that are not read, and its picture leaves them out",
                observer,
            );
        }
        if let Some(shape) = self
            .shape_to_read_back(encoded)
            .filter(|shape| shape.has_boxes() && Shape::new(shape.side()).ok() != Some(*shape))
        {
            let note = message!("the output does not record its boxes"; "read it with ", Setting::Box.to(shape.box_name()));
            self.note_once(note, observer);
        }
        self.writer.write(encoded)
    }

    /// Writes records as they were read or made.
    pub fn write(&mut self, encoded: &Encoded, observer: &dyn Observer) -> Result<()> {
        let format = self.encoder.0.format;
        if encoded.solutions > 0 && !format.has_solutions() {
            self.note_once(format!("{format} holds one grid a record, so solutions are dropped"), observer);
        }
        if let Some(shape) = self.shape_to_read_back(encoded) {
            let (first_shape, first_is_paired) = *self.first.get_or_insert((shape, encoded.solutions > 0));
            if shape != first_shape {
                self.note_once(
                    message!("the output mixes sizes"; "read it with ", Setting::Size.to("mixed")),
                    observer,
                );
            }
            let expected = if first_is_paired { encoded.count } else { 0 };
            if encoded.solutions != expected && format.has_solutions() {
                let note = "the output mixes records with and without a solution; those without may read back as incomplete";
                self.note_once(note, observer);
            }
        }
        self.write_results(encoded, observer)
    }

    /// `None` for pictures, which nobody reads back.
    fn shape_to_read_back(&self, encoded: &Encoded) -> Option<Shape> {
        encoded.shape.filter(|_| !self.format().is_picture())
    }

    /// Encodes on this thread, for a job that only knows in order what to write.
    pub fn encode_and_write(&mut self, outgoing: &Outgoing<'_>, observer: &dyn Observer) -> Result<()> {
        let mut encoded = Encoded::default();
        self.encoder.encode(outgoing, &mut encoded)?;
        self.write(&encoded, observer)
    }

    fn note_once(&mut self, note: impl Into<Message>, observer: &dyn Observer) {
        let note = note.into();
        if !self.noted.contains(&note) {
            observer.note(note.clone());
            self.noted.push(note);
        }
    }

    pub fn format(&self) -> Format {
        self.encoder.0.format
    }

    pub fn finish(self, observer: &dyn Observer) -> Result<()> {
        let guarded = self.writer.guarded_fields();
        self.writer.finish()?;
        if guarded > 0 {
            observer.note(message!(
                "an apostrophe was put before ", counted(guarded, "field"), " that a spreadsheet would run as a formula";
                Setting::KeepFormulas, " leaves such text as it is"
            ));
        }
        Ok(())
    }
}

/// Notes each malformed record, for a job whose output has no room for the cause.
pub(super) fn note_malformed(piece: Piece<'_>, outcome: &str, observer: &dyn Observer) {
    for &index in &piece.records.malformed {
        let fault = piece.records.fault(index).map(|fault| fault.message()).unwrap_or_default();
        observer.note(message!(piece.place(index), ": {outcome}: ", fault));
    }
}
