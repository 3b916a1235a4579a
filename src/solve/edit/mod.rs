//! Edits of a whole clip. Each bakes a new recording, with the old clip's name and rate.

mod cycle;
mod edited;
mod in_place;
mod join;
mod lock_feet;
mod mirror;
mod travel;

pub(super) use cycle::close;
pub(crate) use cycle::close_loop;
pub(crate) use edited::Edited;
pub(crate) use in_place::in_place;
pub(crate) use join::join;
pub(crate) use lock_feet::lock_feet;
pub(crate) use mirror::{mirror, mirrored_pose};

/// A change to the clip that plays. [`Scene::edit`](crate::Scene::edit) makes it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Plays several clips in turn, as a new clip. Each starts where the last one ended, facing the
    /// same way.
    Join {
        /// The names of the clips.
        clips: Vec<String>,
        /// The seconds for which one fades into the next.
        blend: f64,
    },
    /// Holds each foot still for as long as it bears weight.
    LockFeet,
    /// Swaps left and right.
    Mirror,
    /// Takes out the travel over the floor, and keeps the sway and the turns.
    InPlace,
    /// Finds the stretch whose ends are most alike, makes them equal, and repeats it for ever. A figure
    /// that travels goes on travelling.
    Loop,
}

impl Edit {
    /// The seconds of blend that suit most joins.
    pub const USUAL_BLEND: f64 = 0.3;

    /// The edits that need nothing but a name.
    pub(crate) const NAMED: [(&str, Self); 4] = [
        ("lock-feet", Self::LockFeet),
        ("mirror", Self::Mirror),
        ("in-place", Self::InPlace),
        ("loop", Self::Loop),
    ];
}

/// `join`, `lock-feet`, `mirror`, `in-place` or `loop`.
impl std::fmt::Display for Edit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let named = Self::NAMED.into_iter().find(|(_, edit)| edit == self);
        out.pad(named.map_or("join", |(name, _)| name))
    }
}
