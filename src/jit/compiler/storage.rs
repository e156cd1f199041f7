//! Reading and writing memory, and building lists in it.
//!
//! Each place in the rules that builds a list has a buffer of its own, so nothing is allocated for a move. The buffer
//! is written again on the next turn of a loop around that place; so a list that is kept inside another is copied.

use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, condcodes::IntCC, types::I64};
use cranelift_frontend::Variable;

use super::{Compiler, unsupported};
use crate::decline::Attempt;
use crate::jit::memory::{self, is_storable};
use crate::jit::operand::{Operand, Stored, field_type, is_word};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::value::Type;

/// The longest list that lives in registers.
pub const MOST_FIELDS: usize = 32;

/// Of any address or length.
pub const ADDRESSES: Bounds = Bounds::new(0, (1 << 30) - 1);

/// Words between two buffers, so that their starts do not all compete for the same lines of the cache.
const STAGGER: usize = 24;

/// Writes values, and holds the lists inside them.
pub struct Writer {
    /// Allotted when the first inner list is met.
    heap: Option<usize>,
    used: Variable,
    bounds: Option<Bounds>,
}

/// A list on its way.
pub struct Collector {
    entry: Type,
    /// The entries so far, for as long as their number is known. They are written only if it ceases to be.
    fields: Vec<Operand>,
    buffer: Option<usize>,
    length: Variable,
    depth: usize,
    writer: Writer,
}

