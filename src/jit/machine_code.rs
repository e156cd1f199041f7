//! Cranelift's instructions to machine code, which threads and instances share.

use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::AtomicU32;

use cranelift_codegen::ir::{self, AbiParam, types::I64};
use cranelift_codegen::isa::{OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::Module;

/// Takes the memory, the table, the host and the function that serves it; gives a [`super::Stop::code`].
type Entry = unsafe extern "C" fn(*mut i64, *const AtomicU32, *mut c_void, Serve) -> i64;
type Serve = unsafe extern "C" fn(*mut c_void, i64) -> i64;

pub struct MachineCode {
    /// Owns it. It is taken only to be freed.
    module: Mutex<Option<JITModule>>,
    pub entry: Entry,
}

/// The machine that we run on, if Cranelift knows it and its addresses are words.
pub fn host_machine() -> Option<OwnedTargetIsa> {
    let mut flags = settings::builder();
    let verify = if cfg!(debug_assertions) { "true" } else { "false" };
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", verify),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).ok()?;
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (isa.pointer_type() == I64).then_some(isa)
}

/// The signature of [`Entry`] for 4 words, and of [`Serve`] for 2.
pub fn signature(isa: &dyn TargetIsa, words: usize) -> ir::Signature {
    let word = AbiParam::new(I64);
    ir::Signature { params: vec![word; words], returns: vec![word], call_conv: isa.default_call_conv() }
}

impl MachineCode {
    /// `None` if Cranelift or the system refuses.
    pub fn compile(isa: OwnedTargetIsa, function: ir::Function) -> Option<Self> {
        let mut module = JITModule::new(JITBuilder::with_isa(isa, cranelift_module::default_libcall_names()));
        let id = module.declare_anonymous_function(&function.signature).ok()?;
        let defined = module.define_function(id, &mut cranelift_codegen::Context::for_function(function));
        debug_assert!(defined.is_ok(), "{defined:?}");
        defined.ok()?;
        module.finalize_definitions().ok()?;
        #[allow(unsafe_code)]
        // SAFETY: the function was declared with `signature`, which is that of `Entry`.
        let entry = unsafe { std::mem::transmute::<*const u8, Entry>(module.get_finalized_function(id)) };
        Some(Self { module: Mutex::new(Some(module)), entry })
    }
}

impl Drop for MachineCode {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            #[allow(unsafe_code)]
            // SAFETY: `entry` is the only pointer to the code, and it goes with `self`.
            unsafe {
                module.free_memory();
            }
        }
    }
}
