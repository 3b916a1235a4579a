//! Turns the equalities that tie one joint linearly to another into followers.

use std::collections::HashMap;
use std::rc::Rc;

use super::bodies::{Bodies, Instance, Item, text_bytes};
use super::joints::Joint;
use crate::figure::{Channel, Motion};
use crate::file::Diagnostic;
use crate::file::xml::Tag;
use crate::format::Loader;

/// The limit on the equalities that are looked at, over all copies of the joints.
const MAX_STEPS: usize = 1_000_000;

/// A joint of the figure.
pub(super) struct NamedJoint<'a> {
    pub(super) item: &'a Item<'a>,
    pub(super) name: String,
    pub(super) joint: Joint,
}

pub(super) fn add_followers(
    bodies: &Bodies<'_>,
    joints: &mut [NamedJoint<'_>],
    loader: &mut Loader,
) -> Result<(), Diagnostic> {
    let index = Index::of(joints);
    let mut groups = Groups((0..joints.len()).collect());
    let mut steps = 0;
    let mut count = |more: usize, tag: &Tag| {
        steps += more;
        if steps <= MAX_STEPS {
            return Ok(());
        }
        Err(tag.fault(
            "with their copies, the equalities exceed the limit of 1,000,000",
            "make the model smaller",
        ))
    };
    let mut equalities = HashMap::new();
    for instance in &bodies.instances {
        let (root, classes) = (instance.model.root, &instance.model.classes);
        let written = || {
            Vec::from_iter(
                root.all("equality")
                    .flat_map(|section| section.all("joint")),
            )
        };
        for &tag in &*equalities
            .entry(std::ptr::from_ref(root))
            .or_insert_with(written)
        {
            count(1 + (instance.prefix.len() + text_bytes(tag)) / 256, tag)?;
            let equality = classes.styled(tag, &classes.top())?.with_kind("equality");
            let [offset, multiplier, higher @ ..] =
                equality.padded("polycoef", [0.0, 1.0, 0.0, 0.0, 0.0])?;
            let (Some(follower), Some(leader)) = (tag.attribute("joint1"), tag.attribute("joint2"))
            else {
                continue;
            };
            if equality.text("active") == Some("false") {
                continue;
            }
            if higher != [0.0; 3] {
                warn(tag, "it is not linear", loader);
                continue;
            }
            count(index.copies(instance, follower).len(), tag)?;
            let pairs = index.pairs(instance, [follower, leader]);
            // An attached copy may have left the joints behind.
            if pairs.is_empty() && Rc::ptr_eq(instance, &bodies.instances[0]) {
                warn(tag, "one of its joints is not defined", loader);
            }
            for [follower, leader] in pairs {
                let (Joint::Scalar { channel: own, .. }, Joint::Scalar { channel: other, .. }) =
                    (&joints[follower].joint, &joints[leader].joint)
                else {
                    warn(tag, "it ties a ball joint or a free one", loader);
                    continue;
                };
                if own.leader.is_some() || !groups.join(follower, leader) {
                    warn(tag, "earlier ones tie these joints already", loader);
                    continue;
                }
                let multiplier = multiplier * per_unit(own) / per_unit(other);
                let offset = own.rest() + offset * per_unit(own) - multiplier * other.rest();
                let following =
                    own.clone()
                        .following(&joints[leader].name, other.name(), multiplier, offset);
                if let Joint::Scalar { channel, .. } = &mut joints[follower].joint {
                    *channel = following;
                }
            }
        }
    }
    Ok(())
}

fn warn(equality: &Tag, reason: &str, loader: &mut Loader) {
    loader.warn(|| {
        equality.fault(
            format!("this equality is ignored, since {reason}"),
            "its joints move on their own",
        )
    });
}

/// The channel's value for one radian or one metre, which are the units of an equality.
fn per_unit(channel: &Channel) -> f64 {
    if channel.motion() == Motion::Rotate {
        1f64.to_degrees()
    } else {
        1.0
    }
}

/// Finds the joints that an equality names.
struct Index {
    by_full_name: HashMap<String, usize>,
    /// The suffix of each copy of a joint, by its instance and its written name.
    copies: HashMap<(usize, String), Vec<Rc<str>>>,
}

impl Index {
    fn of(joints: &[NamedJoint<'_>]) -> Self {
        let mut copies = HashMap::<_, Vec<_>>::new();
        for NamedJoint { item, .. } in joints {
            let key = (
                Rc::as_ptr(&item.instance).addr(),
                item.written_name().unwrap_or_default().to_owned(),
            );
            copies.entry(key).or_default().push(Rc::clone(&item.suffix));
        }
        Self {
            by_full_name: joints
                .iter()
                .map(|joint| joint.name.clone())
                .zip(0..)
                .collect(),
            copies,
        }
    }

    fn copies(&self, instance: &Rc<Instance<'_>>, name: &str) -> &[Rc<str>] {
        self.copies
            .get(&(Rc::as_ptr(instance).addr(), name.to_owned()))
            .map_or(&[], Vec::as_slice)
    }

    /// The two joints, or the two in each copy if they were replicated together.
    fn pairs(&self, instance: &Rc<Instance<'_>>, names: [&str; 2]) -> Vec<[usize; 2]> {
        let with_suffix = |suffix: &Rc<str>| {
            let [first, second] = names.map(|name| {
                self.by_full_name
                    .get(&format!("{}{name}{suffix}", instance.prefix))
            });
            Some([*first?, *second?])
        };
        with_suffix(&instance.suffix).map_or_else(
            || {
                self.copies(instance, names[0])
                    .iter()
                    .filter_map(with_suffix)
                    .collect()
            },
            |pair| vec![pair],
        )
    }
}

/// A union-find of the joints that are tied together, which detects a loop.
struct Groups(Vec<usize>);

impl Groups {
    /// Returns false if the two are in one group already.
    fn join(&mut self, first: usize, second: usize) -> bool {
        let [first, second] = [first, second].map(|mut joint| {
            while self.0[joint] != joint {
                self.0[joint] = self.0[self.0[joint]];
                joint = self.0[joint];
            }
            joint
        });
        self.0[first] = second;
        first != second
    }
}
