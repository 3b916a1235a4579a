//! Writing a scene in another format.
