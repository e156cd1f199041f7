//! What a key must be able to hold, as learnt from the queries and from the moves that did not fit.

use std::rc::Rc;

use super::form::{Coding, Field, FieldId, Form, List, Role, Unary};
use crate::decline::{Decline, Reason};
use crate::engines::engine::{Instance, Play};
use crate::jit::{Alphabet, Bounds, Grid, MOST_FIELDS, MOST_LIMBS, Planes, entries, field_type, word};
use crate::program::{Game, Program};
use crate::value::{Cell, GameId, Type, Value};

pub const MOST_WORDS: usize = 8;

/// The size of what no key can hold.
const TOO_MANY_BITS: usize = 1 << 20;

#[derive(Clone)]
pub struct Layout {
    /// Each game with the forms of its arguments. Queries are about the first.
    pub games: Vec<(Rc<Game>, Vec<Form>)>,
    pub play: Play,
    pub fields: Vec<Field>,
    /// The lowest bits of a key are left for the value.
    pub value_bits: u32,
    /// The places that the masks made on the way need, for as long as sets may be masks.
    pub(super) members: Option<usize>,
    /// Whether sets of pairs may lie in the grid. They may not if boards do.
    pub(super) pairs: bool,
    pub grid: Grid,
    /// The rows and the columns that boards have been seen to have.
    pub(super) extent: (u32, u32),
}

impl Layout {
    /// One that has learnt nothing yet.
    pub fn blank(
        games: &[GameId],
        instance: &Instance<'_>,
        value_bits: u32,
        program: &Program,
    ) -> Result<Self, Decline> {
        let (fields, grid, extent) = Default::default();
        let (play, members) = (instance.play, Some(0));
        let mut layout = Self { games: Vec::new(), play, fields, value_bits, members, pairs: true, grid, extent };
        for &id in games {
            let game = program.games[id.index()].clone();
            let forms = game.parameters().iter().enumerate().map(|(index, parameter)| {
                if id == instance.game && instance.unchanging[index] {
                    return Ok(Form::Unchanging(instance.arguments[index].clone()));
                }
                let reason = format!("a `{}` that changes cannot be packed", parameter.ty);
                layout.form(&parameter.ty).ok_or_else(|| Decline::new(Reason::Unsupported, reason).at(&parameter.span))
            });
            let forms = forms.collect::<Result<_, _>>()?;
            layout.games.push((game, forms));
        }
        Ok(layout)
    }

    fn field(&mut self, role: Role) -> FieldId {
        let high = match &role {
            Role::Length { .. } | Role::Places { .. } => 0,
            Role::Symbols(symbols) => symbols.last().copied().unwrap_or(0),
            _ => 1,
        };
        self.fields.push(Field { bounds: Bounds::new(0, high), role });
        self.fields.len() - 1
    }

    fn places(&mut self) -> FieldId {
        self.field(Role::Places { possible: true })
    }

    fn form(&mut self, ty: &Type) -> Option<Form> {
        let entry = match ty {
            Type::Nat => return Some(Form::Number(self.field(Role::Natural))),
            Type::Int | Type::Never => return Some(Form::Number(self.field(Role::Integer))),
            Type::Bool => return Some(Form::Number(self.field(Role::Truth))),
            Type::Tuple(fields) => {
                return fields.iter().map(|field| self.form(field)).collect::<Option<_>>().map(Form::Tuple);
            }
            Type::Board => {
                self.pairs = false;
                return Some(Form::Board(self.places()));
            }
            Type::Position => return None,
            Type::Str => Form::Number(self.field(Role::Symbols(Vec::new()))),
            Type::List(_) | Type::Set(_) => self.form(&field_type(ty, 0))?,
        };
        let codings = match (ty, field_type(ty, 0).erased(), &entry) {
            (Type::Str, _, &Form::Number(letters)) => vec![Coding::Planes(letters)],
            (Type::Set(_), Type::Int, _) => vec![Coding::Mask(self.places())],
            (Type::Set(_), pair, _) if pair == Type::cell() => vec![Coding::Pairs(self.places())],
            (Type::List(_), Type::Bool, _) => vec![Coding::Planes(self.field(Role::Symbols(vec![0, 1])))],
            (Type::List(_), Type::Int, _) => {
                let unary =
                    [Unary::Rising, Unary::Falling, Unary::Plain].map(|unary| Coding::Unary(unary, self.places()));
                [Coding::Planes(self.field(Role::Symbols(vec![0, 1])))].into_iter().chain(unary).collect()
            }
            _ => Vec::new(),
        };
        // A set's size is all but sure to change.
        let length = self.field(Role::Length { fixed: false, seen: matches!(ty, Type::Set(_)) });
        let (stream, is_text) = (self.places(), *ty == Type::Str);
        Some(Form::List(Box::new(List { length, entry, stream, is_text, codings, coding: Coding::Entries })))
    }

