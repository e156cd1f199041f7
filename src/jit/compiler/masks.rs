//! Sets of small numbers, sets of pairs and boards, as bits: making them, and combining them.

use cranelift_codegen::ir::condcodes::IntCC;

use super::bits::{self, BitsVariable};
use super::boards::coordinates;
use super::cache::Table;
use super::clauses::{Demand, Goal, Step};
use super::domain::{Beyond, Domain, Universe};
use super::expression::as_word;
use super::{Body, Compiler};
use crate::builtins::BuiltinId;
use crate::decline::Attempt;
use crate::jit::memory::{self, OUTSIDE};
use crate::jit::operand::{Bits, Operand};
use crate::jit::stop::Stop;
use crate::jit::word::{Bounds, Word};
use crate::limits::BOARD_SIDE;
use crate::program::{Expr, ExprKind};
use crate::value::{Collective, Type, Value};

const SIDES: Bounds = Bounds::new(0, BOARD_SIDE as i64 - 1);

/// A set on its way.
struct Gathering {
    universe: Universe,
    beyond: Beyond,
    bits: BitsVariable,
}

/// The goal of the clauses that make a set.
struct Gather<'a> {
    set: &'a Gathering,
    member: &'a Expr,
}

impl Goal for Gather<'_> {
    fn reach(&mut self, c: &mut Compiler<'_>) -> Attempt {
        let member = c.value(self.member)?;
        c.gather(self.set, &member)
    }

    fn is_ordered(&self) -> bool {
        false
    }

    fn demand(&self) -> Option<Demand> {
        Some(Demand::Moved(self.set.universe, self.member.clone()))
    }

    fn reach_all(&mut self, c: &mut Compiler<'_>, domain: &Domain, members: &[Word]) -> Attempt {
        let step = c.value(self.member)?.words();
        if step.iter().all(|&by| by == Word::ZERO) {
            c.add_bits(&self.set.bits, members);
            return Ok(());
        }
        let back: Vec<_> = step.into_iter().map(|by| c.subtract(Word::ZERO, by)).collect();
        let moved = match back[..] {
            [up, left] => c.squares_reaching(members, [up, left]),
            _ => {
                let all = bits::full(c.size_of(self.set.universe));
                let moved = c.window(members, back[0], all.len());
                c.common_bits(&all, &moved)
            }
        };
        c.add_bits(&self.set.bits, &moved);
        if self.set.beyond == Beyond::Clip {
            return Ok(());
        }
        // What has fallen off gets the treatment that it is due.
        let (before, after) = (c.bit_count(members), c.bit_count(&moved));
        let lost = c.subtract(before, after);
        c.when(lost, |c| c.each_of(domain, members, &mut |c| self.reach(c)))
    }
}

