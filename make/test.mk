# Criterion runs tests/unit and tests/conformance; Python's unittest runs the real program.
SHARED ?= $(abspath ../shared)
TEST_ENV = ACSCOPE=$(abspath $(PROGRAM)) ACSCOPE_BUILD=$(abspath $(BUILD)) \
	ACSCOPE_SHARED=$(SHARED) PYTHONPATH=$(abspath tests/support) PYTHONDONTWRITEBYTECODE=1
ASAN = BUILD=build/asan CFLAGS='-O1 -g -fno-omit-frame-pointer' \
	SANITIZE='-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all'
TEST_SUPPORT = $(call objects,$(wildcard tests/support/*.c))

.PHONY: test test-c test-integration test-sanitized bench

test:
	@scripts/install-packages build test
	@test -d $(SHARED) || echo "$(SHARED) is missing: conformance tests are skipped, each by name"
	+@$(SUBMAKE) -s all $(BUILD)/tests/unit $(BUILD)/tests/conformance
	+@$(SUBMAKE) -s test-c
	+@$(SUBMAKE) -s test-integration
	+@$(SUBMAKE) -s test-browser
	+@$(SUBMAKE) -s test-sanitized

test-c: $(BUILD)/tests/unit $(BUILD)/tests/conformance
	$(TEST_ENV) $(BUILD)/tests/unit
	$(TEST_ENV) $(BUILD)/tests/conformance

# ONLY=relay runs tests/integration/test_relay*.py alone.
test-integration: $(PROGRAM)
	$(TEST_ENV) $(PYTHON) tests/support/run_tests.py tests/integration 'test_$(ONLY)*.py'

test-sanitized:
	@echo "Under ASan and UBSan:"
	+@$(SUBMAKE) -s $(ASAN) test-c
	+@ACSCOPE_SANITIZED=1 $(SUBMAKE) -s $(ASAN) test-integration

$(BUILD)/tests/unit: $(call objects,$(call files,tests/unit,*.c))
$(BUILD)/tests/conformance: $(call objects,$(call files,tests/conformance,*.c))
$(BUILD)/tests/unit $(BUILD)/tests/conformance: $(TEST_SUPPORT) $(MODULES)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $(filter %.o,$^) $(MODULES) $(LDLIBS) -lcriterion

# tests/bench/NAME.c becomes the driver build/bench/NAME. ONLY=relay runs bench_relay.py alone.
BENCH_DRIVERS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))

$(BUILD)/bench/%: $(BUILD)/objects/tests/bench/%.o $(MODULES)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LDLIBS)

bench:
	@scripts/install-packages build test bench
	+@$(SUBMAKE) -s $(PROGRAM) $(BENCH_DRIVERS)
	@status=0; for bench in tests/bench/bench_$(ONLY)*.py; do \
		$(TEST_ENV) $(PYTHON) $$bench || status=1; done; exit $$status