    pub(super) fn each_list(&mut self, mut visit: impl FnMut(&mut List)) {
        self.games.iter_mut().flat_map(|(_, forms)| forms).for_each(|form| form.each_list(&mut visit));
    }

    /// Widens the masks to hold a member, or gives them up.
    pub fn admit_member(&mut self, member: i64) -> Option<()> {
        let members = self.members?;
        self.members =
            usize::try_from(member).ok().filter(|&place| place < 64 * MOST_LIMBS).map(|place| members.max(place + 1));
        Some(())
    }

    /// Widens the grid to hold a cell, or else takes sets of pairs out of it.
    pub fn admit_cell(&mut self, (row, column): Cell) -> Option<()> {
        self.extent = (self.extent.0.max(row + 1), self.extent.1.max(column + 1));
        match Grid::around(self.extent.0, self.extent.1) {
            Some(grid) => self.grid = grid,
            None if self.pairs => (self.pairs, self.grid, self.extent) = Default::default(),
            None => return None,
        }
        Some(())
    }

    pub fn admit_value(&mut self, value: u64) -> Option<()> {
        self.value_bits = (value + 1).ilog2() + 3;
        Some(())
    }

    /// Widens a field to hold `number`; `None` if no position has such a number there.
    pub fn admit(&mut self, id: FieldId, number: i64) -> Option<()> {
        let field = &mut self.fields[id];
        let Bounds { low, high } = field.bounds;
        match &mut field.role {
            Role::Length { fixed, seen } => {
                *fixed =
                    if std::mem::replace(seen, true) { *fixed && number == high } else { number <= MOST_FIELDS as i64 };
                let most = if number <= Planes::MOST as i64 { Planes::MOST } else { 64 * MOST_WORDS } as i64;
                field.bounds.high = if number > high { number.max(most.min(high + high / 2)) } else { high };
                return (number <= most).then_some(());
            }
            Role::Places { possible } if !(0..64 * MOST_WORDS as i64).contains(&number) => *possible = false,
            Role::Places { .. } => field.bounds.high = high.max(number),
            Role::Symbols(symbols) => {
                field.bounds =
                    Bounds::only(number).hull(if symbols.is_empty() { Bounds::only(number) } else { field.bounds });
                if let (Err(place), ..=Alphabet::MOST_LISTED) = (symbols.binary_search(&number), symbols.len()) {
                    symbols.insert(place, number);
                }
            }
            Role::Natural | Role::Truth if number < 0 => return None,
            _ => {
                match number < low {
                    true => field.bounds.low = number.min(low.saturating_sub(high.saturating_sub(low))),
                    false => field.bounds.high = high.max(number),
                }
                return field.fill_bits(0);
            }
        }
        Some(())
    }

    /// Widens to hold a query.
    pub fn learn(&mut self, arguments: &[Value]) -> Option<()> {
        let (forms, before) = (self.games[0].1.clone(), self.grid);
        forms.iter().zip(arguments).try_for_each(|(form, argument)| self.learn_value(form, argument))?;
        for field in &mut self.fields {
            if let Role::Length { seen, .. } = &mut field.role {
                *seen = true;
            }
        }
        if before != self.grid {
            return self.learn(arguments);
        }
        // The sizes of the entries are settled only now, and a longer stream may change the choice for another list.
        loop {
            self.choose_codings();
            let (forms, bits) = (self.games[0].1.clone(), self.bits());
            forms.iter().zip(arguments).for_each(|(form, argument)| self.learn_streams(form, argument));
            if bits == self.bits() {
                return Some(());
            }
        }
    }

