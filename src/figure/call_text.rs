//! The traversal's calls as people read them: `rotate(30, 1, 0, 0)`.

use std::fmt;

use super::{Call, Step, Transform};

impl Call {
    /// `push`, `translate`, `rotate`, `scale`, `multiply`, `draw` or `pop`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Push => "push",
            Self::Transform(Transform::Translate(_)) => "translate",
            Self::Transform(Transform::Rotate(..)) => "rotate",
            Self::Transform(Transform::Scale(_)) => "scale",
            Self::Transform(Transform::Multiply(_)) => "multiply",
            Self::Draw => "draw",
            Self::Pop => "pop",
        }
    }

    /// The numbers that the call's OpenGL namesake takes, in its order.
    pub fn arguments(self) -> Vec<f32> {
        let numbers = match self {
            Self::Transform(Transform::Translate(vector) | Transform::Scale(vector)) => {
                &vector.to_array()[..]
            }
            Self::Transform(Transform::Rotate(degrees, axis)) => &[degrees, axis.x, axis.y, axis.z],
            Self::Transform(Transform::Multiply(matrix)) => &matrix.to_cols_array(),
            Self::Push | Self::Draw | Self::Pop => &[],
        };
        // Adding 0 turns -0 into 0.
        numbers.iter().map(|number| number + 0.0).collect()
    }
}

impl fmt::Display for Call {
    /// A precision, as in `{:.3}`, is the most decimals to show.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = |number: f32| match out.precision() {
            Some(decimals) => format!("{number:.decimals$}").parse().unwrap_or(number) + 0.0,
            None => number,
        };
        let numbers: Vec<String> = self
            .arguments()
            .into_iter()
            .map(|number| rounded(number).to_string())
            .collect();
        out.write_str(self.name())?;
        if numbers.is_empty() {
            Ok(())
        } else {
            write!(out, "({})", numbers.join(", "))
        }
    }
}

impl Step<'_> {
    /// How many pushes are open around the call, which is how far a listing indents it.
    pub fn indent(&self) -> usize {
        self.stack.depth() - 1 - usize::from(self.call == Call::Push)
    }
}
