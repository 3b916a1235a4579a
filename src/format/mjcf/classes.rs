//! Classes of default values, and elements seen together with their class.

use std::collections::HashMap;
use std::rc::Rc;

use crate::figure::UnknownName;
use crate::file::Diagnostic;
use crate::file::xml::Tag;

const TOP: &str = "main";
/// Every look-up may pass through all the classes above an element's own.
const MAX_NESTING: usize = 64;
/// It may also pass through all the tags of its kind in each of them.
const MAX_TAGS_OF_A_KIND: usize = 64;

/// One `default`, or all the topmost ones.
pub(super) struct Class<'a> {
    parent: Option<Rc<Class<'a>>>,
    /// The tags that give the values for each kind of element, the last written first.
    values: HashMap<&'a str, Vec<&'a Tag>>,
}

pub(super) struct Classes<'a>(HashMap<&'a str, Rc<Class<'a>>>);

impl<'a> Classes<'a> {
    pub(super) fn of(root: &'a Tag) -> Result<Self, Diagnostic> {
        let mut classes = Self(HashMap::new());
        classes.add(TOP, &root.all("default").collect::<Vec<_>>(), None, 0)?;
        Ok(classes)
    }

    fn add(
        &mut self,
        name: &'a str,
        sections: &[&'a Tag],
        parent: Option<Rc<Class<'a>>>,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let mut values = HashMap::<_, Vec<_>>::new();
        for tag in sections.iter().flat_map(|section| section.children()).rev() {
            let same_kind = values.entry(tag.name()).or_default();
            if same_kind.len() == MAX_TAGS_OF_A_KIND && tag.name() != "default" {
                return Err(tag.fault(
                    format!("a class exceeds the limit of 64 <{}> elements", tag.name),
                    "merge them",
                ));
            }
            same_kind.push(tag);
        }
        let class = Rc::new(Class { parent, values });
        self.0.insert(name, Rc::clone(&class));
        for nested in sections.iter().flat_map(|section| section.all("default")) {
            if depth == MAX_NESTING {
                return Err(nested.fault(
                    "the classes exceed the limit of 64 in depth",
                    "nest fewer of them",
                ));
            }
            self.add(
                nested.required("class")?,
                &[nested],
                Some(Rc::clone(&class)),
                depth + 1,
            )?;
        }
        Ok(())
    }

    pub(super) fn top(&self) -> Rc<Class<'a>> {
        Rc::clone(&self.0[TOP])
    }

    /// The class that an `attribute` of `tag` names, or else the `inherited` one.
    pub(super) fn named_in(
        &self,
        tag: &Tag,
        attribute: &str,
        inherited: &Rc<Class<'a>>,
    ) -> Result<Rc<Class<'a>>, Diagnostic> {
        let Some(name) = tag.attribute(attribute).filter(|name| !name.is_empty()) else {
            return Ok(Rc::clone(inherited));
        };
        self.0
            .get(name)
            .cloned()
            .ok_or_else(|| unknown(tag, attribute, "class", self.0.keys().copied()))
    }

    /// `tag` with the class that it names, or else with the `inherited` one.
    pub(super) fn styled(
        &self,
        tag: &'a Tag,
        inherited: &Rc<Class<'a>>,
    ) -> Result<Styled<'a>, Diagnostic> {
        Ok(Styled {
            tag,
            kind: tag.name(),
            class: Some(self.named_in(tag, "class", inherited)?),
        })
    }
}

/// The error for an `attribute` that names none of the `known` things of this `kind`.
pub(super) fn unknown<'k>(
    tag: &Tag,
    attribute: &str,
    kind: &str,
    known: impl Iterator<Item = &'k str>,
) -> Diagnostic {
    let mut known: Vec<&str> = known.collect();
    known.sort_unstable();
    let UnknownName { cause, cure } =
        UnknownName::among(kind, tag.attribute(attribute).unwrap_or_default(), known);
    tag.fault_in(attribute, cause, cure)
}

/// The addresses of a tag and of its class.
pub(super) type Key = (usize, Option<usize>);

/// An element, which takes the attributes that it lacks from its class.
#[derive(Clone)]
pub(super) struct Styled<'a> {
    pub(super) tag: &'a Tag,
    /// The name of the tags in a class that apply to it.
    kind: &'a str,
    class: Option<Rc<Class<'a>>>,
}

impl<'a> Styled<'a> {
    /// An element that has no class.
    pub(super) fn plain(tag: &'a Tag) -> Self {
        Self {
            tag,
            kind: "",
            class: None,
        }
    }

    /// Identifies the element with its class. A file that is included twice gives one tag two classes.
    pub(super) fn key(&self) -> Key {
        (
            std::ptr::from_ref(self.tag).addr(),
            self.class.as_ref().map(|class| Rc::as_ptr(class).addr()),
        )
    }

    /// The same element with the defaults for another `kind`.
    pub(super) fn with_kind(self, kind: &'a str) -> Self {
        Self { kind, ..self }
    }

    /// The element's own tag, and then those of its classes, nearest first.
    pub(super) fn layers(&self) -> impl Iterator<Item = &'a Tag> {
        let classes = std::iter::successors(self.class.as_deref(), |class| class.parent.as_deref());
        std::iter::once(self.tag).chain(
            classes
                .filter_map(|class| class.values.get(self.kind))
                .flatten()
                .copied(),
        )
    }

    /// The nearest tag that has `attribute`, or else the element's own.
    pub(super) fn holder(&self, attribute: &str) -> &'a Tag {
        self.layers()
            .find(|tag| tag.attribute(attribute).is_some())
            .unwrap_or(self.tag)
    }

    /// An attribute that is there and is not empty.
    pub(super) fn text(&self, attribute: &str) -> Option<&'a str> {
        self.holder(attribute)
            .attribute(attribute)
            .filter(|text| !text.is_empty())
    }

    pub(super) fn number(&self, attribute: &str) -> Result<Option<f64>, Diagnostic> {
        self.holder(attribute).number(attribute)
    }

    pub(super) fn array<const N: usize>(
        &self,
        attribute: &str,
    ) -> Result<Option<[f64; N]>, Diagnostic> {
        self.holder(attribute).array(attribute)
    }

    /// Up to `N` numbers. A shorter list keeps the later numbers of its class, or else of `default`.
    pub(super) fn padded<const N: usize>(
        &self,
        attribute: &str,
        default: [f64; N],
    ) -> Result<[f64; N], Diagnostic> {
        let (mut values, mut filled) = (default, 0);
        for tag in self.layers() {
            let own = tag.numbers(attribute, &[])?;
            if own.len() > N {
                return Err(tag.fault_in(
                    attribute,
                    format!("this {attribute} has {} numbers", own.len()),
                    format!("give it up to {N}"),
                ));
            }
            if own.len() > filled {
                values[filled..own.len()].copy_from_slice(&own[filled..]);
                filled = own.len();
            }
        }
        Ok(values)
    }

    /// An attribute that is one of `choices`. The first is the default.
    pub(super) fn choice(
        &self,
        attribute: &str,
        choices: &[&'static str],
    ) -> Result<&'static str, Diagnostic> {
        let word = self.text(attribute).map_or(choices[0], str::trim_ascii);
        let found = choices.iter().find(|choice| **choice == word).copied();
        found.ok_or_else(|| {
            unknown(
                self.holder(attribute),
                attribute,
                attribute,
                choices.iter().copied(),
            )
        })
    }
}
