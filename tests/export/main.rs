//! `manikin export`, `manikin render` and their batches, as a user runs them.
#![cfg(feature = "cli")]

mod batches;
mod figures;
mod films;
mod glb;
mod motion;
mod rigs;
#[path = "../support/mod.rs"]
mod support;
mod time;
