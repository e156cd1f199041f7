//! What stands for `compiled` in a build without the compiler: no game is packed, and the evaluator lists all moves.

use super::trial::Counts;
use crate::decline::Decline;
use crate::diagnostic::Result;
use crate::engines::engine::{Context, Engine, Instance, Question, Work};
use crate::value::Value;

pub enum Packed {}

pub fn packed(_: &Instance<'_>, _play_ends: bool, _: &Context<'_>) -> Option<Packed> {
    None
}

pub fn trial(packed: &mut Packed, _: &[Value], _: Question, _: &Context<'_>) -> Result<Option<Option<Counts>>> {
    match *packed {}
}

impl Packed {
    pub fn ask(&mut self, _: &[Value], _: Question, _: &Context<'_>) -> Result<Option<Option<u64>>> {
        match *self {}
    }

    pub fn is_left_to_chance(&self) -> bool {
        match *self {}
    }

    pub fn afresh(&self) -> Self {
        match *self {}
    }
}

impl Engine for Packed {
    fn value(&mut self, _: &[Value], _: &Context<'_>) -> Result<Option<Value>> {
        match *self {}
    }

    fn reason(&self) -> String {
        match *self {}
    }

    fn gave_up(&self) -> Option<&Decline> {
        match *self {}
    }

    fn work(&self) -> Work {
        match *self {}
    }
}
