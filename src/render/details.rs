//! What is worked out once about each large mesh: how nearly closed it is, and its levels of detail.
//! No OpenGL is called here.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
#[cfg(feature = "studio")]
use std::thread::JoinHandle;

use super::cache::Cache;
use crate::shape::{FEW_TRIANGLES, Level, Mesh};
use crate::shot::{DrawItem, DrawList};

#[derive(Default)]
struct Detail {
    widest_gap: OnceLock<f32>,
    /// For drawing without a texture, and with one.
    levels: [OnceLock<Vec<Level>>; 2],
}

/// A mesh as some item draws it, and what is known about it.
struct Entry {
    mesh: Arc<Mesh>,
    is_textured: bool,
    detail: Arc<Detail>,
}

impl Entry {
    fn levels(&self) -> &OnceLock<Vec<Level>> {
        &self.detail.levels[usize::from(self.is_textured)]
    }

    fn lacks_levels(&self) -> bool {
        self.levels().get().is_none()
    }

    fn make_levels(&self) {
        (self.levels()).get_or_init(|| self.mesh.simplified(self.is_textured));
    }
}

pub(super) struct Details {
    known: Cache<Mesh, Arc<Detail>>,
    #[cfg(feature = "studio")]
    worker: Option<JoinHandle<()>>,
}

/// Whether `mesh` is worth simplifying. A round shape makes its own levels, from its parameters.
pub(super) fn is_large(mesh: &Mesh) -> bool {
    mesh.triangles.len() >= FEW_TRIANGLES && mesh.levels_of_detail.is_none()
}

impl Details {
    pub(super) fn new() -> Self {
        Self {
            known: Cache::new(),
            #[cfg(feature = "studio")]
            worker: None,
        }
    }

    /// The large meshes of `list` that still lack something, each once, the largest first.
    fn lacking(&mut self, list: &DrawList, lacks: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let entry = |item: &DrawItem| Entry {
            mesh: Arc::clone(&item.mesh),
            is_textured: item.material.has_textures(),
            detail: Arc::clone(self.known.get_or_default(&item.mesh)),
        };
        let large = list.items.iter().filter(|item| is_large(&item.mesh));
        let mut entries: Vec<Entry> = large.map(entry).filter(lacks).collect();
        let key = |own: &Entry| {
            (
                Reverse(own.mesh.triangles.len()),
                Arc::as_ptr(&own.mesh),
                own.is_textured,
            )
        };
        entries.sort_by_key(key);
        entries.dedup_by_key(|own| key(own));
        entries
    }

    /// Measures the gaps in the meshes of `list`. Culling back faces saves more time than this takes.
    pub(super) fn examine(&mut self, list: &DrawList) {
        self.known.forget_unused();
        let entries = self.lacking(list, |own| own.detail.widest_gap.get().is_none());
        on_all_cores(&entries, |own| {
            _ = own.detail.widest_gap.get_or_init(|| own.mesh.widest_gap())
        });
    }

    /// Makes the levels of every mesh of `list`.
    pub(super) fn simplify(&mut self, list: &DrawList) {
        on_all_cores(&self.lacking(list, Entry::lacks_levels), Entry::make_levels);
    }

    /// Goes on making the levels of `list` without waiting for them, and returns whether any were
    /// still missing. A browser has no second thread, so there each call makes those of one mesh.
    #[cfg(feature = "studio")]
    pub(super) fn simplify_gradually(&mut self, list: &DrawList) -> bool {
        let entries = self.lacking(list, Entry::lacks_levels);
        let is_unfinished = !entries.is_empty();
        if cfg!(target_family = "wasm") {
            entries.iter().take(1).for_each(Entry::make_levels);
        } else if is_unfinished && self.worker.as_ref().is_none_or(JoinHandle::is_finished) {
            let work = move || entries.iter().for_each(Entry::make_levels);
            self.worker = std::thread::Builder::new().spawn(work).ok();
        }
        is_unfinished
    }

    fn of(&self, mesh: &Arc<Mesh>) -> Option<&Detail> {
        Some(is_large(mesh).then(|| self.known.find(mesh))??)
    }

    /// The [widest gap](Mesh::widest_gap) of `mesh`, or infinity if that is not known.
    pub(super) fn widest_gap(&self, mesh: &Arc<Mesh>) -> f32 {
        let measured = || self.of(mesh).and_then(|own| own.widest_gap.get().copied());
        if mesh.is_closed {
            0.0
        } else {
            measured().unwrap_or(f32::INFINITY)
        }
    }

    /// The levels of the item's mesh, from fine to coarse, if they have been made.
    pub(super) fn levels(&self, item: &DrawItem) -> &[Level] {
        let is_textured = item.material.has_textures();
        let levels =
            (self.of(&item.mesh)).and_then(|own| own.levels[usize::from(is_textured)].get());
        levels.map_or(&[], Vec::as_slice)
    }
}

/// Each core takes the next of `entries` when it is free, so that all finish together. These are not
/// rayon's threads, since Python draws inside a pool that has only one.
fn on_all_cores(entries: &[Entry], work: impl Fn(&Entry) + Sync) {
    if entries.len() < 2 {
        return entries.iter().for_each(work);
    }
    let next = AtomicUsize::new(0);
    let take_turns = || {
        while let Some(entry) = entries.get(next.fetch_add(1, Ordering::Relaxed)) {
            work(entry);
        }
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        for _ in 1..cores.min(entries.len()) {
            // If a thread cannot be started, the others do its part.
            let _ = std::thread::Builder::new().spawn_scoped(scope, take_turns);
        }
        take_turns();
    });
}
