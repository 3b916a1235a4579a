//! MCAP logs. The Python package `mcap` wrote those in `files/`.

use std::io::{Seek, SeekFrom, Write};

use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::*;

const MAGIC: &[u8] = b"\x89MCAP0\r\n";

fn record(kind: u8, parts: &[&[u8]]) -> Vec<u8> {
    [
        &[kind][..],
        &(parts.concat().len() as u64).to_le_bytes(),
        &parts.concat(),
    ]
    .concat()
}

fn text(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat()
}

/// A schema and a channel, both numbered `id`.
fn topic(id: u8, name: &str, schema: &str) -> Vec<u8> {
    [
        record(3, &[&[id, 0], &text(schema), &[0; 8]]),
        record(4, &[&[id, 0, id, 0], &text(name), &text("cdr"), &[0; 4]]),
    ]
    .concat()
}

fn states(id: u8, name: &str) -> Vec<u8> {
    topic(id, name, "sensor_msgs/msg/JointState")
}

/// A message in big-endian CDR.
struct Cdr(Vec<u8>);

impl Cdr {
    fn number(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.resize(self.0.len().next_multiple_of(bytes.len()), 0);
        self.0.extend(bytes);
        self
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.number(&(count as u32).to_be_bytes())
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.count(text.len() + 1).0.extend(text.bytes().chain([0]));
        self
    }

    fn message(&self, channel: u8, logged: u64) -> Vec<u8> {
        record(
            5,
            &[
                &[channel, 0, 0, 0, 0, 0],
                &(logged * 1_000_000_000).to_le_bytes(),
                &[0; 12],
                &self.0,
            ],
        )
    }
}

/// The state of one joint. The times are in seconds.
fn state(channel: u8, [sent, logged]: [u64; 2], joint: &str, position: f64) -> Vec<u8> {
    let mut cdr = Cdr(Vec::new());
    cdr.count(sent as usize)
        .count(0)
        .text("")
        .count(1)
        .text(joint)
        .count(1)
        .number(&position.to_be_bytes())
        .count(0)
        .count(0);
    cdr.message(channel, logged)
}

/// A transform at 1 second that lifts `child` by `height`.
fn transform(channel: u8, child: &str, height: f64) -> Vec<u8> {
    let mut cdr = Cdr(Vec::new());
    cdr.count(1).count(0).count(0).text("table").text(child);
    for number in [0.0, 0.0, height, 0.0, 0.0, 0.0, 1.0] {
        cdr.number(&number.to_be_bytes());
    }
    cdr.message(channel, 1)
}

fn log(records: &[Vec<u8>]) -> Vec<u8> {
    [MAGIC, &records.concat(), &record(2, &[&[0; 20]]), MAGIC].concat()
}

fn chunk(compression: &str, size: u64, records: &[u8]) -> Vec<u8> {
    record(
        6,
        &[
            &[0; 16],
            &size.to_le_bytes(),
            &[0; 4],
            &text(compression),
            &(records.len() as u64).to_le_bytes(),
            records,
        ],
    )
}

#[test]
fn compressed_logs_play_with_their_base() {
    for bytes in [
        include_bytes!("files/zstd.mcap").as_slice(),
        include_bytes!("files/lz4.mcap"),
    ] {
        let loaded = drive("m.mcap", bytes, |_| {}).unwrap();
        assert_warns(&loaded, "");
        assert_eq!((loaded.scene.fps(), loaded.scene.frames()), (50.0, 3));
        assert_arm(&loaded, 0.03, [0.0, 0.375]);
        assert_point(&loaded, 0.03, "base", [0.0; 3], [1.5, 0.0, 0.0]);
    }
}

#[test]
fn each_joint_takes_its_best_topic_and_its_own_times() {
    let messages = [
        state(1, [1, 1], "shoulder", 9.0),
        state(2, [14, 20], "shoulder", 1.0),
        state(2, [10, 21], "shoulder", 0.0),
        state(1, [12, 22], "lift", 0.1),
        state(1, [14, 23], "lift", 0.3),
    ]
    .concat();
    let records = [
        states(1, "/commands"),
        states(2, "/arm/joint_states"),
        chunk("", messages.len() as u64, &messages),
    ];
    let loaded = drive("m.mcap", log(&records), |_| {}).unwrap();
    assert_arm(&loaded, 1.0, [0.25, 0.1]);
    assert_arm(&loaded, 3.0, [0.75, 0.2]);
}

#[test]
fn log_times_count_if_a_stamp_is_zero_but_not_a_static_transforms() {
    for (first_stamp, shoulder) in [(0, 0.25), (8, 0.5)] {
        let records = [
            states(1, "/joint_states"),
            topic(2, "/tf_static", "tf2_msgs/msg/TFMessage"),
            transform(2, "/base", 7.0),
            state(1, [first_stamp, 20], "shoulder", 0.0),
            state(1, [10, 24], "shoulder", 1.0),
        ];
        let loaded = drive("m.mcap", log(&records), |_| {}).unwrap();
        assert_arm(&loaded, 1.0, [shoulder, 0.0]);
        assert_at(&loaded, 0, "base", [0.0, 0.0, 7.0]);
    }
}

