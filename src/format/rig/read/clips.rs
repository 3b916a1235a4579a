//! The clips of a section: which holds which, and what each is made of.

use std::collections::HashMap;

use super::Result;
use super::context::Context;
use super::field::{Field, Table};
use super::movement::{self, Movement};
use super::order::{Needs, innermost_first};
use super::vocabulary::{CLIP, Keys, LAYERS, REFERENCE, START, STEP};
use crate::clip::{Clip, Repeat};
use crate::figure::{Figure, UnknownName};

const REPEATS: [(&str, Repeat); 3] = [
    ("once", Repeat::Once),
    ("loop", Repeat::Loop),
    ("bounce", Repeat::Bounce),
];

/// One thing that a clip plays. A clip inside it is given by its index in the [`Script`].
enum Item<'a> {
    Movement(Movement<'a>),
    Sequence(Vec<usize>),
    Together(usize, f64),
}

/// A clip that has been read and not yet built.
struct Draft<'a> {
    table: Table<'a>,
    name: String,
    fps: f64,
}

/// Every clip of a section: its own, those that its uses bring, and those written inside others.
struct Script<'a> {
    by_name: HashMap<String, usize>,
    /// `None` for a clip that was brought, and so is built already.
    drafts: Vec<Option<Draft<'a>>>,
    built: Vec<Option<Clip>>,
}

/// Builds the clips in `own`, and returns them followed by the `brought` ones.
pub(super) fn read<'a>(
    own: &[Field<'a>],
    brought: Vec<(Clip, Field<'a>)>,
    figure: &Figure,
    context: &mut Context,
) -> Result<Vec<Clip>> {
    let mut script = Script {
        by_name: HashMap::new(),
        drafts: Vec::new(),
        built: Vec::new(),
    };
    for &field in own {
        let index = script.draft(
            field.table_of(&[CLIP, LAYERS])?,
            field.key.to_owned(),
            context.fps,
        )?;
        script.name(field.key, index, field)?;
    }
    for (clip, field) in brought {
        script.name(clip.name(), script.built.len(), field)?;
        script.drafts.push(None);
        script.built.push(Some(clip));
    }
    let listed = script.built.len();

    // Reading a clip adds those that are written inside it to the end of the script.
    let (mut layers, mut needs) = (Vec::new(), Vec::new());
    while layers.len() < script.drafts.len() {
        let mut needed = Needs::new();
        layers.push(script.layers(layers.len(), &mut needed)?);
        needs.push(needed);
    }
    let name = |index: usize| {
        script.drafts[index]
            .as_ref()
            .map_or("", |draft| &draft.name)
    };
    for index in innermost_first("clip", &needs, name)? {
        if let Some(draft) = &script.drafts[index] {
            script.built[index] = Some(script.build(draft, &layers[index], figure, context)?);
        }
    }
    Ok(script.built.into_iter().take(listed).flatten().collect())
}

impl<'a> Script<'a> {
    fn name(&mut self, name: &str, index: usize, field: Field) -> Result<()> {
        match self.by_name.insert(name.to_owned(), index) {
            None => Ok(()),
            Some(_) => Err(field.error(
                format!("the clip name \"{name}\" is used twice"),
                "rename one of the two, or change the prefix",
            )),
        }
    }

    fn draft(&mut self, table: Table<'a>, name: String, fps: f64) -> Result<usize> {
        let fps = table.read("fps", Field::rate)?.unwrap_or(fps);
        self.drafts.push(Some(Draft { table, name, fps }));
        self.built.push(None);
        Ok(self.built.len() - 1)
    }

    /// The layers of a clip, in the order in which they apply. Adds the clips inside it to `needs`.
    fn layers(
        &mut self,
        index: usize,
        needs: &mut Needs<'a>,
    ) -> Result<Vec<(Field<'a>, Item<'a>)>> {
        let Some(Draft { table, fps, .. }) = self.drafts[index] else {
            return Ok(Vec::new());
        };
        let mut member = |item, extra| {
            let member = self.member(item, extra, needs.len() + 1, fps)?;
            needs.push((member, item));
            Ok(member)
        };
        let mut layers = Vec::new();
        for &key in LAYERS {
            let Some(field) = table.get(key) else {
                continue;
            };
            match key {
                "sequence" => {
                    layers.push((field, Item::Sequence(field.each(|item| member(item, &[]))?)));
                }
                "together" => {
                    for item in field.list()? {
                        let start = item.as_table().and_then(|table| table.get("start"));
                        let start = start.map_or(Ok(0.0), Field::not_negative)?;
                        layers.push((item, Item::Together(member(item, START)?, start)));
                    }
                }
                _ => {
                    let movements = movement::list(field)?.into_iter();
                    layers.extend(
                        movements.map(|movement| (movement.field, Item::Movement(movement))),
                    );
                }
            }
        }
        Ok(layers)
    }

    /// The clip that the item of a list names or spells out. It is step `number` of its clip.
    fn member(&mut self, item: Field<'a>, extra: Keys, number: usize, fps: f64) -> Result<usize> {
        let name = match item.as_table() {
            None => item,
            Some(table) if table.get("clip").is_some() => {
                item.table_of(&[REFERENCE, extra])?.require("clip")?
            }
            Some(_) => {
                let table = item.table_of(&[CLIP, LAYERS, STEP, REFERENCE, extra])?;
                let name = table.read("name", Field::text)?.map(str::to_owned);
                return self.draft(table, name.unwrap_or_else(|| format!("step {number}")), fps);
            }
        };
        let text = name.text()?;
        self.by_name.get(text).copied().ok_or_else(|| {
            let mut known: Vec<&String> = self.by_name.keys().collect();
            known.sort_by_key(|known| self.by_name[*known]);
            name.unknown(UnknownName::among("clip", text, known))
        })
    }

    fn build(
        &self,
        draft: &Draft,
        layers: &[(Field, Item)],
        figure: &Figure,
        context: &mut Context,
    ) -> Result<Clip> {
        let repeat = draft.table.read("repeat", |field| field.choice(&REPEATS))?;
        let mut clip = Clip::builder(&draft.name)
            .fps(draft.fps)
            .repeat(repeat.unwrap_or_default());
        let member = |index: usize| self.built[index].clone().expect("inner ones come first");
        // The field behind each addition to the builder, which its errors count.
        let mut additions = Vec::new();
        for (field, layer) in layers {
            let added;
            (clip, added) = match layer {
                Item::Movement(movement) => movement.add_to(clip, figure, context)?,
                Item::Sequence(steps) => (clip.sequence(steps.iter().copied().map(member)), 1),
                Item::Together(index, start) => (clip.together(member(*index), *start), 1),
            };
            additions.extend(std::iter::repeat_n(*field, added));
        }
        clip.build(figure).map_err(|error| {
            let field = error
                .addition
                .map_or(draft.table.field, |index| additions[index]);
            field.error(error.cause, error.cure)
        })
    }
}
