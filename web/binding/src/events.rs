//! What the page is told.

use grundy::report::{Medium, Palette, Report, error};
use grundy::{Error, ErrorKind, Grounds, Result};
use serde_json::{Value as Json, json};

use crate::host;

/// Bytes of text in the answer to one question. The page holds them all.
const TEXT_BYTES: usize = 32 << 20;

pub fn send(event: Json) {
    host::send(&event.to_string());
}

pub fn crashed(message: &str) {
    send(json!({ "type": "crashed", "message": message }));
}

pub fn warning(text: &str) {
    send(json!({ "type": "warning", "text": text }));
}

pub fn failed(failure: &Error) {
    let kind = match failure.kind() {
        ErrorKind::Memory => "memory",
        ErrorKind::Limit | ErrorKind::Timeout | ErrorKind::Allowance => "limit",
        _ => "invalid",
    };
    let (text, problems) = (error::text(failure, Palette::Plain), failure.all().map(problem).collect::<Json>());
    send(json!({ "type": "failed", "kind": kind, "text": text, "problems": problems }));
}

/// One error. Its place is in lines and characters, counted from 1.
pub fn problem(error: &Error) -> Json {
    let place = error
        .span()
        .map(|span| json!({ "file": span.file(), "start": span.line_and_column(), "end": span.end_line_and_column() }));
    json!({ "message": error.message(), "notes": error.notes(), "help": error.suggestion(), "place": place })
}

/// The lines of the command line's JSON, with each number as its digits, which JavaScript would round.
pub fn records(lines: &str) -> Result<Vec<Json>> {
    let read = |line| serde_json::from_str(line).map_err(|error| Error::limit(format!("cannot show this: {error}")));
    lines.lines().map(|line| read(line).map(with_digits)).collect()
}

/// The parser has bounded the depth.
fn with_digits(value: Json) -> Json {
    match value {
        Json::Number(number) => number.to_string().into(),
        Json::Array(entries) => entries.into_iter().map(with_digits).collect(),
        Json::Object(fields) => fields.into_iter().map(|(key, field)| (key, with_digits(field))).collect(),
        other => other,
    }
}

/// An event with a report in both of its forms.
pub fn report(kind: &str, report: &(impl Report + ?Sized), medium: &Medium) -> Result<Json> {
    Ok(json!({ "type": kind, "text": report.text(medium)?, "records": records(&report.json(medium)?)? }))
}

/// Adds what the answer rests on.
pub fn with_grounds(mut event: Json, grounds: Grounds<'_>) -> Result<Json> {
    event["grounds"] = records(&grounds.json(&Medium::default())?)?.into();
    Ok(event)
}

/// Text that comes piece by piece, and may never end.
#[derive(Default)]
pub struct TextStream {
    bytes: usize,
}

impl TextStream {
    pub fn write(&mut self, text: &str) -> Result<()> {
        self.bytes += text.len();
        if self.bytes > TEXT_BYTES {
            return Err(Error::limit(format!("the playground keeps at most {} MiB of output", TEXT_BYTES >> 20)));
        }
        send(json!({ "type": "text", "text": text }));
        Ok(())
    }
}

/// Runs `produce`, which may give events without end, until it has given `most`. The page is told if there were more.
pub fn at_most(most: usize, produce: impl FnOnce(&mut dyn FnMut(Json) -> Result<()>) -> Result<()>) -> Result<()> {
    let mut given = 0;
    let result = produce(&mut |event| {
        given += 1;
        if given > most {
            return Err(Error::new(ErrorKind::Interrupted, "there is no room for more"));
        }
        send(event);
        Ok(())
    });
    if given <= most {
        return result;
    }
    send(json!({ "type": "cut", "shown": most }));
    Ok(())
}
