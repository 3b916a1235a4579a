//! Reads a field as a number, a vector, a string, a choice or a path.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use toml_edit::Value;

use super::field::Field;
use super::{Result, hints};
use crate::clip::Easing;
use crate::figure::{AngleUnit, Direction, UnknownName};
use crate::file::{self, number};
use crate::format::demo_name;

impl<'a> Field<'a> {
    pub(super) fn as_text(self) -> Option<&'a str> {
        self.value()?.as_str()
    }

    pub(super) fn text(self) -> Result<&'a str> {
        self.as_text()
            .ok_or_else(|| self.expected("a text", "\"quotes\""))
    }

    pub(super) fn boolean(self) -> Result<bool> {
        let value = self.value().and_then(Value::as_bool);
        value.ok_or_else(|| self.expected("true or false", &format!("{} = true", self.key)))
    }

    /// A number that is still finite as an `f32`, the precision of the matrix stack.
    pub(super) fn number(self) -> Result<f64> {
        let number = match self.value() {
            Some(Value::Integer(whole)) => *whole.value() as f64,
            Some(Value::Float(number)) => *number.value(),
            _ if self.as_text().is_some_and(hints::is_sum) => {
                return Err(self.fault("needs a number here", hints::NO_SUMS));
            }
            _ => return Err(self.expected("a number", "1.5")),
        };
        if number::fits(number) {
            Ok(number)
        } else {
            let cure = "use numbers below 1e38; for no limit, leave it out";
            Err(self.fault("has a number that is not finite", cure))
        }
    }

    pub(super) fn float(self) -> Result<f32> {
        Ok(self.number()? as f32)
    }

    fn number_that(self, fits: impl Fn(f64) -> bool, wanted: &str) -> Result<f64> {
        match self.number()? {
            number if fits(number) => Ok(number),
            number => Err(self.fault(&format!("cannot be {number}"), format!("use {wanted}"))),
        }
    }

    pub(super) fn within(self, range: RangeInclusive<f32>) -> Result<f32> {
        let wanted = format!("a number from {} to {}", range.start(), range.end());
        Ok(self.number_that(|number| range.contains(&(number as f32)), &wanted)? as f32)
    }

    pub(super) fn not_negative(self) -> Result<f64> {
        self.number_that(|number| number >= 0.0, "0 or more")
    }

    pub(super) fn positive(self) -> Result<f32> {
        Ok(self.exact_positive()? as f32)
    }

    pub(super) fn exact_positive(self) -> Result<f64> {
        self.number_that(|number| number as f32 > 0.0, "a number above 0")
    }

    /// A phase. Larger numbers are refused, since they are likely to be degrees or frames.
    pub(super) fn fraction_of_cycle(self) -> Result<f64> {
        let wanted = "a fraction of the cycle from -1 to 1, such as 0.5 for half of it";
        self.number_that(|number| number.abs() <= 1.0, wanted)
    }

    /// A frame rate.
    pub(super) fn rate(self) -> Result<f64> {
        self.number_that(number::is_rate, "a rate above 0, up to 1,000,000")
    }

    pub(super) fn whole(self, range: RangeInclusive<u32>) -> Result<u32> {
        let (least, most) = (f64::from(*range.start()), f64::from(*range.end()));
        let fits = |number: f64| number.fract() == 0.0 && (least..=most).contains(&number);
        let wanted = format!("a whole number from {least} to the limit of {most}");
        Ok(self.number_that(fits, &wanted)? as u32)
    }

    /// A list of exactly `N` items. `example` shows what they are.
    pub(super) fn items<const N: usize>(self, example: &str) -> Result<[Self; N]> {
        let items = self.as_list().and_then(|items| items.try_into().ok());
        items.ok_or_else(|| self.expected(&format!("a list of {N}"), example))
    }

    pub(super) fn numbers<const N: usize>(self, example: &str) -> Result<[f64; N]> {
        let mut numbers = [0.0; N];
        for (number, item) in numbers.iter_mut().zip(self.items::<N>(example)?) {
            *number = item.number()?;
        }
        Ok(numbers)
    }

    /// A list of `N` items, or a single item that is repeated `N` times.
    pub(super) fn spread<const N: usize, T: Copy + Default>(
        self,
        example: &str,
        read: impl Fn(Self) -> Result<T>,
    ) -> Result<[T; N]> {
        if self.as_list().is_none() {
            return Ok([read(self)?; N]);
        }
        let mut values = [T::default(); N];
        for (value, item) in values.iter_mut().zip(self.items::<N>(example)?) {
            *value = read(item)?;
        }
        Ok(values)
    }

    pub(super) fn exact_vector(self) -> Result<DVec3> {
        self.numbers("[x, y, z]").map(DVec3::from)
    }

    pub(super) fn vector(self) -> Result<Vec3> {
        Ok(self.exact_vector()?.as_vec3())
    }

    /// A vector, or one number for all three axes.
    pub(super) fn factors(self) -> Result<Vec3> {
        self.spread("[x, y, z]", Self::float).map(Vec3::from)
    }

    pub(super) fn direction(self) -> Result<Vec3> {
        match self.vector()? {
            Vec3::ZERO => Err(self.fault("has no direction", "use a vector that is not zero")),
            direction => Ok(direction),
        }
    }

    pub(super) fn named_axis(self) -> Result<Direction> {
        self.text()?
            .parse()
            .map_err(|unknown| self.unknown(unknown))
    }

    pub(super) fn choice<T: Clone>(self, choices: &[(&str, T)]) -> Result<T> {
        let names = || choices.iter().map(|&(name, _)| name);
        let text = self.as_text().ok_or_else(|| {
            let quoted: Vec<String> = names().map(|name| format!("\"{name}\"")).collect();
            self.fault(
                "needs a word in quotes here",
                format!("choose from {}", quoted.join(", ")),
            )
        })?;
        let chosen = choices.iter().find(|(name, _)| *name == text);
        chosen.map(|(_, value)| value.clone()).ok_or_else(|| {
            let UnknownName { cause, cure } = UnknownName::among(self.key, text, names());
            self.error(cause, hints::word(text, names()).unwrap_or(cure))
        })
    }

    pub(super) fn easing(self) -> Result<Easing> {
        // In a list of keys, the field's own key is a channel's name.
        let mut field = self;
        field.key = "easing";
        field.choice(&Easing::NAMED)
    }

    pub(super) fn angle_unit(self) -> Result<AngleUnit> {
        self.choice(&AngleUnit::NAMED)
    }

    /// A path, relative to the rig's folder.
    pub(super) fn path(self) -> Result<PathBuf> {
        let text = self.text()?;
        Ok(match demo_name(Path::new(text)) {
            Some(_) => text.into(),
            None => file::folder_of(&self.source.path).join(text),
        })
    }
}
