//! The studio as a WebAssembly program. The library's module `web` has all that the page calls.

use manikin as _;

fn main() {
    // The page shows the message.
    #[cfg(browser)]
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&panic.to_string())
    }));
}
