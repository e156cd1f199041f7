//! What the page may ask.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Request {
    /// The bundled games.
    Catalogue,
    /// The colours of one line.
    Tokens(String),
    /// The errors of a file, and the games that it defines.
    Diagnose(Project),
    /// The words that may follow this text, by the last file that had no error.
    Complete(String),
    /// What a name means, by the same file.
    Describe(String),
    Ask(Project, Question),
    /// A turn of the game that the last [`Question::Play`] began.
    Act(Action),
}

/// The file in the editor, and all else that its answers depend on.
#[derive(Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Project {
    pub name: String,
    pub text: String,
    /// What `read()` reads.
    pub input: String,
    /// The files that it may `use`, by name.
    pub others: BTreeMap<String, String>,
    pub rules_only: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Question {
    Run,
    Check,
    /// Any expression, as at the prompt.
    Solve(String),
    Explain(String),
    /// The first rows, as records.
    Table {
        family: String,
        show: Show,
    },
    /// The whole table, as a file.
    Sheet {
        family: String,
        show: Show,
        layout: Layout,
    },
    Graph {
        position: String,
        depth: Option<usize>,
    },
    Period(String),
    Guess(String),
    /// The lines of these games or, with none, of all in the file.
    Prove(Vec<String>),
    Quotient(String),
    Export {
        subject: String,
        target: Target,
    },
    Play {
        position: String,
        first: Side,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Action {
    /// The move at this place in the list that was sent last.
    Pick(usize),
    /// A move as a person types it.
    Type(String),
    /// Offers every move again, after typed words that fitted several.
    List,
    Reply,
    Hint,
    Undo,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Show {
    Values,
    Outcomes,
    Losing,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Layout {
    format: Format,
    wrap: Option<NonZeroUsize>,
    binary: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Text,
    Markdown,
    Csv,
    Bfile,
    Json,
    Svg,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Side {
    Person,
    Computer,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Target {
    Cpp,
    Python,
}

impl From<Target> for grundy::Language {
    fn from(target: Target) -> Self {
        match target {
            Target::Cpp => Self::Cpp,
            Target::Python => Self::Python,
        }
    }
}

impl From<Show> for grundy::Show {
    fn from(show: Show) -> Self {
        match show {
            Show::Values => Self::Values,
            Show::Outcomes => Self::Outcomes,
            Show::Losing => Self::Losing,
        }
    }
}

impl From<Layout> for grundy::report::TableLayout {
    fn from(Layout { format, wrap, binary }: Layout) -> Self {
        let mut layout = Self::default();
        (layout.format, layout.wrap, layout.binary) = (format.into(), wrap, binary);
        layout
    }
}

impl From<Format> for grundy::report::TableFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Markdown => Self::Markdown,
            Format::Csv => Self::Csv,
            Format::Bfile => Self::BFile,
            Format::Json => Self::Json,
            Format::Svg => Self::Svg,
        }
    }
}

impl From<Side> for grundy::play::Side {
    fn from(side: Side) -> Self {
        match side {
            Side::Person => Self::Person,
            Side::Computer => Self::Computer,
        }
    }
}
