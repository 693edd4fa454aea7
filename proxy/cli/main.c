#include "proxy/cli/command.h"
#include "proxy/support/os/process.h"

int main(int argc, char **argv) {
    os_process_init(&argc, &argv);
    return command_run(argc - 1, (const char *const *)argv + 1);
}
