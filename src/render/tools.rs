//! What every pass draws with.

use std::rc::Rc;

use super::decor::Decor;
use super::program::Programs;
use super::surfaces::Surfaces;
use super::{Gpu, RenderError};

pub(super) struct Tools {
    pub(super) gpu: Rc<Gpu>,
    pub(super) programs: Programs,
    pub(super) surfaces: Surfaces,
    pub(super) decor: Decor,
}

impl Tools {
    pub(super) fn new(gpu: Rc<Gpu>) -> Result<Self, RenderError> {
        Ok(Self {
            programs: Programs::new(&gpu),
            surfaces: Surfaces::new(&gpu)?,
            decor: Decor::new(&gpu)?,
            gpu,
        })
    }
}
