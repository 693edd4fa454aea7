# The message layouts are built into the library as text, and compiled when a catalogue is made.
$(eval $(call embed,layout_files,$(call files,protocol/messages,*.layout)))
