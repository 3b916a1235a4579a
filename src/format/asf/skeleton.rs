//! The ASF file: its units, its root, its bones and their hierarchy, as they are written.

use std::collections::HashMap;

use glam::{DQuat, DVec3};

use super::words::words;
use crate::figure::MAX_NODES;
use crate::file::{Diagnostic, Source, number};

/// A degree of freedom: one value in a bone's line of the motion.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dof {
    /// A translation along the axis with this index.
    Translation(usize),
    /// A rotation about the axis with this index.
    Rotation(usize),
    Length,
}

#[derive(Default)]
pub(super) struct Bone<'a> {
    pub(super) name: &'a str,
    /// Only the root has one.
    pub(super) position: DVec3,
    pub(super) direction: DVec3,
    pub(super) length: f64,
    /// The Euler angles of the bone's local axes, about X, Y and Z.
    axis: DVec3,
    /// The order in which those angles apply, if it is not X, Y, Z.
    axis_order: Option<[usize; 3]>,
    pub(super) dofs: Vec<Dof>,
    /// The lower and upper limit of each dof.
    pub(super) limits: Vec<f64>,
    pub(super) parent: Option<usize>,
    pub(super) children: Vec<usize>,
}

impl Bone<'_> {
    /// The rotation C, from the bone's own axes to the world's.
    pub(super) fn own_axes(&self, degrees_per_unit: f64) -> DQuat {
        let rotation = |axis: usize| {
            DQuat::from_axis_angle(
                DVec3::AXES[axis],
                (self.axis[axis] * degrees_per_unit).to_radians(),
            )
        };
        let [first, second, third] = self.axis_order.unwrap_or([0, 1, 2]).map(rotation);
        third * second * first
    }
}

pub(super) struct Asf<'a> {
    pub(super) source: &'a Source,
    /// The root comes first.
    pub(super) bones: Vec<Bone<'a>>,
    pub(super) by_name: HashMap<&'a str, usize>,
    /// The factor that converts the file's angles to degrees.
    pub(super) degrees_per_unit: f64,
}

impl<'a> Asf<'a> {
    pub(super) fn parse(source: &'a Source) -> Result<Self, Diagnostic> {
        let dofs = [0, 1, 2]
            .map(Dof::Translation)
            .into_iter()
            .chain([0, 1, 2].map(Dof::Rotation))
            .collect();
        let root = Bone {
            name: "root",
            dofs,
            ..Bone::default()
        };
        let mut asf = Self {
            source,
            bones: vec![root],
            by_name: HashMap::from([("root", 0)]),
            degrees_per_unit: 1.0,
        };
        let (mut section, mut has_root) = (String::new(), false);
        let (mut open, mut families) = (None, Vec::new());
        for line in source.text.lines() {
            let mut words: Vec<&str> = words(line).collect();
            if words.first().is_some_and(|word| word.starts_with(':')) {
                section = words.remove(0).to_ascii_lowercase();
                has_root |= matches!(section.as_str(), ":root" | ":bonedata");
            }
            let Some((first, rest)) = words.split_first() else {
                continue;
            };
            match (section.as_str(), first.to_ascii_lowercase().as_str()) {
                (":units", "angle") => {
                    let is_radians = rest
                        .first()
                        .is_some_and(|unit| unit.to_ascii_lowercase().starts_with("rad"));
                    asf.degrees_per_unit = if is_radians { 1f64.to_degrees() } else { 1.0 };
                }
                (":root", _) => asf.root_line(first, rest)?,
                (":bonedata", "begin") => {
                    asf.close_bone(open.replace((*first, Bone::default())))?
                }
                (":bonedata", "end") => asf.close_bone(open.take())?,
                (":bonedata", _) => {
                    let (_, bone) = open.get_or_insert_with(|| (*first, Bone::default()));
                    asf.bone_line(bone, &words)?;
                }
                (":hierarchy", "begin" | "end") if rest.is_empty() => {}
                (":hierarchy", _) => families.push(words),
                _ => {}
            }
        }
        asf.close_bone(open)?;
        if !has_root {
            return Err(source.at(
                0..0,
                "there is no :root and no :bonedata",
                "name an ASF skeleton",
            ));
        }
        families.iter().try_for_each(|family| asf.link(family))?;
        Ok(asf)
    }

    fn root_line(&mut self, keyword: &str, rest: &[&str]) -> Result<(), Diagnostic> {
        match keyword.to_ascii_lowercase().as_str() {
            "order" => self.bones[0].dofs = self.dofs(rest)?,
            "axis" => self.bones[0].axis_order = self.axis_order(rest.first())?,
            "position" => self.bones[0].position = self.numbers(keyword, rest)?.into(),
            "orientation" => self.bones[0].axis = self.numbers(keyword, rest)?.into(),
            _ => {}
        }
        Ok(())
    }

