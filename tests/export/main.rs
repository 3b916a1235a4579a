//! `manikin export`, `manikin render` and their batches, as a user runs them.
#![cfg(feature = "cli")]

mod arrays;
mod batches;
#[path = "../support/character.rs"]
mod character;
mod characters;
mod diagram;
mod figures;
mod films;
mod glb;
mod motion;
mod pages;
mod rigs;
#[path = "../support/mod.rs"]
mod support;
mod time;
