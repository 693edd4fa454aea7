# The DAT files of tests/support/test_town.h, for the tests that run the real program.
TOWN_SOURCES := $(wildcard tests/support/test_dat*.c) tests/support/test_town.c

$(BUILD)/tests/write_town: $(call objects,tests/tools/write_town.c $(TOWN_SOURCES)) $(MODULES)
	@mkdir -p $(@D)
	@$(LINK) -o $@ $^ $(LDLIBS)

$(BUILD)/tests/town/client_portal.dat: $(BUILD)/tests/write_town
	@$< $(@D)

test-integration fuzz-dat: $(BUILD)/tests/town/client_portal.dat

$(BUILD)/fuzzers/trace: $(call objects,$(TOWN_SOURCES))
