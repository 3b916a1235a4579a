//! Undo and redo, with a snapshot of the whole state from before each edit.

const MAX_UNDO_STEPS: usize = 500;

pub(super) struct History<State> {
    earlier: Vec<State>,
    later: Vec<State>,
    /// Whether a drag is in progress. All its changes make one undo step.
    in_gesture: bool,
}

impl<State> History<State> {
    pub(super) fn new() -> Self {
        Self {
            earlier: Vec::new(),
            later: Vec::new(),
            in_gesture: false,
        }
    }

    /// Keeps the state from before an edit.
    pub(super) fn record(&mut self, before: State) {
        if self.earlier.len() == MAX_UNDO_STEPS {
            self.earlier.remove(0);
        }
        self.earlier.push(before);
        self.later.clear();
        self.in_gesture = false;
    }

    /// As `record`, but only for the first change of a gesture.
    pub(super) fn record_gesture(&mut self, before: State) {
        if !self.in_gesture {
            self.record(before);
            self.in_gesture = true;
        }
    }

    pub(super) fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    pub(super) fn undo(&mut self, now: State) -> Option<State> {
        let before = self.earlier.pop()?;
        self.later.push(now);
        self.end_gesture();
        Some(before)
    }

    pub(super) fn redo(&mut self, now: State) -> Option<State> {
        let after = self.later.pop()?;
        self.earlier.push(now);
        self.end_gesture();
        Some(after)
    }

    pub(super) fn states_mut(&mut self) -> impl Iterator<Item = &mut State> {
        self.earlier.iter_mut().chain(&mut self.later)
    }
}
