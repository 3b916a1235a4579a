//! Parses numbers in text files.

/// Parses a number that is still finite as an `f32`, the precision of the matrix stack.
pub(crate) fn finite(token: &str) -> Option<f64> {
    fast_float2::parse(token).ok().filter(|&value| fits(value))
}

/// Parses a limit, which may be infinite: `inf`, or Windows's `1.#INF`.
pub(crate) fn limit(token: &str) -> Option<f64> {
    let token = token.to_ascii_lowercase().replace("1.#inf", "inf");
    token.parse().ok().filter(|limit: &f64| !limit.is_nan())
}

/// Parses a recorded value, and accepts a decimal comma. Any value that is not finite becomes NaN.
pub(crate) fn recorded(token: impl AsRef<[u8]>) -> Option<f64> {
    let token = token.as_ref();
    let parsed = fast_float2::parse(token).or_else(|_| {
        let point = |&byte: &u8| if byte == b',' { b'.' } else { byte };
        fast_float2::parse(token.iter().map(point).collect::<Vec<u8>>())
    });
    match parsed {
        Ok(value) => Some(if fits(value) { value } else { f64::NAN }),
        Err(_) => is_windows_nan(token).then_some(f64::NAN),
    }
}

/// The length of the first number in `word`. Columns of a fixed width can leave no space before a
/// minus sign, so `0-3.5` is two numbers.
pub(crate) fn first_length(word: &[u8]) -> usize {
    let is_seam = |pair: &[u8]| matches!(pair, [b'0'..=b'9' | b'.', b'-']);
    word.windows(2)
        .position(is_seam)
        .map_or(word.len(), |at| at + 1)
}

/// Whether `word` is several numbers.
pub(crate) fn is_glued(word: &str) -> bool {
    first_length(word.as_bytes()) < word.len()
}

/// The numbers in `word`, split as by [`first_length`].
pub(crate) fn unglued(mut word: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let first;
        (first, word) = word.split_at(first_length(word.as_bytes()));
        Some(first).filter(|first| !first.is_empty())
    })
}

/// Whether `value` is still finite as an `f32`.
pub(crate) fn fits(value: f64) -> bool {
    (value as f32).is_finite()
}

/// Whether `fps` is a valid frame rate for a clip.
pub(crate) fn is_rate(fps: f64) -> bool {
    (1e-6..=1e6).contains(&fps)
}

/// Whether `token` is a non-finite value as Windows prints it: `-nan(ind)`, `1.#QNAN`, `-1.#INF00`.
fn is_windows_nan(token: &[u8]) -> bool {
    let unsigned = match token {
        [b'+' | b'-', rest @ ..] => rest,
        _ => token,
    };
    let starts = [b"1.#".as_slice(), b"1,#", b"nan("];
    starts
        .iter()
        .any(|start| strip_word(unsigned, start).is_some())
}

/// Strips the prefix `word` from `text`, ignoring case.
pub(crate) fn strip_word<'a>(text: &'a [u8], word: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

/// The value and the length of the plain decimal, such as `-12.345`, that `text` starts with.
///
/// Captures hold millions of these. With at most 15 digits, the digits and the power of ten are
/// both exact in an `f64`, so their quotient is the correctly rounded value.
#[inline]
pub(crate) fn plain_decimal(text: &[u8]) -> Option<(f64, usize)> {
    const POWERS: [f64; 16] = [
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
    ];
    let mut digits = 0i64;
    let mut take_digits = |mut at: usize| {
        while let Some(byte @ b'0'..=b'9') = text.get(at) {
            digits = digits.wrapping_mul(10).wrapping_add(i64::from(byte - b'0'));
            at += 1;
        }
        at
    };
    let sign = usize::from(text.first() == Some(&b'-'));
    let point = take_digits(sign);
    let (end, decimals) = if text.get(point) == Some(&b'.') {
        let end = take_digits(point + 1);
        (end, end - point - 1)
    } else {
        (point, 0)
    };
    let is_whole_token = text.get(end).is_none_or(u8::is_ascii_whitespace);
    (is_whole_token && (1..POWERS.len()).contains(&(point - sign + decimals)))
        .then(|| (digits as f64 / POWERS[decimals] * [1.0, -1.0][sign], end))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn plain_decimals_equal_the_standard_parser(text in "-?[0-9]{1,6}(\\.[0-9]{0,9})?") {
            let want: f64 = text.parse().unwrap();
            prop_assert_eq!(super::plain_decimal(text.as_bytes()), Some((want, text.len())));
        }
    }
}
