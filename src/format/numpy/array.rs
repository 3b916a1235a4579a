//! One array: a short header, which is a Python dictionary, and then its items.

use glam::DVec3;

use crate::file::{self, Diagnostic, number};
use crate::format::log::Place;
use crate::format::unsupported::SAVE_ARRAYS;

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) struct Array {
    pub(super) shape: Vec<usize>,
    /// NumPy's letter for the type: `f`, `i`, `u`, `b`, `U` or `S`.
    kind: char,
    item_bytes: usize,
    is_big_endian: bool,
    /// Whether the first index changes fastest, as in Fortran.
    is_column_major: bool,
    bytes: Vec<u8>,
    /// Where the items start among the bytes.
    start: usize,
}

impl Array {
    pub(super) fn parse(bytes: Vec<u8>, place: Place<'_>) -> Result<Self, Diagnostic> {
        let broken = |cause: &str| {
            place(
                cause.to_owned(),
                "check that the file is whole, or save it again".to_owned(),
            )
        };
        let (header, start) =
            header(&bytes).ok_or_else(|| broken("it does not start as a NumPy array does"))?;
        let no_header = || broken("the header of the array cannot be read");
        let descr = field(&header, "descr")
            .ok_or_else(no_header)?
            .trim_start_matches(['\'', '"'])
            .split(['\'', '"'])
            .next()
            .unwrap_or_default();
        let mut letters = descr.trim_start_matches(['<', '>', '|', '=']).chars();
        let (kind, item_bytes) = match (
            letters.next(),
            letters.as_str().parse::<u16>().map(usize::from),
        ) {
            (Some('O'), _) => {
                return Err(place(
                    "it holds Python objects, and a pickle is never run".to_owned(),
                    SAVE_ARRAYS.to_owned(),
                ));
            }
            (Some(kind @ 'f'), Ok(size @ (2 | 4 | 8)))
            | (Some(kind @ ('i' | 'u' | 'b')), Ok(size @ (1 | 2 | 4 | 8))) => (kind, size),
            (Some(kind @ ('U' | 'S')), Ok(letters)) => {
                (kind, if kind == 'U' { 4 * letters } else { letters })
            }
            (Some('['), _) => {
                return Err(place(
                    "its items have named fields".to_owned(),
                    "save one field, or pandas' .to_numpy()".to_owned(),
                ));
            }
            _ => {
                let cause = format!(
                    "its type, {}, is not plain numbers or text",
                    &descr[..descr.floor_char_boundary(40)]
                );
                return Err(place(cause, "save it with .astype(float)".to_owned()));
            }
        };
        let shape = field(&header, "shape")
            .and_then(shape)
            .ok_or_else(no_header)?;
        let needed = shape
            .iter()
            .try_fold(item_bytes.max(1), |all, &side| all.checked_mul(side.max(1)));
        if shape.contains(&0) {
            return Err(broken("the array is empty"));
        }
        if needed.is_none_or(|needed| needed > bytes.len() - start) {
            return Err(broken("the array is cut short"));
        }
        let is_column_major =
            field(&header, "fortran_order").is_some_and(|value| value.starts_with("True"));
        Ok(Self {
            shape,
            kind,
            item_bytes,
            is_big_endian: descr.starts_with('>'),
            is_column_major,
            bytes,
            start,
        })
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self.kind, 'U' | 'S')
    }

    pub(super) fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// The shape as NumPy prints it.
    pub(super) fn shape_text(&self) -> String {
        let sides: Vec<String> = self.shape.iter().map(usize::to_string).collect();
        format!(
            "({}{})",
            sides.join(", "),
            if sides.len() == 1 { "," } else { "" }
        )
    }

    /// The bytes of the item at `index`, which counts with the last axis changing fastest.
    fn item(&self, mut index: usize) -> &[u8] {
        if self.is_column_major {
            let mut rest = index;
            index = self.shape.iter().rev().fold(0, |flat, side| {
                let own = rest % side;
                rest /= side;
                flat * side + own
            });
        }
        &self.bytes[self.start + index * self.item_bytes..][..self.item_bytes]
    }

    /// Up to eight `bytes` as an unsigned number.
    fn bits(&self, bytes: &[u8]) -> u64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian {
            bytes.iter().fold(0, append)
        } else {
            bytes.iter().rfold(0, append)
        }
    }

    /// The number at `index`, or NaN if it is not finite as an `f32`. The array must not be text.
    pub(super) fn number(&self, index: usize) -> f64 {
        let (bits, unused) = (self.bits(self.item(index)), 64 - 8 * self.item_bytes);
        let value = match (self.kind, self.item_bytes) {
            ('f', 8) => f64::from_bits(bits),
            ('f', 4) => f32::from_bits(bits as u32).into(),
            ('f', _) => half(bits as u16),
            ('i', _) => ((bits << unused) as i64 >> unused) as f64,
            _ => bits as f64,
        };
        if number::fits(value) { value } else { f64::NAN }
    }

    /// The three numbers from `3 * index` on.
    pub(super) fn vector(&self, index: usize) -> DVec3 {
        DVec3::from([0, 1, 2].map(|axis| self.number(3 * index + axis)))
    }

    /// The item at `index` as text, without the zeros that pad it.
    pub(super) fn text(&self, index: usize) -> String {
        let item = self.item(index);
        let text = match self.kind {
            'U' => item
                .chunks(4)
                .filter_map(|letter| char::from_u32(self.bits(letter) as u32))
                .collect(),
            'S' => file::decode(item.to_vec()),
            _ => self.number(index).to_string(),
        };
        text.trim_end_matches('\0').to_owned()
    }
}

/// The shape of the array that starts with `bytes`, if it is one of floats.
pub(super) fn shape_of_floats(bytes: &[u8]) -> Option<Vec<usize>> {
    let (header, _) = header(bytes)?;
    field(&header, "descr")?
        .trim_start_matches(['\'', '"', '<', '>', '='])
        .strip_prefix('f')?;
    shape(field(&header, "shape")?)
}

/// The text of the header, and the offset after it.
fn header(bytes: &[u8]) -> Option<(String, usize)> {
    let ([version, _], rest) = bytes.strip_prefix(MAGIC)?.split_first_chunk()?;
    let (length, rest) = match version {
        1 => rest
            .split_first_chunk()
            .map(|(length, rest)| (u32::from(u16::from_le_bytes(*length)), rest))?,
        _ => rest
            .split_first_chunk()
            .map(|(length, rest)| (u32::from_le_bytes(*length), rest))?,
    };
    let (header, items) = rest.split_at_checked(length as usize)?;
    Some((file::decode(header.to_vec()), bytes.len() - items.len()))
}

/// The rest of the header from the value of `key` on.
fn field<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    Some(header.split_once(key)?.1.split_once(':')?.1.trim_start())
}

fn shape(text: &str) -> Option<Vec<usize>> {
    let sides = text
        .strip_prefix('(')?
        .split_once(')')?
        .0
        .split(',')
        .map(str::trim)
        .filter(|side| !side.is_empty());
    // Python 2 wrote an L after a long number.
    sides
        .take(64)
        .map(|side| side.trim_end_matches('L').parse().ok())
        .collect()
}

/// The value of a half-precision float.
fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (
        i32::from(bits >> 10 & 0x1f),
        f64::from(bits & 0x3ff) / 1024.0,
    );
    let size = match exponent {
        0 => fraction * 2f64.powi(-14),
        31 => f64::NAN,
        _ => (1.0 + fraction) * 2f64.powi(exponent - 15),
    };
    if bits >> 15 == 1 { -size } else { size }
}
