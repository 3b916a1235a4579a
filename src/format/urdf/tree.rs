//! Checks that a robot's links and joints make one tree.

use std::collections::HashMap;

use super::joint::UrdfJoint;

use crate::figure::UnknownName;
use crate::file::Diagnostic;
use crate::file::xml::Tag;

pub(super) struct Link<'a> {
    pub(super) element: &'a Tag,
    pub(super) name: &'a str,
    /// Its parent joint, and that joint's parent link.
    pub(super) parent: Option<(UrdfJoint<'a>, usize)>,
    children: Vec<usize>,
}

pub(super) struct LinkTree<'a> {
    /// In the order of the file.
    pub(super) links: Vec<Link<'a>>,
    pub(super) joints: HashMap<&'a str, &'a Tag>,
    /// The links depth-first, from the root.
    pub(super) order: Vec<usize>,
}

impl<'a> LinkTree<'a> {
    pub(super) fn of(robot: &'a Tag) -> Result<Self, Diagnostic> {
        let mut tree = Self {
            links: Vec::new(),
            joints: HashMap::new(),
            order: Vec::new(),
        };
        let mut by_name = HashMap::new();
        for element in robot.all("link") {
            let name = define(element, &mut by_name, tree.links.len())?;
            tree.links.push(Link {
                element,
                name,
                parent: None,
                children: Vec::new(),
            });
        }
        if tree.links.is_empty() {
            return Err(robot.fault("the robot has no links", "give it a <link name=\"...\"/>"));
        }
        for (rank, element) in robot.all("joint").enumerate() {
            let name = define(element, &mut tree.joints, element)?;
            tree.attach(
                UrdfJoint {
                    element,
                    name,
                    rank,
                },
                &by_name,
            )?;
        }
        tree.order = tree.walk()?;
        Ok(tree)
    }

    fn attach(
        &mut self,
        joint: UrdfJoint<'a>,
        by_name: &HashMap<&str, usize>,
    ) -> Result<(), Diagnostic> {
        let link = |role: &str| {
            let end = joint.element.child(role).ok_or_else(|| {
                joint.element.fault(
                    format!("the joint \"{}\" has no {role}", joint.name),
                    format!("add <{role} link=\"...\"/>"),
                )
            })?;
            let name = end.required("link")?;
            by_name.get(name).copied().ok_or_else(|| {
                let UnknownName { cause, cure } =
                    UnknownName::among("link", name, self.links.iter().map(|link| link.name));
                end.fault_in(
                    "link",
                    format!("{cause} to be the {role} of \"{}\"", joint.name),
                    cure,
                )
            })
        };
        let (parent, child) = (link("parent")?, link("child")?);
        if let Link {
            name,
            parent: Some((other, _)),
            ..
        } = &self.links[child]
        {
            let cause = format!(
                "the link \"{name}\" has two parent joints, \"{}\" and \"{}\"",
                other.name, joint.name
            );
            return Err(joint.element.fault(
                cause,
                "remove one, since a URDF is a tree and cannot hold a cycle",
            ));
        }
        self.links[child].parent = Some((joint, parent));
        self.links[parent].children.push(child);
        Ok(())
    }

    fn walk(&self) -> Result<Vec<usize>, Diagnostic> {
        let refuse = |links: &[usize], cause: &str, cure: &str| {
            let names: Vec<&str> = links.iter().map(|&link| self.links[link].name).collect();
            Err(self.links[links[links.len() - 1]]
                .element
                .fault(format!("{cause}: {}", names.join(", ")), cure))
        };
        let mut waiting: Vec<usize> = (0..self.links.len())
            .filter(|&link| self.links[link].parent.is_none())
            .collect();
        let roots = waiting.clone();
        let (mut order, mut reached) = (Vec::new(), vec![false; self.links.len()]);
        while let Some(link) = waiting.pop() {
            order.push(link);
            reached[link] = true;
            waiting.extend(self.links[link].children.iter().rev());
        }
        if roots.len() > 1 {
            return refuse(
                &roots,
                "the robot has several root links",
                "join all but one to it with a joint",
            );
        }
        if let Some(lost) = reached.iter().position(|reached| !reached) {
            let cycle =
                crate::figure::cycle_from(lost, |link| Some(self.links[link].parent.as_ref()?.1));
            return refuse(
                &cycle,
                "these links are each other's ancestors, in a cycle",
                "remove one of their joints",
            );
        }
        Ok(order)
    }
}

/// Adds the element's name to `known`. A duplicate is an error.
fn define<'a, T>(
    element: &'a Tag,
    known: &mut HashMap<&'a str, T>,
    value: T,
) -> Result<&'a str, Diagnostic> {
    let name = element.required("name")?;
    if known.insert(name, value).is_none() {
        return Ok(name);
    }
    Err(element.fault_in(
        "name",
        format!("two {}s are called \"{name}\"", element.name()),
        "rename one of the two",
    ))
}
