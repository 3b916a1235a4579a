//! Every key of the format, table by table. A key that is not here is refused.

pub(super) type Keys = &'static [&'static str];

pub(super) const TOP: Keys = &[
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
pub(super) const SECTION: Keys = &["joint", "part", "use", "clip"];

pub(super) const NODE: Keys = &["parent", "hidden", "shapes"];
pub(super) const JOINT: Keys = &["order", "channels"];
pub(super) const PLACEMENT: Keys = &["at", "rotate", "scale", "matrix"];
pub(super) const TURN: Keys = &["degrees", "axis"];
pub(super) const CHANNEL: Keys = &["min", "max", "rest", "follow", "multiplier", "offset"];
pub(super) const LISTED_CHANNEL: Keys = &["name", "rotate", "translate", "scale"];

pub(super) const SHAPE: Keys = &["shape", "mesh", "size", "axis", "shading"];
/// Each of these suits only some kinds of shape.
pub(super) const FORM: Keys = &[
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
pub(super) const RING: Keys = &["at", "size"];
pub(super) const LOOK: Keys = &["material", "color"];
pub(super) const MATERIAL: Keys = &["color", "back_color", "shininess", "emission", "opacity"];

pub(super) const BOX: Keys = &["size", "divisions", "top"];
pub(super) const WEDGE: Keys = &["width", "depth", "height", "down", "x", "z"];
pub(super) const BOX_POINT: Keys = &["x", "down", "z"];
pub(super) const BOX_SIZE: Keys = &["width", "height", "depth"];

pub(super) const USE: Keys = &[
    "composite",
    "file",
    "parent",
    "prefix",
    "mirror",
    "count",
    "spacing",
    "stagger",
];

pub(super) const CLIP: Keys = &["fps", "repeat"];
/// What a clip plays, in the order in which it applies, whatever the order in the file.
pub(super) const LAYERS: Keys = &[
    "keys",
    "slot",
    "sweep",
    "recording",
    "sequence",
    "together",
    "relative",
];
/// What a clip may also have when it is written inside another.
pub(super) const STEP: Keys = &["name"];
pub(super) const START: Keys = &["start"];
pub(super) const REFERENCE: Keys = &["clip"];
pub(super) const SWEEP: Keys = &["step", "min", "max", "from"];
pub(super) const SLOT: Keys = &["seconds", "position", "rotation", "scale"];
pub(super) const MOVE: Keys = &["from", "to"];
pub(super) const RECORDING: Keys = &["file", "channels", "rows", "times", "blend"];

pub(super) const LIGHT: Keys = &["from", "at", "color", "intensity"];
pub(super) const CAMERA: Keys = &["at", "target", "fov", "horizontal_fov", "orthographic"];
pub(super) const FLOOR: Keys = &["hidden", "color", "height", "size", "thickness", "grid"];
