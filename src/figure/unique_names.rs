//! Makes the names of nodes and channels unique, for formats that allow one name twice.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use super::Channel;

/// Hands out unique names. A name that is taken gets the suffix `_2`, `_3` and so on. Names written
/// in the file take priority over generated ones.
pub(crate) struct UniqueNames<'a> {
    /// Each name in the file, and whether a node has it yet.
    written: HashMap<&'a str, bool>,
    made_up: HashSet<String>,
    /// The last suffix that each name has used, so that many duplicates do not take quadratic time.
    suffixes: HashMap<String, usize>,
}

impl<'a> UniqueNames<'a> {
    pub(crate) fn reserving(written: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            written: written.into_iter().map(|name| (name, false)).collect(),
            made_up: HashSet::new(),
            suffixes: HashMap::new(),
        }
    }

    /// The name for the next node that the file calls `name`.
    pub(crate) fn written(&mut self, name: &str) -> String {
        match self.written.get_mut(name) {
            Some(taken @ false) => {
                *taken = true;
                name.to_owned()
            }
            _ => self.made_up(name.to_owned()),
        }
    }

    /// `wanted`, with a suffix if it is taken.
    pub(crate) fn made_up(&mut self, wanted: String) -> String {
        let mut name = wanted.clone();
        while self.written.contains_key(name.as_str()) || !self.made_up.insert(name.clone()) {
            let suffix = self.suffixes.entry(wanted.clone()).or_insert(1);
            *suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        name
    }
}

/// Names the rotation channels of one joint. Proper Euler angles, such as ZXZ, use one axis twice.
#[derive(Default)]
pub(crate) struct RotationNames([usize; 3]);

impl RotationNames {
    /// `rz` for the first rotation about the axis of index 2, then `rz_2`.
    pub(crate) fn next(&mut self, axis: usize) -> Cow<'static, str> {
        self.0[axis] += 1;
        match (Channel::STANDARD[3 + axis], self.0[axis]) {
            (name, 1) => name.into(),
            (name, count) => format!("{name}_{count}").into(),
        }
    }
}
