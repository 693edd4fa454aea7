/* The commands' own descriptions, printed on stdout in each form that `manual` offers. */
#pragma once

void manual_print_man_page(void);
void manual_print_markdown(void);
void manual_print_bash(void);
void manual_print_zsh(void);
