//! `manikin trace`: every stack call of one frame, straight from the traversal.

use std::collections::HashSet;
use std::io::Write;

use manikin::glam::DVec3;
use manikin::{Call, Figure, MatrixStack, NodeId, Pose, Scene, Step, Transform};
use serde::Serialize;

use crate::cli::failure::{Failure, print, say};
use crate::cli::json::{self, Number};
use crate::cli::posing::{Moment, SceneArgs};
use crate::cli::text::{decimals_for, escaped, rounded};

/// OpenGL guarantees a modelview stack of only this depth.
const GUARANTEED_DEPTH: usize = 32;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  manikin trace demo:arm --node wrist
  manikin trace demo:arm --node elbow --shapes
  manikin trace demo:robot --frame 8 --gl")]
pub struct Arguments {
    #[command(flatten)]
    tracing: TraceArgs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print a C function for legacy OpenGL
    #[arg(long, conflicts_with = "json")]
    gl: bool,
    #[command(flatten)]
    input: SceneArgs,
}

#[derive(clap::Args)]
pub struct TraceArgs {
    /// Keep only the calls that place this node
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    node: Option<String>,
    /// Add each shape's own push, placement, size and pop
    #[arg(long)]
    shapes: bool,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (scene, posing) = (arguments.input.scene()?, &arguments.input.posing);
    let trace = arguments.tracing.trace(&scene, posing.moment(&scene)?)?;
    print(|out| match arguments {
        Arguments { json: true, .. } => trace.write_json(out),
        Arguments { gl: true, .. } => trace.write_c(out, posing.time),
        _ => trace.write_text(out),
    })
}

impl TraceArgs {
    pub fn trace(&self, scene: &Scene, Moment { frame, time }: Moment) -> Result<Trace, Failure> {
        let only = self
            .node
            .as_ref()
            .map(|name| scene.figure().find_node(name));
        let pose = scene.pose_at(time);
        let size = scene
            .bounds(&pose)
            .map_or(0.0, |bounds| bounds.size().max_element());
        Ok(Trace {
            far: pose.far_positions(),
            decimals: decimals_for(size.into()),
            pose,
            frame,
            time,
            only: only.transpose()?,
            shapes: self.shapes,
        })
    }
}

pub struct Trace {
    pose: Pose,
    frame: u64,
    time: f64,
    only: Option<NodeId>,
    shapes: bool,
    far: Option<Vec<DVec3>>,
    /// How many decimals a position is shown with.
    decimals: usize,
}

#[derive(Serialize)]
struct CallObject<'a> {
    call: &'static str,
    node: &'a str,
    /// The depth of the stack after the call.
    depth: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: Option<&'a str>,
    /// The index of the node's shape that the call is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    args: Vec<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    world: Option<[Number; 16]>,
}

impl Trace {
    fn figure(&self) -> &Figure {
        self.pose.figure()
    }

    /// Passes the selected calls to `write`. With `--node` they end at its draw or its shapes,
    /// and no node is popped.
    fn each(&self, mut write: impl FnMut(Step<'_>) -> Result<(), Failure>) -> Result<(), Failure> {
        let path: HashSet<NodeId> = self
            .only
            .into_iter()
            .flat_map(|node| self.figure().path_to_root(node))
            .collect();
        let mut result = Ok(());
        let watch = |step: Step<'_>| {
            let keep = self.only.is_none_or(|only| match step.call {
                _ if step.shape.is_some() => step.node.id() == only,
                Call::Draw => step.node.id() == only,
                Call::Pop => false,
                _ => path.contains(&step.node.id()),
            });
            if keep && result.is_ok() {
                result = json::check_finite(step.node, step.stack.top(), self.frame)
                    .and_then(|()| write(step));
            }
        };
        if self.shapes {
            self.pose.trace_with_shapes(&mut MatrixStack::new(), watch);
        } else {
            self.pose.trace(&mut MatrixStack::new(), watch);
        }
        result
    }

    fn far(&self, step: Step<'_>) -> Option<DVec3> {
        let far = self.far.as_ref().filter(|_| step.shape.is_none());
        far.map(|far| far[step.node.id().index()])
    }

    /// Where a call comes from: its channel, its shape, or its node.
    fn origin(&self, step: Step<'_>) -> String {
        match (step.channel, step.shape) {
            (Some(channel), _) => self.figure().channel_name(channel),
            (_, Some(index)) => format!(
                "{} of {}",
                step.node.shapes()[index].kind(),
                step.node.name()
            ),
            _ => step.node.name().to_owned(),
        }
    }

