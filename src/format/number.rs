//! Numbers as text files spell them.

/// A number that survives narrowing to the stack's `f32`.
pub(super) fn finite(token: &str) -> Option<f64> {
    fast_float2::parse(token).ok().filter(|&value| fits(value))
}

/// A recorded value, in which a comma is a decimal point. All that are not finite give NaN.
pub(super) fn recorded(token: impl AsRef<[u8]>) -> Option<f64> {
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

fn fits(value: f64) -> bool {
    (value as f32).is_finite()
}

/// Whether `token` is one of `-nan(ind)`, `1.#QNAN`, `-1.#INF00` and their kin.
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

/// What follows `word`, if `text` starts with it in any case.
pub(super) fn strip_word<'a>(text: &'a [u8], word: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(word.len())?;
    start.eq_ignore_ascii_case(word).then_some(rest)
}

/// The value and the length of the plain decimal, such as `-12.345`, that `text` starts with.
/// It gives up on any other spelling, and near the end of `text`.
///
/// Captures hold millions of these. With at most 15 digits, the digits and the power of ten are
/// both exact in an `f64`, so their quotient is the correctly rounded value.
#[inline]
pub(super) fn plain_decimal(text: &[u8]) -> Option<(f64, usize)> {
    const POWERS: [f64; 9] = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];
    let text: &[u8; 20] = text.first_chunk()?;
    let sign = usize::from(text[0] == b'-');
    let (whole, places) = leading_digits(*text[sign..].first_chunk()?);
    let mut end = sign + places;
    let (mut fraction, mut decimals) = (0.0, 0);
    if text[end] == b'.' {
        (fraction, decimals) = leading_digits(*text[end + 1..].first_chunk()?);
        end += 1 + decimals;
    }
    let value = (whole * POWERS[decimals] + fraction) / POWERS[decimals] * [1.0, -1.0][sign];
    (text[end].is_ascii_whitespace() && (1..=15).contains(&(places + decimals)))
        .then_some((value, end))
}

/// The value and the count of the digits that `bytes` start with. All eight are handled at once in
/// one integer, since a loop's end would be mispredicted for almost every number.
#[inline]
fn leading_digits(bytes: [u8; 8]) -> (f64, usize) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let digits = u64::from_le_bytes(bytes) ^ (EACH * u64::from(b'0'));
    // A byte above 9 has its top bit set, either already or once 118 is added.
    let others = (digits | digits.wrapping_add(EACH * 118)) & (EACH << 7);
    let count = others.trailing_zeros() / 8;
    // Pad with leading zeros, then merge neighbours into twos, fours and the eight.
    let ones = digits.unbounded_shl(64 - 8 * count);
    let twos = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos * 100 + (twos >> 16)) & 0x0000_ffff_0000_ffff;
    let eight = fours as u32 * 10_000 + (fours >> 32) as u32;
    (eight.into(), count as usize)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn plain_decimals_equal_the_standard_parser(text in "-?[0-9]{1,7}(\\.[0-9]{0,8})?") {
            let want: f64 = text.parse().unwrap();
            prop_assert_eq!(super::plain_decimal(format!("{text:20}").as_bytes()), Some((want, text.len())));
        }
    }
}
