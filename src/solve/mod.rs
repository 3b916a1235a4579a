//! Motion that is computed, and not recorded or keyed: reaching for a point.

mod chain;
mod reach;
