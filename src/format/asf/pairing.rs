//! Finds the other half of an ASF/AMC pair in the same folder.

use std::path::{Path, PathBuf};

use super::{AMC, ASF};
use crate::file::Store;
use crate::format::detect::{self, Head};

/// The first motion in the skeleton's folder that belongs to it.
pub(super) fn motion_beside(skeleton: &Path, store: &Store) -> Option<PathBuf> {
    let entries = store.entries(skeleton.parent()?)?;
    let (skeletons, mut motions) = (ASF.files_among(&entries), AMC.files_among(&entries));
    motions.sort_by_key(|motion| motion.file_stem() != skeleton.file_stem());
    motions.into_iter().find(|motion| {
        skeleton_among(motion, &skeletons, store)
            .is_some_and(|own| own.file_name() == skeleton.file_name())
    })
}

/// Picks the skeleton whose name is part of the motion's (`01.asf` for `01_02.amc`, `41-hop.asf` for
/// `41_03-hop.amc`), else the one named in the motion's opening comment, else the only one.
pub(super) fn skeleton_among(
    motion: &Path,
    skeletons: &[PathBuf],
    store: &Store,
) -> Option<PathBuf> {
    let stem = |path: &Path| detect::stem(path).to_ascii_lowercase();
    let name = stem(motion);
    let by_name = skeletons
        .iter()
        .filter(|skeleton| is_named_after(&name, &stem(skeleton)));
    let by_comment = || {
        let head = Head::read(motion, store).ok()?;
        let named = head
            .text
            .split(['\n', '\r'])
            .next()?
            .rsplit(['\\', '/', ' '])
            .next()?;
        skeletons
            .iter()
            .find(|skeleton| named.strip_suffix(".asf") == Some(&stem(skeleton)))
    };
    let longest =
        by_name.max_by_key(|skeleton| (stem(skeleton).len(), name.starts_with(&stem(skeleton))));
    longest
        .or_else(by_comment)
        .or(skeletons.first().filter(|_| skeletons.len() == 1))
        .cloned()
}

/// Whether both names start with the same word, and `motion` has all the words of `skeleton` in
/// order.
fn is_named_after(motion: &str, skeleton: &str) -> bool {
    let [mut own, mut wanted] =
        [motion, skeleton].map(|name| name.split(|letter: char| !letter.is_alphanumeric()));
    own.next() == wanted.next() && wanted.all(|word| own.any(|other| other == word))
}
