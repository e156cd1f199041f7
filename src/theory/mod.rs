//! Mathematics that knows no language.

mod factor_table;
mod genus;
pub mod labelling;
mod matching;
mod mex;
pub mod misere;
mod nim_product;
mod outcome;
pub mod period;
mod primes;
pub mod take_break;

pub use matching::maximum_matching;
mod smith;

pub use factor_table::FactorTable;
pub use genus::{Genus, Superscripts};
pub use mex::mex;
pub use nim_product::{big_nim_product, nim_product};
pub use outcome::Outcome;
pub use primes::{factorise, is_prime, primes_up_to, small_primes};
pub use smith::Smith;
