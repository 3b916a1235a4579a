//! manikin's side of the rows that are timed inside one process. `run.sh` calls it:
//!
//! ```text
//! driver WORK PASSES ANSWER FILES...
//!
//! pose       one pose at a time; the answer is the last frame's matrices, as f32
//! poses      the same, many frames at once
//! draw       the answer is the first frame's pixels, on no background
//! film       the answer is the camera's two matrices, the first frame on no background, and then
//!            some frames as a film has them, each followed by its still
//! retarget   the files are a robot and a take; the answer is the robot's motion, as a bare table
//! ```
//!
//! It writes its answer, and prints the seconds that a frame takes in the fastest of its passes.

use std::error::Error;
use std::hint::black_box;
use std::ops::ControlFlow;
use std::time::Instant;

use manikin::format::export::{self, ExportOptions};
use manikin::glam::Mat4;
use manikin::render::Renderer;
use manikin::{MatrixStack, Quality, Scene, Shot, View, format};

const SIZE: [u32; 2] = [1280, 720];
/// One in so many frames of a film is in the answer.
const ANSWER_STEP: usize = 10;

type Outcome<T = (f64, Vec<u8>)> = Result<T, Box<dyn Error>>;

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [work, passes, answer_file, files @ ..] = &arguments[..] else {
        eprintln!("The benchmarks are run by tests/benches/run.sh.");
        return Ok(());
    };
    let read = |files: &[String]| format::load(files, &Default::default()).map(|own| own.scene);
    let passes = passes.parse()?;
    let (seconds, answer) = match work.as_str() {
        "pose" => pose(&read(files)?, passes),
        "poses" => poses(&read(files)?, passes),
        "draw" => draw(read(files)?, passes),
        "film" => film(&read(files)?, passes),
        "retarget" => retarget(&read(&files[..1])?, &read(&files[1..])?, passes),
        _ => Err(format!("there is no work called {work}").into()),
    }?;
    std::fs::write(answer_file, answer)?;
    println!("{seconds:e}");
    Ok(())
}

fn pose(scene: &Scene, passes: u32) -> Outcome {
    let (figure, clip) = (scene.figure(), scene.clip().ok_or("there is no motion")?);
    let (mut pose, mut stack) = (figure.rest_pose(), MatrixStack::new());
    let mut world = vec![Mat4::IDENTITY; figure.nodes().len()];
    let seconds = fastest(passes, |_| {
        for frame in 0..clip.frames() {
            clip.apply(frame, &mut pose);
            pose.traverse(&mut stack, |node, matrix| world[node.id().index()] = matrix);
            black_box(&mut world);
        }
        Ok(())
    })?;
    Ok((seconds / clip.frames() as f64, bytes_of(&world)))
}

fn poses(scene: &Scene, passes: u32) -> Outcome {
    let (clip, mut answer) = (scene.clip().ok_or("there is no motion")?, Vec::new());
    let seconds = fastest(passes, |_| {
        scene.figure().traverse_many(
            0..clip.frames(),
            |&frame, pose| clip.apply(frame, pose),
            |frame, _, world| {
                black_box(world);
                if frame + 1 == clip.frames() {
                    answer = bytes_of(world);
                }
                Ok(())
            },
        )
    })?;
    Ok((seconds / clip.frames() as f64, answer))
}

fn bytes_of(matrices: &[Mat4]) -> Vec<u8> {
    let numbers = matrices.iter().flat_map(Mat4::to_cols_array);
    numbers.flat_map(f32::to_ne_bytes).collect()
}

fn draw(scene: Scene, passes: u32) -> Outcome {
    let (mut renderer, mut view, fps) = (Renderer::new()?, View::default(), scene.fps());
    view.shadows = false;
    let shot = Shot::new(scene.clone(), view.clone(), SIZE)?;
    let seconds = fastest(passes, |frame| {
        black_box(renderer.render(&shot.draw_list(f64::from(frame) / fps))?);
        Ok(())
    })?;
    drop(shot);
    view.transparent = true;
    let picture = renderer.render(&Shot::new(scene, view, SIZE)?.draw_list(0.0))?;
    Ok((seconds, picture.rgba().to_vec()))
}

/// Each pass has a renderer of its own, which has drawn only another figure. So measuring,
/// simplifying and uploading the meshes are part of its time.
fn film(scene: &Scene, passes: u32) -> Outcome {
    let shot = |quality: Quality, is_bare: bool| {
        let mut view = View::default();
        (view.quality, view.transparent, view.shadows) = (Some(quality), is_bare, !is_bare);
        Shot::new(scene.clone(), view, SIZE)
    };
    let (film, still) = (shot(Quality::Fast, false)?, shot(Quality::Full, false)?);
    let outline = shot(Quality::Full, true)?;
    let warm_up = format::load(&["demo:robot"], &Default::default())?.scene;
    let warm_up = Shot::new(warm_up, View::default(), SIZE)?;
    let times = || (0..scene.frames()).map(|frame| frame as f64 / scene.fps());
    let (mut seconds, mut answer) = (f64::INFINITY, Vec::new());
    for _ in 0..passes {
        let mut renderer = Renderer::new()?;
        renderer.render(&warm_up.draw_list(0.0))?;
        seconds = seconds.min(fastest(1, |_| {
            times().try_for_each(|time| {
                black_box(renderer.render(&film.draw_list(time))?);
                Ok(())
            })
        })?);
        let first = outline.draw_list(0.0);
        answer = bytes_of(&[first.world_to_eye().inverse(), first.eye_to_clip()]);
        answer.extend(renderer.render(&first)?.rgba());
        for time in times().step_by(ANSWER_STEP) {
            for shot in [&film, &still] {
                answer.extend(renderer.render(&shot.draw_list(time))?.rgba());
            }
        }
    }
    Ok((seconds / scene.frames() as f64, answer))
}

fn retarget(robot: &Scene, take: &Scene, passes: u32) -> Outcome {
    let mut result = robot.clone();
    let seconds = fastest(passes, |_| {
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

fn fastest(passes: u32, mut pass: impl FnMut(u32) -> Outcome<()>) -> Outcome<f64> {
    (0..passes).try_fold(f64::INFINITY, |best, number| {
        let start = Instant::now();
        pass(number)?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}
