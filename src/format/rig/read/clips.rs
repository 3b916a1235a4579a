//! Reads the clips of a section: their layers, and the clips that are nested in them.

use std::collections::HashMap;

use super::context::Context;
use super::field::{Field, Table};
use super::movement::{self, Movement};
use super::order::{Dependencies, innermost_first};
use super::vocabulary::{CLIP, CUE, KeyNames, LAYERS, REFERENCE, START, STEP};
use super::{Result, warnings};
use crate::clip::{Clip, ClipError, Cue, Easing, MAX_STEPS, Repeat};
use crate::figure::{Figure, UnknownName};

const REPEATS: [(&str, Repeat); 3] = [
    ("once", Repeat::Once),
    ("loop", Repeat::Loop),
    ("bounce", Repeat::Bounce),
];

/// One layer of a clip. A nested clip is given by its index in the [`ClipSet`].
enum ClipLayer<'a> {
    Movement(Movement<'a>),
    Sequence(Vec<(usize, Cue)>),
    Together(usize, Cue),
}

/// A clip that has been read and not yet built.
struct Draft<'a> {
    table: Table<'a>,
    name: String,
    defaults: Defaults,
}

/// What an inline clip inherits from the clip around it.
#[derive(Clone, Copy)]
struct Defaults {
    fps: f64,
    easing: Easing,
}

/// Every clip of a section: its own, those imported by its uses, and those nested in others.
struct ClipSet<'a> {
    by_name: HashMap<String, usize>,
    /// `None` for an imported clip, which is already built.
    drafts: Vec<Option<Draft<'a>>>,
    built: Vec<Option<Clip>>,
}

