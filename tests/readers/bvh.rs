//! BVH. In frame 1 of `take.bvh` the hip is at (4, 5, 6), the knee 10 along Y, and its end 5 along Z.

use super::*;

fn edited(old: &str, new: &str) -> Result<Loaded, Diagnostic> {
    open(&[("take.bvh", &edit(BVH, old, new))])
}

#[test]
fn dialects_read_like_the_plain_file() {
    let cases = [
        ("\n", "\n", ""),
        ("\n", "\r\n", ""),
        ("\n", "\r", ""),
        ("\n", " \n\n\t", ""),
        (" ", "\t", ""),
        ("HIERARCHY", "\u{feff}hierarchy", ""),
        ("Zrotation", "ZROTATION", ""),
        ("\n{", " {", ""),
        ("End Site", "End site of the knee", ""),
        (": ", ":", ""),
        (".", ",", ""),
        ("4 5 6 90 90 90.0\n", "+4 5. .6e1 9E+01 450 -270", ""),
        ("Frames: 2", "Frames: 4000000000", "frames"),
        ("Frames: 2", "Frames: 1", "frames"),
        ("90.0\n", "90\n1 2", "row"),
        ("90.0\n", "90\nthe end\n7\n", "row"),
    ];
    for (old, new, warning) in cases {
        let loaded = edited(old, new).unwrap();
        assert_eq!(
            (loaded.scene.frames(), loaded.scene.fps()),
            (2, 25.0),
            "{new:?}"
        );
        assert_at(&loaded, 0, "knee_end", [10.0, 5.0, 0.0]);
        assert_at(&loaded, 1, "knee_end", [4.0, 15.0, 11.0]);
        assert_warns(&loaded, warning);
    }
}

#[test]
fn channels_multiply_as_t_r_s() {
    let cases = [
        (
            "Zrotation Xrotation",
            "Xrotation Zrotation",
            [4.0, 10.0, 6.0],
        ),
        (
            "Zrotation Xrotation",
            "Zrotation Zrotation",
            [9.0, 15.0, 6.0],
        ),
        (
            "Zrotation Xrotation",
            "Zrotation Yposition",
            [-86.0, 10.0, 6.0],
        ),
        (
            "Zrotation Xrotation",
            "Yscale Xrotation",
            [4.0, 15.0, 456.0],
        ),
    ];
    for (old, new, end) in cases {
        assert_at(&edited(old, new).unwrap(), 1, "knee_end", end);
    }
}

#[test]
fn positions_that_stay_near_zero_add_to_the_offset() {
    let text = edit(BVH, "Zrotation Xrotation", "Zrotation Xposition");
    for (last, knee) in [("0.05", [4.0, 15.05, 6.0]), ("0.2", [4.0, 5.2, 6.0])] {
        assert_at(
            &open(&[("take.bvh", &edit(&text, "90.0", last))]).unwrap(),
            1,
            "knee",
            knee,
        );
    }
}

#[test]
fn names_are_kept_and_made_unique() {
    let cases = [
        ("JOINT hip", ["hip", "hip_2", "hip_2_end"]),
        (
            "JOINT left {knee} {",
            ["hip", "left {knee} {", "left {knee} {_end"],
        ),
        ("JOINT MOTION", ["hip", "MOTION", "MOTION_end"]),
    ];
    for (line, want) in cases {
        assert_eq!(names(&edited("JOINT knee", line).unwrap()), want);
    }
    let loaded = edited("MOTION", "ROOT knee_end\n{\n}\nMOTION").unwrap();
    assert_eq!(names(&loaded), ["hip", "knee", "knee_end_2", "knee_end"]);
}

#[test]
fn latin_1_and_utf_16_are_decoded() {
    let (text, folder) = (edit(BVH, "knee", "kné"), Folder::with(&[]));
    let latin = text.chars().map(|letter| letter as u8).collect::<Vec<u8>>();
    let wide = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for bytes in [latin, wide] {
        folder.write("take.bvh", bytes);
        assert_at(
            &folder.load(&["take.bvh"]).unwrap(),
            1,
            "kné",
            [4.0, 15.0, 6.0],
        );
    }
}

#[test]
fn a_value_that_is_not_finite_holds() {
    for word in ["nan", "-INF", "-nan(ind)", "1.#QNAN", "-1.#IND00", "1e999"] {
        let loaded = edited("0 0 0 0 0 0\n4 5", &format!("{word} 7 0 0 0 0\n4 {word}")).unwrap();
        assert_at(&loaded, 0, "hip", [1.0, 7.0, 0.0]);
        assert_at(&loaded, 1, "hip", [4.0, 7.0, 6.0]);
        assert_warns(&loaded, "finite");
    }
}

#[test]
fn a_missing_rate_is_30_and_no_rows_is_the_rest_pose() {
    for line in ["", "Frame Time: 0", "Frame Time: -1"] {
        let loaded = edited("Frame Time: 0.04", line).unwrap();
        assert_eq!(loaded.scene.fps(), 30.0);
        assert_warns(&loaded, "30 frames a second");
        assert!(loaded.warnings[0].line().is_some());
    }
    let loaded = edited("0 0 0 0 0 0\n4 5 6 90 90 90.0\n", "").unwrap();
    assert_eq!((loaded.scene.frames(), loaded.scene.fps()), (0, 25.0));
    assert_at(&loaded, 0, "knee_end", [11.0, 7.0, 3.0]);
}

#[test]
fn rows_and_line_numbers_survive_the_ends_of_blocks() {
    let rows: String = (0..20_000)
        .map(|row| format!("{row} 0 0 0 0 0\n"))
        .collect();
    let text = edit(&format!("{BVH}{rows}"), "\n", "\r\n");
    let loaded = open(&[("take.bvh", &text)]).unwrap();
    assert!((0..20_000).all(|row| value(&loaded, row + 2, "hip.tx") == row as f64));
    assert_refused(
        open(&[("take.bvh", &format!("{text}x\r\n0 0 0 0 0 0"))]),
        ":20021:",
    );
}

#[test]
fn faults_are_refused_with_their_line() {
    let cases = [
        ("OFFSET 10 0 0", "OFFSET 10 0", ":8: OFFSET"),
        ("OFFSET 10 0 0", "OFFSET nan 0 0", ":8: OFFSET"),
        ("Xrotation", "Wrotation", ":9: \"Wrotation\""),
        ("CHANNELS 2", "CHANNELS 3", ":9: CHANNELS"),
        ("End Site", "End Sight", ":10: \"End Sight\""),
        ("JOINT", "BONE", ":6: \"BONE\""),
        ("}\nMOTION", "MOTION", ":15: the block"),
        ("MOTION", "}\nMOTION", ":16: \"}\""),
        (
            "0 0 0 0 0 0",
            "0 0 0 0 0 0 0",
            ":19: this line is not a row",
        ),
        ("0 0 0 0 0 0\n4", "0\nfour", ":19: this line is not a row"),
        (BVH, "HIERARCHY\nMOTION\n", "no ROOT"),
    ];
    for (old, new, says) in cases {
        assert_refused(edited(old, new), says);
    }
}