impl Compiler<'_> {
    /// What the bits stand for, if values of this type are kept as bits.
    pub(super) fn universe_of(&self, ty: &Type) -> Option<Universe> {
        match ty {
            Type::Board => Some(Universe::Cells),
            Type::Set(entry) if self.assumptions.members > 0 && **entry == Type::Int => Some(Universe::Numbers),
            Type::Set(entry) if self.assumptions.pairs && **entry == Type::cell() => Some(Universe::Pairs),
            _ => None,
        }
    }

    /// The same, if one of two values of a type is bits already.
    pub(super) fn shared_universe(&self, a: &Operand, b: &Operand, ty: &Type) -> Option<Universe> {
        match (a, b) {
            _ if *ty == Type::Board => Some(Universe::Cells),
            (Operand::Mask(_), _) | (_, Operand::Mask(_)) => Some(Universe::Numbers),
            (Operand::Board(_), _) | (_, Operand::Board(_)) => Some(Universe::Pairs),
            _ => None,
        }
    }

    pub(super) fn size_of(&self, universe: Universe) -> usize {
        if universe == Universe::Numbers { self.assumptions.members } else { self.assumptions.grid.squares() }
    }

    /// The bits of a set of numbers.
    pub fn mask(&mut self, set: &Operand) -> Attempt<Bits> {
        self.bits_of(set, Universe::Numbers, Beyond::Stop)
    }

    /// The bits of a set of pairs.
    pub fn pairs(&mut self, set: &Operand) -> Attempt<Bits> {
        self.bits_of(set, Universe::Pairs, Beyond::Stop)
    }

    /// The bits of a board.
    pub fn board(&mut self, board: &Operand) -> Attempt<Bits> {
        self.bits_of(board, Universe::Cells, Beyond::Stop)
    }

    /// The bits of the entries of any collection.
    pub(super) fn bits_of(&mut self, members: &Operand, universe: Universe, beyond: Beyond) -> Attempt<Bits> {
        if let Operand::Mask(bits) | Operand::Board(bits) = members {
            return Ok(bits.clone());
        }
        let ty = Type::list(if universe == Universe::Numbers { Type::Int } else { Type::cell() });
        let constant = self.known(members, &ty).filter(|known| !matches!(known, Value::Range(_)));
        if let Some(limbs) = constant.and_then(|known| self.constant_bits(&known, universe, beyond)) {
            return Ok(bits::constant(&limbs));
        }
        if let (&Operand::Range { first, last, step: Word::ONE }, Beyond::Ignore | Beyond::Clip) = (members, beyond) {
            let size = self.size_of(universe);
            let last = self.minimum(last, size.into());
            let end = self.add(last, Word::ONE);
            let [before, to_end] = [first, end].map(|end| self.bits_below(end, size));
            return Ok(self.bits_without(&to_end, &before));
        }
        self.gathered(universe, beyond, |c, set| c.each_entry(members, &mut |c, member| c.gather(set, &member)))
    }

    /// `None` if a member is to stop the code.
    fn constant_bits(&self, members: &Value, universe: Universe, beyond: Beyond) -> Option<Vec<i64>> {
        let (size, grid) = (self.size_of(universe), self.assumptions.grid);
        let mut limbs = vec![0; size.div_ceil(64)];
        for member in members.entries() {
            let place = match universe {
                Universe::Numbers => member.as_usize().filter(|&place| place < size),
                Universe::Cells if beyond != Beyond::Clip => grid.place(member.as_cell()?),
                _ => member.as_cell().and_then(|cell| grid.place(cell)),
            };
            match place {
                Some(place) => limbs[place / 64] |= 1 << (place % 64),
                None if beyond == Beyond::Stop => return None,
                None => {}
            }
        }
        Some(limbs)
    }

    /// The bits of the entries of any collection, which is not built if that can be helped.
    pub(super) fn bits_of_members(&mut self, members: &Expr, universe: Universe, beyond: Beyond) -> Attempt<Bits> {
        let is_made_here = match &members.kind {
            ExprKind::Builtin(builtin, from) if builtin.id == BuiltinId::Board => from[0].ty != Type::Str,
            ExprKind::Builtin(builtin, _) => matches!(builtin.id, BuiltinId::Set | BuiltinId::Rect),
            ExprKind::Collective(Collective::Union, ..) => beyond != Beyond::Stop && members.ty != Type::Board,
            ExprKind::Comprehension { .. } | ExprKind::Set(_) | ExprKind::Let { .. } => true,
            _ => false,
        };
        let whole = if is_made_here { self.fold(members)? } else { Some(self.value(members)?) };
        if let Some(whole) = whole {
            return self.bits_of(&whole, universe, beyond);
        }
        self.nested(&members.span, |c| match &members.kind {
            ExprKind::Builtin(builtin, sides) if builtin.id == BuiltinId::Rect => {
                let sides = [c.word(&sides[0])?, c.word(&sides[1])?];
                Ok(c.rectangle(sides, beyond))
            }
            ExprKind::Builtin(builtin, from) if builtin.id == BuiltinId::Board => {
                let own = if beyond == Beyond::Clip { Beyond::Ignore } else { beyond };
                let is_clipped = builtin.clips() && beyond != Beyond::Stop;
                c.bits_of_members(&from[0], Universe::Cells, if is_clipped { Beyond::Clip } else { own })
            }
            ExprKind::Builtin(_, from) => c.bits_of_members(&from[0], universe, beyond),
            ExprKind::Collective(operator, a, b) => {
                let (a, b) = (c.bits_of_members(a, universe, beyond)?, c.bits_of_members(b, universe, beyond)?);
                Ok(c.combine_bits(*operator, &a, &b))
            }
            ExprKind::Let { pattern, value, body } => {
                c.define(pattern, value)?;
                c.bits_of_members(body, universe, beyond)
            }
            ExprKind::Comprehension { clauses, entry } => c.remembered_bits(members, c.size_of(universe), |c| {
                c.gathered(universe, beyond, |c, set| c.steps(&Step::all(clauses), &mut Gather { set, member: entry }))
            }),
            _ => {
                let members = c.values(members.children())?;
                c.gathered(universe, beyond, |c, set| members.iter().try_for_each(|member| c.gather(set, member)))
            }
        })
    }

    fn gathered(
        &mut self,
        universe: Universe,
        beyond: Beyond,
        members: impl FnOnce(&mut Self, &Gathering) -> Attempt,
    ) -> Attempt<Bits> {
        let set = Gathering { universe, beyond, bits: self.bits_variable(&[], self.size_of(universe)) };
        members(self, &set)?;
        Ok(self.get_bits(&set.bits))
    }

    fn gather(&mut self, set: &Gathering, member: &Operand) -> Attempt {
        let (size, grid) = (self.size_of(set.universe), self.assumptions.grid);
        let places = Bounds::new(0, size as i64 - 1);
        let (inside, place) = match (set.universe, set.beyond) {
            (Universe::Numbers, Beyond::Stop) => (Word::ONE, self.confine(as_word(member)?, places, Stop::Unmasked)),
            (Universe::Numbers, _) => {
                let (number, inside) = (as_word(member)?, self.lies_within(as_word(member)?, places));
                (inside, self.select(inside, number, Word::ZERO).within(places))
            }
            (universe, beyond) => {
                let cell = coordinates(member)?;
                let (inside, place) = self.place_of(cell, grid.rows, grid.columns);
                if beyond == Beyond::Stop {
                    self.rarely_unless(inside, |c| c.leave_grid(cell, universe));
                } else if (universe, beyond) == (Universe::Cells, Beyond::Ignore) {
                    cell.into_iter().for_each(|at| _ = self.confine(at, SIDES, Stop::Failed));
                }
                (if beyond == Beyond::Stop { Word::ONE } else { inside }, place)
            }
        };
        let bit = self.one_bit(place, inside, size);
        self.add_bits(&set.bits, &bit);
        Ok(())
    }

    /// Stops the code for a cell that the grid lacks.
    fn leave_grid(&mut self, cell: [Word; 2], universe: Universe) {
        for (address, at) in (OUTSIDE..).zip(cell) {
            self.confine(at, SIDES, if universe == Universe::Pairs { Stop::Unmasked } else { Stop::Failed });
            self.store(address.into(), at);
        }
        self.guard(Word::ZERO, Stop::OffGrid);
    }

    fn rectangle(&mut self, sides: [Word; 2], beyond: Beyond) -> Bits {
        // Within these, `rect` passes no limit.
        let sides = sides.map(|side| self.confine(side, Bounds::new(0, 1 << 12), Stop::Failed));
        if beyond == Beyond::Stop {
            let (grid, corner) = (self.assumptions.grid, sides.map(|side| self.subtract(side, Word::ONE)));
            let (inside, area) = (self.place_of(corner, grid.rows, grid.columns).0, self.multiply(sides[0], sides[1]));
            let is_empty = self.compare(IntCC::Equal, area, Word::ZERO);
            let fits = self.or(inside, is_empty);
            self.rarely_unless(fits, |c| c.leave_grid(corner, Universe::Cells));
        }
        let [rows, columns] = [0, 1].map(|axis| self.squares_before(axis, sides[axis]));
        self.common_bits(&rows, &columns)
    }

    /// `a | b`, `a & b` or `a - b`.
    pub(super) fn combine_masks(
        &mut self,
        operator: Collective,
        (a, b): (&Expr, &Expr),
        universe: Universe,
    ) -> Attempt<Bits> {
        // The second operand is cut down to size, so it should be the one that is likelier to reach outside.
        let firmness = |side: &Expr| match &side.kind {
            ExprKind::Builtin(builtin, _) if builtin.clips() => 0,
            _ if side.free_locals().into_iter().all(|local| self.is_constant(local)) => 1,
            ExprKind::Local(_) | ExprKind::Collective(Collective::Difference | Collective::Intersection, ..) => 3,
            _ => 2,
        };
        let swaps = operator == Collective::Intersection && firmness(a) < firmness(b);
        let (a, b) = if swaps { (b, a) } else { (a, b) };
        let a = self.bits_of_members(a, universe, Beyond::Stop)?;
        let beyond = match (operator, universe) {
            (Collective::Union, _) => Beyond::Stop,
            (_, Universe::Cells) => Beyond::Ignore,
            _ => Beyond::Clip,
        };
        let b = self.bits_of_members(b, universe, beyond)?;
        Ok(self.combine_bits(operator, &a, &b))
    }

    /// The limbs of each entry of a constant list of sets, if they are kept as bits and each member has one.
    pub(super) fn constant_masks(&self, list: &Operand, ty: &Type) -> Option<(Universe, Vec<Vec<i64>>)> {
        let universe = self.universe_of(&ty.erased().entry()?).filter(|&universe| universe != Universe::Cells)?;
        let known = self.known(list, ty)?;
        let masks = memory::entries(&known)?.map(|set| self.constant_bits(&set, universe, Beyond::Stop));
        Some((universe, masks.collect::<Option<_>>()?))
    }

    /// One of those masks, at an index that the caller has checked.
    pub(super) fn mask_among(&mut self, masks: &[Vec<i64>], index: Word) -> Bits {
        let size = masks.iter().map(|mask| bits::span(&bits::constant(mask))).max().unwrap_or(0);
        let rows = || masks.iter().map(|mask| bits::constant(mask)).collect();
        self.row_of(Table::Masks(masks.to_vec()), index, size, rows)
    }

    /// `near` holds the neighbours of each vertex of an undirected graph.
    pub(super) fn each_component(&mut self, vertices: &[Word], near: &[Vec<i64>], body: &mut Body<'_>) -> Attempt {
        let strangers = self.bits_without(vertices, &bits::full(near.len()));
        let strangers = self.any_bit(&strangers);
        let are_vertices = self.not(strangers);
        self.guard(are_vertices, Stop::Failed);
        let vertices = self.common_bits(vertices, &bits::full(near.len()));
        let visited = self.bits_variable(&[], near.len());
        let grow = |c: &mut Self, piece: &[Word]| {
            let (before, grown) = (c.get_bits(&visited), c.bits_variable(piece, near.len()));
            let fresh = c.bits_without(piece, &before);
            c.add_bits(&visited, piece);
            c.each_bit(&fresh, &mut |c, vertex| {
                let near = c.mask_among(near, vertex);
                c.add_bits(&grown, &near);
                Ok(())
            })?;
            let grown = c.get_bits(&grown);
            Ok(c.common_bits(&vertices, &grown))
        };
        self.each_piece(&vertices, grow, |c, piece| body(c, Operand::Mask(piece)))
    }

    /// The masks of a constant graph's neighbours, with each edge running both ways. `None` unless each neighbour is a
    /// vertex, and each vertex has a bit.
    pub(super) fn undirected(&self, near: &Operand, ty: &Type) -> Option<Vec<Vec<i64>>> {
        let mut near = self.constant_masks(near, ty).filter(|(_, near)| near.len() <= self.assumptions.members)?.1;
        for (from, to) in (0..near.len()).flat_map(|from| (0..self.assumptions.members).map(move |to| (from, to))) {
            if near[from][to / 64] >> (to % 64) & 1 == 1 {
                near.get_mut(to)?[from / 64] |= 1 << (from % 64);
            }
        }
        Some(near)
    }
}
