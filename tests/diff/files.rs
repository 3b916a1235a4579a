//! Files of matrices as people save them, and the errors for those that cannot be read.
//!
//! ```text
//! hip             at (1, 2, 3)
//! └ left knee     at (0, -1, 0)
//!   └ rig:toe[1]  at (0, 0, 0.5)
//!     └ nail 2    at (0, 0, 0.25)
//! ```

use std::fs::File;

use fastrand::Rng;
use manikin::check::diff::{self, Options};
use manikin::format::{self, LoadOptions, MatrixReader, MemoryFiles};

use crate::support::Scratch;
use crate::{assert_says, diff, report};

const RIG: &str = "[part.hip]\nat = [1, 2, 3]\n[part.'left knee']\nparent = 'hip'\nat = [0, -1, 0]
[part.'rig:toe[1]']\nparent = 'left knee'\nat = [0, 0, 0.5]\n[part.'nail 2']\nparent = 'rig:toe[1]'\nat = [0, 0, 0.25]";
const NODES: [(&str, &str); 4] = [
    ("hip", "1 2 3"),
    ("left knee", "1 1 3"),
    ("rig:toe[1]", "1 1 3.5"),
    ("nail 2", "1 1 3.75"),
];

fn folder() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("leg.toml", RIG);
    scratch
}

/// `pattern` for each node, with its name for `@` and its numbers for `$`.
fn each(pattern: &str, separator: &str) -> String {
    let line = |(name, position)| {
        let numbers = format!("1 0 0 0 0 1 0 0 0 0 1 0 {position} 1").replace(' ', separator);
        pattern.replace('@', name).replace('$', &numbers)
    };
    NODES.map(line).concat()
}

