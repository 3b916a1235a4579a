//! One frame of the window: lay out the panels, paint the view between them, and show both.

use std::rc::Rc;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use glam::{UVec2, Vec2};
use web_time::Instant;

use super::action::Action;
use super::meter::FrameRateMeter;
use super::panels::{self, Panels};
use super::resolution::DynamicResolution;
use super::workspace::{Notice, Workspace};
use crate::render::{Gpu, Painter, Region, RenderError, Renderer, Settings};
use crate::shape::Color;
use crate::shot::{DrawList, Quality};

/// Text is not enlarged so much that the window has fewer points than the panels need.
const SMALLEST_LAYOUT: glam::Vec2 = glam::vec2(720.0, 430.0);

pub(super) struct Screen {
    pub(super) egui: egui::Context,
    egui_painter: egui_glow::Painter,
    panels: Panels,
    painter: Painter,
    /// It draws the pictures of a file that is being written, and lives only that long.
    renderer: Option<Renderer>,
    /// What the painter last rendered. It is used for picking, and is reused if only the panels
    /// change.
    painted: Option<(DrawList, Settings)>,
    /// The workspace revision of `painted`. An older picture may refer to nodes that no longer
    /// exist.
    painted_revision: u64,
    is_software: bool,
    largest_side: u32,
    /// Why the last frame could not be drawn.
    failure: Option<RenderError>,
    /// When the panels want to be drawn again, as for a tooltip.
    panels_due: Arc<Mutex<Option<Instant>>>,
    /// When the last frame was due. `interval` is the minimum time between frames.
    drawn_at: Instant,
    interval: Duration,
    meter: FrameRateMeter,
    resolution: DynamicResolution,
    gpu: Rc<Gpu>,
}

/// What a frame is drawn on.
pub(super) struct Surface<'a> {
    /// In physical pixels.
    pub(super) size: UVec2,
    /// How many of those make one logical pixel.
    pub(super) scale_factor: f32,
    /// Shows the frame once it is drawn.
    pub(super) present: &'a dyn Fn() -> Result<(), RenderError>,
}

impl Screen {
    /// `millihertz` is the display's rate, if it is known.
    pub(super) fn new(gpu: Rc<Gpu>, millihertz: Option<u32>) -> Result<Self, RenderError> {
        let painter = Painter::new(Rc::clone(&gpu))?;
        let egui_painter = egui_glow::Painter::new(Arc::clone(gpu.gl()), "", None, false)
            .map_err(|error| RenderError::Driver(error.to_string()))?;
        let egui = egui::Context::default();
        panels::set_style(&egui);
        let panels_due = Arc::new(Mutex::new(None));
        let due = Arc::clone(&panels_due);
        egui.set_request_repaint_callback(move |request| {
            let mut due = due.lock().unwrap_or_else(PoisonError::into_inner);
            *due = due
                .take()
                .into_iter()
                .chain(Instant::now().checked_add(request.delay))
                .min();
        });
        Ok(Self {
            egui,
            egui_painter,
            panels: Panels::default(),
            painter,
            renderer: None,
            painted: None,
            painted_revision: 0,
            is_software: gpu.is_software(),
            largest_side: gpu.largest_side(),
            failure: None,
            panels_due,
            drawn_at: Instant::now(),
            interval: Duration::from_secs(1000) / millihertz.unwrap_or(0).max(60_000),
            meter: FrameRateMeter::new(),
            resolution: DynamicResolution::default(),
            gpu,
        })
    }

    pub(super) fn largest_texture(&self) -> usize {
        self.egui_painter.max_texture_side()
    }

    /// Whether the panels are to get the key with this `name`, in place of its `action`.
    pub(super) fn wants_key(&self, name: &str, action: Option<Action>) -> bool {
        match action {
            _ if name == "Escape" && egui::Popup::is_any_open(&self.egui) => true,
            Some(Action::NextFile | Action::PreviousFile) => panels::is_editing_rig(&self.egui),
            Some(Action::Save | Action::SaveAs | Action::Open) => false,
            _ => self.egui.text_edit_focused(),
        }
    }

    pub(super) fn title(&self, workspace: &Workspace) -> String {
        if workspace.shown.rate {
            format!("{} - {}", workspace.title(), self.meter.summary())
        } else {
            workspace.title()
        }
    }

    /// Draws pictures for the file that is being written, for a short while.
    pub(super) fn serve_job(&mut self, workspace: &mut Workspace) {
        workspace.serve_job(|list| match &mut self.renderer {
            Some(renderer) => renderer.render(list),
            none => none
                .insert(Renderer::on(Rc::clone(&self.gpu))?)
                .render(list),
        });
        self.renderer.take_if(|_| workspace.job.is_none());
    }

    /// When the next frame is due, unless nothing is going to change.
    pub(super) fn next_draw(&self, workspace: &Workspace) -> Option<Instant> {
        let for_panels = *self
            .panels_due
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let for_clip = workspace
            .playback
            .next_change()
            .map(|seconds| self.drawn_at + Duration::from_secs_f64(seconds.clamp(0.0, 0.5)));
        for_panels
            .into_iter()
            .chain(for_clip)
            .min()
            .map(|due| due.max(self.drawn_at + self.interval))
    }

