//! A short list for each vertex of a mesh, with all the lists in one vector.

use std::ops::Range;

/// A vertex past the last one that was added has an empty list.
#[derive(Clone, Debug)]
pub(crate) struct PerVertex<T> {
    /// Where each vertex's list ends among the items.
    ends: Vec<u32>,
    items: Vec<T>,
}

impl<T> Default for PerVertex<T> {
    fn default() -> Self {
        Self {
            ends: Vec::new(),
            items: Vec::new(),
        }
    }
}

impl<T: Copy> PerVertex<T> {
    /// The lists of `count` vertices, from pairs of vertex and item in any order.
    pub(crate) fn from_pairs(count: usize, mut pairs: Vec<(u32, T)>) -> Self {
        let mut lists = Self::default();
        if !pairs.is_empty() {
            pairs.sort_by_key(|&(vertex, _)| vertex);
            let mut pairs = pairs.into_iter().peekable();
            for vertex in 0..count as u32 {
                lists.push(std::iter::from_fn(|| {
                    Some(pairs.next_if(|pair| pair.0 == vertex)?.1)
                }));
            }
        }
        lists
    }

    /// Adds the list of the next vertex.
    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.items.extend(list);
        self.ends.push(self.items.len() as u32);
    }

    /// Where the list of `vertex` lies among [`all`](Self::all) the items.
    #[inline]
    pub(crate) fn range_of(&self, vertex: usize) -> Range<usize> {
        self.ends.get(vertex).map_or(0..0, |&end| {
            vertex
                .checked_sub(1)
                .map_or(0, |before| self.ends[before] as usize)..end as usize
        })
    }

    #[inline]
    pub(crate) fn of(&self, vertex: usize) -> &[T] {
        &self.items[self.range_of(vertex)]
    }

    pub(crate) fn all(&self) -> &[T] {
        &self.items
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The lists of `vertices`, in that order.
    pub(super) fn select(&self, vertices: &[u32]) -> Self {
        let mut lists = Self::default();
        if !self.is_empty() {
            vertices
                .iter()
                .for_each(|&vertex| lists.push(self.of(vertex as usize).iter().copied()));
        }
        lists
    }
}
