# make lint checks everything; FILES="a.c b.h" checks those alone. make format rewrites them.
LINTED = $(or $(FILES),$(call files,protocol physics proxy tests examples web bindings,*.[ch]))
TIDIED = $(filter-out %_windows.c,$(filter %.c,$(LINTED)))

.PHONY: lint lint-c lint-modules lint-python format

lint:
	@scripts/install-packages build test lint
	+@$(SUBMAKE) -s -k lint-c $(if $(FILES),,lint-modules lint-python lint-js)

lint-c: $(TIDIED:%=build/tidy/%.passed)
	@clang-format --dry-run --Werror $(LINTED)
	@scripts/check-layers

lint-modules: $(call objects,$(SOURCES))
	@scripts/check-modules $^

lint-python:
	@flake8 --max-line-length 100 $(call files,tests examples pcaps,*.py)

format:
	@clang-format -i $(LINTED)

# The object stands in for the headers that the source includes.
build/tidy/%.c.passed: %.c $(BUILD)/objects/%.o .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- -std=c11 $(PREPROCESS) -Iproxy/library 2> $@.log || { cat $@.log; exit 1; }
	@touch $@

$(BUILD)/objects/examples/%.o: PREPROCESS += -Iproxy/library
