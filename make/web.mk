# make web builds build/web/index.html: one file, which works from a disk or any static host.
WEB := build/web
WEB_WORKER := $(WASM)/web.js bindings/javascript/src/machine.js web/worker.js

.PHONY: web test-web

web: wasm
	+@$(SUBMAKE) -s $(WEB)/index.html
	@echo "Made $(WEB)/index.html. Open it in a browser, or put it on any static host."

# A page on disk cannot import modules, so the worker's become one script.
$(WEB)/index.html: web/index.html web/style.css web/page.js $(WEB_WORKER)
	@mkdir -p $(@D)
	@sed '/^import /d; s/^export //' $(WEB_WORKER) > $(WASM)/worker.js
	@tail -n +1 $(WASM)/libraries/licenses/* | sed 's|^==> .*/\(.*\)\.txt <==|\1:|; s/--\+>/ /g' \
		> $(WASM)/licenses.txt
	@sed -e '/INSERT style/r web/style.css' -e '/INSERT page/r web/page.js' \
		-e '/INSERT worker/r $(WASM)/worker.js' -e '/INSERT licenses/r $(WASM)/licenses.txt' \
		-e '/INSERT/d' $< > $@

# SCREENSHOTS=DIR keeps pictures of the page.
test-web: web
	@scripts/install-packages test
	+@$(SUBMAKE) -s $(PROGRAM)
	$(TEST_ENV) $(PYTHON) tests/support/run_tests.py tests/web 'test_*.py'
