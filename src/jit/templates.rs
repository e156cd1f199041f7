//! One piece of machine code for many instances of a game.
//!
//! The instructions for `g(a, b, 7)` and for `g(a, b, 8)` mostly differ in a few constants, and compiling them can take
//! longer than solving the game. So once the same instructions keep coming, those constants are read from memory.

use std::cell::RefCell;
use std::sync::Arc;

use cranelift_codegen::ir::{self, InstBuilder, InstructionData, MemFlagsData, Opcode, types::I64};
use cranelift_codegen::isa::OwnedTargetIsa;

use super::machine_code::MachineCode;
use super::pages::Pages;

/// The templates that a thread keeps.
const MOST_TEMPLATES: usize = 8;

/// So many instances get code of their own, which is a little faster.
const EXACT_COPIES: usize = 4;

struct Template {
    /// With zero for every constant.
    function: ir::Function,
    /// The words of memory that it uses. The constants that vary lie after them.
    words: usize,
    /// `None` for one that varies.
    constants: Vec<Option<i64>>,
    misses: usize,
    code: Option<Arc<MachineCode>>,
}

thread_local! {
    /// The one used last comes last.
    static TEMPLATES: RefCell<Vec<Template>> = const { RefCell::new(Vec::new()) };
}

/// Code that does what `function` does, and the memory to run it in. `None` if Cranelift or the system refuses.
pub fn code_for(
    isa: OwnedTargetIsa,
    function: ir::Function,
    memory: Pages<i64>,
) -> Option<(Arc<MachineCode>, Pages<i64>)> {
    let (mut blank, words) = (function.clone(), memory.len());
    let (places, numbers) = take_constants(&mut blank);
    TEMPLATES.with_borrow_mut(|templates| {
        match templates.iter().position(|template| template.words == words && template.function == blank) {
            Some(place) => templates[place..].rotate_left(1),
            None => {
                templates.drain(..templates.len().saturating_sub(MOST_TEMPLATES - 1));
                let constants = numbers.iter().copied().map(Some).collect();
                templates.push(Template { function: blank, words, constants, misses: 0, code: None });
            }
        }
        let template = templates.last_mut()?;
        for (constant, number) in template.constants.iter_mut().zip(&numbers) {
            if constant.take_if(|constant| constant != number).is_some() {
                template.code = None;
            }
        }
        let varying: Vec<_> = (0..numbers.len()).filter(|&index| template.constants[index].is_none()).collect();
        if template.code.is_none() {
            let mut function = function;
            template.misses += 1;
            if !varying.is_empty() && template.misses <= EXACT_COPIES {
                return Some((Arc::new(MachineCode::compile(isa, function)?), memory));
            }
            let base = function.dfg.block_params(function.layout.entry_block()?)[0];
            for (at, &index) in (words..).zip(&varying) {
                let offset = i32::try_from(at * size_of::<i64>()).ok()?;
                function.replace(places[index]).load(I64, MemFlagsData::trusted(), base, offset);
            }
            template.code = Some(Arc::new(MachineCode::compile(isa, function)?));
        }
        let mut memory = if varying.is_empty() { memory } else { memory.grown(words + varying.len())? };
        (words..).zip(varying).for_each(|(at, index)| memory[at] = numbers[index]);
        Some((template.code.clone()?, memory))
    })
}

/// Sets each word-sized constant to zero, and gives where they are and what they were.
fn take_constants(function: &mut ir::Function) -> (Vec<ir::Inst>, Vec<i64>) {
    let instructions: Vec<_> = function.layout.blocks().flat_map(|block| function.layout.block_insts(block)).collect();
    let take = |instruction: ir::Inst| {
        let is_word = function.dfg.ctrl_typevar(instruction) == I64;
        match &mut function.dfg.insts[instruction] {
            InstructionData::UnaryImm { opcode: Opcode::Iconst, imm } if is_word => {
                Some((instruction, std::mem::replace(imm, 0.into()).bits()))
            }
            _ => None,
        }
    };
    instructions.into_iter().filter_map(take).unzip()
}
