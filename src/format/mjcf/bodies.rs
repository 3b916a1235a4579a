//! Lists the bodies depth first, with every `frame`, `replicate` and `attach` written out.

use std::rc::Rc;

use glam::DVec3;

use super::classes::{Class, Styled, unknown};
use super::model::Model;
use super::placement::Placement;
use crate::figure::{MAX_DEPTH, MAX_NODES};
use crate::file::Diagnostic;
use crate::file::xml::Tag;
use crate::format::Loader;

/// The limit on the names and other attributes of all copies, with those that they inherit.
const MAX_TEXT_BYTES: usize = 128 << 20;

/// One use of a model: the main one, or a copy that is attached.
pub(super) struct Instance<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) prefix: String,
    /// What the replicates around the `attach` add to its names.
    pub(super) suffix: Rc<str>,
}

/// What an element takes over from those around it.
#[derive(Clone)]
struct Context<'a> {
    instance: Rc<Instance<'a>>,
    class: Rc<Class<'a>>,
    frame: Placement,
    suffix: Rc<str>,
    /// How many elements lie around it.
    depth: usize,
}

/// One copy of a body, a joint, a geom, a site or an inertial.
pub(super) struct Item<'a> {
    pub(super) element: Styled<'a>,
    pub(super) instance: Rc<Instance<'a>>,
    /// The product of the frames between it and the body that it is in.
    pub(super) frame: Placement,
    /// What all replicates around it add to its name.
    pub(super) suffix: Rc<str>,
}

impl<'a> Item<'a> {
    pub(super) fn model(&self) -> &'a Model<'a> {
        self.instance.model
    }

    /// Its name in its own file.
    pub(super) fn written_name(&self) -> Option<&'a str> {
        self.element
            .tag
            .attribute("name")
            .filter(|name| !name.is_empty())
    }

    pub(super) fn name(&self) -> Option<String> {
        Some(format!(
            "{}{}{}",
            self.instance.prefix,
            self.written_name()?,
            self.suffix
        ))
    }
}

#[derive(Default)]
pub(super) struct Body<'a> {
    /// The body itself and the index of its parent, unless it is the world.
    pub(super) own: Option<(Item<'a>, usize)>,
    pub(super) joints: Vec<Item<'a>>,
    pub(super) geoms: Vec<Item<'a>>,
    pub(super) sites: Vec<Item<'a>>,
    pub(super) inertials: Vec<Item<'a>>,
}

pub(super) struct Bodies<'a> {
    /// Depth first, from the world. Their joints are in the order of `qpos`.
    pub(super) list: Vec<Body<'a>>,
    pub(super) instances: Vec<Rc<Instance<'a>>>,
    elements: usize,
    text_bytes: usize,
}

impl<'a> Bodies<'a> {
    pub(super) fn of(model: &'a Model<'a>, loader: &mut Loader) -> Result<Self, Diagnostic> {
        let mut bodies = Self {
            list: vec![Body::default()],
            instances: Vec::new(),
            elements: 0,
            text_bytes: 0,
        };
        let context = bodies.enter(
            Instance {
                model,
                prefix: String::new(),
                suffix: "".into(),
            },
            Placement::default(),
            0,
        );
        for world in model.root.all("worldbody") {
            bodies.add_children(world, 0, &context, loader)?;
        }
        Ok(bodies)
    }

