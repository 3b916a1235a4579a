//! The shaders in `shaders/`, compiled on first use, once for each variant.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;

use glam::{Mat4, Vec2, Vec3, Vec4};
use glow::HasContext;

use super::object::{Program, Texture};
use super::{Gpu, IS_WEBGL, RenderError};

/// The shaders keep to what both versions of the language have.
const VERSION: &str = if IS_WEBGL {
    "#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp sampler2DShadow;
"
} else {
    "#version 330 core\n"
};

/// How many texels `blur.frag` reads on each side.
pub(super) const BLUR_REACH: u32 = 7;

macro_rules! glsl {
    ($($file:literal),*) => { concat!($(include_str!(concat!("../../shaders/", $file))),*) };
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shader {
    Surface,
    Shadow,
    Floor,
    FloorMap,
    Blur,
    Stroke,
    Label,
    Resolve,
    Present,
}

impl Shader {
    fn sources(self) -> [&'static str; 2] {
        match self {
            Self::Surface => [
                glsl!("deformation.glsl", "surface.vert"),
                glsl!("output.glsl", "lighting.glsl", "paint.glsl", "surface.frag"),
            ],
            Self::Shadow => [
                glsl!("deformation.glsl", "shadow.vert"),
                glsl!("paint.glsl", "shadow.frag"),
            ],
            Self::Floor => [
                glsl!("floor.vert"),
                glsl!("output.glsl", "lighting.glsl", "floor.frag"),
            ],
            Self::FloorMap => [
                glsl!("viewport.vert"),
                glsl!("lighting.glsl", "floor_map.frag"),
            ],
            Self::Blur => [glsl!("viewport.vert"), glsl!("blur.frag")],
            Self::Stroke => [glsl!("stroke.vert"), glsl!("output.glsl", "stroke.frag")],
            Self::Label => [glsl!("label.vert"), glsl!("output.glsl", "label.frag")],
            Self::Resolve => [glsl!("viewport.vert"), glsl!("resolve.frag")],
            Self::Present => [glsl!("viewport.vert"), glsl!("present.frag")],
        }
    }
}

/// The `#define`s that a shader is compiled with, so that unused features cost nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub(super) lights: usize,
    pub(super) has_lamps: bool,
    pub(super) has_spots: bool,
    pub(super) shadow_taps: u32,
    pub(super) features: Features,
    pub(super) encodes_srgb: bool,
    pub(super) has_floor_map: bool,
    pub(super) has_edge: bool,
    pub(super) samples: u32,
    pub(super) supersampling: u32,
}

/// What a mesh and its material need of the shaders.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Features {
    pub(super) textured: bool,
    /// Whether the vertices have colours.
    pub(super) colored: bool,
    /// Whether the emission has a texture.
    pub(super) glows: bool,
    pub(super) deformed: bool,
    /// Whether the paint may cut holes. A shader that can discard is slower even if it never does.
    pub(super) alpha_tested: bool,
}

pub(super) struct Programs {
    gpu: Rc<Gpu>,
    compiled: HashMap<(Shader, Variant), Program>,
}

impl Programs {
    pub(super) fn new(gpu: &Rc<Gpu>) -> Self {
        Self {
            gpu: Rc::clone(gpu),
            compiled: HashMap::new(),
        }
    }

    /// Makes this the current program, and returns it so that its uniforms can be set.
    pub(super) fn activate(
        &mut self,
        shader: Shader,
        variant: Variant,
    ) -> Result<&Program, RenderError> {
        let program = match self.compiled.entry((shader, variant)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(compile(&self.gpu, shader, variant)?),
        };
        // SAFETY: the context is current and owns the linked program.
        unsafe { self.gpu.gl().use_program(Some(program.id)) };
        Ok(program)
    }
}

