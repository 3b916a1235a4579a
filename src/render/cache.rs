//! What is made from shared meshes and textures, such as the GPU's copies, kept for as long as the originals live.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use super::RenderError;

/// Keyed by the original's address, which the weak pointer keeps from being reused.
pub(super) struct Cache<Original, Copy>(HashMap<*const Original, (Weak<Original>, Copy)>);

impl<Original, Copy> Cache<Original, Copy> {
    pub(super) fn new() -> Self {
        Self(HashMap::new())
    }

    pub(super) fn get(
        &mut self,
        original: &Arc<Original>,
        upload: impl FnOnce(&Original) -> Result<Copy, RenderError>,
    ) -> Result<&Copy, RenderError> {
        Ok(match self.0.entry(Arc::as_ptr(original)) {
            Entry::Occupied(known) => &known.into_mut().1,
            Entry::Vacant(slot) => &slot.insert((Arc::downgrade(original), upload(original)?)).1,
        })
    }

    pub(super) fn get_or_default(&mut self, original: &Arc<Original>) -> &Copy
    where
        Copy: Default,
    {
        let new = || (Arc::downgrade(original), Copy::default());
        &self.0.entry(Arc::as_ptr(original)).or_insert_with(new).1
    }

    pub(super) fn find(&self, original: &Arc<Original>) -> Option<&Copy> {
        Some(&self.0.get(&Arc::as_ptr(original))?.1)
    }

    pub(super) fn forget_unused(&mut self) {
        self.0
            .retain(|_, (original, _)| original.strong_count() > 0);
    }
}
