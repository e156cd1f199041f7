//! Numbers, texts and values as the bytes of an entry.

use std::sync::Arc;

use num_bigint::BigInt;

use super::blocks::{BLOCK_BYTES, Blocks, Place};
use crate::budget::{Budget, Monitor};
use crate::diagnostic::{Error, Result};
use crate::program::Program;
use crate::theory::Smith;
use crate::theory::period::{Period, ProvedPeriod, Theorem};
use crate::value::{Value, pack};

/// In the order of their stored numbers.
const THEOREMS: [Theorem; 4] = [Theorem::Subtraction, Theorem::GuySmith, Theorem::UnequalSplits, Theorem::AllBut];

type Sink<'a> = &'a mut dyn FnMut(&[u8]);

/// Gathers bytes. If it has somewhere to send them, it never holds much more than a block.
#[derive(Default)]
pub struct Writer<'a> {
    pub(super) bytes: Vec<u8>,
    pub(super) sink: Option<Sink<'a>>,
}

impl Writer<'_> {
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    #[cold]
    pub(super) fn flush(&mut self) {
        if let Some(sink) = &mut self.sink {
            sink(&self.bytes);
            self.bytes.clear();
        }
    }

    /// Bytes whose number the reader knows.
    #[inline]
    pub fn raw(&mut self, bytes: &[u8]) {
        if self.bytes.len() + bytes.len() > BLOCK_BYTES && self.sink.is_some() {
            self.flush();
            if let Some(sink) = self.sink.as_mut().filter(|_| bytes.len() >= BLOCK_BYTES) {
                return sink(bytes);
            }
        }
        self.bytes.extend_from_slice(bytes);
    }

    /// Seven bits to a byte, the lowest first. The top bit says that more follow.
    #[inline]
    pub fn number(&mut self, mut number: u64) {
        if self.bytes.len() + 10 > BLOCK_BYTES && self.sink.is_some() {
            self.flush();
        }
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    #[inline]
    pub fn size(&mut self, size: usize) {
        self.number(size as u64);
    }

    /// For a number whose bits are all in use.
    #[inline]
    pub fn word(&mut self, word: u64) {
        self.raw(&word.to_le_bytes());
    }

    pub fn signed(&mut self, number: i64) {
        self.number((number << 1 ^ number >> 63) as u64);
    }

    pub fn flag(&mut self, flag: bool) {
        self.number(flag.into());
    }

    #[inline]
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.size(bytes.len());
        self.raw(bytes);
    }

    pub fn text(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    /// One of `all`, by its place there.
    pub fn choice<T: PartialEq>(&mut self, all: &[T], chosen: T) {
        self.size(all.iter().position(|one| *one == chosen).expect("all are listed"));
    }

    pub fn option<T>(&mut self, option: Option<T>, write: impl FnOnce(&mut Self, T)) {
        self.flag(option.is_some());
        if let Some(some) = option {
            write(self, some);
        }
    }

    pub fn list<T>(&mut self, list: impl ExactSizeIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        self.size(list.len());
        list.for_each(|entry| write(self, entry));
    }

    /// As the plain search packs them, so only for an entry of this build.
    pub fn values(&mut self, values: &[Value]) {
        thread_local!(static BOUNDLESS: Budget = Budget::new(Monitor::default(), None, Some(usize::MAX), Some(1)));
        let mut key = Vec::new();
        let packed = BOUNDLESS.with(|budget| values.iter().try_for_each(|value| pack::pack(value, &mut key, budget)));
        packed.expect("only a budget can fail");
        self.bytes(&key);
    }

    /// 0 and the exits; 1 and the bytes of a large value; or two more than a small one.
    pub fn smith(&mut self, value: &Smith) {
        let large = |this: &mut Self, value: &BigInt| this.bytes(&value.to_signed_bytes_le());
        match value {
            Smith::Infinite(exits) => {
                self.number(0);
                self.list(exits.iter(), large);
            }
            Smith::Finite(value) => match u32::try_from(value) {
                Ok(small) => self.number(u64::from(small) + 2),
                Err(_) => {
                    self.number(1);
                    large(self, value);
                }
            },
        }
    }

    pub fn period(&mut self, Period { preperiod, period, saltus }: Period) {
        self.size(preperiod);
        self.size(period);
        self.signed(saltus);
    }

    pub fn proved_period(&mut self, ProvedPeriod { period, theorem }: ProvedPeriod) {
        self.period(period);
        self.choice(&THEOREMS, theorem);
    }
}

