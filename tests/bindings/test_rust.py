"""The Rust crate, as a dependency of another by its path."""

import shutil

import binding_case
import harness

SOURCE = binding_case.BINDINGS / "rust"
MANIFEST = f"""[package]
name = "user"
version = "0.0.0"
edition = "2021"

[dependencies]
acscope = {{ path = "{SOURCE}" }}
"""


class Rust(binding_case.Case):
    def cargo(self, verb, source, place, *arguments, **options):
        (self.folder / "Cargo.toml").write_text(MANIFEST)
        (self.folder / place).parent.mkdir()
        shutil.copy(source, self.folder / place)
        return self.call("cargo", verb, "--offline", "--quiet", *arguments, RUSTFLAGS="-D warnings",
                         CARGO_HOME=self.folder / "home", ACSCOPE_LIB_DIR=harness.BUILD, **options)

    def test_same_bits(self):
        self.check_tour(self.cargo("run", binding_case.HERE / "tour.rs", "src/main.rs",
                                   *binding_case.TOUR_ARGUMENTS))

    def test_example(self):
        self.check_example(self.cargo("test", SOURCE / "example/engine.rs", "tests/engine.rs",
                                      succeeds=False))
