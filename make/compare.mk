# The comparison's fuzzer also runs in the test town.
fuzz-compare: $(BUILD)/tests/town/client_portal.dat
fuzz-compare: export ACSCOPE_BUILD = $(abspath $(BUILD))
