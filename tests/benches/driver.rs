//! manikin's side of the rows that are timed inside one process. `run.sh` calls it:
//!
//! ```text
//! driver pose TAKE.bvh ANSWER    the last frame's joint matrices, as f32
//! driver draw RIG.toml ANSWER    the first frame's pixels, on no background
//! driver retarget ROBOT.urdf TAKE.bvh ANSWER    the robot's motion, as a bare table
//! ```
//!
//! It writes its answer, and prints the seconds that a frame takes in its fastest pass.

use std::error::Error;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Instant;

use manikin::format::export::{self, ExportOptions};
use manikin::glam::Mat4;
use manikin::render::Renderer;
use manikin::{MatrixStack, NodeKind, Scene, Shot, View, format};

const POSING_PASSES: u32 = 30;
const RETARGETING_PASSES: u32 = 3;
const DRAWN_FRAMES: u32 = 3;
const SIZE: [u32; 2] = [1280, 720];

type Outcome = Result<(f64, Vec<u8>), Box<dyn Error>>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let read = |file: &String| format::load(&[file], &Default::default()).map(|own| own.scene);
    let (outcome, answer_file) = match &arguments[..] {
        [word, file, answer] if word == "pose" => (pose(read(file)?), answer),
        [word, file, answer] if word == "draw" => (draw(read(file)?), answer),
        [word, robot, take, answer] if word == "retarget" => {
            (retarget(&read(robot)?, &read(take)?), answer)
        }
        _ => {
            eprintln!("The benchmarks are run by tests/benches/run.sh.");
            return Ok(());
        }
    };
    let (seconds, answer) = outcome?;
    std::fs::write(answer_file, answer)?;
    println!("{seconds:e}");
    Ok(())
}

fn pose(scene: Scene) -> Outcome {
    let (figure, clip) = (scene.figure(), scene.clip().ok_or("there is no motion")?);
    let (mut pose, mut stack) = (figure.rest_pose(), MatrixStack::new());
    let mut world = vec![Mat4::IDENTITY; figure.nodes().len()];
    let seconds = fastest(POSING_PASSES, |_| {
        for frame in 0..clip.frames() {
            clip.apply(frame, &mut pose);
            pose.traverse(&mut stack, |node, matrix| world[node.id().index()] = matrix);
            black_box(&mut world);
        }
        Ok(())
    })?;
    let placed = figure.nodes().iter().zip(world);
    let joints = placed.filter(|(node, _)| node.kind() == NodeKind::Joint);
    let numbers = joints.flat_map(|(_, matrix)| matrix.to_cols_array());
    let answer = numbers.flat_map(f32::to_ne_bytes).collect();
    Ok((seconds / clip.frames() as f64, answer))
}

fn draw(scene: Scene) -> Outcome {
    let (mut renderer, mut view, fps) = (Renderer::new()?, View::default(), scene.fps());
    view.shadows = false;
    let shot = Shot::new(scene.clone(), view.clone(), SIZE)?;
    let seconds = fastest(DRAWN_FRAMES, |frame| {
        black_box(renderer.render(&shot.draw_list(f64::from(frame) / fps))?);
        Ok(())
    })?;
    drop(shot);
    view.transparent = true;
    let picture = renderer.render(&Shot::new(scene, view, SIZE)?.draw_list(0.0))?;
    Ok((seconds, picture.rgba().to_vec()))
}

fn retarget(robot: &Scene, take: &Scene) -> Outcome {
    let mut result = robot.clone();
    let seconds = fastest(RETARGETING_PASSES, |_| {
        result = robot.clone();
        Ok(result.retarget(take, &[]).map(drop)?)
    })?;
    let (mut table, mut options) = (Vec::new(), ExportOptions::default());
    options.bare = true;
    export::write(&result, &mut table, "table.csv", &options, |_, _| {
        ControlFlow::Continue(())
    })?;
    Ok((seconds / take.frames() as f64, table))
}

fn fastest(
    passes: u32,
    mut pass: impl FnMut(u32) -> Result<(), Box<dyn Error>>,
) -> Result<f64, Box<dyn Error>> {
    (0..passes).try_fold(f64::INFINITY, |best, number| {
        let start = Instant::now();
        pass(number)?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}