fn layouts() -> Vec<(&'static str, Vec<u8>)> {
    let plain = each("@ $\n", " ");
    let json = each(r#"{"name": "@", "world": [$]},"#, ", ");
    let json = format!(
        r#"{{"frame": 0, "nodes": [{}]}}"#,
        json.trim_end_matches(',')
    );
    let pretty = format!("{:#}", json.parse::<serde_json::Value>().unwrap());
    let numbered = String::from_iter((0..16).map(|column| format!(",{column}")));
    let texts = [
        ("plain.txt", plain.clone()),
        ("no-extension", plain.trim_end().to_owned()),
        ("tabs.tsv", each("@\t$\n", "\t")),
        (
            "header.csv",
            format!("name,m00,m10,...\n{}", each("@,$\n", ",")),
        ),
        (
            "numbered.csv",
            format!("name{numbered}\n{}", each("\"@\",$,\n", ",")),
        ),
        (
            "frames.csv",
            format!("frame,name,matrix\n{}", each("0,@,$\n", ",")),
        ),
        (
            "windows.txt",
            format!("\u{feff}{}", each("@: [$]\r\n", ", ")),
        ),
        ("returns.txt", each("@ $\r", " ")),
        (
            "comments.txt",
            format!(
                "# by Ada\n// week 3\n\n{}Done.\n",
                each("  @ $ # 4x4\n", " ")
            ),
        ),
        ("python.txt", each("('@', [$])\n", ", ")),
        ("glm.txt", each("@ = mat4x4(($))\n", "f, ")),
        (
            "blocks.txt",
            each("@:\n$\n\n", " ")
                .replace("1 0 0 0 0 1 0 0 0 0 1 0 ", "1 0 0 0\n0 1 0 0\n0 0 1 0\n"),
        ),
        (
            "labelled.log",
            format!("OpenGL 2.1\n--- Frame 0 of 1 ---\ntime: 0.0 s\n{plain}"),
        ),
        ("lines.jsonl", json.clone()),
        ("pretty.json", pretty.clone()),
        ("list.json", format!("[\n{pretty}\n]\n")),
        (
            "nodes.jsonl",
            each("{\"name\": \"@\", \"matrix\": [$]}\n", ","),
        ),
        (
            "map.json",
            format!("{{{}\"frame\": 0}}", each("\"@\": [$], ", ",")),
        ),
    ];
    let utf16 = [0xfeff]
        .into_iter()
        .chain(plain.encode_utf16())
        .flat_map(u16::to_le_bytes);
    let texts = texts
        .into_iter()
        .map(|(name, text)| (name, text.into_bytes()));
    texts.chain([("powershell.txt", utf16.collect())]).collect()
}

#[test]
fn every_layout_is_read_from_a_file_and_from_standard_input() {
    let scratch = folder();
    for (name, bytes) in layouts() {
        let path = scratch.write(name, bytes);
        let run = diff(
            &scratch,
            &format!("leg.toml --against {name} --tolerance 0"),
        );
        assert_eq!(
            run.stdout,
            "They agree: 4 nodes in 1 frame, within a distance of 0 and an angle of 0 degrees.\n",
            "{name}: {run:?}"
        );
        let mut command = scratch.command(&["diff", "leg.toml", "--against", "-"]);
        let piped = command.stdin(File::open(path).unwrap()).output().unwrap();
        assert!(piped.status.success(), "{name}: {piped:?}");
    }
}

#[test]
fn a_file_that_cannot_be_compared_is_an_error_with_its_line() {
    let (scratch, plain) = (folder(), each("@ $\n", " "));
    let cases = [
        (String::new(), "m.txt: it holds no matrices"),
        ("# nothing yet\n".to_owned(), "m.txt: it holds no matrices"),
        ("{\"nodes\": []}".to_owned(), "m.txt: it holds no matrices"),
        (
            plain.replace("1 1 3 1", "1 1 3"),
            "m.txt:2: \"left knee\" has 15 numbers",
        ),
        (
            plain.replace("1 1 3 1", "1 1 3 1 1"),
            "m.txt:2: \"left knee\" has 17 numbers",
        ),
        (
            plain.replace("1 1 3 1", "1 one 3 1"),
            "m.txt:2: \"one\" is not a number",
        ),
        (
            format!("{plain}1 2 3 4\n"),
            "m.txt:5: these numbers have no name",
        ),
        (
            format!("frame 0\n{plain}{plain}"),
            "m.txt:6: \"hip\" has a second matrix",
        ),
        (
            each("@s $\n", " "),
            "share no name: there is no node \"hips\"; did you mean \"hip\"?",
        ),
        (
            "\n{\"nodes\": [\n{\"name\": hip}]}".to_owned(),
            "m.txt:3: this is not JSON",
        ),
        (
            "{\"nodes\": [{\"name\": \"hip\", \"world\": [1, 0".to_owned(),
            "m.txt:1: this is not JSON",
        ),
        (
            "{\"hip\": [1, 0]}".to_owned(),
            "m.txt:1: the matrix of \"hip\" is not 16 numbers",
        ),
        (
            "{\"frame\": -1, \"nodes\": []}".to_owned(),
            "m.txt:1: \"frame\" is not a whole number",
        ),
    ];
    for (text, message) in cases {
        scratch.write("m.txt", text);
        let run = diff(&scratch, "leg.toml --against m.txt --partial");
        assert_says(&run, 1, &[message]);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn nan_is_wrong_however_it_is_spelt() {
    let scratch = folder();
    let json = each("{\"name\": \"@\", \"world\": [$]}\n", ", ");
    let lines =
        ["nan", "-nan(ind)", "1.#INF", "inf"].map(|word| each("@ $\n", " ").replace("3.5", word));
    for text in lines
        .into_iter()
        .chain(["NaN", "-Infinity", "null"].map(|word| json.replace("3.5", word)))
    {
        scratch.write("m.txt", &text);
        let wrong = &report(&scratch, "leg.toml --against m.txt --tolerance 1e30")["first_wrong"];
        assert_eq!(
            [&wrong["node"], &wrong["cause"]],
            ["rig:toe[1]", "nan"],
            "{text}"
        );
    }
}

#[test]
fn a_name_cannot_send_commands_to_the_terminal() {
    let scratch = folder();
    scratch.write("m.txt", each("@ $\n", " ").replace("hip", "hi\u{1b}p"));
    let run = diff(&scratch, "leg.toml --against m.txt");
    assert_says(&run, 1, &[r#"no node "hi\u{1b}p"; did you mean "hip"?"#]);
    assert_eq!(
        report(&scratch, "leg.toml --against m.txt")["unknown_nodes"][0]["name"],
        "hi\u{1b}p"
    );
}

#[test]
fn damaged_files_give_an_error_or_a_report() {
    let (rng, mut memory) = (&mut Rng::with_seed(3), MemoryFiles::new());
    memory.insert("leg.toml", RIG);
    let scene = format::load_from_memory(&memory, &["leg.toml"], &LoadOptions::default())
        .unwrap()
        .scene;
    let pieces = [
        "",
        "\n",
        " ",
        "{",
        "}",
        "[",
        "\"",
        "-",
        "é",
        "#",
        "e308",
        "e-320",
        "nan",
        " 7 ",
        "frame 9\n",
        "t ",
    ];
    let mut outcomes = [0; 2];
    for (name, original) in layouts().iter().cycle().take(3000) {
        let mut bytes = original.clone();
        for _ in 0..rng.usize(1..4) {
            let start = rng.usize(..bytes.len());
            let end = bytes.len().min(start + rng.usize(..6));
            bytes.splice(start..end, rng.choice(pieces).unwrap().bytes());
        }
        memory.insert(name, bytes);
        let reader = MatrixReader::from_memory(&memory, name, scene.figure()).unwrap();
        let samples = reader.map(|sample| sample.map_err(|error| error.report("error").into()));
        let result =
            diff::matrices::<Box<dyn std::error::Error>>(&scene, samples, &Options::default());
        outcomes[usize::from(result.is_ok())] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 100), "{outcomes:?}");
}
