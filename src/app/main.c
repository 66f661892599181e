#include "application.h"

int main(int argc, char **argv)
{
    return rl_viewer_main(argc, argv);
}
