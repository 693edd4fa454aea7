# make install (PREFIX, DESTDIR), make uninstall, make dist and make deb.
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
SHARE = $(DESTDIR)$(PREFIX)/share
ZSH_FOLDER = zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)
DEB_ROOT := $(BUILD)/deb

.PHONY: install uninstall dist deb test-packaging

# $(call describe,FORM,FILE): installs what `acscope manual FORM` prints.
describe = $(PROGRAM) manual $(1) | install -D -m 644 /dev/stdin "$(SHARE)/$(2)"

install:
	@scripts/install-packages build
	+@$(SUBMAKE) -s all
	install -D -m 755 $(PROGRAM) "$(DESTDIR)$(PREFIX)/bin/acscope"
	install -D -m 644 proxy/library/acscope.h "$(DESTDIR)$(PREFIX)/include/acscope.h"
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(BUILD)/libacscope.a $(BUILD)/$(SONAME)
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libacscope.so"
	sed 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@VERSION@|$(VERSION)|; s|@NEEDS@|$(LIBRARY_NEEDS)|' \
		packaging/acscope.pc.in | install -D -m 644 /dev/stdin "$(DESTDIR)$(LIBDIR)/pkgconfig/acscope.pc"
	$(call describe,man,man/man1/acscope.1)
	$(call describe,bash,bash-completion/completions/acscope)
	$(call describe,zsh,$(ZSH_FOLDER)/_acscope)
	for file in README.md $(call files,docs,*.*) $(wildcard examples/oracle.* pcaps/*.pcap pcaps/README.md); do \
		install -D -m 644 $$file "$(SHARE)/doc/acscope/$$file" || exit 1; done
	$(if $(DESTDIR),,-ldconfig 2> /dev/null || true)

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/acscope" "$(DESTDIR)$(PREFIX)/include/acscope.h" \
		"$(DESTDIR)$(LIBDIR)"/libacscope.* "$(DESTDIR)$(LIBDIR)/pkgconfig/acscope.pc" \
		"$(SHARE)/man/man1/acscope.1" "$(SHARE)/bash-completion/completions/acscope" \
		"$(SHARE)/$(ZSH_FOLDER)/_acscope"
	rm -rf "$(SHARE)/doc/acscope"

dist:
	@mkdir -p $(BUILD)
	git archive --prefix=acscope-$(VERSION)/ -o $(BUILD)/acscope-$(VERSION).tar.gz HEAD

deb:
	@scripts/install-packages build package
	@rm -rf $(DEB_ROOT)
	+@$(SUBMAKE) -s install DESTDIR=$(abspath $(DEB_ROOT))/root PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	@packaging/build-deb $(DEB_ROOT) $(VERSION)

# It clones HEAD, so it tests what is committed.
test-packaging:
	@scripts/install-packages build test package
	$(TEST_ENV) $(PYTHON) tests/support/run_tests.py tests/packaging 'test_*.py'
