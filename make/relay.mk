# make tsan runs the tests of what has threads under ThreadSanitizer. Not those of --tui: on a fatal
# signal it restores the terminal from whichever thread took it, which is a race by design.
# make soak runs 200 clients through the proxy for SOAK_SECONDS.
TSAN = BUILD=build/tsan CFLAGS='-O1 -g' SANITIZE=-fsanitize=thread
# With TZ unset, libarchive's mktime reloads the zone, under a lock of libc's that TSan cannot see.
TSAN_ENV = ACSCOPE_SANITIZED=1 TSAN_OPTIONS=halt_on_error=1 TZ=UTC
THREADED_TESTS ?= relay sniff extcap archives rewrite
SOAK_SECONDS ?= 600

.PHONY: tsan soak

tsan:
	@scripts/install-packages build test
	@echo "Under ThreadSanitizer:"
	+@$(SUBMAKE) -s $(TSAN) build/tsan/acscope
	@for tests in $(THREADED_TESTS); do $(TSAN_ENV) \
		$(SUBMAKE) -s $(TSAN) test-integration ONLY=$$tests || exit 1; done

soak:
	@scripts/install-packages build test
	+@$(SUBMAKE) -s $(PROGRAM) $(BUILD)/bench/relay_load
	@$(TEST_ENV) $(PYTHON) tests/bench/bench_soak.py --seconds $(SOAK_SECONDS)

ifeq ($(PLATFORM),posix)
test-integration: $(BUILD)/tests/stepping_clock.so
endif

$(BUILD)/tests/stepping_clock.so: tests/support/preload/stepping_clock.c
	@mkdir -p $(@D)
	@$(CC) -std=c11 $(WARNINGS) $(WERROR) $(PREPROCESS) -shared -fPIC -o $@ $<