    /// Counts a frame as drawn. A window that cannot be seen calls only this.
    pub(super) fn count_frame(&mut self) {
        let started = Instant::now();
        // Counting from when a frame was due keeps a late wake-up from slowing the rate.
        let due = self.drawn_at + self.interval;
        self.drawn_at = if started >= due && started - due < self.interval {
            due
        } else {
            started
        };
        *self
            .panels_due
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// Shows a `failure` once, and takes its notice away when drawing works again.
    fn report(&mut self, failure: Option<RenderError>, workspace: &mut Workspace) {
        if failure != self.failure {
            let notice = |failure: &RenderError| {
                Notice::Failed(format!("The figure cannot be drawn: {failure}."))
            };
            let old = self.failure.as_ref().map(notice);
            workspace.notice = failure.as_ref().map(notice).or(workspace
                .notice
                .take()
                .filter(|shown| Some(shown) != old.as_ref()));
            self.failure = failure;
            self.egui.request_repaint();
        }
    }

    /// Lays out the panels for `input` and draws a frame. An OpenGL error becomes a notice, so that
    /// the user can still save, or resize the window.
    pub(super) fn draw(
        &mut self,
        workspace: &mut Workspace,
        input: egui::RawInput,
        surface: &Surface<'_>,
    ) -> egui::PlatformOutput {
        let (started, size) = (Instant::now(), surface.size);
        self.count_frame();
        workspace.refresh();
        let points = size.as_vec2() / surface.scale_factor;
        let largest = (points / SMALLEST_LAYOUT).min_element().max(1.0);
        workspace.shot.text_scale = workspace.shot.text_scale.min(largest);
        workspace.shot.pixel_density = surface.scale_factor.max(1.0);
        let [red, green, blue, _] =
            panels::choose_theme(&self.egui, workspace.shot.view.dark).to_array();
        let panel_fill = Color::hex(u32::from_be_bytes([0, red, green, blue]));
        self.egui.set_zoom_factor(workspace.shot.text_scale);
        let (mut view, before_panels) = (egui::Rect::ZERO, Instant::now());
        let is_current = self.painted_revision == workspace.revision;
        let displayed = self
            .painted
            .as_ref()
            .filter(|_| is_current)
            .map(|(list, _)| list);
        let mut output = self.egui.run_ui(input, |ui| {
            view = self
                .panels
                .show(ui, workspace, displayed, self.meter.summary())
        });
        let panels_time = before_panels.elapsed();
        if self.egui.input(|input| !input.events.is_empty()) {
            workspace.refresh();
        }

        let view = view * self.egui.pixels_per_point();
        let pixel = |point: egui::Pos2| Vec2::new(point.x, point.y).round().as_uvec2().min(size);
        let (top_left, bottom_right) = (pixel(view.min), pixel(view.max));
        let region = Region {
            corner: UVec2::new(top_left.x, size.y - bottom_right.y),
            size: bottom_right.saturating_sub(top_left).max(UVec2::ONE),
        };
        let painted = self.paint_view(workspace, region.size);
        let shown = self.painter.show(region, panel_fill);
        let shapes = self.egui.tessellate(output.shapes, output.pixels_per_point);
        (self.egui_painter).paint_and_update_textures(
            size.into(),
            output.pixels_per_point,
            &shapes,
            &mut output.textures_delta,
        );
        let presented = (surface.present)();
        self.meter.count(
            started.elapsed().saturating_sub(panels_time),
            panels_time,
            self.resolution.scale(),
        );
        // Frames are slow until the levels of detail are ready, so they say nothing about the later ones.
        let is_simplifying = (self.painted.as_ref()).is_some_and(|(list, settings)| {
            settings.simplifies() && self.painter.simplify_gradually(list)
        });
        match workspace.playback.seconds_between_pictures() {
            Some(seconds) if self.is_software && !is_simplifying => self.resolution.count(
                started.elapsed(),
                self.interval.max(Duration::from_secs_f64(seconds.min(1.0))),
            ),
            _ => self.resolution = DynamicResolution::default(),
        }
        self.report(painted.and(shown).and(presented).err(), workspace);
        output.platform_output
    }

    /// Paints the view, unless it is unchanged.
    fn paint_view(&mut self, workspace: &mut Workspace, size: UVec2) -> Result<(), RenderError> {
        let scale = if workspace.playback.is_playing() {
            self.resolution.scale()
        } else {
            1.0
        };
        // A view that is larger than the driver can paint is stretched to fit.
        let largest = Vec2::splat(self.largest_side as f32);
        let size = (size.as_vec2() * f32::min(scale, largest.x / size.max_element() as f32))
            .ceil()
            .min(largest);
        // The legend makes way for the compass, which a written picture does not have.
        let compass = panels::COMPASS_WIDTH * self.egui.pixels_per_point() * scale;
        workspace.shot.legend_indent = if workspace.shown.panels { compass } else { 0.0 };
        let list = workspace.draw_list(size);
        workspace.shot.legend_indent = 0.0;
        let settings = if self.is_software && workspace.is_moving() {
            Settings::DRAFT
        } else {
            Settings::of(&list, Quality::Fast)
        };
        let wanted = (list, settings);
        self.painted_revision = workspace.revision;
        if self.painted.as_ref() != Some(&wanted) {
            self.painted = None;
            (self.painter).paint(&wanted.0, Region::whole(size.as_uvec2()), settings)?;
            self.painted = Some(wanted);
        }
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // egui deletes its objects through the context, so that must be current.
        self.gpu.gl();
        self.egui_painter.destroy();
    }
}
