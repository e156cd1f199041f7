//! What a checkpoint is of, so that it serves no other rules and no other question.

use super::checksum::digest;
use super::coding::{Reader, Writer};
use crate::diagnostic::Result;

/// The most of a question that is stored for a message to quote.
const QUOTED_LETTERS: usize = 200;

#[derive(Default)]
pub struct Identity {
    /// The name of each rule file, which may change, and the digest of its text.
    files: Vec<(String, String)>,
    input: String,
    question: String,
    quoted: String,
}

impl Identity {
    /// `question` is what must stay the same of the one that the user would know as `typed`.
    pub fn new(files: impl Iterator<Item = (String, String)>, input: &str, question: &str, typed: &str) -> Self {
        Self {
            files: files.map(|(name, text)| (name, digest(&text))).collect(),
            input: digest(input),
            question: digest(question),
            quoted: typed.chars().filter(|letter| !letter.is_control()).take(QUOTED_LETTERS).collect(),
        }
    }

    pub(super) fn write(&self, out: &mut Writer<'_>) {
        out.list(self.files.iter(), |out, (name, digest)| [name, digest].into_iter().for_each(|text| out.text(text)));
        [&self.input, &self.question, &self.quoted].into_iter().for_each(|text| out.text(text));
    }

    pub(super) fn read(from: &mut Reader) -> Result<Self> {
        let files = from.list(|from| Ok((from.text()?, from.text()?)))?;
        Ok(Self { files, input: from.text()?, question: from.text()?, quoted: from.text()? })
    }

    /// How the `stored` one differs from this, as a phrase that follows the file's name.
    pub(super) fn difference(&self, stored: &Self) -> Option<String> {
        let names = |files: &[(String, String)]| match files {
            [] => "the bundled games alone".to_owned(),
            files => files.iter().map(|(name, _)| format!("`{}`", name.escape_debug())).collect::<Vec<_>>().join(", "),
        };
        let changed = self.files.iter().zip(&stored.files).find(|(own, stored)| own.1 != stored.1);
        Some(match changed {
            Some((own, stored)) if own.0 == stored.0 => {
                format!("is a checkpoint of other rules: `{}` has changed since it was made", own.0)
            }
            _ if changed.is_some() || self.files.len() != stored.files.len() => {
                format!("is a checkpoint of other rules: it was made from {}", names(&stored.files))
            }
            _ if self.input != stored.input => "is a checkpoint of other rules: they read other input".to_owned(),
            _ if self.question != stored.question => {
                format!("is a checkpoint of another question, or of other rules or flags: {}", stored.quoted)
            }
            _ => return None,
        })
    }
}
