//! Every key of the format, table by table. A key that is not here is refused.

pub(super) type KeyNames = &'static [&'static str];

pub(super) const TOP: KeyNames = &[
    "format",
    "fps",
    "play",
    "up",
    "front",
    "angles",
    "kind",
    "meters_per_unit",
    "composite",
    "material",
    "box",
    "wedge",
    "light",
    "ambient",
    "camera",
    "view",
    "floor",
    "background",
];
pub(super) const SECTION: KeyNames = &["joint", "part", "use", "clip"];

pub(super) const NODE: KeyNames = &["parent", "pivot", "hidden", "shapes"];
pub(super) const JOINT: KeyNames = &["order", "channels"];
pub(super) const PLACEMENT: KeyNames = &["at", "rotate", "scale", "matrix"];
pub(super) const AXIS_ANGLE: KeyNames = &["degrees", "axis"];
pub(super) const CHANNEL: KeyNames = &[
    "min",
    "max",
    "rest",
    "clamp_rest",
    "max_speed",
    "follow",
    "multiplier",
    "offset",
];
pub(super) const LISTED_CHANNEL: KeyNames = &["name", "rotate", "translate", "scale"];

pub(super) const SHAPE: KeyNames = &["shape", "mesh", "size", "axis", "shading", "bone"];
pub(super) const BONE: KeyNames = &["child", "at"];
/// Each of these applies to only some kinds of shape.
pub(super) const FORM: KeyNames = &[
    "radius",
    "sides",
    "stacks",
    "tube_sides",
    "outline",
    "thickness",
    "rings",
    "wedge",
    "closed",
];
pub(super) const RING: KeyNames = &["at", "size"];
pub(super) const LOOK: KeyNames = &["material", "color"];
pub(super) const MATERIAL: KeyNames = &["color", "back_color", "shininess", "emission", "opacity"];

pub(super) const BOX: KeyNames = &["size", "divisions", "top"];
pub(super) const WEDGE: KeyNames = &["width", "depth", "height", "down", "x", "z"];
pub(super) const BOX_POINT: KeyNames = &["x", "down", "z"];
pub(super) const BOX_SIZE: KeyNames = &["width", "height", "depth"];

pub(super) const USE: KeyNames = &[
    "composite",
    "file",
    "parent",
    "prefix",
    "mirror",
    "count",
    "spacing",
    "stagger",
];

/// How a `use` reads its `file`. Each but `own_axes` and `edit` is also a flag of the command.
pub(super) const READING: KeyNames = &[
    "source_fps",
    "angles",
    "mesh_up",
    "own_axes",
    "overlaid",
    "packages",
    "arguments",
    "columns",
    "quaternion",
    "up",
    "motion",
    "match",
    "clip",
    "join",
    "blend",
    "edit",
];
pub(super) const CLIP: KeyNames = &["fps", "repeat", "ease"];
/// The layers of a clip. They apply in this order, whatever their order in the file.
pub(super) const LAYERS: KeyNames = &[
    "keys",
    "slot",
    "sweep",
    "recording",
    "sequence",
    "together",
    "relative",
];
/// What a clip may also have when it is written inside another.
pub(super) const STEP: KeyNames = &["name"];
/// How a clip plays another.
pub(super) const CUE: KeyNames = &["speed", "phase", "count"];
pub(super) const START: KeyNames = &["start"];
pub(super) const REFERENCE: KeyNames = &["clip"];
pub(super) const SWEEP: KeyNames = &["step", "min", "max", "from"];
pub(super) const SLOT: KeyNames = &["seconds", "position", "rotation", "scale", "ease"];
pub(super) const MOVE: KeyNames = &["from", "to"];
pub(super) const RECORDING: KeyNames = &["file", "channels", "rows", "times", "blend", "travels"];

pub(super) const LIGHT: KeyNames = &[
    "parent",
    "from",
    "at",
    "target",
    "cone",
    "color",
    "intensity",
];
pub(super) const CAMERA: KeyNames = &[
    "parent",
    "at",
    "target",
    "fov",
    "horizontal_fov",
    "orthographic",
];
pub(super) const FLOOR: KeyNames = &["hidden", "color", "height", "size", "thickness", "grid"];