    fn learn_value(&mut self, form: &Form, value: &Value) -> Option<()> {
        match form {
            Form::Unchanging(_) => Some(()),
            Form::Number(field) => self.admit(*field, word(value)?),
            Form::Board(field) => {
                let Value::Board(board) = value else { return None };
                let (rows, columns) = board.extent();
                if rows > 0 {
                    self.admit_cell((rows - 1, columns - 1))?;
                }
                self.admit(*field, i64::from(self.extent.0 * self.grid.columns).max(1) - 1)
            }
            Form::Tuple(forms) => {
                forms.iter().zip(entries(value)?).try_for_each(|(form, field)| self.learn_value(form, &field))
            }
            Form::List(list) => {
                self.admit(list.length, i64::try_from(value.entry_count()).ok()?)?;
                entries(value)?.try_for_each(|item| self.learn_value(&list.entry, &item))?;
                list.codings.iter().try_for_each(|&coding| self.learn_coding(coding, value))
            }
        }
    }

    fn learn_coding(&mut self, coding: Coding, value: &Value) -> Option<()> {
        match coding {
            Coding::Entries => Some(()),
            Coding::Mask(field) | Coding::Planes(field) => {
                entries(value)?.try_for_each(|item| self.admit(field, word(&item)?))
            }
            Coding::Pairs(field) => entries(value)?.try_for_each(|pair| {
                let cell = pair.as_cell().filter(|_| self.pairs);
                let place = cell.and_then(|cell| self.admit_cell(cell).and_then(|()| self.grid.place(cell)));
                self.admit(field, place.map_or(-1, |place| place as i64))
            }),
            Coding::Unary(unary, field) => {
                let places = unary.places(entries(value)?.map(|item| word(&item)).collect::<Option<_>>()?);
                self.admit(field, places.map_or(-1, |places| places.last().copied().unwrap_or(0)))
            }
        }
    }

    fn learn_streams(&mut self, form: &Form, value: &Value) {
        let items = entries(value).into_iter().flatten();
        match form {
            Form::Tuple(forms) => forms.iter().zip(items).for_each(|(form, field)| self.learn_streams(form, &field)),
            Form::List(list) if self.is_stream(list) => {
                let bits: usize = items.map(|item| self.bits_in_stream(&list.entry, &item)).sum();
                self.admit(list.stream, bits.max(1) as i64 - 1);
            }
            Form::List(list) if list.coding == Coding::Entries => {
                items.for_each(|item| self.learn_streams(&list.entry, &item))
            }
            _ => {}
        }
    }

    fn bits_in_stream(&self, form: &Form, value: &Value) -> usize {
        let items = entries(value).into_iter().flatten();
        match form {
            Form::Tuple(forms) => forms.iter().zip(items).map(|(form, field)| self.bits_in_stream(form, &field)).sum(),
            Form::List(list) if list.coding == Coding::Entries => {
                self.field_bits(list.length) + items.map(|item| self.bits_in_stream(&list.entry, &item)).sum::<usize>()
            }
            _ => self.bits_of(form),
        }
    }

    /// Whether each list among `arguments` has the length, if any, that is fixed for it, and no board needs more limbs
    /// here than it would alone.
    pub fn has_lengths_of(&self, arguments: &[Value]) -> bool {
        self.games[0].1.iter().zip(arguments).all(|(form, argument)| match (form, argument) {
            (Form::List(list), _) if self.fields[list.length].is_fixed() => {
                argument.entry_count() == self.fields[list.length].capacity()
            }
            (Form::Board(_), Value::Board(board)) => {
                let ((rows, columns), limbs) =
                    (board.extent(), |rows, columns| Grid::around(rows, columns).map(Grid::limbs));
                let joint = limbs(rows.max(self.extent.0), columns.max(self.extent.1));
                joint == Some(self.grid.limbs()) || joint == limbs(rows, columns)
            }
            _ => true,
        })
    }

