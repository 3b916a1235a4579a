//! How long a clip is, and after how many frames an endless one is back at its start.

use super::{Layer, Repeat, SAME_FRAME};

/// The longest common period, in seconds, that is searched for.
const MAX_COMMON_PERIOD: f64 = 60.0;

#[derive(Debug)]
pub(super) struct Timing {
    /// Seconds of one pass through the layers.
    pub(super) length: f64,
    /// Seconds that the clip takes as a step of a sequence.
    pub(super) cycle: f64,
    pub(super) frames: u64,
    pub(super) endless: bool,
    pub(super) closes: bool,
    /// The period in seconds of each endless cycle.
    periods: Vec<f64>,
    /// Seconds until the motion that does not repeat has ended.
    lead_in: f64,
    /// Whether a channel never returns to its start, such as a translation swept without limits.
    drifts: bool,
}

impl Timing {
    pub(super) fn of(layers: &[Layer], repeat: Repeat, fps: f64) -> Self {
        let (mut length, mut lead_in) = (0f64, 0f64);
        let (mut periods, mut endless) = (Vec::new(), repeat != Repeat::Once);
        let mut drifts = layers.iter().any(Layer::travels);
        for layer in layers {
            let seconds = match layer {
                Layer::Keys(keys) => keys.points.last().map_or(0.0, |&(seconds, _)| seconds),
                Layer::Recording(recording) => recording.seconds(),
                Layer::Curve(curve) => curve.keyframes.seconds(),
                Layer::Sequence(sequence) => sequence.start_of(sequence.steps.len()),
                Layer::Sweep(sweep_layer) => {
                    periods.push(sweep_layer.cycle);
                    (endless, drifts) = (true, drifts || !sweep_layer.closes);
                    continue;
                }
                // A repeating clip restarts its members, so it does not inherit their periods.
                Layer::Together(member) if member.last().is_none() && repeat == Repeat::Once => {
                    let (inner, cue) = (&member.clip.content.timing, member.cue);
                    periods.extend(inner.periods.iter().map(|period| period / cue.speed));
                    (endless, drifts) = (true, drifts || inner.drifts);
                    cue.start + inner.lead_in / cue.speed
                }
                Layer::Together(member) => member.end(),
            };
            length = length.max(seconds);
        }
        match repeat {
            Repeat::Once => lead_in = length,
            Repeat::Loop => periods.push(length),
            Repeat::Bounce => periods.push(2.0 * length),
        }
        periods.retain(|&period| period * fps > SAME_FRAME);
        periods.sort_by(f64::total_cmp);
        periods.dedup();

        let whole_frames = |seconds: f64| (seconds * fps - SAME_FRAME).ceil().max(0.0) as u64;
        let mut timing = Self {
            length,
            cycle: length,
            frames: whole_frames(length).saturating_add(1),
            endless,
            closes: false,
            periods,
            lead_in,
            drifts,
        };
        if let Some(&longest) = timing.periods.last() {
            let on_a_frame = common_period(&timing.periods, Some(1.0 / fps), fps);
            let covering = |period: f64| period * (lead_in / period - SAME_FRAME).ceil().max(1.0);
            timing.cycle = covering(common_period(&timing.periods, None, fps).unwrap_or(longest));
            timing.frames = whole_frames(covering(on_a_frame.unwrap_or(longest))).max(1);
            timing.closes = on_a_frame.is_some() && lead_in == 0.0 && !drifts;
        } else {
            timing.closes = endless && lead_in == 0.0;
        }
        timing
    }
}

/// The least common multiple of the sorted `periods` and of `tick`, if there is a short one.
fn common_period(periods: &[f64], tick: Option<f64>, fps: f64) -> Option<f64> {
    const MAX_TRIES: u32 = 100_000;
    let longest = periods.last()?.max(tick.unwrap_or(0.0));
    let fits = |time: f64, period: f64| {
        (time - (time / period).round() * period).abs() * fps <= SAME_FRAME
    };
    let times = (1..MAX_TRIES).map(|count| longest * f64::from(count));
    let mut in_time =
        times.take_while(|&time| time == longest || (time - MAX_COMMON_PERIOD) * fps <= SAME_FRAME);
    in_time.find(|&time| tick.iter().chain(periods).all(|&period| fits(time, period)))
}
