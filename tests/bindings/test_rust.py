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
    def each_cargo(self, verb, source, place, *arguments, **options):
        """What each toolchain prints."""
        (self.folder / "Cargo.toml").write_text(MANIFEST)
        (self.folder / place).parent.mkdir()
        shutil.copy(source, self.folder / place)
        for path in binding_case.search_paths("cargo"):
            (self.folder / "Cargo.lock").unlink(missing_ok=True)
            yield self.call("cargo", verb, "--offline", "--quiet", *arguments, PATH=path,
                            RUSTFLAGS="-D warnings", CARGO_HOME=self.folder / "home", **options)

    def test_same_bits(self):
        for printed in self.each_cargo("run", binding_case.HERE / "tour.rs", "src/main.rs",
                                       *binding_case.TOUR_ARGUMENTS, ACSCOPE_LIB_DIR=harness.BUILD):
            self.check_tour(printed)

    def test_example(self):
        for printed in self.each_cargo("test", SOURCE / "example/engine.rs", "tests/engine.rs",
                                       succeeds=False):
            self.check_example(printed)