    pub fn alphabet(&self, id: FieldId) -> Alphabet {
        let Field { bounds, role } = &self.fields[id];
        match role {
            Role::Symbols(symbols)
                if (2..=Alphabet::MOST_LISTED).contains(&symbols.len())
                    && bounds.high.abs_diff(bounds.low) >= symbols.len() as u64 =>
            {
                Alphabet::Listed(symbols.clone())
            }
            _ => Alphabet::Span(*bounds),
        }
    }

    /// The bits of a number, or of a run.
    pub fn field_bits(&self, id: FieldId) -> usize {
        match self.fields[id].role {
            Role::Length { fixed: true, .. } => 0,
            Role::Places { possible: true } => self.fields[id].capacity() + 1,
            Role::Places { possible: false } => TOO_MANY_BITS,
            _ => self.alphabet(id).bits(),
        }
    }

    /// The bits of a board. Those that were learnt in another grid may be more than this one has.
    pub fn board_bits(&self, id: FieldId) -> usize {
        let bits = self.field_bits(id);
        if bits < TOO_MANY_BITS { bits.min(self.grid.squares()) } else { bits }
    }

    /// Whether its entries start at places that only the code can tell.
    pub fn is_stream(&self, list: &List) -> bool {
        list.coding == Coding::Entries && !self.fields[list.length].is_fixed()
    }

    /// Whether values of this form differ in size when they lie in a stream.
    pub fn is_uneven(&self, form: &Form) -> bool {
        match form {
            Form::Tuple(forms) => forms.iter().any(|form| self.is_uneven(form)),
            Form::List(list) => self.is_stream(list) || list.coding == Coding::Entries && self.is_uneven(&list.entry),
            _ => false,
        }
    }

    /// The room for the entries of a list that lies in no stream.
    pub fn entries_bits(&self, list: &List) -> usize {
        match self.is_stream(list) && self.is_uneven(&list.entry) {
            true => self.field_bits(list.stream),
            false => (self.fields[list.length].capacity() * self.bits_of(&list.entry)).min(TOO_MANY_BITS),
        }
    }

    /// The room for a list in some coding.
    pub fn list_bits(&self, list: &List, coding: Coding) -> usize {
        let length = self.field_bits(list.length);
        match coding {
            Coding::Entries => length + self.entries_bits(list),
            Coding::Mask(places) | Coding::Unary(_, places) => self.field_bits(places),
            Coding::Pairs(places) => self.board_bits(places),
            Coding::Planes(symbols) => length + self.fields[list.length].capacity() * self.field_bits(symbols),
        }
    }

    /// The room for a value that lies in no stream, or that is not uneven.
    fn bits_of(&self, form: &Form) -> usize {
        match form {
            Form::Unchanging(_) => 0,
            Form::Number(field) => self.field_bits(*field),
            Form::Board(field) => self.board_bits(*field),
            Form::Tuple(forms) => forms.iter().map(|form| self.bits_of(form)).sum(),
            Form::List(list) => self.list_bits(list, list.coding),
        }
    }

    /// The bits that say which game a key is of.
    pub fn game_bits(&self) -> u32 {
        self.games.len().next_power_of_two().ilog2()
    }

    /// The place at which the arguments start.
    pub fn start(&self) -> usize {
        (self.value_bits + self.game_bits()) as usize
    }

    /// Those of all games together.
    fn bits(&self) -> usize {
        self.games.iter().flat_map(|(_, forms)| forms).map(|form| self.bits_of(form)).sum()
    }

    /// The words of a key: 1, 2, 4 or 8, or more if it is too big.
    pub fn words(&self) -> usize {
        let bits = self.games.iter().map(|(_, forms)| forms.iter().map(|form| self.bits_of(form)).sum::<usize>()).max();
        (self.start() + bits.unwrap_or(0)).div_ceil(64).next_power_of_two()
    }
}