impl Compiler<'_> {
    /// The address of that many words, which are zero at first.
    pub fn allot(&mut self, words: usize) -> usize {
        self.allotted += words;
        self.allotted - words
    }

    pub(super) fn width(&self, ty: &Type) -> usize {
        memory::width(ty, self.assumptions.grid)
    }

    pub(super) fn buffer(&mut self) -> usize {
        self.allot(self.assumptions.capacity + STAGGER)
    }

    fn address(&mut self, base: ir::Value, index: Word, bytes: i64) -> ir::Value {
        let offset = self.wrapping_multiply(index, Word::constant(bytes));
        let offset = self.raw(offset);
        self.builder.ins().iadd(base, offset)
    }

    /// The caller vouches for `bounds`.
    pub fn load(&mut self, at: Word, bounds: Bounds) -> Word {
        self.load_from(0, at, bounds)
    }

    pub fn load_from(&mut self, origin: usize, index: Word, bounds: Bounds) -> Word {
        let address = self.address(self.memory, index, 8);
        let address = self.builder.ins().iadd_imm_s(address, origin as i64 * 8);
        Word::new(self.builder.ins().load(I64, MemFlagsData::trusted(), address, 0), bounds)
    }

    pub fn store(&mut self, at: Word, word: Word) {
        self.store_in(0, at, word);
    }

    pub fn store_in(&mut self, origin: usize, index: Word, word: Word) {
        let (address, raw) = (self.address(self.memory, index, 8), self.raw(word));
        let address = self.builder.ins().iadd_imm_s(address, origin as i64 * 8);
        self.builder.ins().store(MemFlagsData::trusted(), raw, address, 0);
    }

    /// Writes the low half of `word` to the half-word `index` from `origin` on.
    pub fn store_half(&mut self, origin: usize, index: Word, word: Word) {
        let (address, raw) = (self.address(self.memory, index, 4), self.raw(word));
        let address = self.builder.ins().iadd_imm_s(address, origin as i64 * 8);
        self.builder.ins().istore32(MemFlagsData::trusted(), raw, address, 0);
    }

    /// A cell of the engine's table, with its top bit as the sign.
    pub fn load_cell(&mut self, index: Word) -> Word {
        let address = self.address(self.table, index, 4);
        let bounds = Bounds::new(i32::MIN.into(), i32::MAX.into());
        Word::new(self.builder.ins().sload32(MemFlagsData::trusted(), address, 0), bounds)
    }

    pub fn store_cell(&mut self, index: Word, cell: Word) {
        let (address, raw) = (self.address(self.table, index, 4), self.raw(cell));
        self.builder.ins().istore32(MemFlagsData::trusted(), raw, address, 0);
    }

    /// The half-word `index` from `origin` on.
    pub fn load_half(&mut self, origin: usize, index: Word) -> Word {
        let address = self.address(self.memory, index, 4);
        let address = self.builder.ins().iadd_imm_s(address, origin as i64 * 8);
        Word::new(self.builder.ins().uload32(MemFlagsData::trusted(), address, 0), Bounds::new(0, u32::MAX.into()))
    }

    /// The value that lies at `at`, whose numbers are within `bounds`.
    pub(super) fn read(&mut self, at: Word, ty: &Type, bounds: Bounds) -> Operand {
        match ty {
            Type::Bool => self.load(at, Bounds::TRUTH).into(),
            Type::Board => Operand::Board(self.load_bits(0, at, self.assumptions.grid.squares())),
            _ if is_word(ty) => self.load(at, bounds).into(),
            Type::Tuple(fields) => {
                let mut next = at;
                let field = |field| {
                    let operand = self.read(next, field, bounds);
                    next = self.wrapping_add(next, self.width(field).into());
                    operand
                };
                fields.iter().map(field).collect()
            }
            _ => {
                let (start, length) = (self.load(at, ADDRESSES), self.load_from(1, at, ADDRESSES));
                Stored { start, length, entry: field_type(ty, 0), bounds, known: None }.into()
            }
        }
    }

    pub(super) fn entry_address(&mut self, start: Word, index: Word, entry: &Type) -> Word {
        let offset = self.wrapping_multiply(index, self.width(entry).into());
        self.wrapping_add(start, offset).within(ADDRESSES)
    }

    pub(super) fn writer(&mut self) -> Writer {
        Writer { heap: None, used: self.variable(Word::ZERO), bounds: None }
    }

    pub(super) fn write(&mut self, writer: &mut Writer, at: Word, operand: &Operand, ty: &Type) -> Attempt {
        match (operand, ty) {
            (Operand::Word(word), _) if is_word(ty) => {
                writer.bounds = Some(writer.bounds.map_or(word.bounds, |bounds| bounds.hull(word.bounds)));
                self.store(at, *word);
                Ok(())
            }
            (_, Type::Board) => {
                self.board(operand).map(|bits| self.store_bits(0, at, &bits, self.assumptions.grid.squares()))
            }
            (Operand::Fields(fields), Type::Tuple(types)) => {
                let mut next = at;
                for (field, ty) in fields.iter().zip(types.iter()) {
                    self.write(writer, next, field, ty)?;
                    next = self.wrapping_add(next, self.width(ty).into());
                }
                Ok(())
            }
            (_, Type::List(_) | Type::Set(_) | Type::Str) => {
                let (entry, length) = (field_type(ty, 0), self.length(operand)?);
                let heap = *writer.heap.get_or_insert_with(|| self.buffer());
                let words = self.multiply(length, self.width(&entry).into());
                let used = self.get(writer.used, ADDRESSES);
                let needed = self.add(used, words);
                self.confine(needed, Bounds::new(0, self.assumptions.capacity as i64), Stop::BufferFull);
                self.set(writer.used, needed);
                let start = self.add(heap.into(), used);
                self.store(at, start);
                self.store_in(1, at, length);
                self.each_indexed(operand, &mut |c, index, item| {
                    let at = c.entry_address(start, index, &entry);
                    c.write(writer, at, &item, &entry)
                })
            }
            _ => unsupported("a list of such entries"),
        }
    }

    pub fn collector(&mut self, entry: Type) -> Collector {
        let (length, writer) = (self.variable(Word::ZERO), self.writer());
        Collector { entry, fields: Vec::new(), buffer: None, length, depth: self.depth, writer }
    }

    pub fn push(&mut self, list: &mut Collector, entry: Operand) -> Attempt {
        if list.buffer.is_none() && self.depth == list.depth && list.fields.len() < MOST_FIELDS {
            list.fields.push(entry);
            self.set(list.length, list.fields.len().into());
            return Ok(());
        }
        let start = *list.buffer.get_or_insert_with(|| self.buffer());
        let index = self.advance(list.length, Word::ONE);
        self.require_room(index, &list.entry);
        let at = self.entry_address(start.into(), index.within(ADDRESSES), &list.entry);
        self.write(&mut list.writer, at, &entry, &list.entry)
    }

    fn require_room(&mut self, index: Word, entry: &Type) {
        let room =
            self.compare(IntCC::UnsignedLessThan, index, (self.assumptions.capacity / self.width(entry).max(1)).into());
        self.guard(room, Stop::BufferFull);
    }

    pub fn finish(&mut self, list: Collector) -> Attempt<Operand> {
        if list.buffer.is_none() {
            Ok(Operand::Fields(list.fields.into()))
        } else {
            Ok(self.finish_stored(list)?.into())
        }
    }

    /// The list in a buffer of its own, which the caller may rearrange.
    pub(super) fn finish_stored(&mut self, mut list: Collector) -> Attempt<Stored> {
        if !is_storable(&list.entry) {
            return unsupported("a list of positions whose length varies");
        }
        let known = list.fields.len();
        let (start, length) = match list.buffer {
            Some(start) => {
                self.require_room(known.saturating_sub(1).into(), &list.entry);
                (start, self.get(list.length, Bounds::new(known as i64, self.assumptions.capacity as i64)))
            }
            None => (self.allot(known * self.width(&list.entry)), known.into()),
        };
        for (index, field) in list.fields.iter().enumerate() {
            self.write(&mut list.writer, (start + index * self.width(&list.entry)).into(), field, &list.entry)?;
        }
        let bounds = list.writer.bounds.unwrap_or(Bounds::only(0));
        Ok(Stored { start: start.into(), length, entry: list.entry, bounds, known: None })
    }

    /// A collector that holds the entries of `list`.
    pub(super) fn copy(&mut self, list: &Operand, entry: Type) -> Attempt<Collector> {
        let mut copy = self.collector(entry);
        match list {
            // A loop over them would have to store them first, which is what a copy is for.
            Operand::Fields(fields) => fields.iter().try_for_each(|field| self.push(&mut copy, field.clone()))?,
            _ => self.each_entry(list, &mut |c, item| c.push(&mut copy, item))?,
        }
        Ok(copy)
    }

    /// The entries of a list, set, string or board, in memory.
    pub(super) fn stored(&mut self, list: &Operand, ty: &Type) -> Attempt<Stored> {
        match list {
            Operand::Stored(stored) => Ok(Stored::clone(stored)),
            _ => self.deeper(|c| c.store_entries(list, ty)),
        }
    }

    fn store_entries(&mut self, list: &Operand, ty: &Type) -> Attempt<Stored> {
        let constant =
            (matches!(list, Operand::Fields(_)) && *ty != Type::Board).then(|| self.known(list, ty)).flatten();
        if let Some(stored) = constant.map(|value| self.embed_list(&value, ty)).transpose()?.flatten() {
            return Ok(stored);
        }
        let copy = self.copy(list, field_type(ty, 0))?;
        self.finish_stored(copy)
    }
}
