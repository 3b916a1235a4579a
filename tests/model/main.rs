//! The library's model, through its public interface alone: no file, no command and no OpenGL.

mod clips;
mod figures;
mod player;
mod reach;
mod shapes;
mod stack;

use manikin::{Channel, ChannelId, Clip, ClipBuilder, Figure, Node};

/// Four joints of one channel each, for clips to move.
struct Dials {
    figure: Figure,
    /// Turns without limits.
    wheel: ChannelId,
    /// Turns from -30 to 45.
    hinge: ChannelId,
    /// Slides without limits.
    slide: ChannelId,
    /// Slides from 0 up, and rests at 2.
    lift: ChannelId,
}

impl Dials {
    fn new() -> Self {
        let mut figure = Figure::builder();
        figure.add(Node::joint("wheel").channel(Channel::rz()));
        figure.add(Node::joint("hinge").channel(Channel::rx().with_limits(-30.0, 45.0)));
        figure.add(Node::joint("slide").channel(Channel::tx()));
        figure.add(
            Node::joint("lift")
                .channel(Channel::ty().with_limits(0.0, f64::INFINITY).with_rest(2.0)),
        );
        let figure = figure.build().unwrap();
        let [wheel, hinge, slide, lift] =
            ["wheel", "hinge", "slide", "lift"].map(|name| figure.find_channel(name).unwrap());
        Self {
            figure,
            wheel,
            hinge,
            slide,
            lift,
        }
    }

    #[track_caller]
    fn build(&self, clip: ClipBuilder) -> Clip {
        clip.build(&self.figure).unwrap()
    }

    /// Checks pairs of frame and value.
    #[track_caller]
    fn expect(&self, clip: &Clip, channel: ChannelId, values: &[(u64, f64)]) {
        let mut pose = self.figure.rest_pose();
        for &(frame, want) in values {
            clip.apply(frame, &mut pose);
            let got = pose.get(channel);
            assert!((got - want).abs() < 1e-6, "frame {frame}: {got} != {want}");
        }
    }
}

/// An empty clip of 10 frames a second, which makes frames easy to count.
fn clip(name: &str) -> ClipBuilder {
    Clip::builder(name).fps(10.0)
}

/// Takes `channel` from 0 to `end` in `seconds`.
fn ramp(name: &str, channel: ChannelId, seconds: f64, end: f64) -> ClipBuilder {
    clip(name).keys(channel, [(0.0, 0.0), (seconds, end)])
}
