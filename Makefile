# make          build/acscope and libacscope
# make demo     a simulated session through the real proxy
# make test     every test, then the same under ASan and UBSan
# make lint     format, linters, type checker and the layering rule
# make bench    speed, as ratios to peers
# The rest is in make/, a file for each job.

VERSION := 0.1.0
BUILD ?= build
PLATFORM ?= posix
OPTIMIZE := -O2
CFLAGS ?= $(OPTIMIZE) -g
WERROR ?= $(if $(CI),-Werror)
JOBS ?= $(shell nproc)
PYTHON ?= python3

WARNINGS := -Wall -Wextra -Wconversion -Wstrict-prototypes -Wmissing-prototypes
GENERATED_DIR := build/generated
PREPROCESS = -I. -I$(GENERATED_DIR) -D_DEFAULT_SOURCE -D_FILE_OFFSET_BITS=64 \
	-DACSCOPE_VERSION='"$(VERSION)"' $(CPPFLAGS)
# Fused multiply-add is off so that physics gives the same bits on every machine.
COMPILE = $(CC) -std=c11 -ffp-contract=off -fno-math-errno -fvisibility=hidden -pthread \
	$(if $(filter posix,$(PLATFORM)),-fPIC) $(WARNINGS) $(WERROR) $(PREPROCESS) $(CFLAGS) $(SANITIZE)
LINK = $(CC) -pthread $(CFLAGS) $(SANITIZE) $(LDFLAGS)
LDLIBS ?= -levent -levent_pthreads -lpcap -larchive -lncursesw -lcjson -lzstd -lz -lm
SUBMAKE = $(MAKE) --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))

files = $(sort $(shell find $(1) -name '$(2)' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

OTHER_PLATFORM := $(if $(filter posix,$(PLATFORM)),windows,posix)
SOURCES := $(filter-out %_$(OTHER_PLATFORM).c,$(call files,protocol physics proxy,*.c))
MAIN := proxy/cli/main.c
PROGRAM := $(BUILD)/acscope$(EXE)
# Every module, with its symbols visible: what the program and the tests link.
MODULES := $(BUILD)/modules.a

# $(eval $(call embed,NAME,FILES)) makes "NAME.inc", which defines
# NAME[] = {{name, bytes, size}, ...}. Each file's bytes are followed by a NUL.
define embed
GENERATED += $(GENERATED_DIR)/$(1).inc
$(GENERATED_DIR)/$(1).inc: $(2) scripts/embed
	@mkdir -p $$(@D)
	@scripts/embed $(1) $(2) > $$@.new && mv $$@.new $$@
endef

.PHONY: all demo clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(PROGRAM)

include $(sort $(wildcard make/*.mk))

demo:
	@scripts/install-packages build
	+@$(SUBMAKE) -s $(PROGRAM)
	$(PROGRAM) demo --record $(BUILD)/demo.pcap --force

clean:
	rm -rf build

$(PROGRAM): $(call objects,$(MAIN)) $(MODULES)
	$(LINK) -o $@ $^ $(LDLIBS)

$(MODULES): $(call objects,$(filter-out $(MAIN),$(SOURCES)))
	@rm -f $@
	@echo "archive $@"
	@$(AR) rcsT $@ $^

$(BUILD)/objects/physics/%.o: OPTIMIZE := -O3
$(BUILD)/objects/%.o: %.c | $(GENERATED)
	@mkdir -p $(@D)
	@echo "compile $<"
	@$(COMPILE) -MMD -MP -c -o $@ $<

-include $(call files,$(BUILD)/objects,*.d)
