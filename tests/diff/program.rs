//! A student's traversal, on plain arrays, with a switch for each mistake.

/// Indexed by row, and then by column.
pub type Matrix = [[f64; 4]; 4];

#[derive(Clone, Copy, Debug)]
pub enum Call {
    Translate([f64; 3]),
    Rotate(f64, [f64; 3]),
    Scale([f64; 3]),
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    /// Each call, and whether it comes from a channel.
    pub calls: Vec<(Call, bool)>,
    /// The offset and the size of its shape.
    pub shape: Option<([f64; 3], [f64; 3])>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bug {
    SwapsFirstAndLast,
    OffsetLast,
    ReversesCalls,
    ReversesRotations,
    CyclesRotations,
    SwapsFirstRotations,
    DegreesAsRadians,
    ChannelDegreesAsRadians,
    RadiansAsDegrees,
    ChannelRadiansAsDegrees,
    NegatesLastAngle,
    NegatesAngles,
    NegatesAnglesAboutY,
    NegatesFirstTranslation,
    NegatesTranslations,
    PrintsRowMajor,
    TransposesWorld,
    TransposesLocal,
    TransposesRotation,
    LocalTimesParent,
    PremultipliesCalls,
    SkipsPop,
    SkipsPushAndPop,
    StartsFromPreviousNode,
    SkipsShapePop,
    LeaksSize,
    LeaksOffsetAndSize,
    BakesSize,
    LeaksSizeToSiblings,
}

pub fn identity() -> Matrix {
    matrix(Call::Scale([1.0; 3]))
}

fn from_cells(cell: impl Fn(usize, usize) -> f64) -> Matrix {
    std::array::from_fn(|row| std::array::from_fn(|column| cell(row, column)))
}

pub fn multiply(a: Matrix, b: Matrix) -> Matrix {
    from_cells(|row, column| (0..4).map(|k| a[row][k] * b[k][column]).sum())
}

/// Transposes the upper left `size` rows and columns.
fn transposed(m: Matrix, size: usize) -> Matrix {
    from_cells(|row, column| {
        if row.max(column) < size {
            m[column][row]
        } else {
            m[row][column]
        }
    })
}

/// As on the manual pages of `glTranslate`, `glRotate` and `glScale`.
#[rustfmt::skip]
pub fn matrix(call: Call) -> Matrix {
    let [a, b, c] = match call {
        Call::Translate([x, y, z]) => [[1.0, 0.0, 0.0, x], [0.0, 1.0, 0.0, y], [0.0, 0.0, 1.0, z]],
        Call::Scale([x, y, z]) => [[x, 0.0, 0.0, 0.0], [0.0, y, 0.0, 0.0], [0.0, 0.0, z, 0.0]],
        Call::Rotate(degrees, axis) => {
            let length = axis.iter().map(|own| own * own).sum::<f64>().sqrt();
            let ([x, y, z], (s, c)) = (axis.map(|own| own / length), degrees.to_radians().sin_cos());
            let k = 1.0 - c;
            [
                [x * x * k + c, x * y * k - z * s, x * z * k + y * s, 0.0],
                [y * x * k + z * s, y * y * k + c, y * z * k - x * s, 0.0],
                [x * z * k - y * s, y * z * k + x * s, z * z * k + c, 0.0],
            ]
        }
    };
    [a, b, c, [0.0, 0.0, 0.0, 1.0]]
}

fn calls_with(bug: Option<Bug>, node: &Node) -> Vec<Call> {
    let mut calls: Vec<Call> = node.calls.iter().map(|own| own.0).collect();
    let count = calls.len();
    let (turns, others): (Vec<usize>, Vec<usize>) =
        (0..count).partition(|&index| matches!(calls[index], Call::Rotate(..)));
    let first_move = others
        .iter()
        .copied()
        .find(|&own| matches!(calls[own], Call::Translate(_)));
    match (bug, &turns[..]) {
        (Some(Bug::SwapsFirstAndLast), _) if count > 1 && first_move == Some(0) => {
            calls.swap(0, count - 1)
        }
        (Some(Bug::OffsetLast), _) if first_move == Some(0) => calls.rotate_left(1),
        (Some(Bug::ReversesCalls), _) => calls.reverse(),
        (Some(Bug::ReversesRotations), &[a, b] | &[a, _, b]) => calls.swap(a, b),
        (Some(Bug::SwapsFirstRotations), &[a, b, _]) => calls.swap(a, b),
        (Some(Bug::CyclesRotations), &[a, b, c]) => {
            calls.swap(a, b);
            calls.swap(b, c);
        }
        _ => {}
    }
    for (index, call) in calls.iter_mut().enumerate() {
        let is_channel = node.calls[index].1;
        match (call, bug) {
            (Call::Rotate(angle, axis), Some(bug)) => {
                *angle = match bug {
                    Bug::DegreesAsRadians => angle.to_degrees(),
                    Bug::ChannelDegreesAsRadians if is_channel => angle.to_degrees(),
                    Bug::RadiansAsDegrees => angle.to_radians(),
                    Bug::ChannelRadiansAsDegrees if is_channel => angle.to_radians(),
                    Bug::NegatesAngles => -*angle,
                    Bug::NegatesLastAngle if turns.last() == Some(&index) => -*angle,
                    Bug::NegatesAnglesAboutY if axis[1].abs() == 1.0 => -*angle,
                    _ => *angle,
                }
            }
            (Call::Translate(offset), Some(Bug::NegatesTranslations)) => {
                *offset = offset.map(|own| -own)
            }
            (Call::Translate(offset), Some(Bug::NegatesFirstTranslation))
                if first_move == Some(index) =>
            {
                *offset = offset.map(|own| -own);
            }
            _ => {}
        }
    }
    calls
}

struct Program<'a> {
    nodes: &'a [Node],
    bug_at: &'a dyn Fn(usize) -> Option<Bug>,
    top: Matrix,
    stack: Vec<Matrix>,
    world: Vec<Matrix>,
}

