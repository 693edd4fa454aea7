#include <criterion/criterion.h>

#include "proxy/run/offline/ordered.h"

enum { TASK_COUNT = 300, PIECE_SIZE = 5000 };

typedef struct ledger {
    size_t task; /* what should be delivered next */
    uint32_t piece;
    size_t last_task; /* delivery fails after this one's first piece */
    bool out_of_order;
} ledger;

/* Some tasks write enough to overflow into a file. */
static uint32_t piece_count(size_t number) {
    return number % 37 == 1 ? 60 : 1 + (uint32_t)number % 3;
}

static void write_pieces(void *context, ordered_task *task, size_t number) {
    (void)context;
    char bytes[PIECE_SIZE] = {0};
    memcpy(bytes, &number, sizeof number);
    for (uint32_t piece = 0; piece < piece_count(number); piece++) {
        ordered_write(task, piece, bytes, sizeof bytes);
    }
}

static bool check_piece(void *context, uint32_t piece, const char *bytes, size_t size) {
    ledger *seen = context;
    size_t number;
    memcpy(&number, bytes, sizeof number);
    seen->out_of_order |= number != seen->task || piece != seen->piece || size != PIECE_SIZE;
    if (++seen->piece == piece_count(number)) {
        seen->task++;
        seen->piece = 0;
    }
    return number != seen->last_task;
}

static ledger run_tasks(unsigned threads, size_t last_task) {
    ledger seen = {.last_task = last_task};
    failure why;
    cr_assert(ordered_run(
        &(ordered_settings){TASK_COUNT, threads, write_pieces, check_piece, &seen}, &why));
    cr_assert_not(seen.out_of_order);
    return seen;
}

Test(ordered, output_comes_in_order_on_any_number_of_threads) {
    for (unsigned threads = 1; threads <= 16; threads *= 2) {
        cr_assert_eq(run_tasks(threads, SIZE_MAX).task, TASK_COUNT);
    }
}

Test(ordered, nothing_is_delivered_after_a_failure) {
    ledger seen = run_tasks(8, 38);
    cr_assert_eq(seen.task, 38);
    cr_assert_eq(seen.piece, 1);
}
