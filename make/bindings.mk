# make javascript builds the package build/javascript. C# and Rust need only `make`.
JAVASCRIPT := build/javascript
JAVASCRIPT_SOURCES := $(wildcard bindings/javascript/*.json bindings/javascript/src/*)

.PHONY: javascript test-bindings lint-bindings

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

lint-bindings:
	@NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 \
		--global WebAssembly,FinalizationRegistry,process,Buffer \
		$(call files,bindings web,*.js) $(call files,bindings tests/bindings,*.mjs)
	@tsc --project bindings/javascript --noEmit
	@tsc --project web
