//! Names and numbers as text for a terminal.

/// `text` with its control characters escaped, so that a name cannot start a new line or send a
/// command to the terminal.
pub fn escaped(text: &str) -> String {
    let shown = |letter: char| {
        if letter.is_control() {
            letter.escape_default().to_string()
        } else {
            letter.to_string()
        }
    };
    text.chars().map(shown).collect()
}

/// `1 joint`, or `2 joints`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// At most three decimals.
pub fn short(value: f64) -> String {
    rounded(value, 3)
}

/// `value` with at most so many `decimals`.
pub fn rounded(value: f64, decimals: usize) -> String {
    let scale = 10f64.powi(decimals as i32);
    ((value * scale).round() / scale + 0.0).to_string()
}

/// The decimals that the lengths of a figure of this `size` need: three, or for a small figure
/// enough for three significant digits.
pub fn decimals_for(size: f64) -> usize {
    if size > 0.0 {
        (2.0 - size.log10().floor()).max(3.0) as usize
    } else {
        3
    }
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text
        .trim()
        .parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0);
    seconds.ok_or("write the seconds as a number from 0 up, such as 1.25")
}
