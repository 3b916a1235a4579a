//! Files in and out, one module to a format.
//!
//! Every reader gives a [`Scene`], so nothing after this room knows which format a figure came
//! from. A flaw that can be mended becomes a warning; any other is an error, never a panic.

pub(crate) mod atomic;
mod diagnostic;
pub mod export;
mod load;
pub(crate) mod rig;
pub(crate) mod source;

pub use diagnostic::Diagnostic;
pub(crate) use load::Loader;
pub use load::{LoadOptions, Loaded, load};
