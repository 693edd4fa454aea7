# make fuzz runs each tests/fuzz/NAME.c for FUZZ_SECONDS; ONLY=NAME picks one.
FUZZ_SECONDS ?= 600
FUZZERS = $(or $(ONLY),$(basename $(notdir $(wildcard tests/fuzz/*.c))))
FUZZ_BUILD = BUILD=build/fuzz CC=clang CFLAGS='-O1 -g' \
	SANITIZE='-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

.PHONY: fuzz

fuzz:
	@scripts/install-packages build fuzz
	+@$(SUBMAKE) -s $(PROGRAM)
	+@$(SUBMAKE) -s $(FUZZ_BUILD) $(FUZZERS:%=build/fuzz/fuzzers/%)
	+@$(SUBMAKE) -s $(FUZZERS:%=fuzz-%)

fuzz-%:
	@mkdir -p build/fuzz/corpus/$*
	@$(TEST_ENV) $(PYTHON) tests/fuzz/seeds_$*.py build/fuzz/corpus/$*
	@build/fuzz/fuzzers/$* -seed=1 -max_total_time=$(FUZZ_SECONDS) -timeout=25 -close_fd_mask=3 \
		-artifact_prefix=build/fuzz/$*- build/fuzz/corpus/$* 2> build/fuzz/$*.log \
		|| { tail -60 build/fuzz/$*.log; exit 1; }
	@echo "fuzz $*: $$(tail -1 build/fuzz/$*.log), no finding"

$(BUILD)/fuzzers/%: $(BUILD)/objects/tests/fuzz/%.o $(MODULES)
	@mkdir -p $(@D)
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LDLIBS)
