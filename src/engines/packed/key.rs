//! A query's arguments as a key.

use super::form::{Coding, FieldId, Form, List};
use super::layout::{Layout, MOST_WORDS};
use crate::jit::{entries, word};
use crate::value::Value;

/// Words past those of the layout are zero, and so are the bits for the value.
pub type Key = [u64; MOST_WORDS];

impl Layout {
    /// `None` if the arguments do not fit.
    pub fn key(&self, arguments: &[Value]) -> Option<Key> {
        let mut writer = Writer { layout: self, cursor: self.start(), in_stream: false, key: [0; MOST_WORDS] };
        self.games[0].1.iter().zip(arguments).try_for_each(|(form, argument)| writer.value(form, argument))?;
        Some(writer.key)
    }
}

struct Writer<'a> {
    layout: &'a Layout,
    /// The next free bit.
    cursor: usize,
    in_stream: bool,
    key: Key,
}

impl Writer<'_> {
    fn number(&mut self, field: FieldId, number: i64) -> Option<()> {
        if self.layout.fields[field].is_fixed() {
            return (number == self.layout.fields[field].bounds.high).then_some(());
        }
        let alphabet = self.layout.alphabet(field);
        let shifted = u128::from(alphabet.code(number)?) << (self.cursor % 64);
        for (index, piece) in (self.cursor / 64..).zip([shifted as u64, (shifted >> 64) as u64]) {
            if piece != 0 {
                *self.key.get_mut(index)? |= piece;
            }
        }
        self.cursor += alphabet.bits();
        Some(())
    }

    /// A run of `size` bits with ones at these places.
    fn run(&mut self, size: usize, places: impl Iterator<Item = Option<usize>>) -> Option<()> {
        for place in places {
            let place = self.cursor + place.filter(|&place| place < size)?;
            *self.key.get_mut(place / 64)? |= 1 << (place % 64);
        }
        self.cursor += size;
        Some(())
    }

    fn value(&mut self, form: &Form, value: &Value) -> Option<()> {
        match form {
            Form::Unchanging(_) => Some(()),
            Form::Number(field) => self.number(*field, word(value)?),
            Form::Board(field) => {
                let (Value::Board(board), grid) = (value, self.layout.grid) else { return None };
                self.run(self.layout.board_bits(*field), board.cells().map(|cell| grid.place(cell)))
            }
            Form::Tuple(forms) => {
                forms.iter().zip(entries(value)?).try_for_each(|(form, field)| self.value(form, &field))
            }
            Form::List(list) => self.list(list, value),
        }
    }

    fn list(&mut self, list: &List, value: &Value) -> Option<()> {
        let (layout, count) = (self.layout, i64::try_from(value.entry_count()).ok()?);
        let (length, size) = (&layout.fields[list.length], layout.list_bits(list, list.coding));
        match list.coding {
            Coding::Mask(_) => self.run(size, entries(value)?.map(|member| member.as_usize())),
            Coding::Pairs(_) => self.run(size, entries(value)?.map(|pair| layout.grid.place(pair.as_cell()?))),
            Coding::Unary(unary, _) => {
                (count <= size as i64 && (!length.is_fixed() || count == length.bounds.high)).then_some(())?;
                let places = unary.places(entries(value)?.map(|entry| word(&entry)).collect::<Option<_>>()?)?;
                self.run(size, places.into_iter().map(|place| usize::try_from(place).ok()))
            }
            Coding::Planes(symbols) => {
                self.number(list.length, count)?;
                let alphabet = layout.alphabet(symbols);
                let codes = entries(value)?.map(|entry| alphabet.code(word(&entry)?)).collect::<Option<Vec<_>>>()?;
                (0..alphabet.bits()).try_for_each(|digit| {
                    self.run(length.capacity(), (0..codes.len()).filter(|&at| codes[at] >> digit & 1 == 1).map(Some))
                })
            }
            Coding::Entries => {
                let (end, opens) = (self.cursor + size, layout.is_stream(list) && !self.in_stream);
                self.number(list.length, count)?;
                self.in_stream |= opens;
                entries(value)?.try_for_each(|item| self.value(&list.entry, &item))?;
                if opens {
                    (self.cursor, self.in_stream) = ((self.cursor <= end).then_some(end)?, false);
                }
                Some(())
            }
        }
    }
}