    pub fn write_text(&self, out: &mut dyn Write) -> Result<(), Failure> {
        self.each(|step| {
            let call = format!(
                "{:indent$}{:.decimals$}",
                "",
                step.call,
                decimals = self.decimals + 2,
                indent = 2 * step.indent()
            );
            let place = json::position(step.stack.top().w_axis.truncate(), self.far(step))
                .map(|value| rounded(value.get(), self.decimals));
            let place = if step.call == Call::Draw {
                format!(" at ({})", place.join(", "))
            } else {
                String::new()
            };
            Ok(writeln!(
                out,
                "{call:<50}  {}{place}",
                escaped(&self.origin(step))
            )?)
        })
    }

    pub fn write_json(&self, out: &mut dyn Write) -> Result<(), Failure> {
        write!(
            out,
            "{{\"frame\":{},\"time\":{:?},\"calls\":[",
            self.frame, self.time
        )?;
        let mut separator = "";
        self.each(|step| {
            let object = CallObject {
                call: step.call.name(),
                node: step.node.name(),
                depth: step.stack.depth(),
                channel: step.channel.map(|channel| self.figure()[channel].name()),
                shape: step.shape,
                args: step.call.arguments(),
                world: matches!(step.call, Call::Draw | Call::Shape)
                    .then(|| json::matrix(step.stack.top(), self.far(step))),
            };
            out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
            Ok(serde_json::to_writer(&mut *out, &object)?)
        })?;
        Ok(writeln!(out, "]}}")?)
    }

    fn write_c(&self, out: &mut dyn Write, time: Option<f64>) -> Result<(), Failure> {
        let moment = time.map_or(format!("Frame {}", self.frame), |time| {
            format!("At {time} s")
        });
        let yours = if self.shapes {
            "/* Yours to write: draw need do nothing, and draw_shape draws one shape at size 1. */
void draw(const char *node);
void draw_shape(const char *node, int index, const char *kind);"
        } else {
            "/* Yours to write: draws the node's shapes, if it has any. */
void draw(const char *node);"
        };
        writeln!(
            out,
            "#include <GL/gl.h>\n\n{yours}\n\n/* {moment}. */\nvoid draw_figure(void)\n{{"
        )?;
        let (mut depth, mut deepest) = (1, 1);
        self.each(|step| {
            (depth, deepest) = (step.stack.depth(), deepest.max(step.stack.depth()));
            let is_named = step.channel.is_some() || step.call == Call::Push;
            let comment = if is_named {
                format!(" // {}", c_string(&self.origin(step)))
            } else {
                String::new()
            };
            Ok(writeln!(
                out,
                "{:indent$}{};{comment}",
                "",
                c_call(step),
                indent = 4 + 2 * step.indent()
            )?)
        })?;
        for level in (0..depth - 1).rev() {
            writeln!(out, "{:indent$}glPopMatrix();", "", indent = 4 + 2 * level)?;
        }
        if deepest > GUARANTEED_DEPTH {
            say(format_args!(
                "warning: the stack reaches a depth of {deepest}, and OpenGL guarantees only {GUARANTEED_DEPTH}; check GL_MAX_MODELVIEW_STACK_DEPTH"
            ));
        }
        Ok(writeln!(out, "}}")?)
    }
}

fn c_call(step: Step<'_>) -> String {
    let numbers = step
        .call
        .arguments()
        .iter()
        .map(|number| format!("{number:?}f"))
        .collect::<Vec<_>>()
        .join(", ");
    match step.call {
        Call::Push => "glPushMatrix()".to_owned(),
        Call::Pop => "glPopMatrix()".to_owned(),
        Call::Transform(Transform::Translate(_)) => format!("glTranslatef({numbers})"),
        Call::Transform(Transform::Rotate(..)) => format!("glRotatef({numbers})"),
        Call::Transform(Transform::Scale(_)) => format!("glScalef({numbers})"),
        Call::Transform(_) => format!("glMultMatrixf((const GLfloat[]){{{numbers}}})"),
        _ => match (c_string(step.node.name()), step.shape) {
            (node, None) => format!("draw({node})"),
            (node, Some(index)) => {
                format!(
                    "draw_shape({node}, {index}, \"{}\")",
                    step.node.shapes()[index].kind()
                )
            }
        },
    }
}

/// A C string literal, escaped so that no name can end the string, the line or a comment.
fn c_string(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' | '?' => format!("\\{letter}"),
        _ if letter.is_control() => letter
            .to_string()
            .bytes()
            .map(|byte| format!("\\{byte:03o}"))
            .collect(),
        _ => letter.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
