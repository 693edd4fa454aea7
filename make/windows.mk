# make windows cross-builds build/windows/acscope.exe, acscope.dll and a zip of them.
MINGW := x86_64-w64-mingw32
WINDOWS_LIBRARIES := build/windows/libraries
WINDOWS_NAME := acscope-$(VERSION)-windows-x64
# MinGW's isfinite and its kin narrow a double in a branch that is never taken, which warns.
WINDOWS_BUILD = BUILD=build/windows PLATFORM=windows EXE=.exe CC=$(MINGW)-gcc AR=$(MINGW)-ar \
	CFLAGS='-O2 -Wno-float-conversion' \
	CPPFLAGS='-isystem $(WINDOWS_LIBRARIES)/include -D__USE_MINGW_ANSI_STDIO=1 \
		-DCJSON_HIDE_SYMBOLS -DLIBARCHIVE_STATIC -DNCURSES_STATIC' \
	LDFLAGS='-static -s -L$(WINDOWS_LIBRARIES)/lib -Wl,--stack,8388608' \
	LDLIBS='-levent -lcjson -larchive -llzma -lbz2 -llz4 -lzstd -lz -lncursesw \
		-lws2_32 -liphlpapi -lshell32 -ladvapi32 -lbcrypt'

.PHONY: windows test-windows

$(WINDOWS_LIBRARIES)/built: packaging/build-windows-libraries
	@echo "Cross-building libraries"
	@packaging/build-windows-libraries $(@D)
	@touch $@

windows:
	@scripts/install-packages build windows
	+@$(SUBMAKE) -s $(WINDOWS_LIBRARIES)/built
	+@$(SUBMAKE) -s $(WINDOWS_BUILD) build/windows/acscope.exe build/windows/acscope.dll
	@rm -rf build/windows/$(WINDOWS_NAME) build/$(WINDOWS_NAME).zip
	@mkdir build/windows/$(WINDOWS_NAME)
	@cp -r build/windows/acscope.exe build/windows/acscope.dll proxy/library/acscope.h README.md \
		docs examples pcaps $(WINDOWS_LIBRARIES)/licenses build/windows/$(WINDOWS_NAME)/
	@cd build/windows && zip -qr ../$(WINDOWS_NAME).zip $(WINDOWS_NAME)
	@echo "Made build/windows/acscope.exe and build/$(WINDOWS_NAME).zip"

test-windows: windows
	@scripts/install-packages build test wine
	+@$(SUBMAKE) -s $(PROGRAM)
	$(TEST_ENV) $(PYTHON) tests/support/run_tests.py tests/windows 'test_*.py'
