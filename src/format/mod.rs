//! Files in and out, one module to a format.
//!
//! Every reader gives a [`Scene`](crate::Scene), so nothing later knows which format a figure came
//! from. A flaw that can be mended becomes a warning; any other is an error, never a panic.

mod asf;
pub(crate) mod atomic;
mod bvh;
mod capture;
mod diagnostic;
pub mod export;
mod gather;
pub(crate) mod job;
pub(crate) mod kind;
mod load;
mod mesh;
mod names;
mod number;
mod overflow;
pub(crate) mod rig;
pub(crate) mod source;
mod table;
mod take;
mod urdf;
mod xml;

pub use diagnostic::Diagnostic;
pub use gather::find_figures;
pub use load::{LoadOptions, Loaded, load};
pub(crate) use load::{Loader, rig_source};
