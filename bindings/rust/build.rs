//! Finds libacscope: in ACSCOPE_LIB_DIR, or else in this checkout's build/, or else installed.

use std::{env, fs, path::PathBuf};

fn main() {
    println!("cargo:rerun-if-env-changed=ACSCOPE_LIB_DIR");
    println!("cargo:rustc-link-lib=dylib=acscope");
    let named = env::var_os("ACSCOPE_LIB_DIR").map(PathBuf::from);
    let folder = named.clone().unwrap_or_else(|| "../../build".into());
    let names: &[&str] = match env::var_os("CARGO_CFG_WINDOWS") {
        Some(_) => &["acscope.dll"],
        None => &["libacscope.so", "libacscope.so.0"],
    };
    let library = folder.join(names[0]);
    println!("cargo:rerun-if-changed={}", library.display());
    if named.is_none() && !library.exists() {
        println!("cargo:warning=acscope's `make` has not been run: using an installed libacscope");
        return;
    }
    // `cargo test` and `cargo run` load libraries only from inside the target folder.
    let copies = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for name in names {
        fs::copy(&library, copies.join(name))
            .unwrap_or_else(|why| panic!("{}: {why}", library.display()));
    }
    println!("cargo:rustc-link-search=native={}", copies.display());
}
