use super::{KeyTrack, WrittenKey, add_clip};
use crate::clip::Easing;

const TRACK: KeyTrack<'_> = KeyTrack {
    clip: "c",
    relative: false,
    joint: "a b",
    channel: "rx",
    fps: 30.0,
};

#[test]
fn a_key_can_be_added_and_removed_in_any_toml_layout() {
    // The text before, with a mark where the key goes, and what is put there.
    let cases = [
        (
            "[clip.c]\nkeys.'a b'.rx = [[0,1], @[2,3]] # x\n",
            "[1, 5], ",
        ),
        ("[clip.c]\nkeys.'a b'.rx = [[0,1]@]\n", ", [1, 5]"),
        (
            "[clip.c.keys]\n'a b'.rx = [\n  [0, 1], # start@\n]\n",
            "\n  [1, 5],",
        ),
        (
            "[clip.c.keys]\n'a b'.rx = [\n  @[2, 1],\n]\n",
            "[1, 5],\n  ",
        ),
        (
            "[clip.c] # mine@\n\n# next\n[clip.d]\n",
            "\nkeys.\"a b\".rx = [[1, 5]]",
        ),
        (
            "[clip.c]\n keys.z.rx = [[0, 0]]\n sweep.y.rx = 1 # x@\n",
            "\n keys.\"a b\".rx = [[1, 5]]",
        ),
        ("[clip.c.keys.'a b']\nry = [[0, 0]]@\n", "\nrx = [[1, 5]]"),
        (
            "[clip]\nc = { keys = { z.rx = [[0, 0]]@ } }\n",
            ", \"a b\".rx = [[1, 5]]",
        ),
        (
            "clip.c.repeat = 'loop'@\n[joint.z]\n",
            "\nclip.c.keys.\"a b\".rx = [[1, 5]]",
        ),
    ];
    for (marked, addition) in cases {
        let (before, after) = (marked.replace('@', ""), marked.replace('@', addition));
        assert_eq!(TRACK.set_key(&before, 1.0, 5.0).as_deref(), Some(&*after));
        let removed = TRACK.edit(&after, |keys| keys.retain(|key| key.seconds != 1.0));
        assert_eq!(removed, Some(before));
    }
}

#[test]
fn an_implicit_clip_table_gets_a_header() {
    let text = "[clip.c.sweep]\nz.rx = 1";
    let want = "[clip.c.sweep]\nz.rx = 1\n\n[clip.c]\nkeys.\"a b\".rx = [[0.03333333, 5]]\n";
    assert_eq!(TRACK.set_key(text, 1.0 / 30.0, 5.0).unwrap(), want);
}

#[test]
fn a_moved_key_keeps_its_formatting_and_keys_stay_sorted() {
    let text = "[clip.c]\nkeys.'a b'.rx = [[0, 1e1], [2, 3]]";
    for (to, want) in [(1.0, "[[1, 1e1], [2, 3]]"), (3.0, "[[2, 3], [3, 1e1]]")] {
        assert_eq!(
            TRACK.edit(text, |keys| keys[0].seconds = to).unwrap(),
            format!("[clip.c]\nkeys.'a b'.rx = {want}")
        );
    }
}

#[test]
fn keys_that_stay_keep_their_comments_when_several_come_and_go() {
    let rig = |keys: &str| format!("[clip.c]\nkeys.'a b'.rx = [\n{keys}]\n");
    let text = rig(" [0,1], # a\n [1,2],\n [2,3], # c\n [3,4],\n");
    let odd_ones_gone = TRACK.edit(&text, |keys| keys.retain(|key| key.seconds % 2.0 == 0.0));
    assert_eq!(odd_ones_gone.unwrap(), rig(" [0,1], # a\n [2,3], # c\n"));
    let new = [0.5, 4.0, 5.0].map(|seconds| WrittenKey::new(seconds, 0.0, None));
    assert_eq!(
        TRACK.edit(&text, |keys| keys.extend(new)).unwrap(),
        rig(" [0,1], # a\n [0.5, 0],\n [1,2],\n [2,3], # c\n [3,4],\n [4, 0],\n [5, 0],\n")
    );
}

#[test]
fn an_easing_is_written_only_where_it_differs_from_the_usual_one() {
    let cases = [
        ("keys.'a b' = [[0, 1@]]", Easing::Linear, ""),
        ("keys.'a b' = [[0, 1@]]", Easing::Out, ", \"out\""),
        ("keys.'a b'.rx = ['out', [0, 1@]]", Easing::Out, ""),
        (
            "ease = 'in'\nkeys.'a b'.rx = [[0, 1@]]",
            Easing::Linear,
            ", \"linear\"",
        ),
    ];
    for (marked, easing, addition) in cases {
        let rig = |word| format!("[clip.c]\n{}", marked.replace('@', word));
        let eased = TRACK.edit(&rig(""), |keys| keys[0].easing = Some(easing));
        assert_eq!(eased.unwrap(), rig(addition));
    }
}

#[test]
fn clip_names_are_escaped() {
    let text = add_clip("", "a\"] = 1", Some("é\n"), 60.0).unwrap();
    let document: toml_edit::DocumentMut = text.parse().unwrap();
    assert_eq!(
        document["clip"]["a\"] = 1"]["together"][0].as_str(),
        Some("é\n")
    );
}

#[test]
fn a_key_between_frames_is_replaced_from_the_frame_that_shows_it() {
    let text = "[clip.c]\nkeys.'a b'.rx = [[0, 0], [0.51, 8], [1, 0]]";
    let want = text.replace("[0.51, 8]", "[0.5, 9]");
    assert_eq!(TRACK.set_key(text, 0.5, 9.0), Some(want));
}
