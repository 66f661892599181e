/* Makes a command-line program that runs out of memory say so and exit with 1. */
#pragma once

/* Call it once the locale is set. */
void rl_handle_out_of_memory(const char *program);
