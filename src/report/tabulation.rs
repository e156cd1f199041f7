//! Writing a table in a format, as its rows are worked out.

use std::borrow::BorrowMut;
use std::num::NonZeroUsize;

use super::evidence;
use super::medium::Medium;
use super::plot::Plot;
use super::table::{BFile, Csv, JsonLines, Markup, Radix, Sheets, Style, Writer};
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::interpreter::table::{Family, Question, Table};
use crate::interpreter::with_stack;

/// What a table can be written as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableFormat {
    /// A wrapped list for one variable, a grid for two, and a row each for more.
    #[default]
    Text,
    /// The same in Markdown.
    Markdown,
    /// A header, and a line for each row.
    Csv,
    /// The format of the OEIS.
    BFile,
    /// A JSON object for each row.
    Json,
    /// A scatter plot for one variable, and a heat map for two.
    Svg,
}

/// How to write a table. Start from a format and set what you need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableLayout {
    /// The format.
    pub format: TableFormat,
    /// The entries on a line of text or Markdown. By default, a round number that fits.
    pub wrap: Option<NonZeroUsize>,
    /// Writes numbers in binary, in text, Markdown and CSV.
    pub binary: bool,
}

impl From<TableFormat> for TableLayout {
    fn from(format: TableFormat) -> Self {
        Self { format, ..Self::default() }
    }
}

/// What [`write_table`] hands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Output<'a> {
    /// The next stretch of the table.
    Text(&'a str),
    /// What the table rests on, where its format has no place to say so. Show it beside the table.
    Note(&'a str),
    /// Why the usual reader of the format would refuse the table.
    Warning(&'a str),
}

/// Works out the rows, and hands each to `write` as soon as the format allows. A table that an error cuts short is
/// written as far as it got, and the error is the result. A table that is lent can be asked for its grounds
/// afterwards.
pub fn write_table<'a>(
    mut table: impl BorrowMut<Table<'a>>,
    layout: TableLayout,
    medium: &Medium,
    mut write: impl FnMut(Output<'_>) -> Result<()>,
) -> Result<()> {
    let Table { interpreter, family, evidence } = table.borrow_mut();
    // A plot needs the other positions too, for its axes.
    if layout.format == TableFormat::Svg && family.question == Question::Losing {
        family.question = Question::Outcomes;
    }
    let family = &*family;
    interpreter.restart_clock();
    with_stack(|| {
        let mut writer = writer(layout, family, medium, interpreter.budget())?;
        let mut text = String::new();
        let mut result = interpreter.tabulate(family, evidence, &mut |row| {
            writer.row(row, &mut text)?;
            if text.is_empty() { Ok(()) } else { write(Output::Text(&text)).map(|()| text.clear()) }
        });
        text.clear();
        match result {
            Ok(()) => writer.finish(evidence, &mut text)?,
            Err(_) => writer.salvage(evidence, &mut text),
        }
        result = result.and(write(Output::Text(&text)));
        let is_bare_json = layout.format == TableFormat::Json && family.question == Question::Plain;
        if is_bare_json || matches!(layout.format, TableFormat::Csv | TableFormat::BFile) {
            result = result.and(evidence::footnotes(evidence).iter().try_for_each(|note| write(Output::Note(note))));
        }
        result.and(writer.warning().map_or(Ok(()), |warning| write(Output::Warning(&warning))))
    })
}

fn writer<'a>(
    layout: TableLayout,
    family: &'a Family,
    medium: &Medium,
    budget: &'a Budget,
) -> Result<Box<dyn Writer + 'a>> {
    let radix = if layout.binary { Radix::Binary } else { Radix::Decimal };
    let sheets = |markup, width| Sheets::new(family, Style { markup, radix, wrap: layout.wrap, width }, budget);
    Ok(match layout.format {
        TableFormat::Text => Box::new(sheets(Markup::Text(medium.palette), medium.width)),
        TableFormat::Markdown => Box::new(sheets(Markup::Markdown, None)),
        TableFormat::Csv => Box::new(Csv::new(family, radix, budget)),
        TableFormat::BFile => Box::new(BFile::new(family)?),
        TableFormat::Json => Box::new(JsonLines { family, budget }),
        TableFormat::Svg => Box::new(Plot::new(family, budget)?),
    })
}
