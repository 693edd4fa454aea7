#include "proxy/cli/command_list.h"

static const command *const *every_command;

void command_list_set(const command *const *commands) {
    every_command = commands;
}

const command *command_at(size_t index) {
    return every_command[index];
}
