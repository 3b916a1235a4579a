//! Draws what is not a mesh: rectangles, and the lines and labels of overlays.

use std::collections::HashMap;
use std::rc::Rc;

use glam::{Vec2, vec2, vec4};
use glow::HasContext;

use super::object::{Buffer, Program, Texture, VertexArray};
use super::program::{Programs, Shader, Uniform, Variant};
use super::{Gpu, RenderError, text};
use crate::shot::{DrawList, Label, Side};

/// The number of floats in a stroke's ends, colour and width.
const STROKE_WIDTHS: [i32; 3] = [4, 4, 1];

/// The texture and size of each label, keyed by its text, its height's bits and the picture's width.
type LabelTextures = HashMap<(String, u32, u32), (Texture, Vec2)>;

pub(super) struct Decor {
    gpu: Rc<Gpu>,
    /// Core OpenGL needs a vertex array bound even when the shader generates its own vertices.
    no_vertices: VertexArray,
    stroke_array: VertexArray,
    strokes: Buffer,
    /// The labels of the last picture, most of which the next will have too.
    label_textures: LabelTextures,
}

impl Decor {
    pub(super) fn new(gpu: &Rc<Gpu>) -> Result<Self, RenderError> {
        let (no_vertices, stroke_array, strokes) = (
            VertexArray::new(gpu)?,
            VertexArray::new(gpu)?,
            Buffer::new(gpu)?,
        );
        stroke_array.bind();
        strokes.bind_attributes(0, &STROKE_WIDTHS, 0, 1);
        Ok(Self {
            gpu: Rc::clone(gpu),
            no_vertices,
            stroke_array,
            strokes,
            label_textures: HashMap::new(),
        })
    }

    pub(super) fn draw_overlays(
        &mut self,
        programs: &mut Programs,
        list: &DrawList,
        encodes_srgb: bool,
    ) -> Result<(), RenderError> {
        let variant = Variant {
            encodes_srgb,
            ..Variant::default()
        };
        self.gpu.cull(None, false);
        if !list.strokes.is_empty() {
            programs
                .activate(Shader::Stroke, variant)?
                .set("picture_size", Uniform::Vec2(list.eye.size));
            self.strokes
                .fill(glow::ARRAY_BUFFER, &list.strokes, glow::STREAM_DRAW);
            self.draw_rectangles(&self.stroke_array, list.strokes.len());
        }
        let mut earlier = std::mem::take(&mut self.label_textures);
        if !list.labels.is_empty() {
            let program = programs.activate(Shader::Label, variant)?;
            program.set("picture_size", Uniform::Vec2(list.eye.size));
            list.labels.iter().try_for_each(|label| {
                self.draw_label(program, label, list.eye.size.x, &mut earlier)
            })?;
        }
        Ok(())
    }

    fn draw_label(
        &mut self,
        program: &Program,
        label: &Label,
        width: f32,
        earlier: &mut LabelTextures,
    ) -> Result<(), RenderError> {
        let key = (label.text.clone(), label.height.to_bits(), width as u32);
        let (texture, size) = earlier.remove(&key).map_or_else(
            || {
                let picture = text::picture(&label.text, label.height, width);
                Texture::of(&self.gpu, &picture, Texture::PICTURE_UNIT)
                    .map(|texture| (texture, vec2(picture.width as f32, picture.height as f32)))
            },
            Ok,
        )?;
        let gap = 0.35 * label.height;
        let left = match label.side {
            Side::Left => -gap - size.x,
            Side::Center => -size.x / 2.0,
            Side::Right => gap,
        };
        // On whole pixels the letters stay sharp.
        let corner = (label.anchor + vec2(left, -size.y / 2.0)).round();
        program.set(
            "rectangle",
            Uniform::Vec4(&[vec4(corner.x, corner.y, size.x, size.y)]),
        );
        texture.bind(Texture::PICTURE_UNIT);
        self.draw_rectangle();
        self.label_textures.insert(key, (texture, size));
        Ok(())
    }

    /// Runs the current program, whose vertex shader is `viewport.vert`, for every pixel of the viewport.
    pub(super) fn fill_viewport(&self) {
        self.gpu.cull(None, false);
        self.draw_rectangle();
    }

    /// Draws one rectangle, whose corners the current vertex shader generates.
    pub(super) fn draw_rectangle(&self) {
        self.draw_rectangles(&self.no_vertices, 1);
    }

    fn draw_rectangles(&self, array: &VertexArray, count: usize) {
        array.bind();
        // SAFETY: the context is current, and the array has no attributes or `count` instances.
        unsafe {
            self.gpu
                .gl()
                .draw_arrays_instanced(glow::TRIANGLE_STRIP, 0, 4, count as i32)
        };
    }
}
