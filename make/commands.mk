# The list of commands is the list of files in proxy/cli/commands/.
COMMANDS := $(basename $(notdir $(wildcard proxy/cli/commands/*.c)))
GENERATED += $(GENERATED_DIR)/commands.inc

$(GENERATED_DIR)/commands.inc: FORCE
	@mkdir -p $(@D)
	@printf 'COMMAND(%s)\n' $(sort $(COMMANDS)) > $@.$$$$; \
		cmp -s $@.$$$$ $@ && rm $@.$$$$ || mv $@.$$$$ $@