/// Each node's world matrix. The `nodes` are in the order of the traversal.
pub fn run(nodes: &[Node], bug_at: &dyn Fn(usize) -> Option<Bug>) -> Vec<Matrix> {
    let mut program = Program {
        nodes,
        bug_at,
        top: identity(),
        stack: Vec::new(),
        world: Vec::new(),
    };
    program.draw_children(None);
    program.world
}

impl Program<'_> {
    fn draw_children(&mut self, parent: Option<usize>) {
        for (index, node) in self.nodes.iter().enumerate() {
            if node.parent == parent {
                self.draw(index, node);
            }
        }
    }

    fn draw(&mut self, index: usize, node: &Node) {
        let bug = (self.bug_at)(index);
        if bug != Some(Bug::SkipsPushAndPop) {
            self.stack.push(self.top);
        }
        let calls = calls_with(bug, node).into_iter().map(matrix);
        let local = calls.clone().fold(identity(), multiply);
        let (offset, size) = node.shape.unwrap_or(([0.0; 3], [1.0; 3]));
        let size = matrix(Call::Scale(size));
        let shape = multiply(matrix(Call::Translate(offset)), size);
        self.top = match bug {
            Some(Bug::TransposesWorld) => transposed(multiply(self.top, local), 4),
            Some(Bug::TransposesLocal) => multiply(self.top, transposed(local, 4)),
            Some(Bug::TransposesRotation) => multiply(self.top, transposed(local, 3)),
            Some(Bug::LocalTimesParent) => multiply(local, self.top),
            Some(Bug::PremultipliesCalls) => calls.fold(self.top, |top, call| multiply(call, top)),
            Some(Bug::StartsFromPreviousNode) => {
                multiply(*self.world.last().unwrap_or(&self.top), local)
            }
            Some(Bug::BakesSize) => multiply(multiply(self.top, local), size),
            _ => multiply(self.top, local),
        };
        let is_row_major = bug == Some(Bug::PrintsRowMajor);
        self.world
            .push(transposed(self.top, if is_row_major { 4 } else { 0 }));
        match bug {
            Some(Bug::SkipsShapePop) if node.shape.is_some() => {
                self.stack.push(self.top);
                self.top = multiply(self.top, shape);
            }
            Some(Bug::LeaksSize) => self.top = multiply(self.top, size),
            Some(Bug::LeaksOffsetAndSize) => self.top = multiply(self.top, shape),
            _ => {}
        }
        self.draw_children(Some(index));
        if !matches!(bug, Some(Bug::SkipsPop | Bug::SkipsPushAndPop)) {
            self.top = self.stack.pop().unwrap();
        }
        if bug == Some(Bug::LeaksSizeToSiblings) {
            self.top = multiply(self.top, size);
        }
    }
}

/// The 16 numbers, column after column.
pub fn numbers(matrix: &Matrix) -> Vec<f64> {
    transposed(*matrix, 4).concat()
}

/// A line for each node, with its name and its numbers to so many `decimals`.
pub fn print(nodes: &[Node], world: &[Matrix], decimals: usize) -> String {
    let line = |(node, matrix): (&Node, &Matrix)| {
        let numbers = numbers(matrix)
            .into_iter()
            .map(|own| format!(" {own:.decimals$}"));
        format!("{}{}\n", node.name, String::from_iter(numbers))
    };
    nodes.iter().zip(world).map(line).collect()
}