fn compile(gpu: &Rc<Gpu>, shader: Shader, variant: Variant) -> Result<Program, RenderError> {
    let defines = [
        ("LIGHTS", variant.lights as u32),
        ("LAMPS", variant.has_lamps.into()),
        ("SPOTS", variant.has_spots.into()),
        ("SHADOW_TAPS", variant.shadow_taps),
        ("TEXTURED", variant.features.textured.into()),
        ("COLORED", variant.features.colored.into()),
        ("GLOWS", variant.features.glows.into()),
        ("DEFORMED", variant.features.deformed.into()),
        ("ALPHA_TESTED", variant.features.alpha_tested.into()),
        ("ENCODES_SRGB", variant.encodes_srgb.into()),
        ("FLOOR_MAP", variant.has_floor_map.into()),
        ("EDGE", variant.has_edge.into()),
        ("SAMPLES", variant.samples),
        ("SUPERSAMPLING", variant.supersampling),
        ("BLUR_REACH", BLUR_REACH),
    ];
    let header = VERSION.to_owned()
        + &defines
            .map(|(name, value)| format!("#define {name} {value}\n"))
            .concat();
    let sources = shader.sources().map(|source| header.clone() + source);
    let (program, gl, mut log) = (Program::new(gpu)?, gpu.gl(), String::new());
    // SAFETY: the context is current, and every object named here was made by it just now.
    unsafe {
        // Compiling is slow, so the driver may as well draw the earlier passes in the meantime.
        gl.flush();
        for (kind, source) in [glow::VERTEX_SHADER, glow::FRAGMENT_SHADER]
            .into_iter()
            .zip(&sources)
        {
            let stage = gl.create_shader(kind).map_err(RenderError::Driver)?;
            gl.shader_source(stage, source);
            gl.compile_shader(stage);
            if !gl.get_shader_compile_status(stage) {
                log.extend(
                    source
                        .lines()
                        .zip(1..)
                        .map(|(line, number)| format!("{number:4} {line}\n")),
                );
                log += &gl.get_shader_info_log(stage);
            }
            gl.attach_shader(program.id, stage);
            gl.delete_shader(stage); // OpenGL keeps it until the program is deleted.
        }
        gl.link_program(program.id);
        if !gl.get_program_link_status(program.id) {
            return Err(RenderError::Driver(format!(
                "a shader failed to compile or link:\n{log}{}",
                gl.get_program_info_log(program.id)
            )));
        }
        gl.use_program(Some(program.id));
    }
    for (name, unit) in [
        ("picture", Texture::PICTURE_UNIT),
        ("shadow_map", Texture::SHADOW_UNIT),
        ("glow_picture", Texture::GLOW_UNIT),
        ("mesh_table", Texture::MESH_TABLE_UNIT),
        ("pose_table", Texture::POSE_TABLE_UNIT),
        ("height_map", Texture::HEIGHT_MAP_UNIT),
        ("floor_map", Texture::FLOOR_MAP_UNIT),
    ] {
        program.set(name, Uniform::Int(unit as i32));
    }
    Ok(program)
}

pub(super) enum Uniform<'a> {
    Int(i32),
    Float(f32),
    Vec2(Vec2),
    Vec3(&'a [Vec3]),
    Vec4(&'a [Vec4]),
    Mat4(Mat4),
}

impl Program {
    /// Sets a uniform of this program, which must be current. An unknown name is ignored.
    pub(super) fn set(&self, name: &str, value: Uniform<'_>) {
        let gl = self.gpu.gl();
        // SAFETY: the context is current, and each call copies from a live value.
        unsafe {
            let location = gl.get_uniform_location(self.id, name);
            let at = location.as_ref();
            match value {
                Uniform::Int(number) => gl.uniform_1_i32(at, number),
                Uniform::Float(number) => gl.uniform_1_f32(at, number),
                Uniform::Vec2(vector) => gl.uniform_2_f32(at, vector.x, vector.y),
                Uniform::Vec3(vectors) => gl.uniform_3_f32_slice(at, bytemuck::cast_slice(vectors)),
                Uniform::Vec4(vectors) => gl.uniform_4_f32_slice(at, bytemuck::cast_slice(vectors)),
                Uniform::Mat4(matrix) => {
                    gl.uniform_matrix_4_f32_slice(at, false, &matrix.to_cols_array())
                }
            }
        }
    }
}