/// Builds the clips in `own`, and returns them followed by the `imported` ones.
pub(super) fn read<'a>(
    own: &[Field<'a>],
    imported: Vec<(Clip, Field<'a>)>,
    figure: &Figure,
    context: &mut Context,
) -> Result<Vec<Clip>> {
    let mut clips = ClipSet {
        by_name: HashMap::new(),
        drafts: Vec::new(),
        built: Vec::new(),
    };
    for &field in own {
        let index = clips.draft(
            field.table_of(&[CLIP, LAYERS])?,
            field.key.to_owned(),
            Defaults {
                fps: context.fps,
                easing: Easing::Linear,
            },
        )?;
        clips.name(field.key, index, field)?;
    }
    for (clip, field) in imported {
        clips.name(clip.name(), clips.built.len(), field)?;
        clips.drafts.push(None);
        clips.built.push(Some(clip));
    }
    let listed = clips.built.len();

    // Reading a clip appends the clips that are nested in it, so the list grows during the loop.
    let (mut layers, mut dependencies) = (Vec::new(), Vec::new());
    while layers.len() < clips.drafts.len() {
        let mut needed = Dependencies::new();
        layers.push(clips.layers(layers.len(), &mut needed)?);
        dependencies.push(needed);
    }
    let name = |index: usize| clips.drafts[index].as_ref().map_or("", |draft| &draft.name);
    for index in innermost_first("clip", &dependencies, name)? {
        if let Some(draft) = &clips.drafts[index] {
            clips.built[index] = Some(clips.build(draft, &layers[index], figure, context)?);
        }
    }
    Ok(clips.built.into_iter().take(listed).flatten().collect())
}

impl<'a> ClipSet<'a> {
    fn name(&mut self, name: &str, index: usize, field: Field) -> Result<()> {
        match self.by_name.insert(name.to_owned(), index) {
            None => Ok(()),
            Some(_) => Err(field.error(
                format!("the clip name \"{name}\" is used twice"),
                "rename one of the two, or change the prefix",
            )),
        }
    }

    fn draft(&mut self, table: Table<'a>, name: String, outer: Defaults) -> Result<usize> {
        let defaults = Defaults {
            fps: table.read("fps", Field::rate)?.unwrap_or(outer.fps),
            easing: table.read("ease", Field::easing)?.unwrap_or(outer.easing),
        };
        self.drafts.push(Some(Draft {
            table,
            name,
            defaults,
        }));
        self.built.push(None);
        Ok(self.built.len() - 1)
    }

    /// The layers of a clip, in the order that they apply. Adds nested clips to `dependencies`.
    fn layers(
        &mut self,
        index: usize,
        dependencies: &mut Dependencies<'a>,
    ) -> Result<Vec<(Field<'a>, ClipLayer<'a>)>> {
        let Some(Draft {
            table, defaults, ..
        }) = self.drafts[index]
        else {
            return Ok(Vec::new());
        };
        let mut member = |item, extra| {
            let member = self.member(item, extra, dependencies.len() + 1, defaults)?;
            dependencies.push((member, item));
            Ok((member, cue(item)?))
        };
        let mut layers = Vec::new();
        for &key in LAYERS {
            let Some(field) = table.get(key) else {
                continue;
            };
            match key {
                "sequence" => {
                    layers.push((
                        field,
                        ClipLayer::Sequence(field.each(|item| member(item, &[]))?),
                    ));
                }
                "together" => {
                    for item in field.list()? {
                        let (index, cue) = member(item, START)?;
                        layers.push((item, ClipLayer::Together(index, cue)));
                    }
                }
                _ => {
                    let movements = movement::list(field)?.into_iter();
                    layers.extend(
                        movements.map(|movement| (movement.field, ClipLayer::Movement(movement))),
                    );
                }
            }
        }
        Ok(layers)
    }

    /// The clip that a list item names or defines inline. It is step `number` of its parent clip.
    fn member(
        &mut self,
        item: Field<'a>,
        extra: KeyNames,
        number: usize,
        defaults: Defaults,
    ) -> Result<usize> {
        let name = match item.as_table() {
            None => item,
            Some(table) if table.get("clip").is_some() => {
                item.table_of(&[REFERENCE, CUE, extra])?.require("clip")?
            }
            Some(_) => {
                let table = item.table_of(&[CLIP, LAYERS, STEP, REFERENCE, CUE, extra])?;
                let name = table.read("name", Field::text)?.map(str::to_owned);
                return self.draft(
                    table,
                    name.unwrap_or_else(|| format!("step {number}")),
                    defaults,
                );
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
        layers: &[(Field, ClipLayer)],
        figure: &Figure,
        context: &mut Context,
    ) -> Result<Clip> {
        let repeat = draft.table.read("repeat", repeat)?;
        warnings::of_unused_easing(draft.table, context.loader);
        let Defaults { fps, easing } = draft.defaults;
        let mut clip = Clip::builder(&draft.name)
            .fps(fps)
            .repeat(repeat.unwrap_or_default());
        let member = |index: usize| self.built[index].clone().expect("inner ones come first");
        // The field that each addition came from, since the builder's errors give an addition's
        // index.
        let mut additions = Vec::new();
        for (field, layer) in layers {
            let added;
            (clip, added) = match layer {
                ClipLayer::Movement(movement) => movement.add_to(clip, easing, figure, context)?,
                ClipLayer::Sequence(steps) => {
                    let steps = steps.iter().zip(1..).map(|(&(index, cue), number)| {
                        retimed(member(index), cue, number, figure)
                            .map_err(|error| field.error(error.cause, error.cure))
                    });
                    (clip.sequence(steps.collect::<Result<Vec<_>>>()?), 1)
                }
                ClipLayer::Together(index, cue) => (clip.cue(member(*index), *cue), 1),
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

fn repeat(field: Field) -> Result<Repeat> {
    field.choice(&REPEATS).map_err(|error| match field.number() {
        Ok(count) => error.with_cure(format!(
            "choose from \"once\", \"loop\", \"bounce\"; to play it {count} times, give another clip together = [{{ clip = \"NAME\", count = {count} }}]"
        )),
        Err(_) => error,
    })
}

/// How the item of a `sequence` or a `together` is played.
fn cue(item: Field) -> Result<Cue> {
    let Some(table) = item.as_table() else {
        return Ok(Cue::at(0.0));
    };
    let plain = Cue::at(table.read("start", Field::not_negative)?.unwrap_or(0.0));
    Ok(Cue {
        speed: table
            .read("speed", Field::exact_positive)?
            .unwrap_or(plain.speed),
        phase: table
            .read("phase", Field::fraction_of_cycle)?
            .unwrap_or(plain.phase),
        count: table.read("count", |count| count.whole(1..=MAX_STEPS as u32))?,
        ..plain
    })
}

/// Step `number` of a sequence: `clip` itself, or a clip that plays it on its `cue`.
fn retimed(
    clip: Clip,
    cue: Cue,
    number: usize,
    figure: &Figure,
) -> std::result::Result<Clip, ClipError> {
    if !cue.retimes() {
        return Ok(clip);
    }
    let step = Clip::builder(&format!("step {number}")).fps(clip.fps());
    step.cue(clip, cue.count(cue.count.unwrap_or(1)))
        .build(figure)
}
