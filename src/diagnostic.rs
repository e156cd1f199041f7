//! A located error, as data.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

/// The result of anything that a user's file, query or budget can make fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A text as the user wrote it, under the name that messages give it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into() })
    }
}

/// A stretch of a rule file or a query.
#[derive(Clone)]
pub struct Span {
    pub(crate) source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub(crate) fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        Self { source: Arc::clone(source), start: bytes.start as u32, end: bytes.end as u32 }
    }

    /// The name under which the text was loaded.
    pub fn file(&self) -> &str {
        &self.source.name
    }

    /// Where it lies in the text, once a byte-order mark is taken off and each line ends in a bare line feed.
    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// What stands there.
    pub fn text(&self) -> &str {
        &self.source.text[self.bytes()]
    }

    pub(crate) fn contains(&self, inner: &Self) -> bool {
        Arc::ptr_eq(&self.source, &inner.source) && self.start <= inner.start && inner.end <= self.end
    }

    /// From the start of this span to the end of `last`.
    pub(crate) fn to(&self, last: &Self) -> Self {
        Self { end: last.end.max(self.end), ..self.clone() }
    }

    /// The line and the column in characters at which it starts, both counted from 1. It reads the text up to there.
    pub fn line_and_column(&self) -> (usize, usize) {
        self.place_of(self.start)
    }

    /// The line and the column just past its end.
    pub fn end_line_and_column(&self) -> (usize, usize) {
        self.place_of(self.end)
    }

    fn place_of(&self, byte: u32) -> (usize, usize) {
        let before = &self.source.text[..byte as usize];
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}

/// `file:line:column`.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.line_and_column();
        write!(f, "{}:{line}:{column}", self.source.name)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Why there is no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A fault in a file, a query or the input, or a failed `assert` or `check`.
    Invalid,
    /// A command was given arguments that do not go together.
    Usage,
    /// A command's output could not be written.
    Output,
    /// A stated limit was reached.
    Limit,
    /// The time budget ran out.
    Timeout,
    /// The memory budget ran out.
    Memory,
    /// The question was interrupted.
    Interrupted,
    /// Work that is bounded by a count used up that count.
    Allowance,
    /// A line could be neither proved nor refuted.
    Open,
    /// Work has been broken off for a save, after which it goes on. No question ends with this.
    #[doc(hidden)]
    Paused,
}

/// What went wrong, where, and what to do about it.
#[derive(Clone, Debug)]
pub struct Error(Box<Diagnostic>);

/// The contents of an [`Error`], boxed there so that a `Result` stays small.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub kind: ErrorKind,
    pub message: String,
    pub span: Option<Span>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// Further errors that the same reading found. These have none of their own.
    pub others: Vec<Error>,
    /// Whether a search has said what had grown when the budget stopped it.
    pub names_growth: bool,
}

impl Error {
    /// An error with no place, such as a callback gives to end a question.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let (notes, others, names_growth) = Default::default();
        Self(Box::new(Diagnostic {
            kind,
            message: message.into(),
            span: None,
            notes,
            help: None,
            others,
            names_growth,
        }))
    }

    /// The first of these errors, carrying the others for [`Self::all`].
    pub fn several(errors: impl IntoIterator<Item = Self>) -> Option<Self> {
        let mut all = errors.into_iter().flat_map(Self::separate);
        let mut first = all.next()?;
        first.0.others = all.collect();
        Some(first)
    }

    /// This error and those that it carries, each by itself.
    pub(crate) fn separate(mut self) -> Vec<Self> {
        let mut all = std::mem::take(&mut self.0.others);
        all.insert(0, self);
        all
    }

    /// An error of the kind [`ErrorKind::Invalid`].
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// An error of the kind [`ErrorKind::Limit`].
    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// Places the error, unless something nearer to its cause already has.
    pub(crate) fn at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }

    /// Adds a remark.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Notes what had grown when the budget stopped a search. No other engine would do better.
    pub(crate) fn grown(mut self, note: impl Into<String>) -> Self {
        self.0.names_growth = true;
        self.note(note)
    }

    /// Suggests a fix, unless something nearer to the cause already has.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help.get_or_insert_with(|| help.into());
        self
    }

    pub(crate) fn diagnostic(&self) -> &Diagnostic {
        &self.0
    }

    /// Why there is no answer.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, in a line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it went wrong.
    pub fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    /// Remarks on the cause, such as the position in which a rule failed.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What to do about it.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// This error, and then the others that were found with it. Every other method speaks of the first alone.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.0.others)
    }

    /// Whether the user's budget ended the work. Such an error says nothing about the rules, and is never swallowed.
    pub fn is_stop(&self) -> bool {
        matches!(self.kind(), ErrorKind::Timeout | ErrorKind::Memory | ErrorKind::Interrupted | ErrorKind::Paused)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(span) = &self.0.span {
            write!(f, "{span}: ")?;
        }
        f.write_str(&self.0.message)?;
        self.0.notes.iter().try_for_each(|note| write!(f, "\nnote: {note}"))?;
        self.0.help.iter().try_for_each(|help| write!(f, "\nhelp: {help}"))
    }
}

impl std::error::Error for Error {}