    fn bone_line(&self, bone: &mut Bone<'a>, words: &[&'a str]) -> Result<(), Diagnostic> {
        let (keyword, rest) = (words[0], &words[1..]);
        match keyword.to_ascii_lowercase().as_str() {
            "name" => bone.name = rest.first().unwrap_or(&""),
            "direction" => bone.direction = self.numbers(keyword, rest)?.into(),
            "length" => [bone.length] = self.numbers(keyword, rest)?,
            "axis" => {
                (bone.axis, bone.axis_order) = (
                    self.numbers(keyword, rest)?.into(),
                    self.axis_order(rest.get(3))?,
                )
            }
            "dof" => bone.dofs = self.dofs(rest)?,
            "limits" => bone.limits = self.limits(rest)?,
            _ if number::limit(keyword).is_some() && !bone.limits.is_empty() => {
                bone.limits.extend(self.limits(words)?)
            }
            _ => {}
        }
        Ok(())
    }

    /// Adds the bone that began at the word `begin`.
    fn close_bone(&mut self, open: Option<(&str, Bone<'a>)>) -> Result<(), Diagnostic> {
        let Some((begin, bone)) = open else {
            return Ok(());
        };
        if bone.name.is_empty() {
            return Err(self.source.about(
                begin,
                "this bone has no name",
                "give it a line such as: name femur",
            ));
        }
        if self.bones.len() == MAX_NODES {
            return Err(self.source.about(
                begin,
                "the skeleton exceeds the limit of 1,000,000 nodes",
                "split it",
            ));
        }
        if self.by_name.insert(bone.name, self.bones.len()).is_some() {
            let cause = format!("the bone \"{}\" is defined twice", bone.name);
            return Err(self.source.about(bone.name, cause, "rename one of the two"));
        }
        self.bones.push(bone);
        Ok(())
    }

    /// The bone called `name`. Only the root's name is a keyword, and so matches in any case.
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.by_name
            .get(name)
            .copied()
            .or(name.eq_ignore_ascii_case("root").then_some(0))
    }

    /// Reads a line of the hierarchy: a parent, then its children.
    fn link(&mut self, family: &[&str]) -> Result<(), Diagnostic> {
        let source = self.source;
        let find = |asf: &Self, name: &str| {
            let cause = || format!("the bone \"{name}\" is not defined");
            asf.find(name).ok_or_else(|| {
                source.about(name, cause(), "add it to :bonedata, or correct the name")
            })
        };
        let parent = find(self, family[0])?;
        for name in &family[1..] {
            let child = find(self, name)?;
            let cause = match self.bones[child].parent.replace(parent) {
                _ if child == 0 => format!("\"{name}\" hangs from \"{}\", in a cycle", family[0]),
                Some(same) if same == parent => continue,
                Some(other) => format!(
                    "the bone \"{name}\" has two parents, \"{}\" and \"{}\"",
                    self.bones[other].name, family[0]
                ),
                None => {
                    self.bones[parent].children.push(child);
                    continue;
                }
            };
            return Err(source.about(name, cause, "remove it from this line"));
        }
        Ok(())
    }

    fn numbers<const N: usize>(
        &self,
        keyword: &str,
        words: &[&str],
    ) -> Result<[f64; N], Diagnostic> {
        let mut numbers = [0.0; N];
        for (index, value) in numbers.iter_mut().enumerate() {
            let cure = || format!("give {keyword} {N} finite numbers");
            let word = words.get(index).ok_or_else(|| {
                self.source
                    .about(keyword, format!("{keyword} lacks a number"), cure())
            })?;
            *value = number::finite(word).ok_or_else(|| {
                self.source
                    .about(word, format!("\"{word}\" is not a finite number"), cure())
            })?;
        }
        Ok(numbers)
    }

    fn limits(&self, words: &[&str]) -> Result<Vec<f64>, Diagnostic> {
        let limit = |word: &&str| {
            let parsed = number::limit(word);
            parsed.ok_or_else(|| {
                self.source.about(
                    word,
                    format!("\"{word}\" is not a limit"),
                    "use a number, -inf or inf",
                )
            })
        };
        words.iter().map(limit).collect()
    }

    fn dofs(&self, words: &[&str]) -> Result<Vec<Dof>, Diagnostic> {
        let dof = |word: &&str| match *word.to_ascii_lowercase().as_bytes() {
            [b't', axis @ b'x'..=b'z'] => Ok(Dof::Translation((axis - b'x').into())),
            [b'r', axis @ b'x'..=b'z'] => Ok(Dof::Rotation((axis - b'x').into())),
            [b'l'] => Ok(Dof::Length),
            _ => Err(self.source.about(
                word,
                format!("\"{word}\" is not a dof"),
                "use tx, ty, tz, rx, ry, rz or l",
            )),
        };
        words.iter().map(dof).collect()
    }

    fn axis_order(&self, word: Option<&&str>) -> Result<Option<[usize; 3]>, Diagnostic> {
        let Some(word) = word else { return Ok(None) };
        let order: Vec<usize> = word
            .to_ascii_lowercase()
            .chars()
            .filter_map(|letter| "xyz".find(letter))
            .collect();
        match order[..] {
            [a, b, c] if word.len() == 3 && a != b && b != c && c != a => Ok(Some([a, b, c])),
            _ => Err(self.source.about(
                word,
                format!("\"{word}\" is not an order of axes"),
                "use X, Y and Z once each",
            )),
        }
    }
}
