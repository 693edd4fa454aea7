# make javascript builds the package build/javascript. C# and Rust need only `make`.
JAVASCRIPT := build/javascript
JAVASCRIPT_SOURCES := $(wildcard bindings/javascript/*.json bindings/javascript/src/*)
LINTED_BINDINGS := build/lint
CSHARP_FORMAT = clang-format --style=file:bindings/csharp/.clang-format \
	$(call files,bindings tests/bindings,*.cs)
# Debian's, whatever else is on PATH: other releases format and warn differently.
RUST_FORMAT = PATH=/usr/bin:/bin rustfmt --edition 2021 --config-path bindings/rust \
	$(call files,bindings tests/bindings,*.rs)
# Cargo would leave a lock file among the sources.
CLIPPY := PATH=/usr/bin:/bin clippy-driver --edition 2021 -D warnings --emit metadata \
	--out-dir $(LINTED_BINDINGS)

.PHONY: javascript test-bindings lint-bindings lint-csharp lint-rust format-bindings

javascript: wasm
	@scripts/install-packages bindings
	+@$(SUBMAKE) -s $(JAVASCRIPT)/package.json
	@echo "Made the package. Use it with: npm install $(abspath $(JAVASCRIPT))"

# The type declarations are made from the sources' JSDoc.
$(JAVASCRIPT)/package.json: $(JAVASCRIPT_SOURCES) build/wasm/library.js
	@rm -rf $(@D)
	@tsc --project bindings/javascript --emitDeclarationOnly --outDir $(@D)/src
	@cp bindings/javascript/src/* $(@D)/src/
	@cp build/wasm/library.js $(@D)/src/wasm.js
	@cp -r build/wasm/libraries/licenses bindings/javascript/package.json $(@D)/

# ONLY=rust runs tests/bindings/test_rust*.py alone.
test-bindings: javascript
	@scripts/install-packages bindings
	+@$(SUBMAKE) -s all $(BUILD)/tests/town/client_portal.dat
	$(TEST_ENV) $(PYTHON) tests/support/run_tests.py tests/bindings 'test_$(ONLY)*.py'

lint-js: lint-bindings

lint-bindings: lint-csharp lint-rust
	@NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 \
		--global WebAssembly,FinalizationRegistry,process,Buffer \
		$(call files,bindings web,*.js) $(call files,bindings tests/bindings,*.mjs)
	@tsc --project bindings/javascript --noEmit
	@tsc --project web

lint-csharp:
	@mkdir -p $(LINTED_BINDINGS)
	@$(CSHARP_FORMAT) --dry-run --Werror
	@mcs -warn:4 -warnaserror -nowarn:1591 -r:System.Numerics.dll -target:library \
		-doc:$(LINTED_BINDINGS)/csharp.xml -out:$(LINTED_BINDINGS)/csharp.dll bindings/csharp/*/*.cs

lint-rust:
	@mkdir -p $(LINTED_BINDINGS)
	@$(RUST_FORMAT) --check
	@$(CLIPPY) --crate-type lib --crate-name acscope bindings/rust/src/lib.rs
	@$(CLIPPY) bindings/rust/build.rs
	@$(CLIPPY) --extern acscope -L $(LINTED_BINDINGS) --test bindings/rust/example/engine.rs
	@$(CLIPPY) --extern acscope -L $(LINTED_BINDINGS) tests/bindings/tour.rs

format: format-bindings

format-bindings:
	@$(CSHARP_FORMAT) -i
	@$(RUST_FORMAT)
