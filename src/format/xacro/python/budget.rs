//! The limits on one expansion, which stop an endless recursion or a bomb.

use super::error::{Error, Result};

/// Tags, macro calls and expressions inside one another. Each level takes call stack.
const MAX_DEPTH: usize = 1000;
const MAX_STEPS: usize = 10_000_000;
/// All that is ever made counts: tags, text, lists and scopes.
const MAX_BYTES: usize = 128 << 20;
/// Reading this many bytes counts as a step.
const BYTES_PER_STEP: usize = 64;

#[derive(Default)]
pub(crate) struct Budget {
    depth: usize,
    steps: usize,
    bytes: usize,
}

impl Budget {
    /// Goes one level deeper, which is also a step.
    pub(crate) fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(exceeded("1,000 levels in depth"));
        }
        self.step(1)
    }

    pub(crate) fn leave(&mut self) {
        self.depth -= 1;
    }

    pub(crate) fn step(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            Err(exceeded("10,000,000 steps"))
        } else {
            Ok(())
        }
    }

    pub(crate) fn read(&mut self, bytes: usize) -> Result<()> {
        self.step(bytes / BYTES_PER_STEP)
    }

    /// Looking for a file takes about as long as this many steps.
    pub(crate) fn touch_disk(&mut self) -> Result<()> {
        self.step(200)
    }

    /// Call it before allocating anything that could be much larger than its inputs.
    pub(crate) fn allocate(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > MAX_BYTES {
            Err(exceeded("128 MiB in size"))
        } else {
            Ok(())
        }
    }
}

#[cold]
fn exceeded(limit: &str) -> Error {
    Error::new(
        format!("the expansion exceeds the limit of {limit}"),
        "check that each recursion ends, or make the robot smaller",
    )
}
