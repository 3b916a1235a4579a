//! What an exported page holds. `tests/web` plays such pages.

use std::io::{Cursor, Read};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::Scratch;

#[test]
fn a_page_has_the_rig_or_the_build_says_how_to_get_the_viewer() {
    const RIG: &str = "# Mine.\n[part.'</script>']\nshape = 'box'\n";
    let scratch = Scratch::new();
    scratch.write("rig.toml", RIG);
    let run = scratch.run(&["export", "rig.toml", "-o", "rig.html"]);
    if !Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("target/web/index.html")
        .exists()
    {
        assert!(run.stderr.lines().count() == 1 && run.stderr.contains("run docs/web.sh --build"));
        return assert!(!scratch.path("rig.html").exists());
    }
    let page = scratch.read("rig.html");
    let (_, rest) = page.split_once("type=\"application/zip\">").unwrap();
    let zip = BASE64_STANDARD
        .decode(rest.split('<').next().unwrap())
        .unwrap();
    let (mut zip, mut text) = (
        zip::ZipArchive::new(Cursor::new(zip)).unwrap(),
        String::new(),
    );
    zip.by_name("rig.toml")
        .unwrap()
        .read_to_string(&mut text)
        .unwrap();
    assert_eq!(text, RIG);
}
