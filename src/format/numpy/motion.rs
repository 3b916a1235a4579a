//! Plays columns from several arrays as one table.

use std::path::Path;

use super::archive::Member;
use crate::figure::Figure;
use crate::file::Diagnostic;
use crate::format::Loader;
use crate::format::log::{ArrayRow, Column, OrderRule, Sheet, Take};

/// Some columns of an array that has a row for each frame.
#[derive(Clone)]
pub(super) struct Block<'a> {
    pub(super) member: &'a Member,
    /// The index of the first of them in a row.
    pub(super) start: usize,
    pub(super) columns: Vec<Column>,
}

#[derive(Clone)]
pub(super) struct Motion<'a> {
    pub(super) path: &'a Path,
    pub(super) figure: &'a Figure,
    pub(super) rows: usize,
    pub(super) blocks: Vec<Block<'a>>,
    pub(super) order: OrderRule,
    pub(super) rate: Option<f64>,
}

impl Motion<'_> {
    pub(super) fn take(
        &self,
        rows: impl Iterator<Item = usize>,
        loader: &mut Loader,
    ) -> Result<Take, Diagnostic> {
        let columns: Vec<Column> = self
            .blocks
            .iter()
            .flat_map(|block| block.columns.clone())
            .collect();
        let mut sheet = Sheet::new(self.figure, self.path, &columns).of_a_program();
        let mut row = ArrayRow {
            path: self.path,
            index: 0,
            numbers: Vec::new(),
        };
        for index in rows {
            row.index = index;
            row.numbers.clear();
            for Block {
                member: Member { array, .. },
                start,
                columns,
            } in &self.blocks
            {
                let first = index * (array.len() / self.rows) + start;
                row.numbers
                    .extend((first..first + columns.len()).map(|item| array.number(item)));
            }
            sheet.add(&row.numbers, &row, loader)?;
        }
        sheet.into_take(
            self.order,
            self.rate,
            &|cause, cure| Diagnostic::new(self.path, cause, cure),
            loader,
        )
    }
}