    /// The context at the top of a new `instance`.
    fn enter(&mut self, instance: Instance<'a>, frame: Placement, depth: usize) -> Context<'a> {
        let instance = Rc::new(instance);
        self.instances.push(Rc::clone(&instance));
        Context {
            class: instance.model.classes.top(),
            frame,
            suffix: Rc::clone(&instance.suffix),
            depth,
            instance,
        }
    }

    /// Adds what `parent` holds to the body with the index `body`.
    fn add_children(
        &mut self,
        parent: &'a Tag,
        body: usize,
        outer: &Context<'a>,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        // A frame may name the class of its children either way.
        let attribute = if parent.name() == "frame" && parent.attribute("childclass").is_none() {
            "class"
        } else {
            "childclass"
        };
        let class = outer
            .instance
            .model
            .classes
            .named_in(parent, attribute, &outer.class)?;
        let context = Box::new(Context {
            class,
            depth: outer.depth + 1,
            ..outer.clone()
        });
        parent
            .children()
            .try_for_each(|child| self.add(child, body, &context, loader))
    }

    fn add(
        &mut self,
        tag: &'a Tag,
        body: usize,
        context: &Context<'a>,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        self.count(1, tag, context)?;
        match tag.name() {
            "body" | "frame" => {
                let (body, context) = self.open(tag, body, context)?;
                self.add_children(tag, body, &context, loader)
            }
            "replicate" => self.replicate(tag, body, context, loader),
            "attach" => self.attach(tag, body, context, loader),
            _ => self.add_leaf(tag, body, context, loader),
        }
    }

    fn count(
        &mut self,
        elements: usize,
        tag: &Tag,
        context: &Context<'_>,
    ) -> Result<(), Diagnostic> {
        self.elements = self.elements.saturating_add(elements);
        self.text_bytes += context.instance.prefix.len() + context.suffix.len() + text_bytes(tag);
        let limit = if self.elements > MAX_NODES {
            "1,000,000 elements"
        } else if context.depth > MAX_DEPTH {
            "1,024 elements in depth"
        } else if self.text_bytes > MAX_TEXT_BYTES {
            "128 MiB of attributes"
        } else {
            return Ok(());
        };
        Err(tag.fault(
            format!(
                "with this <{}>, the model exceeds the limit of {limit}",
                tag.name
            ),
            "make it smaller",
        ))
    }

    /// The body and the context for what a `body` or a `frame` holds. It is kept out of line, so that
    /// its variables take no call stack during the recursion.
    #[inline(never)]
    fn open(
        &mut self,
        tag: &'a Tag,
        body: usize,
        context: &Context<'a>,
    ) -> Result<(usize, Box<Context<'a>>), Diagnostic> {
        if tag.name() == "frame" {
            let frame = context.frame
                * context
                    .instance
                    .model
                    .angles
                    .placement(&Styled::plain(tag))?;
            return Ok((
                body,
                Box::new(Context {
                    frame,
                    ..context.clone()
                }),
            ));
        }
        self.list.push(Body {
            own: Some((context.item(Styled::plain(tag)), body)),
            ..Body::default()
        });
        Ok((
            self.list.len() - 1,
            Box::new(Context {
                frame: Placement::default(),
                ..context.clone()
            }),
        ))
    }

    #[inline(never)]
    fn add_leaf(
        &mut self,
        tag: &'a Tag,
        body: usize,
        context: &Context<'a>,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        let model = context.instance.model;
        let mut inherited = 0;
        let mut styled = || {
            let element = model.classes.styled(tag, &context.class)?;
            let material = element
                .text("material")
                .and_then(|name| model.asset("material", name));
            inherited = element
                .layers()
                .skip(1)
                .chain(material.into_iter().flat_map(Styled::layers))
                .map(text_bytes)
                .sum();
            Ok::<_, Diagnostic>(context.item(element))
        };
        let own = &mut self.list[body];
        match tag.name() {
            "joint" | "freejoint" if body == 0 => {
                return Err(tag.fault("the world cannot have a joint", "put it in a <body>"));
            }
            "joint" => own.joints.push(styled()?),
            "freejoint" => own.joints.push(context.item(Styled::plain(tag))),
            "geom" => own.geoms.push(styled()?),
            "site" => own.sites.push(styled()?),
            "inertial" => own.inertials.push(context.item(Styled::plain(tag))),
            "composite" | "flexcomp" => {
                let cure = "it is left out, with its bodies and joints; save the model from MuJoCo to have them written out";
                loader.warn(|| tag.fault(format!("a <{}> is not read", tag.name), cure));
            }
            "camera" | "light" | "plugin" => {}
            other => loader.warn(|| {
                tag.fault(
                    format!("the element <{other}> is unknown here"),
                    "it is ignored",
                )
            }),
        }
        self.text_bytes += inherited;
        Ok(())
    }

    fn replicate(
        &mut self,
        tag: &'a Tag,
        body: usize,
        context: &Context<'a>,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        let count = tag.required("count")?.trim_ascii().parse::<u64>();
        let count = count.map_err(|_| {
            tag.fault_in(
                "count",
                "the count is not a whole number",
                "give one from 0 up",
            )
        })?;
        self.count(count.try_into().unwrap_or(usize::MAX), tag, context)?;
        let [offset, euler] = [tag.array("offset")?, tag.array("euler")?]
            .map(|given| DVec3::from(given.unwrap_or_default()));
        let (mut position, digits) = (DVec3::ZERO, count.to_string().len());
        for index in 0..count {
            let copy = Placement {
                position,
                rotation: context.instance.model.angles.euler(euler * index as f64),
            };
            let suffix = format!(
                "{}{index:0digits$}{}",
                tag.attribute("sep").unwrap_or_default(),
                context.suffix
            )
            .into();
            let inner = Box::new(Context {
                frame: context.frame * copy,
                suffix,
                ..context.clone()
            });
            self.count(0, tag, &inner)?;
            self.add_children(tag, body, &inner, loader)?;
            position = copy.point(offset);
        }
        Ok(())
    }

    fn attach(
        &mut self,
        tag: &'a Tag,
        body: usize,
        context: &Context<'a>,
        loader: &mut Loader,
    ) -> Result<(), Diagnostic> {
        let (models, name) = (&context.instance.model.models, tag.required("model")?);
        let found = models.iter().find(|(own, _)| *own == name);
        let (_, model) = found
            .ok_or_else(|| unknown(tag, "model", "model", models.iter().map(|(own, _)| *own)))?;
        let prefix = format!(
            "{}{}",
            context.instance.prefix,
            tag.attribute("prefix").unwrap_or_default()
        );
        let instance = Instance {
            model,
            prefix,
            suffix: Rc::clone(&context.suffix),
        };
        let mut inner = Box::new(self.enter(instance, context.frame, context.depth + 1));
        let Some(kind) = ["body", "frame"]
            .into_iter()
            .find(|kind| tag.attribute(kind).is_some_and(|name| name != "world"))
        else {
            return model
                .root
                .all("worldbody")
                .try_for_each(|world| self.add_children(world, body, &inner, loader));
        };
        let candidates = || {
            model
                .root
                .all("worldbody")
                .flat_map(Tag::descendants)
                .filter(|own| own.name() == kind)
        };
        let path = model
            .root
            .all("worldbody")
            .find_map(|world| self.path_to(world, kind, tag.attribute(kind)));
        let path = path.ok_or_else(|| {
            unknown(
                tag,
                kind,
                kind,
                candidates().filter_map(|own| own.attribute("name")),
            )
        })?;
        // The copy leaves the bodies above it behind, but keeps the class that they gave it.
        for above in path[1..].iter().rev() {
            inner.class = model.classes.named_in(above, "childclass", &inner.class)?;
        }
        self.add(path[0], body, &inner, loader)
    }

    /// The element of this `kind` and `name`, and then each element above it up to `top`.
    fn path_to(&mut self, top: &'a Tag, kind: &str, name: Option<&str>) -> Option<Vec<&'a Tag>> {
        self.elements += 1;
        if top.name() == kind && top.attribute("name") == name {
            return Some(vec![top]);
        }
        let mut path = top
            .children()
            .find_map(|child| self.path_to(child, kind, name))?;
        path.push(top);
        Some(path)
    }
}

impl<'a> Context<'a> {
    fn item(&self, element: Styled<'a>) -> Item<'a> {
        Item {
            element,
            instance: Rc::clone(&self.instance),
            frame: self.frame,
            suffix: Rc::clone(&self.suffix),
        }
    }
}

/// About how long it takes to read the attributes of `tag`, in bytes.
pub(super) fn text_bytes(tag: &Tag) -> usize {
    8 + tag
        .attributes
        .iter()
        .map(|own| own.name.len() + own.value.len())
        .sum::<usize>()
}
