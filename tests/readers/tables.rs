//! Tables of motion, played on `robot.urdf`.

use manikin::AngleUnit;

use super::*;

fn play(table: &str) -> Result<Loaded, Diagnostic> {
    open(&[("robot.urdf", URDF), ("moves.csv", table)])
}

#[track_caller]
fn assert_shoulder(loaded: &Loaded, radians: &[f64]) {
    assert_eq!(loaded.scene.frames(), radians.len() as u64);
    for (frame, want) in (0..).zip(radians) {
        let got = value(loaded, frame, "shoulder").to_radians();
        assert!((got - want).abs() < 1e-9, "frame {frame}: {got} != {want}");
    }
}

#[test]
fn what_spreadsheets_save_reads_like_the_plain_table() {
    let cases = [
        (CSV.to_owned(), ""),
        (format!("\u{feff}{}", edit(CSV, "\n", "\r\n")), ""),
        (edit(CSV, ",", "\t"), ""),
        (edit(CSV, ",", "  "), ""),
        (edit(CSV, ",", " , "), ""),
        (edit(CSV, "\n", ",\n,,\n\n"), ""),
        (CSV.to_uppercase(), ""),
        (format!("# {CSV}"), ""),
        (format!("shoulder\nTrial 3, Monday\n\n{CSV}"), ""),
        (edit(CSV, "slide\n", "slide\ns,rad,m\n"), ""),
        (edit(CSV, "slide\n", "slide\n-,-,-\n"), ""),
        (edit(CSV, "shoulder", "'shoulder"), ""),
        (
            "sep=;\ntime;shoulder\n0;0\n0,5;1,5\n1;\u{2212}1".to_owned(),
            "",
        ),
        (
            ",frame,time,shoulder\n0,7,0,0\n1,8,\"0,5\",\"1,5\"\n2,9,1,-1".to_owned(),
            "",
        ),
        (
            "Time (ms),shoulder\n0,0\n500,1.5\n\"1,000.0\",-1".to_owned(),
            "",
        ),
        (
            "time,shoulder\n1700000000,0\n1700000000.5,1.5\n1700000001,-1".to_owned(),
            "counted from there",
        ),
        ("time_ms,shoulder_rad\n0,0\n500,1.5\n1000,-1".to_owned(), ""),
        ("stamp [us],shoulder\n0,0\n5e5,1.5\n1e6,-1".to_owned(), ""),
        (
            "%time,shoulder/position,shoulder/velocity\n0,0,7\n5e8,1.5,7\n1e9,-1,7".to_owned(),
            "",
        ),
        (edit(CSV, "lift.slide", "lfit"), "lift"),
        (edit(CSV, "lift.slide", "grip"), "follows"),
        (edit(CSV, "0.25", ""), "empty"),
        (format!("{CSV}Total,0.5,0.75\n"), "Total"),
    ];
    for (table, warning) in cases {
        let loaded = play(&table).unwrap();
        assert_eq!(
            (loaded.scene.fps(), loaded.scene.clips().len()),
            (2.0, 1),
            "{table}"
        );
        assert_shoulder(&loaded, &[0.0, 1.5, -1.0]);
        assert_warns(&loaded, warning);
    }
}

#[test]
fn rows_are_frames_or_linear_keys_at_their_median_rate() {
    let cases: [(&str, f64, &[f64]); 3] = [
        ("shoulder\n0,5\n3", 30.0, &[0.5, 3.0]),
        (
            "time,shoulder\n0,0\n0.25,1\n0.5,0\n1,2",
            4.0,
            &[0.0, 1.0, 0.0, 1.0, 2.0],
        ),
        (
            "time,shoulder\n0,0\n0.033,1\n0.067,2\n0.1,3",
            30.0,
            &[0.0, 1.0, 2.0, 3.0],
        ),
    ];
    for (table, fps, radians) in cases {
        let loaded = play(table).unwrap();
        assert_eq!(loaded.scene.fps(), fps);
        assert_shoulder(&loaded, radians);
    }
}

#[test]
fn angles_are_in_the_figures_unit_unless_told() {
    let files = [
        ("robot.urdf", URDF),
        ("a.csv", CSV),
        ("take.bvh", BVH),
        ("b.csv", "knee.rx\n1.5"),
        ("c.csv", "shoulder [deg]\n1.5"),
    ];
    let folder = Folder::with(&files);
    let told = folder
        .load_with(&["robot.urdf", "a.csv"], |options| {
            options.angles = Some(AngleUnit::Degrees)
        })
        .unwrap();
    assert_eq!(
        (value(&told, 1, "shoulder"), value(&told, 1, "lift")),
        (1.5, 0.25)
    );
    assert_eq!(
        value(&folder.load(&["take.bvh", "b.csv"]).unwrap(), 0, "knee.rx"),
        1.5
    );
    assert_eq!(
        value(
            &folder.load(&["robot.urdf", "c.csv"]).unwrap(),
            0,
            "shoulder"
        ),
        1.5
    );
}

#[test]
fn what_could_be_misread_is_refused() {
    let cases = [
        ("time,shoulder\n0,0\n0,5,1,5\n1,2", ":3: this is not a row"),
        ("time,shoulder\n0,zero\n1,2", "\"zero\" under \"shoulder\""),
        ("time,shoulder\n1,0\n0,2", ":3: the time falls"),
        ("shoulder,shoulder.angle\n1,0", "repeats"),
        ("1,2,3\n3,4,5", "--columns=time,shoulder,lift"),
        ("time,q1,q2\n0,0,0", "--columns=time,shoulder,lift"),
        ("time,shoulder\n0,0\n20000000,1", "(ns)"),
        ("time,shoulder\n", "no rows"),
    ];
    for (table, says) in cases {
        assert_refused(play(table), says);
    }
}

#[test]
fn a_unit_that_looks_wrong_is_warned_of_unless_it_is_stated() {
    let slow: String = (0..10).map(|row| format!("{},0\n", 20 * row)).collect();
    let cases = [
        ("shoulder\n30\n40".to_owned(), "--angles degrees"),
        ("shoulder (rad)\n30".to_owned(), ""),
        (format!("time,shoulder\n{slow}"), "20 seconds apart"),
        (format!("time (s),shoulder\n{slow}"), ""),
    ];
    for (table, warning) in cases {
        assert_warns(&play(&table).unwrap(), warning);
    }
}

#[test]
fn an_empty_comment_in_a_table_of_spaces_is_passed_over() {
    assert_shoulder(&play("#\n0 0\n#\n0.5 0\n").unwrap(), &[0.0, 0.5]);
}
