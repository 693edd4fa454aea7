# The inspector page: its assets, their linters, and the tests that need a browser.
PAGE_ASSET_DIR := proxy/show/inspector/page/assets
PAGE_STYLES := $(addprefix $(PAGE_ASSET_DIR)/styles/,theme.css panels.css timeline.css)
# main.js starts the page, so it comes last.
PAGE_SCRIPTS := $(filter-out %/main.js,$(call files,$(PAGE_ASSET_DIR),*.js)) \
	$(PAGE_ASSET_DIR)/main.js

$(eval $(call embed,page_assets,$(PAGE_ASSET_DIR)/index.html $(PAGE_STYLES) $(PAGE_SCRIPTS)))

# The 3D view's library comes from Debian's libjs-three.
THREE_JS ?= /usr/share/javascript/three/three.min.js
$(eval $(call embed,three_script,$(THREE_JS)))

.PHONY: lint-js test-browser

# NODE_PATH lets a Node.js that is not Debian's find the modules of Debian's ESLint. Its usual
# format needs modules that Debian only recommends.
lint-js:
	@NODE_PATH=/usr/share/nodejs eslint --format unix --max-warnings 0 $(call files,proxy tests,*.js)
	@tsc --project $(PAGE_ASSET_DIR)

# ONLY=report runs tests/browser/test_report*.py alone. SCREENSHOTS=DIR keeps pictures of the page.
test-browser: $(PROGRAM) $(BUILD)/tests/town/client_portal.dat
	$(TEST_ENV) $(PYTHON) tests/support/run_tests.py tests/browser 'test_$(ONLY)*.py'
