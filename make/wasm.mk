# One WebAssembly build, linked twice: library.wasm for make/bindings.mk and web.wasm for make/web.mk.
WASM := build/wasm
WASM_CC := clang --target=wasm32-wasi -O2 -mbulk-memory -mnontrapping-fptoint
WASM_ROOTS := $(wildcard proxy/library/*.c web/*.c)
WASM_SOURCES := $(wildcard $(strip $(file < $(WASM)/sources)))

.PHONY: wasm

wasm:
	@scripts/install-packages build wasm
	+@$(SUBMAKE) -s $(WASM)/sources $(WASM)/libraries/libraries.a
	+@$(SUBMAKE) -s $(WASM)/library.js $(WASM)/web.js

# A native link says which modules are needed, so no list of them is kept.
$(WASM)/sources: $(call objects,$(WASM_ROOTS)) $(MODULES)
	@mkdir -p $(@D)
	@$(CC) -r -nostdlib -Wl,-t,-t -o $@.o $^ | sed -n 's|.*$(BUILD)/objects/\(.*\)\.o.*|\1.c|p' > $@
	@rm $@.o

$(WASM)/libraries/libraries.a: bindings/wasm/build-libraries
	@echo "Building cJSON, zstd and zlib for WebAssembly"
	@bindings/wasm/build-libraries $(@D) $(WASM_CC)

$(WASM)/%.o: %.c $(WASM)/libraries/libraries.a | $(GENERATED)
	@mkdir -p $(@D)
	@echo "compile $< for WebAssembly"
	@$(WASM_CC) -std=c11 -ffp-contract=off -fno-math-errno -Werror=implicit-function-declaration \
		$(PREPROCESS) -D_GNU_SOURCE -D_WASI_EMULATED_MMAN -D_Thread_local= -isystem bindings/wasm/include \
		-isystem $(WASM)/libraries/include -include no_files.h -MD -MP -c -o $@ $<

# With no file system, what opens a path is of no use.
$(WASM)/library.wasm: WASM_EXPORTS = free library_world_adopt $(filter-out acscope_world_open% \
	acscope_capture_open acscope_capture_open_in acscope_body_create,$(LIBRARY_EXPORTS))
$(WASM)/web.wasm: WASM_EXPORTS = web_inspect

# The stack comes first, so that overflowing it traps.
$(WASM)/%.wasm: $(WASM_SOURCES:%.c=$(WASM)/%.o) $(WASM)/libraries/libraries.a
	@$(WASM_CC) -mexec-model=reactor -s -Wl,--stack-first,-z,stack-size=8388608 \
		-Wl,--export=malloc $(WASM_EXPORTS:%=-Wl,--export=%) -o $@ $^ -lwasi-emulated-mman

$(WASM)/%.js: $(WASM)/%.wasm
	@echo "export const WASM_BASE64 = '$$(base64 -w0 $<)';" > $@

-include $(WASM_SOURCES:%.c=$(WASM)/%.d)
