//! Decodes the two messages that are read, from CDR: each number is aligned to its own size.

/// The time in a message's header, in nanoseconds.
type Sent = i64;

pub(super) struct JointState<'a> {
    pub(super) sent: Sent,
    pub(super) names: Vec<&'a str>,
    pub(super) positions: Vec<f64>,
}

pub(super) struct Transform<'a> {
    pub(super) sent: Sent,
    pub(super) parent: &'a str,
    pub(super) child: &'a str,
    /// A position, and a quaternion with w last.
    pub(super) pose: [f64; 7],
}

/// A `sensor_msgs/msg/JointState`, without the velocities and efforts that end it.
pub(super) fn joint_state(message: &[u8]) -> Option<JointState<'_>> {
    let mut cdr = Cdr::new(message)?;
    let (sent, _) = cdr.header()?;
    Some(JointState {
        sent,
        names: cdr.list(Cdr::text)?,
        positions: cdr.list(Cdr::float)?,
    })
}

/// A `tf2_msgs/msg/TFMessage`.
pub(super) fn transforms(message: &[u8]) -> Option<Vec<Transform<'_>>> {
    Cdr::new(message)?.list(|cdr| {
        let ((sent, parent), child, mut pose) = (cdr.header()?, cdr.text()?, [0.0; 7]);
        for number in &mut pose {
            *number = cdr.float()?;
        }
        Some(Transform {
            sent,
            parent,
            child,
            pose,
        })
    })
}

struct Cdr<'a> {
    bytes: &'a [u8],
    at: usize,
    is_little_endian: bool,
}

impl<'a> Cdr<'a> {
    fn new(message: &'a [u8]) -> Option<Self> {
        match message.split_first_chunk()? {
            ([0, order @ (0 | 1), _, _], bytes) => Some(Self {
                bytes,
                at: 0,
                is_little_endian: *order == 1,
            }),
            _ => None,
        }
    }

    /// The bytes of a number, the least significant first.
    fn number<const N: usize>(&mut self) -> Option<[u8; N]> {
        let start = self.at.next_multiple_of(N);
        let mut bytes = *self.bytes.get(start..)?.first_chunk::<N>()?;
        if !self.is_little_endian {
            bytes.reverse();
        }
        self.at = start + N;
        Some(bytes)
    }

    fn count(&mut self) -> Option<u32> {
        self.number().map(u32::from_le_bytes)
    }

    fn float(&mut self) -> Option<f64> {
        self.number().map(f64::from_le_bytes)
    }

    fn text(&mut self) -> Option<&'a str> {
        let length = self.count()? as usize;
        let text = self.bytes[self.at..].get(..length)?;
        self.at += length;
        Some(str::from_utf8(text).ok()?.trim_end_matches('\0'))
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.count()?).map(|_| item(self)).collect()
    }

    /// The stamp and the frame.
    fn header(&mut self) -> Option<(Sent, &'a str)> {
        let (seconds, nanoseconds) = (self.number().map(i32::from_le_bytes)?, self.count()?);
        Some((
            i64::from(seconds) * 1_000_000_000 + i64::from(nanoseconds),
            self.text()?,
        ))
    }
}
