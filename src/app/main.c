/* The viewer's entry point. The rest is a library, so that tests can link it. */
#include "application.h"

int main(int argc, char **argv)
{
    return rl_viewer_main(argc, argv);
}
