//! The camera and overlay flags, shared by the window and `render`.

use manikin::{Color, Quality, View, Viewpoint};

use crate::cli::input::positive;

#[derive(clap::Args)]
#[command(next_help_heading = "Viewing")]
pub struct ViewArgs {
    /// Look through one of the file's cameras
    #[arg(long, value_name = "NAME", allow_hyphen_values = true, conflicts_with_all = ["view", "follow", "fixed", "orthographic"])]
    camera: Option<String>,
    /// front, back, side, left, right, top, or azimuth and elevation in degrees: 45,20
    #[arg(long, value_name = "VIEW", value_parser = angles, allow_hyphen_values = true)]
    view: Option<(f32, f32)>,
    /// Move the camera with the figure [default: if the figure travels]
    #[arg(long)]
    follow: bool,
    /// Keep the camera still, with the figure's whole path in view
    #[arg(long, conflicts_with = "follow")]
    fixed: bool,
    /// Draw without perspective
    #[arg(long)]
    orthographic: bool,
    /// Make the figure this many times larger
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = positive)]
    zoom: f64,
    /// white, black, or a colour such as '#203040'
    #[arg(long, value_name = "COLOR", value_parser = color)]
    background: Option<Color>,
    /// Use the dark theme; a scene's own background stays
    #[arg(long)]
    dark: bool,
    /// fast simplifies large meshes, full does not, high also smooths edges more [default: full for a still, else fast]
    #[arg(long, value_name = "LEVEL", value_parser = quality)]
    quality: Option<Quality>,
    /// Leave out the floor
    #[arg(long)]
    no_floor: bool,
    /// Leave out the shadows
    #[arg(long)]
    no_shadows: bool,
    /// Show each joint's axes: X red, Y green, Z blue
    #[arg(long)]
    axes: bool,
    /// Show the joints' names
    #[arg(long)]
    names: bool,
    /// Show the skeleton through the body
    #[arg(long)]
    skeleton: bool,
    /// Show each channel's range; one beyond its limit is red
    #[arg(long)]
    limits: bool,
    /// Show a robot's collision shapes
    #[arg(long)]
    collision: bool,
    /// Show each link's centre of mass, and the box that has its inertia
    #[arg(long)]
    inertia: bool,
    /// Show a joint's skin weights as colour, from blue for 0 to red for 1
    #[arg(long, value_name = "JOINT", allow_hyphen_values = true)]
    weights: Option<String>,
    /// Show a node's path; repeatable
    #[arg(long, value_name = "NODE", allow_hyphen_values = true)]
    trail: Vec<String>,
    /// Show onion skins: N faint poses before and after the current one
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true, value_parser = clap::value_parser!(u32).range(0..=10))]
    onion: u32,
    /// Show the figure that --motion came from, as a ghost beside this one
    #[arg(long)]
    ghost: bool,
}

impl ViewArgs {
    pub fn needs_physics(&self) -> bool {
        self.collision || self.inertia
    }

    pub fn view(&self) -> View {
        let mut view = View::default();
        // A flag for the automatic camera selects it in place of the file's camera.
        let automatic =
            (self.follow || self.fixed || self.orthographic).then_some(Viewpoint::THREE_QUARTER);
        let chosen = self.camera.clone().map(Viewpoint::Camera).or(self
            .view
            .map(|(azimuth, elevation)| Viewpoint::Angles(azimuth, elevation)));
        view.viewpoint = chosen.or(automatic).unwrap_or(view.viewpoint);
        view.follow = (self.follow || self.fixed).then_some(self.follow);
        view.orthographic = self.orthographic;
        view.zoom = self.zoom as f32;
        view.background = self.background;
        view.dark = self.dark;
        view.quality = self.quality;
        view.floor = !self.no_floor;
        view.shadows = !self.no_shadows;
        view.overlays.axes = self.axes;
        view.overlays.names = self.names;
        view.overlays.skeleton = self.skeleton;
        view.overlays.limits = self.limits;
        view.overlays.trails.clone_from(&self.trail);
        view.overlays.weights.clone_from(&self.weights);
        view.overlays.onion = self.onion;
        view.overlays.ghost = self.ghost;
        view.overlays.collision = self.collision;
        view.overlays.inertia = self.inertia;
        view
    }
}

fn angles(text: &str) -> Result<(f32, f32), &'static str> {
    // The default elevation: a little above horizontal, so that the floor is visible.
    const ELEVATION: f32 = 5.0;
    let degrees = |text: &str| {
        text.trim()
            .parse()
            .ok()
            .filter(|degrees: &f32| degrees.is_finite())
    };
    let (azimuth, elevation) = match text {
        "front" => (Some(0.0), Some(ELEVATION)),
        "back" => (Some(180.0), Some(ELEVATION)),
        "left" => (Some(90.0), Some(ELEVATION)),
        "right" | "side" => (Some(-90.0), Some(ELEVATION)),
        "top" => (Some(0.0), Some(90.0)),
        _ => text
            .split_once(',')
            .map_or((degrees(text), Some(ELEVATION)), |(azimuth, elevation)| {
                (degrees(azimuth), degrees(elevation))
            }),
    };
    azimuth.zip(elevation).ok_or(
        "write front, back, side, left, right or top, or azimuth and elevation such as 45,20",
    )
}

fn quality(text: &str) -> Result<Quality, &'static str> {
    match text {
        "fast" => Ok(Quality::Fast),
        "full" => Ok(Quality::Full),
        "high" => Ok(Quality::High),
        _ => Err("write fast, full or high"),
    }
}

fn color(text: &str) -> Result<Color, &'static str> {
    let digits = Some(text.trim_start_matches('#')).filter(|digits| digits.len() == 6);
    match text {
        "white" => Ok(Color::WHITE),
        "black" => Ok(Color::BLACK),
        _ => digits
            .and_then(|digits| u32::from_str_radix(digits, 16).ok())
            .map(Color::hex)
            .ok_or("write white, black, or six digits such as '#203040'"),
    }
}

/// A picture's size, as `1280x720`.
pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |digits: &str| {
        digits
            .trim()
            .parse::<u32>()
            .ok()
            .filter(|&pixels| pixels > 0)
    };
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    let sides = sides.ok_or("write the width and the height in pixels, such as 1280x720")?;
    if sides.iter().any(|&pixels| pixels > 16_384) {
        Err("it exceeds the limit of 16,384 pixels a side")
    } else {
        Ok(sides)
    }
}