/// Reads an entry as it was when the reader was made, a block at a time.
pub struct Reader {
    file: Arc<str>,
    blocks: Blocks,
    places: std::vec::IntoIter<Place>,
    block: Vec<u8>,
    /// Where the unread contents of `block` start.
    at: usize,
    /// For bytes that span blocks.
    joined: Vec<u8>,
}

impl Reader {
    pub(super) fn new(file: Arc<str>, blocks: Blocks, places: Vec<Place>) -> Self {
        Self { file, blocks, places: places.into_iter(), block: Vec::new(), at: 0, joined: Vec::new() }
    }

    #[cold]
    pub fn malformed(&self) -> Error {
        Error::invalid(format!("`{}` is a damaged checkpoint: an entry makes no sense", self.file))
    }

    #[inline]
    pub fn has_more(&mut self) -> Result<bool> {
        if self.at < self.block.len() { Ok(true) } else { self.next_block() }
    }

    #[cold]
    fn next_block(&mut self) -> Result<bool> {
        for Place { start, bytes } in &mut self.places {
            let block = self.blocks.read(start, start + bytes, &mut self.block);
            let unread = block.map_err(|flaw| Error::invalid(format!("`{}` {}", self.file, flaw.words())))?;
            self.at = bytes as usize - unread.contents.len();
            if self.at < self.block.len() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// At least one byte and at most `most`: as many as need no copying.
    #[inline]
    pub fn some(&mut self, most: usize) -> Result<&[u8]> {
        if !self.has_more()? {
            return Err(self.malformed());
        }
        let (start, count) = (self.at, most.min(self.block.len() - self.at));
        self.at += count;
        Ok(&self.block[start..self.at])
    }

    #[inline]
    pub fn raw(&mut self, count: usize) -> Result<&[u8]> {
        if count <= self.block.len() - self.at {
            self.at += count;
            return Ok(&self.block[self.at - count..self.at]);
        }
        let mut joined = std::mem::take(&mut self.joined);
        joined.clear();
        while joined.len() < count {
            joined.extend_from_slice(self.some(count - joined.len())?);
        }
        self.joined = joined;
        Ok(&self.joined)
    }

    #[inline]
    pub fn number(&mut self) -> Result<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.some(1)?[0];
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(number);
            }
        }
        Err(self.malformed())
    }

    /// A number that must fit its type.
    #[inline]
    pub fn narrow<T: TryFrom<u64>>(&mut self) -> Result<T> {
        T::try_from(self.number()?).map_err(|_| self.malformed())
    }

    #[inline]
    pub fn size(&mut self) -> Result<usize> {
        self.narrow()
    }

    #[inline]
    pub fn word(&mut self) -> Result<u64> {
        self.raw(size_of::<u64>()).map(|bytes| u64::from_le_bytes(bytes.as_chunks().0[0]))
    }

    pub fn signed(&mut self) -> Result<i64> {
        self.number().map(|number| (number >> 1) as i64 ^ -((number & 1) as i64))
    }

    pub fn flag(&mut self) -> Result<bool> {
        self.choice(&[false, true])
    }

    #[inline]
    pub fn bytes(&mut self) -> Result<&[u8]> {
        let count = self.size()?;
        self.raw(count)
    }

    pub fn text(&mut self) -> Result<String> {
        String::from_utf8(self.bytes()?.to_vec()).map_err(|_| self.malformed())
    }

    pub fn choice<T: Copy>(&mut self, all: &[T]) -> Result<T> {
        all.get(self.size()?).copied().ok_or_else(|| self.malformed())
    }

    pub fn option<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        self.flag()?.then(|| read(self)).transpose()
    }

    pub fn list<T, All: FromIterator<T>>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<All> {
        (0..self.size()?).map(|_| read(self)).collect()
    }

    pub fn values(&mut self, program: &Program) -> Result<Vec<Value>> {
        let (mut key, tag) = (self.bytes()?, |game| program.game(game).tag.clone());
        Ok(std::iter::from_fn(|| (!key.is_empty()).then(|| pack::unpack(&mut key, &tag))).collect())
    }

    pub fn smith(&mut self) -> Result<Smith> {
        let large = |this: &mut Self| this.bytes().map(BigInt::from_signed_bytes_le);
        Ok(match self.number()? {
            0 => Smith::Infinite(self.list(large)?),
            1 => Smith::Finite(large(self)?),
            small => Smith::Finite((small - 2).into()),
        })
    }

    pub fn period(&mut self) -> Result<Period> {
        Ok(Period { preperiod: self.size()?, period: self.size()?, saltus: self.signed()? })
    }

    pub fn proved_period(&mut self) -> Result<ProvedPeriod> {
        Ok(ProvedPeriod { period: self.period()?, theorem: self.choice(&THEOREMS)? })
    }
}
