//! The pane with the rig's text, with real keys.

use crate::desktop::{Desktop, eventually};
use crate::support::Scratch;
use crate::thigh as magenta;

#[test]
fn a_typed_rig_appears_and_is_saved_but_a_broken_one_is_not() {
    const TYPED: &str = "part.a={shape='box',color=[1,0,1]}";
    let scratch = Scratch::new();
    let file = scratch.write("rig.toml", "part.a = { shape = 'sphere' }");
    let window = Desktop::open(scratch, &["rig.toml", "--frame", "0"], &[]);
    assert!(magenta(&window.settled()).is_none());

    // The letters are keys of the window too, and Ctrl+S comes before the next frame is due.
    window.xdotool("key y ctrl+a");
    window.xdotool(&format!("type --delay 0 {TYPED}"));
    window.xdotool("key ctrl+s");
    let saved = || std::fs::read_to_string(&file).unwrap();
    eventually("the saved text", || (saved() == TYPED).then_some(()));
    assert!(magenta(&window.settled()).is_some());

    window.xdotool("key x ctrl+s");
    window.wait_for_title("*rig.toml");
    assert!(magenta(&window.settled()).is_some());
    assert_eq!(saved(), TYPED);
}
