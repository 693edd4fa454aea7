#include "proxy/cli/command_list.h"
#include "proxy/support/os/process.h"

#define COMMAND(name) extern const command command_##name;
#include "commands.inc"
#undef COMMAND

int main(int argc, char **argv) {
#define COMMAND(name) &command_##name,
    static const command *const commands[] = {
#include "commands.inc" // NOLINT(readability-duplicate-include): one list, expanded twice
        NULL};
    command_list_set(commands);
    os_process_init(&argc, &argv);
    return command_run(argc - 1, (const char *const *)argv + 1);
}