#[test]
fn the_base_is_the_root_link_on_the_plainest_topic() {
    let play = |transforms: &[(&str, &str, f64)]| {
        let mut records = vec![states(1, "/joint_states"), state(1, [1, 1], "lift", 0.0)];
        for (&(name, child, height), id) in transforms.iter().zip(2..) {
            records.extend([
                topic(id, name, "tf2_msgs/msg/TFMessage"),
                transform(id, child, height),
            ]);
        }
        drive("m.mcap", log(&records), |_| {}).unwrap()
    };
    let all = [
        ("/tf", "base", 1.0),
        ("/tf_static", "base", 2.0),
        ("/other/tf", "base", 3.0),
    ];
    for first in 0..all.len() {
        assert_at(
            &play(&all[first..]),
            0,
            "base",
            [0.0, 0.0, all[first].2 as f32],
        );
    }
    assert_warns(
        &play(&[("/tf", "hand", 1.0)]),
        "the log moves hand, and not the root link",
    );
}

#[test]
fn log_times_count_if_the_stamps_are_of_two_clocks() {
    let records = [
        states(1, "/joint_states"),
        state(1, [5, 20], "shoulder", 0.0),
        state(1, [1_700_000_000, 22], "shoulder", 1.0),
    ];
    let loaded = drive("m.mcap", log(&records), |_| {}).unwrap();
    assert_warns(&loaded, "not of one clock");
    assert_arm(&loaded, 1.0, [0.5, 0.0]);
}

#[test]
fn a_folder_is_one_log_and_a_cut_file_plays_its_whole_records() {
    let folder = Folder::with(&[("r.urdf", URDF)]);
    folder.write(
        "run/a.mcap",
        log(&[
            states(1, "/joint_states"),
            state(1, [1, 1], "shoulder", 0.0),
        ]),
    );
    let cut = log(&[
        states(5, "/joint_states"),
        state(5, [3, 3], "shoulder", 1.0),
        state(5, [4, 4], "shoulder", 2.0),
    ]);
    folder.write("run/b.mcap", &cut[..cut.len() - 45]);
    let loaded = folder.load(&["r.urdf", "run"]).unwrap();
    assert_warns(&loaded, "cut short");
    assert_arm(&loaded, 1.0, [0.5, 0.0]);
    assert_arm(&loaded, 9.0, [1.0, 0.0]);
}

#[test]
fn a_log_may_be_larger_than_the_limit_for_a_file() {
    const IMAGE_BYTES: u64 = 3 << 30;
    let folder = Folder::with(&[("r.urdf", URDF)]);
    let mut file = std::fs::File::create(folder.path("m.mcap")).unwrap();
    file.write_all(
        &[
            MAGIC,
            &states(1, "/joint_states"),
            &[5],
            &IMAGE_BYTES.to_le_bytes(),
        ]
        .concat(),
    )
    .unwrap();
    // The image is a hole in the file, which takes no space.
    file.seek(SeekFrom::Current(IMAGE_BYTES as i64)).unwrap();
    file.write_all(&log(&[state(1, [1, 1], "lift", 0.5)])[MAGIC.len()..])
        .unwrap();
    assert_arm(
        &folder.load(&["r.urdf", "m.mcap"]).unwrap(),
        0.0,
        [0.0, 0.5],
    );
}

#[test]
fn the_image_that_ends_a_chunk_is_not_unpacked() {
    let image = |channel: u8| record(5, &[&[channel, 0], &[0; 20], &vec![7; 1 << 20]]);
    let lift = |time: u64| state(1, [time, time], "lift", time as f64 / 10.0);
    // A chunk that lacks its last bytes would give a warning if they were needed.
    let packed = |records: &[Vec<u8>], lost: usize| {
        let records = records.concat();
        let bytes = compress_to_vec(records.as_slice(), CompressionLevel::Fastest);
        chunk("zstd", records.len() as u64, &bytes[..bytes.len() - lost])
    };
    let play = |last: Vec<u8>| {
        let records = [
            states(1, "/joint_states"),
            topic(2, "/camera", "sensor_msgs/msg/Image"),
            packed(&[lift(1), image(2)], 10),
            packed(&[image(2), lift(3), image(2)], 0),
            last,
        ];
        drive("m.mcap", log(&records), |_| {}).unwrap()
    };
    let loaded = play(packed(&[image(2), lift(4)], 0));
    assert_warns(&loaded, "");
    for (time, lift) in [(0.0, 0.1), (2.0, 0.3), (3.0, 0.4)] {
        assert_arm(&loaded, time, [0.0, lift]);
    }
    assert_warns(&play(packed(&[lift(4), image(1)], 10)), "1 of its chunks");
}

#[test]
fn a_damaged_chunk_is_skipped_and_a_useless_log_is_refused() {
    let records = [
        states(1, "/joint_states"),
        chunk("zstd", 100, b"noise"),
        state(1, [1, 1], "lift", 0.5),
    ];
    assert_warns(
        &drive("m.mcap", log(&records), |_| {}).unwrap(),
        "1 of its chunks",
    );
    let (empty_records, mut packer) = (
        record(9, &[]).repeat(2_000_000),
        lz4_flex::frame::FrameEncoder::new(Vec::new()),
    );
    packer.write_all(&empty_records).unwrap();
    let cases = [
        (
            vec![chunk(
                "lz4",
                empty_records.len() as u64,
                &packer.finish().unwrap(),
            )],
            "1,000,000 records",
        ),
        (
            vec![topic(1, "/status", "std_msgs/msg/String")],
            "JointState in CDR that can be read; its topics are: /status",
        ),
        (
            vec![states(1, "/joint_states"), state(1, [1, 1], "wheel", 0.0)],
            "wheel",
        ),
        (vec![chunk("zstd", 1 << 40, b"bomb")], "limit"),
        (vec![chunk("bz2", 1, b"")], "bz2"),
    ];
    for (records, says) in cases {
        assert_refused(drive("m.mcap", log(&records), |_| {}), says);
    }
}
