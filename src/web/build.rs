//! Gives the library the viewer that `docs/web.sh` has built, if there is one, for exported pages.

use std::path::PathBuf;
use std::{env, fs, io};

const VIEWER: &str = "target/web/index.html";

fn main() -> io::Result<()> {
    let is_wasm = env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm");
    println!("cargo::rustc-check-cfg=cfg(browser)");
    if is_wasm && env::var_os("CARGO_FEATURE_WEB").is_some() {
        println!("cargo::rustc-cfg=browser");
        // The traversal recurses, so it gets the stack that the command has.
        println!("cargo::rustc-link-arg-bin=viewer=-zstack-size={}", 16 << 20);
    }

    let viewer = fs::read(VIEWER).ok().filter(|_| !is_wasm);
    // Cargo would compile the crate on every run if it watched a missing file. So it watches the
    // script then, which touches itself when it has built the first viewer.
    let watched = match viewer {
        Some(_) => VIEWER,
        None if is_wasm => "src/web/build.rs",
        None => "docs/web.sh",
    };
    println!("cargo::rerun-if-changed={watched}");
    let folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    fs::write(folder.join("viewer.html"), viewer.unwrap_or_default())
}
