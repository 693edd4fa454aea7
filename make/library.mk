# libacscope: proxy/library/ and the modules that it needs, with only acscope.h's symbols exported.
LIBRARY_OBJECTS := $(call objects,$(wildcard proxy/library/*.c))
LIBRARY_NEEDS ?= -lcjson -lzstd -lz -lm
LIBRARY_EXPORTS = $(shell sed -nE 's/^ACSCOPE_API .*\b(acscope_\w+)[()].*/\1/p' proxy/library/acscope.h)
SONAME := libacscope.so.0
OBJCOPY ?= objcopy

all: $(BUILD)/libacscope.a $(BUILD)/libacscope.so
test-integration: $(if $(SANITIZE),,$(BUILD)/libacscope.a $(BUILD)/libacscope.so)

# One object, so that the symbols between modules can be made local.
$(BUILD)/libacscope.a: $(LIBRARY_OBJECTS) $(MODULES)
	$(CC) -r -nostdlib -o $(BUILD)/libacscope.o $^
	$(OBJCOPY) --localize-hidden $(BUILD)/libacscope.o
	@rm -f $@
	$(AR) rcs $@ $(BUILD)/libacscope.o

$(BUILD)/$(SONAME): $(LIBRARY_OBJECTS) $(MODULES)
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--no-undefined -o $@ $^ $(LIBRARY_NEEDS)

$(BUILD)/libacscope.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/acscope.dll: $(LIBRARY_OBJECTS) $(MODULES)
	printf '%s\n' EXPORTS $(LIBRARY_EXPORTS) > $(BUILD)/acscope.def
	$(LINK) -shared -o $@ $(BUILD)/acscope.def $^ $(LDLIBS)
