//! What must stay the same for a checkpoint to serve: the rules, their input, and the question.

use std::ops::Range;
use std::sync::Arc;

use crate::builtins::Group;
use crate::checkpoint::Identity;
use crate::diagnostic::{Result, Source};
use crate::interpreter::session::Interpreter;
use crate::program::{Clause, ConstantId, Expr, ExprKind, Query};
use crate::solve::EngineChoice;
use crate::syntax::{self, TokenKind};
use crate::typing::bundled;

impl Interpreter {
    pub(super) fn identity(&self, command: &str, query: &Query, flags: &str) -> Result<Identity> {
        let (settings, mut flags) = (self.settings(), flags.to_owned());
        flags.extend(settings.rules_only.then_some(" --rules-only"));
        flags.extend((settings.engine != EngineChoice::Auto).then(|| format!(" --engine {}", settings.engine.name())));
        let question = format!("{command} {}{flags}", without_ends(query, usize::MAX));
        let typed = format!("{command} '{}'{flags}", query.expression.span.source.text.trim());
        let sources = self.own_sources();
        let files = sources.iter().map(|source| (source.name.clone(), words(&source.text, &[])));
        Ok(Identity::new(files, &self.input()?, &question, &typed))
    }

    /// All texts but the bundled ones, whose games keep their meaning from release to release.
    fn own_sources(&self) -> Vec<Arc<Source>> {
        let (program, mut sources) = (self.program(), self.loader.sources());
        let games = program.games.iter().map(|game| &game.span);
        let functions = program.functions.iter().map(|function| &function.body.span);
        let mut all: Vec<_> = games.chain(functions).chain(program.constants.iter().map(|each| &each.span)).collect();
        all.dedup_by_key(|span| Arc::as_ptr(&span.source));
        for source in all.into_iter().map(|span| &span.source) {
            let is_bundled = || bundled::files().any(|file| syntax::source("", file.text).text == source.text);
            if !sources.iter().any(|known| Arc::ptr_eq(known, source)) && !is_bundled() {
                sources.push(Arc::clone(source));
            }
        }
        sources
    }

    /// The values of the constants that have read input, or drawn random values, one to a line.
    fn input(&self) -> Result<String> {
        let readers = (0..).zip(&self.program().constants).filter(|(_, constant)| reads_input(&constant.value));
        let line = |(id, _)| match self.machine.constant(ConstantId(id), &self.solver()) {
            Ok(value) => Ok(format!("{value}\n")),
            Err(error) if error.is_stop() => Err(error),
            Err(_) => Ok("\n".to_owned()),
        };
        readers.map(line).collect()
    }
}

fn reads_input(expression: &Expr) -> bool {
    let reads = |inner: &Expr| matches!(inner.kind, ExprKind::Builtin(builtin, _) if builtin.group == Group::Input);
    expression.descendants().any(reads)
}

/// Whether a query gives the same rows in each run.
pub fn is_repeatable(query: &Query) -> bool {
    !query.clauses.iter().map(Clause::expression).chain([&query.expression]).any(reads_input)
}

/// The words of a query, without the ends of the ranges of its first so many loops. A later run may move those.
pub fn without_ends(query: &Query, loops: usize) -> String {
    let ranges = query.clauses.iter().filter(|clause| matches!(clause, Clause::For(..))).take(loops);
    let end = |clause: &Clause| match &clause.expression().kind {
        ExprKind::Range { to, .. } => Some(to.span.bytes()),
        _ => None,
    };
    words(&query.expression.span.source.text, &ranges.filter_map(end).collect::<Vec<_>>())
}

/// A text without its comments, its empty lines and the stretches `left_out`, and with one space for any blanks.
fn words(text: &str, left_out: &[Range<usize>]) -> String {
    let (mut words, mut end) = (String::new(), 0);
    for (bytes, _) in syntax::tokens(text).into_iter().filter(|(_, kind)| *kind != TokenKind::Comment) {
        let gap = &text[std::mem::replace(&mut end, bytes.end)..bytes.start];
        if !left_out.iter().any(|stretch| stretch.contains(&bytes.start)) {
            words.extend((!words.is_empty()).then_some(if gap.contains('\n') { '\n' } else { ' ' }));
            words.push_str(&text[bytes]);
        }
    }
    words
}
