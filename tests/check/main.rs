//! `check`: quiet on clean takes, exact on planted faults, and safe with any name.
#![cfg(feature = "cli")]

mod command;
mod rules;
#[path = "../support/mod.rs"]
mod support;
mod walker;
