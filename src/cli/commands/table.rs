//! `grundy table`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::format::Format;
use crate::cli::checkpoint::Saving;
use crate::cli::console::Console;
use crate::cli::quantity::positive;
use crate::cli::replace::{deliver, named_file};
use crate::cli::subject::Subject;
use crate::report::{self, Medium, Output, TableLayout};
use crate::{Error, ErrorKind, Interpreter, Result};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    subject: Subject,
    /// What to show: Grundy values, outcomes (N, P, D), or only the losing positions
    #[arg(long, value_name = "WHAT", default_value = "values")]
    show: Show,
    /// Put this many entries on a line
    #[arg(long, value_name = "N", value_parser = positive)]
    wrap: Option<NonZeroUsize>,
    /// Write numbers in binary, in text, Markdown and CSV
    #[arg(long)]
    binary: bool,
    /// The format [default: from the ending of -o, or else text]
    #[arg(long)]
    format: Option<TableFormat>,
    /// The same as `--format json`
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write to this file, which is replaced only once the new one is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub saving: Saving,
}

#[derive(Clone, Copy, ValueEnum)]
enum Show {
    #[value(alias = "value")]
    Values,
    #[value(alias = "outcome")]
    Outcomes,
    Losing,
}

#[derive(Clone, Copy, ValueEnum)]
enum TableFormat {
    Text,
    Csv,
    #[value(alias = "md")]
    Markdown,
    Bfile,
    Json,
    Svg,
}

impl Format for TableFormat {
    const DEFAULT: Self = Self::Text;

    fn endings(self) -> &'static [&'static str] {
        match self {
            Self::Text => &["txt"],
            Self::Csv => &["csv"],
            Self::Markdown => &["md", "markdown"],
            Self::Bfile => &["bfile", "b"],
            Self::Json => &["json", "jsonl"],
            Self::Svg => &["svg"],
        }
    }
}

pub fn execute(interpreter: &mut Interpreter, arguments: &Arguments, console: &Console) -> Result<()> {
    let file = arguments.output.as_deref();
    let layout = arguments.layout()?;
    let medium = if named_file(file).is_none() { console.medium(interpreter) } else { Medium::within(interpreter) };
    let show = match arguments.show {
        Show::Values => crate::Show::Values,
        Show::Outcomes => crate::Show::Outcomes,
        Show::Losing => crate::Show::Losing,
    };
    arguments.saving.apply(interpreter, console);
    let table = arguments.subject.ask(interpreter, |interpreter, family| interpreter.table(family, show))?;
    deliver(file, console, |write| {
        report::write_table(table, layout, &medium, |output| {
            match output {
                Output::Text(text) => write(text)?,
                _ if console.is_closed() => {}
                Output::Note(note) => console.note(&format!("note: {note}")),
                Output::Warning(warning) => console.warn(warning),
            }
            Ok(())
        })
    })
}

impl Arguments {
    fn format(&self) -> Result<TableFormat> {
        // The OEIS calls the b-file of A002186 `b002186.txt`.
        let name = self.output.as_ref().and_then(|file| file.file_name()?.to_str());
        let sequence = name.and_then(|name| name.strip_prefix('b')?.strip_suffix(".txt"));
        let is_bfile = sequence.is_some_and(|digits| digits.len() == 6 && digits.bytes().all(|d| d.is_ascii_digit()));
        let asked = self.format.or(self.json.then_some(TableFormat::Json)).or(is_bfile.then_some(TableFormat::Bfile));
        let format = TableFormat::choose(asked, self.output.as_deref())?;
        let misplaced = |message| Err(Error::new(ErrorKind::Usage, message));
        match format {
            TableFormat::Text | TableFormat::Markdown => Ok(format),
            _ if self.wrap.is_some() => misplaced("`--wrap` is for the formats `text` and `markdown`"),
            TableFormat::Csv => Ok(format),
            _ if self.binary => misplaced("`--binary` is for the formats `text`, `markdown` and `csv`"),
            _ => Ok(format),
        }
    }

    fn layout(&self) -> Result<TableLayout> {
        let mut layout = TableLayout::from(match self.format()? {
            TableFormat::Text => report::TableFormat::Text,
            TableFormat::Csv => report::TableFormat::Csv,
            TableFormat::Markdown => report::TableFormat::Markdown,
            TableFormat::Bfile => report::TableFormat::BFile,
            TableFormat::Json => report::TableFormat::Json,
            TableFormat::Svg => report::TableFormat::Svg,
        });
        (layout.wrap, layout.binary) = (self.wrap, self.binary);
        Ok(layout)
    }
}
